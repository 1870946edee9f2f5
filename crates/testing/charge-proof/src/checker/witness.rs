//! How what happens on the in-memory host reaches each check.

use charge_sim::memory::{MemoryHost, Sight, StoredFile, Witness};
use charge_sim::{Watcher, World};
use charge_types::Code;
use gateway::{Get, Reply};

use super::{Checker, Scene};
use crate::Topic;

impl Checker {
    /// Takes in what has changed in the world since the last look.
    pub(crate) fn look_at<'a>(&mut self, sight: Sight<'a>) -> Scene<'a> {
        let Sight { disk, host, world, now } = sight;
        let scene = Scene { disk, host, world, now };
        self.watch_limits(scene);
        scene
    }
}

impl Witness for Checker {
    fn on_interruption(&mut self, name: &'static str, is_error: bool) {
        self.interrupted(is_error);
        self.tally.count(Topic::Faults, name);
    }

    fn on_stop(&mut self, temporary_files: usize) {
        self.stopped_by_signal(temporary_files);
    }

    fn on_other_call(&mut self, host: &MemoryHost) {
        self.fence_is_due(host.granted());
    }

    fn on_id(&mut self, id: &str) {
        self.run.ids.push(id.to_owned());
    }

    fn on_read(&mut self, name: &str, worked: bool) {
        self.read(name, worked);
    }

    fn on_write(&mut self, name: &str, file: &StoredFile, sight: Sight<'_>) {
        let scene = self.look_at(sight);
        self.write(name, file, scene);
    }

    fn on_notice(&mut self, chat: &str, text: &str, sight: Sight<'_>) {
        let scene = self.look_at(sight);
        self.notice(chat, text, scene);
        let is_resolved = scene.host.watcher == Watcher::Sends;
        self.tally.count(Topic::Notices, if is_resolved { "submitted" } else { "uncertain" });
    }

    fn on_replies(&mut self, gets: &[Get], replies: &[Result<Reply, Code>], sight: Sight<'_>) {
        let scene = self.look_at(sight);
        self.replies(gets, replies, scene);
    }

    fn on_command(&mut self, url: &str, sight: Sight<'_>) {
        let scene = self.look_at(sight);
        self.run.post = Some(self.command(url, scene));
    }

    fn on_answer(&mut self, reply: Option<&Reply>, world: &World) {
        let post = self.run.post.take().expect("a command on its way");
        self.answered(&post, reply, world);
    }
}
