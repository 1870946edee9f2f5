//! What must be true when a notice leaves: guarantee 2.

use charge_sim::OWNER;
use sha2::{Digest, Sha256};

use super::Guarantee::{NoticeOnce, OwnerWins};
use super::scene::slot_name;
use super::{Checker, Scene};

impl Checker {
    pub(crate) fn notice(&mut self, chat: &str, text: &str, scene: Scene<'_>) {
        self.check_output(text);
        self.check_nothing_unreadable("a notice");
        let is_granted = self.run.granted.is_some() && chat == OWNER;
        self.require(is_granted, OwnerWins, format_args!("a notice without authority"));

        let day = scene.today();
        let is_first = self.notices.insert(day, text.to_owned()).is_none();
        self.require(is_first, NoticeOnce, format_args!("a second notice on {day}"));
        let slot = scene.disk.durable.json(&slot_name(day));
        let is_reserved =
            slot["phase"] == "reserved" && slot["plan_sha256"] == hex::encode(Sha256::digest(text));
        self.require(is_reserved, NoticeOnce, format_args!("no durable reservation for {day}"));
    }
}
