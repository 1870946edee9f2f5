//! Running one of the product's binaries.

use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::{PROSE, TOKEN};

/// How a process ended.
#[derive(Debug)]
pub struct Run {
    /// Its exit code, or `None` if it was killed.
    pub code: Option<i32>,
    /// Its stdout.
    pub out: String,
    /// Its stderr.
    pub err: String,
}

impl Run {
    /// Runs a command on this stdin. Fails the test if it panics, or shows a token, coordinates,
    /// provider prose or a control character.
    #[track_caller]
    pub fn of(command: &mut Command, stdin: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("the program starts");
        // It may refuse before it has read everything.
        let _ = child.stdin.take().unwrap().write_all(stdin);
        Self::to_end(child)
    }

    /// The same for a process that has been started with its stdout and stderr piped.
    #[track_caller]
    pub fn to_end(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        for forbidden in [TOKEN, PROSE, "36.16", "-86.78", "panicked", "\x1b", "\r"] {
            assert!(!out.contains(forbidden) && !err.contains(forbidden), "{out}{err}");
        }
        Self { code: output.status.code(), out, err }
    }

    /// The one line of JSON on stdout.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(self.out.ends_with('\n') && self.out.lines().count() == 1, "{self:?}");
        serde_json::from_str(&self.out).unwrap()
    }
}
