// The objects of one case. `reset` drops them all, devices included, so nothing is reused.
#pragma once

#include "states.hpp"

#include <memory>

namespace adapter {

/// A device, and the surface that the case draws to.
struct Device {
    GraphicsDevice graphics;
    /// Null when that surface is the back buffer.
    std::unique_ptr<RenderTarget2D> surface;
    /// Draws the primitives that name no effect. Made at first use.
    std::unique_ptr<BasicEffect> plain_effect;

    explicit Device(const Json& spec);
};

/// An object, and what has been observed of it.
struct Entry {
    Device* device = nullptr;
    SpriteFont* font = nullptr;
    GraphicsResource* resource = nullptr;
    /// A texture's storage, which a batch may keep alive after the texture is released.
    std::weak_ptr<void> storage;
    int disposing_events = 0;
    int applies = 0;
};

class Objects {
public:
    Objects() = default;
    Objects(const Objects&) = delete;
    ~Objects();

    /// Makes an object that lives until the case ends, as CNA keeps plain pointers to many.
    template <class T, class... Arguments>
    T& make(Arguments&&... arguments) {
        auto object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
        owned_.push_back(object);
        return *object;
    }

    /// Takes an object that CNA has made, likewise.
    template <class T>
    T& adopt(std::unique_ptr<T> object) {
        T& adopted = *object;
        owned_.push_back(std::move(object));
        return adopted;
    }

    void create(const Json& call);
    void release(const Json& name);

    Entry& entry(const Json& name);
    Device& device(const Json& name) { return present(entry(name).device, name); }
    SpriteFont& font(const Json& name) { return present(entry(name).font, name); }

    /// A resource or preset, to read or to pass on.
    template <class T>
    const T& view(const Json& name) {
        const auto* preset = name.is_string() ? find_preset(name) : nullptr;
        return present(dynamic_cast<const T*>(preset ? preset : entry(name).resource), name);
    }

    /// A resource, to change.
    template <class T>
    T& get(const Json& name) {
        return present(dynamic_cast<T*>(entry(name).resource), name);
    }

    /// A resource for a parameter that may be null.
    template <class T>
    T* pointer(const Json& name) {
        return name.is_null() ? nullptr : &get<T>(name);
    }

    /// A state by name, or a new one from a table of properties.
    template <class State>
    const State& state(const Json& given) {
        return given.is_object() ? new_state<State>(given) : view<State>(given);
    }

    /// The scene's name for a resource, or null for none.
    Json name_of(const GraphicsResource* resource) const;

private:
    template <class T>
    static T& present(T* object, const Json& name) {
        if (!object) throw AdapterError(name.dump() + " is not that kind of object");
        return *object;
    }

    template <class State>
    State& new_state(const Json& values) {
        auto& state = make<State>();
        patch(state, values);
        return state;
    }

    GraphicsResource& new_resource(const std::string& kind, const Json& spec, Entry& entry);
    GraphicsResource& new_texture(const Json& spec);
    GraphicsResource& new_raw_texture(const Json& spec);
    GraphicsResource& new_streamed_texture(const Json& spec);
    GraphicsResource& new_saved_texture(const Json& spec);
    SpriteFont& new_font(const Json& spec);

    std::map<std::string, Entry> entries_;
    std::vector<std::shared_ptr<void>> owned_;
};

} // namespace adapter
