//! A case's objects, by name.

use std::any::Any;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use crate::api::{ErrorKind, Name, State, StateRef};
use crate::reference::buffer::Buffer;
use crate::reference::device::SharedDevice;
use crate::reference::effect::Effect;
use crate::reference::error::{Error, Result, throw};
use crate::reference::font::Font;
use crate::reference::graphics::Graphics;
use crate::reference::resource::Resource;
use crate::reference::sprite_batch::SpriteBatch;
use crate::reference::state_object::{AnyState, StateObject};
use crate::reference::texture::Texture;

pub enum Object {
    Device(SharedDevice),
    Batch(SpriteBatch),
    Texture(Rc<Texture>),
    Released(Weak<Texture>),
    Buffer(Rc<Buffer>),
    Font(Font),
    Effect(Rc<Effect>),
    State(Rc<dyn AnyState>),
}

pub struct Objects {
    pub graphics: Rc<Graphics>,
    pub by_name: BTreeMap<Name, Object>,
}

/// The error for a call that no scene could make, such as one on the wrong kind of object.
pub fn misaddressed(name: &str) -> Error {
    throw(
        ErrorKind::Other,
        &format!("there is no object `{name}` that takes this call"),
    )
}

macro_rules! lookups {
    ($($method:ident: $variant:ident($type:ty),)*) => {$(
        pub fn $method(&self, name: &Name) -> Result<&$type> {
            match self.by_name.get(name) {
                Some(Object::$variant(object)) => Ok(object),
                _ => Err(misaddressed(name)),
            }
        }
    )*};
}

impl Objects {
    pub fn new(graphics: Rc<Graphics>) -> Self {
        Self {
            graphics,
            by_name: BTreeMap::new(),
        }
    }

    lookups! {
        device: Device(SharedDevice),
        batch: Batch(SpriteBatch),
        texture: Texture(Rc<Texture>),
        buffer: Buffer(Rc<Buffer>),
        font: Font(Font),
        effect: Effect(Rc<Effect>),
    }

    pub fn any_state(&self, name: &Name) -> Result<Rc<dyn AnyState>> {
        match self.by_name.get(name) {
            Some(Object::State(state)) => Ok(Rc::clone(state)),
            _ => self.graphics.preset(name).ok_or_else(|| misaddressed(name)),
        }
    }

    pub fn named_state<S: State>(&self, name: &Name) -> Result<Rc<StateObject<S>>> {
        let state: Rc<dyn Any> = self.any_state(name)?;
        state.downcast().map_err(|_| misaddressed(name))
    }

    /// The state that an argument stands for, unless it is null.
    pub fn state<S: State>(
        &self,
        state: Option<&StateRef<S::Patch>>,
    ) -> Result<Option<Rc<StateObject<S>>>> {
        let state = state.map(|state| match state {
            StateRef::Named(name) => self.named_state(name),
            StateRef::New(patch) => Ok(StateObject::<S>::from_patch(patch)),
        });
        state.transpose()
    }

    pub fn optional_texture(&self, name: Option<&Name>) -> Result<Option<&Rc<Texture>>> {
        name.map(|name| self.texture(name)).transpose()
    }

    /// A texture to give to an effect, which checks it then and not when it is applied.
    pub fn texture_parameter(&self, name: Option<&Name>) -> Result<Option<Rc<Texture>>> {
        let Some(texture) = self.optional_texture(name)? else {
            return Ok(None);
        };
        texture.resource.require_alive()?;
        self.require_unbound(texture)?;
        Ok(Some(Rc::clone(texture)))
    }

    pub fn devices(&self) -> impl Iterator<Item = &SharedDevice> {
        self.by_name.values().filter_map(|object| match object {
            Object::Device(device) => Some(device),
            _ => None,
        })
    }

    pub fn require_unbound(&self, texture: &Rc<Texture>) -> Result {
        (self.devices()).try_for_each(|device| device.borrow().require_unbound(texture))
    }

    /// The name of a texture or buffer.
    pub fn name_of(&self, resource: &Resource) -> Option<&Name> {
        let is_it = |candidate: &Resource| std::ptr::eq(candidate, resource);
        self.by_name.iter().find_map(|(name, object)| match object {
            Object::Texture(texture) if is_it(&texture.resource) => Some(name),
            Object::Buffer(buffer) if is_it(&buffer.resource) => Some(name),
            _ => None,
        })
    }

    pub fn with_resource<T>(&self, name: &Name, work: impl FnOnce(&Resource) -> T) -> Result<T> {
        Ok(match self.by_name.get(name) {
            Some(Object::Batch(batch)) => work(&batch.resource),
            Some(Object::Texture(texture)) => work(&texture.resource),
            Some(Object::Buffer(buffer)) => work(&buffer.resource),
            Some(Object::Effect(effect)) => work(&effect.resource),
            _ => work(self.any_state(name)?.resource()),
        })
    }

    pub fn dispose(&self, name: &Name) -> Result {
        match self.batch(name) {
            Ok(batch) => batch.dispose(),
            Err(_) => self.with_resource(name, Resource::dispose)?,
        }
        Ok(())
    }

    pub fn release(&mut self, name: &Name) -> Result {
        let released = Object::Released(Rc::downgrade(self.texture(name)?));
        self.by_name.insert(name.clone(), released);
        Ok(())
    }
}
