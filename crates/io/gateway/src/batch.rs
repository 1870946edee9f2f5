//! Typed reads, gathered into one round trip.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use charge_types::Code;

use crate::Reply;
use crate::trace::last_segment;

/// Takes the result of the request with this index, on the thread that asked for it.
pub type Deliver<'a> = dyn Fn(usize, Result<Reply, Code>) + 'a;

/// One GET, as the network needs to know it.
#[derive(Clone)]
pub struct Get {
    /// Its URL, which may hold an address.
    pub url: String,
    name: Option<&'static str>,
    pub(crate) says_try_later: fn(&Reply) -> bool,
}

impl Get {
    /// What it asks for, in words that hold nothing private.
    pub(crate) fn name(&self) -> &str {
        self.name.unwrap_or_else(|| last_segment(&self.url))
    }
}

/// Makes GET requests.
pub trait Reads {
    /// Makes the requests side by side, and delivers each result as it arrives so that the bodies
    /// need not all be in memory at once. Each read has its own 10 s, and whatever is unfinished
    /// when `budget` runs out is `poll_deferred`.
    fn get_all(&self, gets: &[Get], budget: Duration, deliver: &Deliver<'_>);
}

/// A URL whose query values stay text, whatever they hold.
pub fn url(base: &str, query: &[(&str, &str)]) -> String {
    if query.is_empty() {
        return base.to_owned();
    }
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
    format!("{base}?{query}")
}

type Parse<T> = Box<dyn Fn(&Reply) -> Result<T, Code>>;
type Receive = Box<dyn Fn(Result<Reply, Code>)>;

/// A GET and the way to understand its answer.
pub struct Read<T> {
    get: Get,
    parse: Parse<T>,
}

/// Reads that do not depend on each other.
#[derive(Default)]
pub struct Batch {
    gets: Vec<Get>,
    receivers: Vec<Receive>,
}

/// Stands for one read of a batch. [`Answers::take`] trades it for that read's result.
pub struct Ticket<T>(Receiver<Result<T, Code>>);

/// Shows that a batch has run, so that its tickets can be traded for results.
pub struct Answers(());

impl<T: 'static> Read<T> {
    /// A read of this URL.
    pub fn new(url: String, parse: impl Fn(&Reply) -> Result<T, Code> + 'static) -> Self {
        Self { get: Get { url, name: None, says_try_later: |_| false }, parse: Box::new(parse) }
    }

    /// Gives it a name for traces. The default is the end of its path, which must then be fixed.
    #[must_use]
    pub fn named(self, name: &'static str) -> Self {
        Self { get: Get { name: Some(name), ..self.get }, ..self }
    }

    /// For a provider that reports passing trouble in the body, under a status that seems final.
    #[must_use]
    pub fn tried_again_if(self, says_try_later: fn(&Reply) -> bool) -> Self {
        Self { get: Get { says_try_later, ..self.get }, ..self }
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
    pub fn ask<T: 'static>(&mut self, Read { get, parse }: Read<T>) -> Ticket<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        self.gets.push(get);
        self.receivers.push(Box::new(move |reply| {
            let result = match reply {
                Ok(reply) if reply.status < 500 && reply.gateway_error().is_some() => {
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
        if !self.gets.is_empty() {
            network.get_all(&self.gets, budget, &|index, reply| self.receivers[index](reply));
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
