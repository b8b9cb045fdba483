//! Streams and events, as queues.
//!
//! The default stream waits for every other, and every other for it, unless that one is
//! non-blocking. An event is a queue of its own that only ever waits for a stream.

use super::{Fault, Status, messages};
use crate::ir::{Cuda, Line, Value};
use crate::runtime::limits::{MOST_EVENTS, MOST_STREAMS, too_many};
use crate::runtime::{Call, Halt, Runtime};
use crate::trace::{Op, OpKind, Queue};
use std::collections::{BTreeMap, BTreeSet};

pub const DEFAULT: i64 = 0;
/// No two events are closer than this, so that no interval is ever zero.
const RESOLUTION_SECONDS: f64 = 0.5e-6;

#[derive(Clone, Default, PartialEq)]
pub struct Streams {
    made: BTreeMap<i64, Stream>,
    /// Those with work that the host has not waited for.
    unfinished: BTreeSet<i64>,
    events: BTreeMap<i64, Event>,
}

#[derive(Clone, PartialEq)]
struct Stream {
    /// One that has been destroyed may still have work for the default stream to wait for.
    is_live: bool,
    is_blocking: bool,
    /// It has had work since the default stream last waited for it.
    is_ahead: bool,
    /// The default stream has had work since this one last waited for it.
    is_behind: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Event {
    Made,
    Recorded,
}

pub fn queue(stream: i64) -> Queue {
    Queue(stream as i32)
}

fn event_queue(event: i64) -> Queue {
    Queue(-event as i32)
}

/// Handles are used again, so that a loop which makes and destroys one comes round.
fn lowest(is_free: impl Fn(&i64) -> bool) -> i64 {
    (1..).find(is_free).unwrap_or_default()
}

impl Runtime {
    pub(super) fn create_stream(&mut self, call: &Call, flags: i64) -> Result<(), Halt> {
        let made = &mut self.cuda.course.streams.made;
        let handle = lowest(|it| made.get(it).is_none_or(|it| !it.is_live));
        if handle > MOST_STREAMS as i64 {
            return Err(too_many(call.span, MOST_STREAMS, "streams").into());
        }
        let is_ahead = made.get(&handle).is_some_and(|it| it.is_ahead);
        let is_blocking = flags & Cuda::NON_BLOCKING == 0;
        made.insert(handle, Stream { is_live: true, is_blocking, is_ahead, is_behind: true });
        self.give(Value::I64(handle));
        Ok(())
    }

    pub(super) fn destroy_stream(&mut self, call: &Call, stream: i64) -> Status {
        let found = self.cuda.course.streams.made.get_mut(&stream).filter(|it| it.is_live);
        found.ok_or_else(|| messages::nothing_to_destroy(call.span))?.is_live = false;
        Ok(())
    }

    /// What comes next goes on this stream, after whatever the default stream's rule demands.
    pub(super) fn enqueue(&mut self, call: &Call, stream: i64) -> Status {
        let (streams, mut awaited) = (&mut self.cuda.course.streams, Vec::new());
        if stream == DEFAULT {
            for (handle, other) in streams.made.iter_mut() {
                awaited.extend(std::mem::take(&mut other.is_ahead).then_some(*handle));
                other.is_behind = true;
            }
        } else {
            let own = streams.made.get_mut(&stream).filter(|it| it.is_live);
            let own = own.ok_or_else(|| messages::no_such(call.span, "stream"))?;
            own.is_ahead |= own.is_blocking;
            let follows = std::mem::take(&mut own.is_behind) && own.is_blocking;
            awaited.extend(follows.then_some(DEFAULT));
        }
        awaited.retain(|it| streams.unfinished.contains(it));
        for other in awaited {
            self.make_wait(call.span.line, Some(queue(stream)), Some(queue(other)));
            self.cuda.course.streams.unfinished.insert(stream);
        }
        Ok(())
    }

    /// The same, for work that the host does not wait for.
    pub(super) fn leave_on(&mut self, call: &Call, stream: i64) -> Status {
        self.enqueue(call, stream)?;
        self.cuda.course.streams.unfinished.insert(stream);
        Ok(())
    }

    pub(super) fn await_stream(&mut self, call: &Call, stream: i64) -> Status {
        self.enqueue(call, stream)?;
        if self.cuda.course.streams.unfinished.remove(&stream) {
            self.make_wait(call.span.line, None, Some(queue(stream)));
        }
        Ok(())
    }

