//! Lets the parts of one report share their reads, so that no provider is asked the same thing twice.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use charge_types::Code;
use gateway::{Deliver, Get, Reads, Reply};

/// Ordinary replies for a hundred cars fit. Whatever does not is simply read again.
const KEPT_BYTES: usize = 16 << 20;

/// A network that answers a repeated URL from memory.
pub struct ReadOnce<'a> {
    network: &'a dyn Reads,
    kept: RefCell<Kept>,
}

#[derive(Default)]
struct Kept {
    results: HashMap<String, Result<Reply, Code>>,
    bytes: usize,
}

impl<'a> ReadOnce<'a> {
    /// Remembers what `network` answers, for as long as this lives.
    pub fn new(network: &'a dyn Reads) -> Self {
        Self { network, kept: RefCell::default() }
    }
}

impl Reads for ReadOnce<'_> {
    fn get_all(&self, gets: &[Get], budget: Duration, deliver: &Deliver<'_>) {
        let (mut indexes, mut new) = (Vec::new(), Vec::new());
        for (index, get) in gets.iter().enumerate() {
            if let Some(result) = self.kept.borrow().results.get(&get.url) {
                deliver(index, result.clone());
            } else {
                indexes.push(index);
                new.push(get.clone());
            }
        }
        self.network.get_all(&new, budget, &|nth, result| {
            let size = result.as_ref().map_or(0, |reply| reply.body.len());
            let mut kept = self.kept.borrow_mut();
            if kept.bytes + size <= KEPT_BYTES {
                kept.bytes += size;
                kept.results.insert(new[nth].url.clone(), result.clone());
            }
            deliver(indexes[nth], result);
        });
    }
}
