//! Reading through the real network, within a bound on memory.
//!
//! Many threads download, but only the one that asked parses. Parsing a large reply can take
//! several times its size, and glibc keeps what a thread has freed for that thread's own use.

use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use charge_types::{Code, limits};
use ureq::Body;
use ureq::http::Response;

use crate::failure::classify;
use crate::tunnel::STACK_BYTES;
use crate::width::Turn;
use crate::{Attempts, Deliver, Failure, Get, Reads, Reply, Trace, Tunnel};
use crate::{read_with_retries, trace};

/// A reply up to this size is read at once. A larger one waits for its turn.
const SMALL_REPLY_BYTES: usize = 512 << 10;

impl Tunnel {
    /// Reads a response. A large body is left in the turn's buffer, for [`with_body`] to fetch.
    pub(crate) fn receive(
        &self,
        response: Response<Body>,
        deadline: Instant,
    ) -> Result<(Reply, Option<Turn<'_>>), Failure> {
        let failed = |error: io::Error| classify(error.into());
        let (head, body) = response.into_parts();
        let header = |name: &str| head.headers.get(name)?.to_str().ok();
        let mut reply = Reply::new(head.status.as_u16(), Vec::new()).with_headers(header);
        // One byte more than is allowed, to tell the largest reply from one that is too large.
        let most = limits::REPLY_BYTES + 1;
        let mut reader = body.into_with_config().limit(most as u64).reader();
        (&mut reader)
            .take(SMALL_REPLY_BYTES as u64)
            .read_to_end(&mut reply.body)
            .map_err(failed)?;
        if reply.body.len() < SMALL_REPLY_BYTES {
            return Ok((reply, None));
        }
        let turn = self.large_replies.wait_for_turn(deadline - Instant::now());
        let mut turn = turn.ok_or(Failure::Limit(Code::ProviderTimeout))?;
        turn.buffer.try_reserve_exact(most).map_err(|_| Failure::Limit(Code::MemoryLimit))?;
        turn.buffer.extend(std::mem::take(&mut reply.body));
        let rest = most - SMALL_REPLY_BYTES;
        reader.take(rest as u64).read_to_end(&mut turn.buffer).map_err(failed)?;
        if turn.buffer.len() > limits::REPLY_BYTES {
            return Err(Failure::Limit(Code::ReplyTooLarge));
        }
        Ok((reply, Some(turn)))
    }

    fn download(&self, get: &Get, budget: Duration) -> (Result<Reply, Code>, Option<Turn<'_>>) {
        let mut download = Download {
            tunnel: self,
            get,
            started: Instant::now(),
            tries: 0,
            last: None,
            turn: None,
        };
        let result = read_with_retries(&mut download, get, budget);
        if let Some(outcome) = download.last {
            let (host, tries, took) = (trace::host(&get.url), download.tries, download.elapsed());
            self.note(&Trace { method: "GET", host, name: get.name(), outcome, tries, took });
        }
        (result, download.turn)
    }
}

/// Copies a large body into its reply, and so ends its turn.
pub(crate) fn with_body(mut reply: Reply, turn: Option<Turn<'_>>) -> Result<Reply, Code> {
    if let Some(turn) = turn {
        reply.body.try_reserve_exact(turn.buffer.len()).map_err(|_| Code::MemoryLimit)?;
        reply.body.extend_from_slice(&turn.buffer);
    }
    Ok(reply)
}

/// One read in progress.
struct Download<'a, 'b> {
    tunnel: &'a Tunnel,
    get: &'b Get,
    started: Instant,
    tries: u32,
    /// What the latest try came to.
    last: Option<Result<u16, Failure>>,
    /// The body of the latest reply, if that was large.
    turn: Option<Turn<'a>>,
}

impl Download<'_, '_> {
    fn fetch(&mut self, timeout: Duration) -> Result<Reply, Failure> {
        let deadline = Instant::now() + timeout;
        self.tunnel.find_gateway(timeout)?;
        let left = Some(deadline - Instant::now());
        let request = self.tunnel.pool.get(&self.get.url).config().timeout_global(left).build();
        let (reply, turn) = self.tunnel.receive(request.call().map_err(classify)?, deadline)?;
        self.turn = turn;
        Ok(reply)
    }
}

impl Attempts<Reply> for Download<'_, '_> {
    fn attempt(&mut self, timeout: Duration) -> Result<Reply, Failure> {
        let result = self.fetch(timeout);
        self.tries += 1;
        self.last = Some(result.as_ref().map(|reply| reply.status).map_err(|failure| *failure));
        result
    }

    fn pause(&mut self, duration: Duration) {
        self.turn = None;
        thread::sleep(duration);
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

impl Reads for Tunnel {
    fn get_all(&self, gets: &[Get], budget: Duration, deliver: &Deliver<'_>) {
        let (started, next) = (Instant::now(), AtomicUsize::new(0));
        // One lookup now spares each thread its own. If it fails, the reads try again and say why.
        let _ = self.find_gateway(budget.min(limits::READ / 10));
        let download_next = &|| {
            let index = next.fetch_add(1, Ordering::Relaxed);
            Some((index, self.download(gets.get(index)?, budget.saturating_sub(started.elapsed()))))
        };
        let threads = Some(gets.len().min(self.width)).filter(|threads| *threads > 1).unwrap_or(0);
        thread::scope(|scope| {
            // The channel holds nothing, so no thread has more than one body in memory.
            let (sender, downloaded) = mpsc::sync_channel(0);
            for sender in vec![sender; threads] {
                let work =
                    move || std::iter::from_fn(download_next).try_for_each(|it| sender.send(it));
                // A thread that cannot start leaves its share to the others, or else to this one.
                let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            }
            let all = downloaded.into_iter().chain(std::iter::from_fn(download_next));
            for (index, (result, turn)) in all {
                deliver(index, result.and_then(|reply| with_body(reply, turn)));
            }
        });
    }
}
