//! The thin layer that maps [`Call`]s onto the reference's typed API.

mod buffers;
mod creating;
mod device;
mod extras;
mod inspect;
mod objects;
mod parameters;
mod properties;
mod refusing;
mod sprites;
mod transfers;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use self::objects::Objects;
use self::refusing::Refusing;
pub(crate) use self::sprites::{sprite_pose, text_pose};
use super::error::{Error, Result};
use super::graphics::Graphics;
use super::quad_batcher::QuadBatcher;
use super::sort::{AS_XNA_SORTS, Sorter};
use super::sprite_pool::SpritePool;
use crate::api::{BackendInfo, Call, ErrorKind, Exception, Reply};
use crate::backend::{Abort, Backend};
use crate::render::{RenderError, Renderer};

/// The reference implementation as a [`Backend`], drawing through any [`Renderer`].
pub struct Reference {
    renderer: Rc<RefCell<Refusing>>,
    sorter: Sorter,
    case: CaseState,
}

/// Everything that one case makes.
struct CaseState {
    objects: Objects,
    batcher: Option<QuadBatcher>,
    pool: SpritePool,
    saved_handles: BTreeMap<String, u32>,
}

impl CaseState {
    fn new(renderer: Rc<RefCell<Refusing>>) -> Self {
        Self {
            objects: Objects::new(Graphics::new(renderer)),
            batcher: None,
            pool: SpritePool::default(),
            saved_handles: BTreeMap::new(),
        }
    }
}

impl Reference {
    /// The reference over this renderer.
    pub fn new(renderer: impl Renderer + 'static) -> Self {
        let renderer = Rc::new(RefCell::new(Refusing::new(Box::new(renderer))));
        Self {
            case: CaseState::new(Rc::clone(&renderer)),
            renderer,
            sorter: AS_XNA_SORTS,
        }
    }

    /// Sorts sprites with `sorter` instead of XNA's quicksort.
    pub(crate) fn with_sorter(self, sorter: Sorter) -> Self {
        Self { sorter, ..self }
    }

    fn dispatch(&mut self, call: &Call) -> Result<Reply> {
        let objects = &mut self.case.objects;
        match call {
            Call::Create(create) => objects.create(create, self.sorter)?,
            Call::Begin(begin) => objects.begin(begin)?,
            Call::Draw(draw) => objects.draw(draw)?,
            Call::DrawString(draw) => objects.draw_string(draw)?,
            Call::End(end) => objects.batch(&end.batch)?.end()?,
            Call::Set(set) => objects.set(set)?,
            Call::Clear(clear) => objects.clear(clear)?,
            Call::DrawPrimitives(draw) => objects.draw_primitives(draw)?,
            Call::Apply(apply) => objects.apply(apply)?,
            Call::Present(present) => objects.device(&present.device)?.borrow().present()?,
            Call::SetData(data) => objects.set_data(data)?,
            Call::Edit(edit) => objects.edit(edit)?,
            Call::Dispose(name) => objects.dispose(name)?,
            Call::Release(name) => objects.release(name)?,
            Call::Refuse(point) => self.renderer.borrow_mut().refuse_next(*point),
            Call::MeasureString(measure) => return objects.measure_string(measure),
            Call::Get(get) => return objects.get(get),
            Call::ReadPixels(name) => return objects.read_pixels(name, 0),
            Call::Batcher(call) => return self.case.call_batcher(call),
            Call::WriteData(transfer) => objects.write_data(transfer)?,
            Call::ReadData(transfer) => return objects.read_data(transfer),
            Call::ReadLevel(read) => return objects.read_pixels(&read.texture, read.level),
            Call::ResetDevice(reset) => objects.reset_device(reset)?,
            Call::Parameter(parameter) => return objects.parameter(parameter),
            Call::WriteBuffer(transfer) => objects.write_buffer(transfer)?,
            Call::ReadBuffer(transfer) => return objects.read_buffer(transfer),
            Call::DrawBuffers(draw) => objects
                .device(&draw.device)?
                .borrow_mut()
                .draw_buffers(draw)?,
            Call::Technique(technique) => return objects.technique(technique),
            Call::ReadBackBuffer(transfer) => return objects.read_back_buffer(transfer),
            Call::Pool(call) => return self.case.call_pool(call),
        }
        Ok(Reply::Done)
    }
}

impl Backend for Reference {
    fn info(&self) -> BackendInfo {
        self.renderer.borrow().info()
    }

    fn reset(&mut self) -> std::result::Result<(), Abort> {
        self.case = CaseState::new(Rc::clone(&self.renderer));
        self.renderer.borrow_mut().forget_refusals();
        Ok(())
    }

    fn call(&mut self, call: &Call) -> std::result::Result<Reply, Abort> {
        self.dispatch(call).or_else(|error| match error {
            Error::Thrown(exception) => Ok(exception.into()),
            Error::Render(RenderError::Refused) => {
                Ok(Exception::new(ErrorKind::Refused, error.to_string()).into())
            }
            Error::Render(RenderError::Unsupported(reason)) => {
                Ok(Reply::Unsupported(reason.into()))
            }
            Error::Render(RenderError::Failed(reason)) => Err(Abort::Crashed(reason)),
        })
    }
}
