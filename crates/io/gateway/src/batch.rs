//! Typed reads, gathered into one round trip.

use std::time::Duration;

use charge_types::Code;

use crate::{Reads, Reply};

type Parse<T> = Box<dyn FnOnce(&Reply) -> Result<T, Code>>;

/// A GET and the way to understand its answer.
pub struct Read<T> {
    url: String,
    parse: Parse<T>,
}

/// Reads that do not depend on each other.
#[derive(Default)]
pub struct Batch {
    urls: Vec<String>,
}

/// The claim to one answer of a batch.
pub struct Ticket<T> {
    index: usize,
    parse: Parse<T>,
}

/// The answers to a batch.
pub struct Answers(Vec<Result<Reply, Code>>);

impl<T> Read<T> {
    /// A read of this URL.
    pub fn new(url: String, parse: impl FnOnce(&Reply) -> Result<T, Code> + 'static) -> Self {
        Self { url, parse: Box::new(parse) }
    }

    /// Runs this read by itself.
    pub fn alone(self, network: &dyn Reads, budget: Duration) -> Result<T, Code> {
        let mut batch = Batch::default();
        let ticket = batch.ask(self);
        batch.run(network, budget).take(ticket)
    }
}

impl Batch {
    /// Adds a read.
    pub fn ask<T>(&mut self, read: Read<T>) -> Ticket<T> {
        self.urls.push(read.url);
        Ticket { index: self.urls.len() - 1, parse: read.parse }
    }

    /// Runs them all. An empty batch does not touch the network.
    pub fn run(self, network: &dyn Reads, budget: Duration) -> Answers {
        Answers(if self.urls.is_empty() { Vec::new() } else { network.get_all(&self.urls, budget) })
    }
}

impl Answers {
    /// One read's result.
    pub fn take<T>(&self, ticket: Ticket<T>) -> Result<T, Code> {
        match self.0.get(ticket.index).ok_or(Code::Deferred)? {
            Ok(reply) if reply.is_denial() => Err(Code::GatewayDenied),
            Ok(reply) => (ticket.parse)(reply),
            Err(code) => Err(*code),
        }
    }
}
