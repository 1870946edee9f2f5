//! Typed reads, gathered into one round trip.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use charge_types::Code;

use crate::Reply;

/// Takes the result for the URL with this index. It may be called from any thread.
pub type Deliver<'a> = dyn Fn(usize, Result<Reply, Code>) + Sync + 'a;

/// Makes GET requests.
pub trait Reads {
    /// Fetches the URLs side by side, and delivers each result as it arrives so that the bodies
    /// need not all be in memory at once. Each read has its own 10 s, and whatever is unfinished
    /// when `budget` runs out is `poll_deferred`.
    fn get_all(&self, urls: &[String], budget: Duration, deliver: &Deliver<'_>);
}

/// A URL whose query values stay text, whatever they hold.
pub fn url(base: &str, query: &[(&str, &str)]) -> String {
    if query.is_empty() {
        return base.to_owned();
    }
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
    format!("{base}?{query}")
}

type Parse<T> = Box<dyn Fn(&Reply) -> Result<T, Code> + Sync>;
type Receive = Box<dyn Fn(Result<Reply, Code>) + Sync>;

/// A GET and the way to understand its answer.
pub struct Read<T> {
    url: String,
    parse: Parse<T>,
}

/// Reads that do not depend on each other.
#[derive(Default)]
pub struct Batch {
    urls: Vec<String>,
    receivers: Vec<Receive>,
}

/// Stands for one read of a batch. [`Answers::take`] trades it for that read's result.
pub struct Ticket<T>(Receiver<Result<T, Code>>);

/// Shows that a batch has run, so that its tickets can be traded for results.
pub struct Answers(());

impl<T: Send + 'static> Read<T> {
    /// A read of this URL.
    pub fn new(url: String, parse: impl Fn(&Reply) -> Result<T, Code> + Sync + 'static) -> Self {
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
    pub fn ask<T: Send + 'static>(&mut self, Read { url, parse }: Read<T>) -> Ticket<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        self.urls.push(url);
        self.receivers.push(Box::new(move |reply| {
            let result = match reply {
                Ok(reply) if reply.status < 500 && reply.is_from_gateway() => {
                    Err(Code::GatewayDenied)
                }
                Ok(reply) => parse(&reply),
                Err(code) => Err(code),
            };
            // This fails only when the ticket was dropped, and then nobody wants the result.
            let _ = sender.try_send(result);
        }));
        Ticket(receiver)
    }

    /// Runs them all. An empty batch does not touch the network.
    pub fn run(self, network: &dyn Reads, budget: Duration) -> Answers {
        if !self.urls.is_empty() {
            network.get_all(&self.urls, budget, &|index, reply| self.receivers[index](reply));
        }
        Answers(())
    }
}

impl Answers {
    /// One read's result.
    pub fn take<T>(&self, ticket: Ticket<T>) -> Result<T, Code> {
        ticket.0.try_recv().unwrap_or(Err(Code::Deferred))
    }
}
