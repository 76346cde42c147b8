cmake_minimum_required(VERSION 3.24)
project(spritespec-cna LANGUAGES CXX)

set(CNA_BUILD "" CACHE PATH "The CMake build folder of a CNA that is already built")
set(CNA_EXTRA_LIBRARIES "" CACHE STRING "System libraries that its renderer and platform need")

# CNA installs no package, so its build folder says where its sources are and how it was configured.
file(TO_CMAKE_PATH "${CNA_BUILD}" CNA_BUILD)
file(GLOB_RECURSE cna_archives
  "${CNA_BUILD}/modules/*${CMAKE_STATIC_LIBRARY_SUFFIX}" "${CNA_BUILD}/SHARP_RUNTIME/*${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(NOT CNA_BUILD OR NOT cna_archives)
  message(FATAL_ERROR "Pass -DCNA_BUILD=FOLDER, the CMake build folder of a CNA that is already built.")
endif()
load_cache("${CNA_BUILD}" READ_WITH_PREFIX ""
  CNA_SOURCE_DIR SHARP_RUNTIME_SOURCE_DIR CNA_GRAPHICS_RENDERER CNA_PLATFORM CNA_AUDIO_PLATFORM)
file(GLOB cna_includes
  "${CNA_SOURCE_DIR}/modules/*/include" "${CNA_BUILD}/generated/include"
  "${SHARP_RUNTIME_SOURCE_DIR}/modules/*/include" "${SHARP_RUNTIME_SOURCE_DIR}/vendor"
  "${CNA_BUILD}/SHARP_RUNTIME/generated/include")

find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

add_executable(cna-adapter
  src/buffers.cpp src/data.cpp src/device.cpp src/effects.cpp src/main.cpp src/objects.cpp
  src/primitives.cpp src/properties.cpp src/sprites.cpp src/wire.cpp)
# Nearly all of the compile time is headers, which a unity build reads once.
set_target_properties(cna-adapter PROPERTIES CXX_STANDARD 23 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(MSVC)
  target_compile_options(cna-adapter PRIVATE /bigobj /utf-8)
else()
  target_compile_options(cna-adapter PRIVATE -O1 -Wall -Wextra)
endif()
target_compile_definitions(cna-adapter PRIVATE
  XNA5 CNA_RENDERER_${CNA_GRAPHICS_RENDERER} CNA_PLATFORM_${CNA_PLATFORM} CNA_AUDIO_PLATFORM_${CNA_AUDIO_PLATFORM})
target_include_directories(cna-adapter SYSTEM PRIVATE ${cna_includes})
# CNA's graphics, input and renderer archives depend on each other. GNU ld must be told to search them again.
# Apple's and Microsoft's linkers always do, and have no such option.
if(CMAKE_LINK_GROUP_USING_RESCAN_SUPPORTED OR CMAKE_CXX_LINK_GROUP_USING_RESCAN_SUPPORTED)
  set(cna_archives "$<LINK_GROUP:RESCAN,${cna_archives}>")
endif()
target_link_libraries(cna-adapter PRIVATE
  "${cna_archives}" ${CNA_EXTRA_LIBRARIES} nlohmann_json::nlohmann_json Threads::Threads)
