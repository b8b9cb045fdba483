//! The CUDA runtime: kinds of memory, copies, streams, events and errors.
//!
//! Like all queued work, a launch is carried out at once, and only the trace shows it running
//! beside the host. A routine that fails does nothing, returns its error and leaves a finding.

mod copy;
mod device;
mod managed;
mod memory;
mod messages;
mod streams;
mod twins;
mod unreturned;

use crate::ir::{Cuda, CudaError, Diagnostic, Library, Pointer, Side, Value};
use crate::runtime::{Call, Halt, Runtime};
use std::collections::BTreeMap;

/// What a routine returns, with what there is to say if it fails.
type Status = Result<(), Refusal>;

struct Refusal {
    error: CudaError,
    finding: Option<Diagnostic>,
}

#[derive(Default)]
pub struct State {
    pub course: Course,
    /// When each event was reached, in modelled seconds.
    times: BTreeMap<i64, f64>,
    migrations: Vec<managed::Migration>,
    unreturned: unreturned::Unreturned,
}

/// All that decides what later calls do, so that a forecast can tell when it has come round again.
#[derive(Clone, Default, PartialEq)]
pub struct Course {
    is_used: bool,
    /// By allocation. Pageable memory is here only once it has been copied.
    blocks: BTreeMap<usize, memory::Block>,
    streams: streams::Streams,
    /// The kernel that is being launched, and whether its stream is a real one.
    launch: Option<(i64, Result<(), CudaError>)>,
    /// By kernel, what it has opted in to.
    shared_bytes: BTreeMap<i64, i64>,
    last_error: Option<CudaError>,
    fault: Option<Fault>,
}

/// A kernel has touched memory that it cannot reach, and the device does no more work.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    /// The host has not waited for the device since.
    Unheard,
    /// Every call now fails.
    Heard,
}

impl From<CudaError> for Refusal {
    fn from(error: CudaError) -> Refusal {
        Refusal { error, finding: None }
    }
}

impl Refusal {
    fn new(error: CudaError, finding: Diagnostic) -> Refusal {
        Refusal { error, finding: Some(finding) }
    }
}

impl Runtime {
    /// Comes before every library call, CUDA's or not.
    pub(super) fn before_library(&mut self, call: &Call, function: &Library) {
        if call.side == Side::Host {
            self.record_migrations();
        } else if matches!(function, Library::Stdio(_) | Library::Record(_)) {
            self.cuda.unreturned.came_back();
        }
    }

    pub(super) fn cuda_call(&mut self, call: &mut Call, function: Cuda) -> Result<(), Halt> {
        self.cuda.course.is_used = true;
        let [first, second, third] =
            [0, 1, 2].map(|index| call.arguments.get(index).copied().unwrap_or_default());
        let code = |error: Option<CudaError>| Value::I32(error.map_or(0, |it| it as i32));
        let done = |this: &mut Runtime, result: Value| {
            this.give(result);
            Ok(())
        };
        let status = match function {
            Cuda::BeginLaunch => {
                self.begin_cuda_launch(call, first, second);
                return Ok(());
            }
            Cuda::EndLaunch => {
                self.end_cuda_launch(call);
                return Ok(());
            }
            Cuda::Configure => {
                let may_run = self.configure(call);
                return done(self, Value::Bool(may_run));
            }
            Cuda::TakeLastError => {
                let error = self.cuda.course.last_error.take();
                return done(self, code(error));
            }
            Cuda::PeekLastError => return done(self, code(self.cuda.course.last_error)),
            Cuda::Elapsed => {
                let milliseconds = self.elapsed(first, second);
                return done(self, Value::F32(milliseconds));
            }
            Cuda::Property(property) => {
                let value = self.property(property);
                return done(self, Value::I64(value));
            }
            Cuda::ResidentBlocks => {
                let blocks = self.resident_blocks(first, second);
                return done(self, Value::I64(blocks));
            }
            Cuda::DeviceName => return self.device_name(call, Pointer(first), second, third as u8),
            Cuda::Adopt(space) => self.adopt(call, Pointer(first), space),
            Cuda::Free(space) => self.cuda_free(call, Pointer(first), space)?,
            Cuda::Copy(pace) => self.cuda_copy(call, pace),
            Cuda::Fill { value_bytes } => self.cuda_fill(call, value_bytes),
            Cuda::Prefetch => self.prefetch(call),
            Cuda::SetKernelAttribute => self.set_kernel_attribute(call, first, second, third),
            Cuda::CreateStream => self.create_stream(call, first).map(Ok)?,
            Cuda::DestroyStream => self.destroy_stream(call, first),
            Cuda::AwaitStream => self.await_stream(call, first),
            Cuda::AwaitResult => {
                self.cuda.unreturned.came_back();
                self.await_stream(call, first)
            }
            Cuda::StreamAwaitsEvent => self.stream_awaits_event(call, first, second),
            Cuda::CreateEvent => self.create_event(call).map(Ok)?,
            Cuda::DestroyEvent => self.destroy_event(call, first),
            Cuda::AwaitEvent => self.await_event(call, first),
            Cuda::RecordEvent => self.record_event(call, first, second),
            Cuda::CheckEvents => self.check_events(call, [first, second]),
            Cuda::AwaitDevice => {
                self.await_device(call.span.line);
                Ok(())
            }
            Cuda::Reset => {
                self.await_device(call.span.line);
                (self.cuda.course.fault, self.cuda.course.last_error) = (None, None);
                Ok(())
            }
            Cuda::CheckDevice if first != 0 => Err(messages::no_such_device(call.span, first)),
            Cuda::CheckDevice | Cuda::Status => Ok(()),
        };
        let error = self.conclude(status);
        done(self, code(error))
    }

    /// Once the host has heard of a kernel's fault, that is the only error.
    fn conclude(&mut self, status: Status) -> Option<CudaError> {
        let has_faulted = self.cuda.course.fault == Some(Fault::Heard);
        let refusal = if has_faulted { CudaError::IllegalAddress.into() } else { status.err()? };
        if let Some(finding) = refusal.finding {
            let name = finding.facts.name.as_deref().unwrap_or_default().into();
            self.findings.add(&name, finding);
        }
        self.cuda.course.last_error = Some(refusal.error);
        Some(refusal.error)
    }
}
