//! The host's file outbox. Agents can write in these folders, so no link in them is followed.

use std::io::{self, Write};
use std::time::Duration;

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use charge_types::{Clock, Code, Hex32, Result};
use rustix::fs::{Access, AtFlags};
use serde_json::{Value, json};

use crate::files::{Links, read_regular, refuse};
use crate::{Checkout, MainGroup};

const MESSAGES: &str = "messages";
const RESULTS: &str = "input-default";
/// The pause between looks for the result doubles from the first to the last. A host that answers
/// at once then costs no wait, and the usual one, which takes a second, costs few looks.
const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LAST_PAUSE: Duration = Duration::from_millis(32);

/// Sends messages to the owner.
pub trait Outbox {
    /// Checks, without sending anything, that a message could be queued.
    fn check(&self, to: &MainGroup) -> Result<()>;

    /// Queues the text once, and says whether the host reported within `wait` that its send
    /// resolved. False does not mean unsent.
    fn send(
        &self,
        to: &MainGroup,
        id: &Hex32,
        text: &str,
        wait: Duration,
        clock: &dyn Clock,
    ) -> bool;
}

/// The power to put a message in a real host's outbox.
pub struct FileOutbox<'a>(&'a Checkout);

impl<'a> FileOutbox<'a> {
    /// Takes that power. Clippy forbids this call in the read layer.
    pub fn new(checkout: &'a Checkout) -> Self {
        Self(checkout)
    }
}

impl Outbox for FileOutbox<'_> {
    fn check(&self, to: &MainGroup) -> Result<()> {
        // The folder for results is not checked, because the owner can be told without it.
        self.0.check_ipc_folder(to, MESSAGES, Access::WRITE_OK)
    }

    fn send(
        &self,
        to: &MainGroup,
        id: &Hex32,
        text: &str,
        wait: Duration,
        clock: &dyn Clock,
    ) -> bool {
        let deadline = clock.monotonic() + wait;
        let message = json!({
            "type": "message",
            "chatJid": to.jid,
            "text": text,
            "requestId": id,
            "sessionName": "default",
            "groupFolder": to.folder,
            "timestamp": clock.now(),
        });
        let group =
            self.0.group_folder(to).and_then(|group| queue(&group, id, &message).map(|()| group));
        let Ok(group) = group else { return false };
        let mut pause = FIRST_PAUSE;
        loop {
            if let Some(result) = take_result(&group, id) {
                // The host writes `stdout` when its send succeeded, and `error` when it failed.
                return result["stdout"].is_string();
            }
            if clock.until(deadline).is_zero() {
                return false;
            }
            clock.sleep(pause.min(clock.until(deadline)));
            pause = LAST_PAUSE.min(pause * 2);
        }
    }
}

impl Checkout {
    fn group_folder(&self, group: &MainGroup) -> io::Result<Dir> {
        let data = Dir::open_ambient_dir(&self.data_dir, cap_std::ambient_authority())?;
        data.open_dir_nofollow("ipc")?.open_dir_nofollow(&group.folder)
    }

    /// Checks, without sending anything, that a message could be queued and its result read.
    pub fn check_outbox(&self, group: &MainGroup) -> Result<()> {
        self.check_ipc_folder(group, MESSAGES, Access::WRITE_OK)?;
        self.check_ipc_folder(group, RESULTS, Access::EXEC_OK)
    }

    fn check_ipc_folder(&self, group: &MainGroup, name: &str, access: Access) -> Result<()> {
        let check = || {
            let folder = self.group_folder(group)?.open_dir_nofollow(name)?;
            Ok(rustix::fs::accessat(folder, ".", access, AtFlags::empty())?)
        };
        check().map_err(|error| {
            refuse(Code::OutboxUnavailable, format!("ipc/{}/{name}", group.folder), &error)
        })
    }
}

/// The host takes every `*.json` at once, so the file gets that name only when it is whole.
fn queue(group: &Dir, id: &Hex32, message: &Value) -> io::Result<()> {
    let (messages, staged) = (group.open_dir_nofollow(MESSAGES)?, format!(".charge-{id}.tmp"));
    let mut file =
        messages.open_with(&staged, OpenOptions::new().write(true).create_new(true).mode(0o600))?;
    let queued = file
        .write_all(message.to_string().as_bytes())
        .and_then(|()| messages.rename(&staged, &messages, format!("charge-{id}.json")));
    if queued.is_err() {
        let _ = messages.remove_file(&staged);
    }
    queued
}

/// `None` while the result is absent or partial: the host writes it in place.
fn take_result(group: &Dir, id: &Hex32) -> Option<Value> {
    let (results, name) =
        (group.open_dir_nofollow(RESULTS).ok()?, format!("_script_result_{id}.json"));
    let (bytes, _) = read_regular(&results, name.as_ref(), Links::Refuse).ok()?;
    let result = serde_json::from_slice(&bytes).ok()?;
    // It may belong to the host's user, who then sweeps it.
    let _ = results.remove_file(&name);
    Some(result)
}
