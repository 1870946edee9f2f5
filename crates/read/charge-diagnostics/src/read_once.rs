//! Lets the parts of one report share their reads, so that no provider is asked the same thing twice.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use charge_types::Code;
use gateway::{Deliver, Reads, Reply};

/// Ordinary replies for a hundred cars fit. Whatever does not is simply read again.
const KEPT_BYTES: usize = 16 << 20;

/// A network that answers a repeated URL from memory.
pub(crate) struct ReadOnce<'a> {
    network: &'a dyn Reads,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    results: HashMap<String, Result<Reply, Code>>,
    bytes: usize,
}

impl<'a> ReadOnce<'a> {
    pub(crate) fn new(network: &'a dyn Reads) -> Self {
        Self { network, kept: Mutex::default() }
    }
}

fn lock(kept: &Mutex<Kept>) -> MutexGuard<'_, Kept> {
    kept.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Reads for ReadOnce<'_> {
    fn get_all(&self, urls: &[String], budget: Duration, deliver: &Deliver<'_>) {
        let (kept, mut indexes, mut new_urls) = (&self.kept, Vec::new(), Vec::new());
        for (index, url) in urls.iter().enumerate() {
            if let Some(result) = lock(kept).results.get(url) {
                deliver(index, result.clone());
            } else {
                indexes.push(index);
                new_urls.push(url.clone());
            }
        }
        self.network.get_all(&new_urls, budget, &|nth, result| {
            let size = result.as_ref().map_or(0, |reply| reply.body.len());
            let mut kept = lock(kept);
            if kept.bytes + size <= KEPT_BYTES {
                kept.bytes += size;
                kept.results.insert(new_urls[nth].clone(), result.clone());
            }
            drop(kept);
            deliver(indexes[nth], result);
        });
    }
}
