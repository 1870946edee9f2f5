//! What can be seen of a run from outside the product.

use charge_types::{Code, Timestamp};
use gateway::{Get, Reply};

use super::{MemoryDisk, MemoryHost, StoredFile};
use crate::World;

/// The truth at one instant.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    /// The store.
    pub disk: &'a MemoryDisk,
    /// The rest of the host.
    pub host: &'a MemoryHost,
    /// Everything beyond it.
    pub world: &'a World,
    /// What the host's clock shows.
    pub now: Timestamp,
}

/// Is told of each thing that the product does, and that is done to it. `()` ignores them all.
#[allow(unused_variables)]
pub trait Witness: Send {
    /// The named fault has cut into the run. With `is_error`, the call that it met has failed.
    fn on_interruption(&mut self, name: &'static str, is_error: bool) {}
    /// A signal has ended the run, which leaves this many temporary files.
    fn on_stop(&mut self, temporary_files: usize) {}
    /// A call has begun that is neither an effect nor a part of a fence.
    fn on_other_call(&mut self, host: &MemoryHost) {}
    /// The product has drawn an id.
    fn on_id(&mut self, id: &str) {}
    /// It has tried to read a record.
    fn on_read(&mut self, name: &str, worked: bool) {}
    /// A file is about to be put in place.
    fn on_write(&mut self, name: &str, file: &StoredFile, sight: Sight<'_>) {}
    /// A notice is being queued.
    fn on_notice(&mut self, chat: &str, text: &str, sight: Sight<'_>) {}
    /// These replies are about to be delivered.
    fn on_replies(&mut self, gets: &[Get], replies: &[Result<Reply, Code>], sight: Sight<'_>) {}
    /// A command is about to leave.
    fn on_command(&mut self, url: &str, sight: Sight<'_>) {}
    /// That command has ended, with or without a reply.
    fn on_answer(&mut self, reply: Option<&Reply>, world: &World) {}
}

impl Witness for () {}
