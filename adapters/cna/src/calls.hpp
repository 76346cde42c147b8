// A function for each call. It takes the call's arguments as sent, and lets CNA's exceptions
// through.
#pragma once

#include "objects.hpp"

namespace adapter {

// sprites.cpp
void begin(Objects&, const Json& call);
void draw(Objects&, const Json& call);
void draw_string(Objects&, const Json& call);
Json measure_string(Objects&, const Json& call);

// device.cpp
void set(Objects&, const Json& call);
void clear(Objects&, const Json& call);
void reset_device(Objects&, const Json& call);
void write_level(Texture2D&, int level, const Json& image);
Image read_pixels(Objects&, const Json& name);

// data.cpp
void write_raw_level(Texture2D&, int level, const Bytes&);
/// A `write_data` or `read_data` call. Returns the caller's array as it is afterwards.
Bytes transfer(Objects&, const Json& call, bool writes);
Bytes read_back_buffer(Objects&, const Json& call);
Image read_level(Objects&, const Json& call);

// primitives.cpp
void draw_primitives(Objects&, const Json& call);

// buffers.cpp
GraphicsResource& new_vertex_buffer(Objects&, const Json& spec);
GraphicsResource& new_index_buffer(Objects&, const Json& spec);
/// A `write_buffer` or `read_buffer` call. Returns the caller's array as it is afterwards.
Bytes transfer_buffer(Objects&, const Json& call, bool writes);
void set_vertex_buffers(Objects&, GraphicsDevice&, const Json& call);
void draw_buffers(Objects&, const Json& call);

// effects.cpp
Effect& new_effect(Objects&, const Json& spec, int& applies);
void set_parameters(Objects&, Effect&, const Json& parameters);
Json set_named_parameter(Objects&, const Json& call);
EffectPassCollection& passes(Effect&);

// properties.cpp
Json get(Objects&, const Json& call);
void edit(Objects&, const Json& call);

} // namespace adapter