    /// A directive with no queue works on the default stream, as with NVIDIA's compilers.
    pub(in crate::runtime) fn follow_default_stream(&mut self, call: &Call) {
        if self.queue.is_none() && !self.cuda.course.streams.unfinished.is_empty() {
            _ = self.await_stream(call, DEFAULT);
        }
    }

    pub(super) fn await_device(&mut self, line: Line) {
        let unfinished = std::mem::take(&mut self.cuda.course.streams.unfinished);
        if !unfinished.is_empty() || !self.pending.is_empty() {
            self.make_wait(line, None, None);
        }
    }

    pub(super) fn create_event(&mut self, call: &Call) -> Result<(), Halt> {
        let events = &mut self.cuda.course.streams.events;
        if events.len() == MOST_EVENTS {
            return Err(too_many(call.span, MOST_EVENTS, "events").into());
        }
        let count = events.len() as i64;
        let has_gap = events.last_key_value().is_some_and(|(last, _)| *last > count);
        let handle = if has_gap { lowest(|it| !events.contains_key(it)) } else { count + 1 };
        events.insert(handle, Event::Made);
        self.give(Value::I64(handle));
        Ok(())
    }

    pub(super) fn destroy_event(&mut self, call: &Call, event: i64) -> Status {
        let gone = self.cuda.course.streams.events.remove(&event);
        gone.map(drop).ok_or_else(|| messages::nothing_to_destroy(call.span))
    }

    pub(super) fn record_event(&mut self, call: &Call, event: i64, stream: i64) -> Status {
        self.is_recorded(call, event)?;
        self.leave_on(call, stream)?;
        self.cuda.course.streams.events.insert(event, Event::Recorded);
        let (line, marker, awaited) = (call.span.line, event_queue(event), Some(queue(stream)));
        self.make_wait(line, Some(marker), awaited);
        if self.has_timers {
            // Waiting again takes no time, and tells when the wait ended.
            let again = Op { line, kind: OpKind::Wait(awaited), queue: Some(marker) };
            self.cuda.times.insert(event, self.schedule.push(&again).0);
        }
        Ok(())
    }

    pub(super) fn await_event(&mut self, call: &Call, event: i64) -> Status {
        if self.is_recorded(call, event)? {
            self.make_wait(call.span.line, None, Some(event_queue(event)));
        }
        Ok(())
    }

    pub(super) fn stream_awaits_event(&mut self, call: &Call, stream: i64, event: i64) -> Status {
        if self.is_recorded(call, event)? {
            self.leave_on(call, stream)?;
            self.make_wait(call.span.line, Some(queue(stream)), Some(event_queue(event)));
        }
        Ok(())
    }

    pub(super) fn check_events(&mut self, call: &Call, events: [i64; 2]) -> Status {
        for event in events {
            if !self.is_recorded(call, event)? {
                return Err(messages::never_recorded(call.span));
            }
        }
        Ok(())
    }

    /// In milliseconds.
    pub(super) fn elapsed(&mut self, start: i64, stop: i64) -> f32 {
        self.consulted_machine = true;
        let times = self.cuda.times.get(&start).zip(self.cuda.times.get(&stop));
        let seconds = times.map_or(0.0, |(start, stop)| stop - start);
        (seconds.abs().max(RESOLUTION_SECONDS).copysign(seconds) * 1e3) as f32
    }

    fn is_recorded(&self, call: &Call, event: i64) -> Result<bool, super::Refusal> {
        let event = self.cuda.course.streams.events.get(&event);
        Ok(*event.ok_or_else(|| messages::no_such(call.span, "event"))? == Event::Recorded)
    }

    /// The waiter is the host if it is `None`, and then it hears of any fault.
    fn make_wait(&mut self, line: Line, waiter: Option<Queue>, awaited: Option<Queue>) {
        self.wait(waiter, awaited);
        let outer = std::mem::replace(&mut self.queue, waiter);
        self.record(line, OpKind::Wait(awaited));
        self.queue = outer;
        if let Some(fault) = self.cuda.course.fault.as_mut().filter(|_| waiter.is_none()) {
            *fault = Fault::Heard;
        }
    }
}
