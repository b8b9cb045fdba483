//! What a CUDA program is told, in its own dialect.

use super::Refusal;
use super::unreturned::{OldRead, WrongFetch};
use crate::analysis::Access;
use crate::ir::{Code, Cuda, CudaError, Diagnostic, Line, Notation, Severity, Side, Space, Span};
use crate::runtime::Runtime;
use crate::runtime::allocation::Allocation;
use crate::runtime::reads::Use;
use crate::trace::{Queue, grouped};
use std::{ops::Range, rc::Rc};

const KINDS: [&str; 4] = ["HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice"];

fn refuse(error: CudaError, code: Code, span: Span, message: String, hint: &str) -> Refusal {
    Refusal::new(error, Diagnostic::error(code, span, message).with_hint(hint))
}

fn invalid(span: Span, message: String, hint: &str) -> Refusal {
    refuse(CudaError::InvalidValue, Code::Runtime, span, message, hint)
}

fn advice(code: Code, span: Span, message: String) -> Diagnostic {
    Diagnostic { severity: Severity::Advice, ..Diagnostic::error(code, span, message) }
}

fn line_does(it: Use) -> String {
    let verb = if it.access == Access::Write { "writes" } else { "reads" };
    format!("Line {} {verb} {}", it.span.line.number, it.name)
}

fn kind_of(space: Space) -> &'static str {
    match space {
        Space::Pageable => "host memory",
        Space::Pinned => "pinned host memory",
        Space::Device => "device memory",
        Space::Managed => "managed memory",
    }
}

fn copy_back(notation: Notation, [host, device]: &[Rc<str>; 2]) -> String {
    match notation {
        Notation::Parentheses => format!("{host} = {device}"),
        Notation::Brackets => {
            format!("cudaMemcpy({host}, {device}, bytes, cudaMemcpyDeviceToHost)")
        }
    }
}

fn bad_launch(span: Span, fact: String, hint: &str) -> Refusal {
    let message = format!("Line {} {fact}. The kernel does not run.", span.line.number);
    let hint = format!("{hint} Only cudaGetLastError() tells a program that a launch failed.");
    refuse(CudaError::InvalidValue, Code::BadLaunch, span, message, &hint)
}

pub fn bad_shape(span: Span, blocks: [i64; 3], threads: [i64; 3]) -> Option<Refusal> {
    let shape = |sizes: [i64; 3]| {
        let shown = sizes.iter().rposition(|it| *it != 1).unwrap_or(0);
        sizes[..=shown].iter().map(i64::to_string).collect::<Vec<_>>().join(" x ")
    };
    let over = |sizes: [i64; 3], most: [i64; 3]| {
        let axis = (0..3).find(|axis| sizes[*axis] > most[*axis])?;
        Some(format!("the most along {} is {}", ["x", "y", "z"][axis], grouped(most[axis] as u64)))
    };
    let total = threads.iter().fold(1_i64, |total, it| total.saturating_mul(*it));
    let (fact, hint) = if blocks.iter().any(|it| *it < 1) {
        let hint = "Dividing rounds down. Round up: (n + threads - 1) / threads.";
        (format!("launches a grid of {} blocks", shape(blocks)), hint)
    } else if threads.iter().any(|it| *it < 1) {
        let hint = "A block needs at least one thread along each of x, y and z.";
        (format!("launches blocks of {} threads", shape(threads)), hint)
    } else if total > Cuda::MOST_THREADS {
        let sum = if threads[0] == total { String::new() } else { format!(" = {total}") };
        let hint = "Use more blocks of fewer threads: the grid comes first, then the block.";
        let most = Cuda::MOST_THREADS;
        (
            format!("asks for {}{sum} threads in a block, but the most is {most}", shape(threads)),
            hint,
        )
    } else if let Some(limit) = over(threads, Cuda::LARGEST_BLOCK) {
        (format!("asks for blocks of {} threads, but {limit}", shape(threads)), "Put more along x.")
    } else {
        let limit = over(blocks, Cuda::LARGEST_GRID)?;
        (format!("asks for a grid of {} blocks, but {limit}", shape(blocks)), "Put more along x.")
    };
    Some(bad_launch(span, fact, hint))
}

/// `allowed` is what the kernel has opted in to, and `most` what it could.
pub fn too_much_shared(span: Span, bytes: i64, allowed: i64, most: i64) -> Refusal {
    let (limit, hint) = match (0..=most).contains(&bytes) {
        true => (
            format!(
                "this kernel may have {}",
                grouped(allowed.max(Cuda::USUAL_SHARED_BYTES) as u64)
            ),
            "Use smaller tiles, or opt in to more dynamic shared memory with cudaFuncSetAttribute.",
        ),
        false => {
            (format!("an SM can give one at most {}", grouped(most as u64)), "Use smaller tiles.")
        }
    };
    let asked = grouped(bytes as u64);
    bad_launch(span, format!("asks for {asked} bytes of shared memory a block, but {limit}"), hint)
}

/// `what` is "stream" or "event".
pub fn no_such(span: Span, what: &str) -> Refusal {
    let message = format!("This call fails: its {what} was never created, or has been destroyed.");
    refuse(CudaError::InvalidHandle, Code::Runtime, span, message, "Create it first.")
}

pub fn nothing_to_destroy(span: Span) -> Refusal {
    let message =
        "This call fails, harmlessly: what it would destroy was never created, or is gone.";
    Refusal::new(CudaError::InvalidHandle, advice(Code::Runtime, span, message.into()))
}

pub fn never_recorded(span: Span) -> Refusal {
    let message = "This call fails: one of its events was never recorded.".into();
    let hint = "Call cudaEventRecord before and after the work to be timed.";
    refuse(CudaError::InvalidHandle, Code::Runtime, span, message, hint)
}

pub fn no_such_device(span: Span, number: i64) -> Refusal {
    let message =
        format!("This call fails: there is no device {number}. The only GPU is number 0.");
    Refusal::new(CudaError::InvalidDevice, Diagnostic::warning(Code::Runtime, span, message))
}

pub fn no_direction(span: Span) -> Refusal {
    let message = "This copy fails: its kind is not a direction.".into();
    let hint =
        "The order is destination, source, size, and then a kind such as cudaMemcpyHostToDevice.";
    refuse(CudaError::InvalidDirection, Code::Runtime, span, message, hint)
}

pub fn narrow_pitch(span: Span) -> Refusal {
    let message = "This copy fails: its rows are wider than their pitch.".into();
    let hint = "The pitch is the distance from the start of one row to the start of the next.";
    refuse(CudaError::InvalidPitch, Code::Runtime, span, message, hint)
}

pub fn no_memory(span: Span, number: usize) -> Refusal {
    let state = if number == 0 { "is not allocated" } else { "has been freed" };
    invalid(span, format!("This call fails: it names memory that {state}."), "Allocate it first.")
}

pub fn overrun(span: Span, array: &Allocation, range: Range<i64>) -> Refusal {
    let (name, size) = (&array.name, grouped(array.bytes as u64));
    let message = match range.start < 0 {
        true => format!("This call starts before the memory of {name}."),
        false => format!(
            "This call reaches byte {} of {name}, which has {size}.",
            grouped(range.end as u64)
        ),
    };
    let hint = match array.notation {
        Notation::Parentheses => "Both sides need the same shape, and a count is of elements.",
        Notation::Brackets => "Sizes are in bytes, in cudaMalloc too: n * sizeof(element).",
    };
    let finding = Diagnostic::error(Code::OutOfBounds, span, message).with_hint(hint);
    Refusal::new(CudaError::InvalidValue, finding.about(name))
}

pub fn host_memset(span: Span, name: &str) -> Refusal {
    let message = format!("This cudaMemset fails: {name} is host memory.");
    refuse(CudaError::InvalidValue, Code::NotPresent, span, message, "Pass the device's array.")
}

pub fn not_managed(span: Span, name: &str) -> Refusal {
    let message = format!("This prefetch fails: {name} is not managed memory.");
    invalid(span, message, "Other memory moves only when it is copied.")
}

/// The destination comes first in `said` and `ends`. Also returns whether the copy fails.
pub fn wrong_direction(
    span: Span,
    kind: i64,
    said: [Side; 2],
    ends: &[(Rc<str>, Space); 2],
) -> Option<(Diagnostic, bool)> {
    let real = [0, 1].map(|end| match ends[end].1 {
        Space::Managed => said[end],
        Space::Device => Side::Device,
        Space::Pageable | Space::Pinned => Side::Host,
    });
    let fails = (0..2).any(|end| said[end] == Side::Device && ends[end].1 == Space::Pageable);
    let [(to, to_space), (from, from_space)] = ends;
    let message = format!(
        "Line {} says cudaMemcpy{}, but its destination {to} is {} and its source {from} is {}. {}",
        span.line.number,
        KINDS[kind as usize],
        kind_of(*to_space),
        kind_of(*from_space),
        if fails { "Nothing is copied." } else { "The copy goes by its pointers." },
    );
    let right = KINDS[real[0] as usize + 2 * real[1] as usize];
    let hint = match real[0] == real[1] {
        true => format!("Check both pointers. Between these two, the kind is cudaMemcpy{right}."),
        false => format!("The destination comes first. Swap the two, or say cudaMemcpy{right}."),
    };
    let make = if fails { Diagnostic::error } else { Diagnostic::warning };
    (real != said).then(|| (make(Code::Runtime, span, message).with_hint(hint).about(to), fails))
}

pub fn wrong_free(span: Span, name: &str, space: Space, by: Space) -> Diagnostic {
    let routine = |space| match space {
        Space::Pageable => "free",
        Space::Pinned => "cudaFreeHost",
        Space::Device | Space::Managed => "cudaFree",
    };
    let message = format!("{name} is {}, which {} cannot free.", kind_of(space), routine(by));
    let make = if by == Space::Pageable { Diagnostic::error } else { Diagnostic::warning };
    make(Code::Runtime, span, message)
        .with_hint(format!("Use {}({name}).", routine(space)))
        .about(name)
}

pub fn not_pinned(span: Span, name: &str, notation: Notation) -> Diagnostic {
    let message = format!("{name} is not pinned, so the host waits for this copy all the same.");
    let hint = match notation {
        Notation::Parentheses => format!("Declare {name} as pinned and allocatable."),
        Notation::Brackets => format!("Allocate {name} with cudaMallocHost."),
    };
    advice(Code::Runtime, span, message).with_hint(hint).about(name)
}

pub fn device_memory_on_host(it: Use, notation: Notation) -> Diagnostic {
    let message = format!("{} on the host, but that is device memory.", line_does(it));
    let hint = match notation {
        Notation::Parentheses => "Assign it to a host array first, or declare it managed.",
        Notation::Brackets => "Copy it to a host array with cudaMemcpy, or use cudaMallocManaged.",
    };
    Diagnostic::error(Code::NotPresent, it.span, message).with_hint(hint).about(it.name)
}

pub fn illegal_address(it: Use, array: Option<&Allocation>, notation: Notation) -> Diagnostic {
    let (state, hint) = match (array, notation) {
        (None, _) if it.number == 0 => {
            ("is not allocated".into(), "Allocate it before the launch.")
        }
        (None, _) => ("has been freed, or never was memory".into(), "Free it after the launch."),
        (Some(array), Notation::Parentheses) => (
            format!("is the host's {}", array.name),
            "Pass a copy that is declared device, or declare it managed.",
        ),
        (Some(array), Notation::Brackets) => (
            format!("points to the host's {}", array.name),
            "Pass memory from cudaMalloc and copy the values there, or use cudaMallocManaged.",
        ),
    };
    let message = format!(
        "{} on the device, but it {state}. The kernel fails, and so does every CUDA call from the \
         next one that waits for it.",
        line_does(it)
    );
    Diagnostic::error(Code::NotPresent, it.span, message).with_hint(hint).about(it.name)
}

fn old_read(code: Code, read: &OldRead, fact: &str, notation: Notation) -> Diagnostic {
    let ([host, device], writer) = (&read.names, read.writer.number);
    let message = format!(
        "Line {} reads {host} on the host, but what line {writer} computed in {device} {fact}.",
        read.span.line.number
    );
    let hint = format!("Put {} before the read.", copy_back(notation, &read.names));
    Diagnostic::error(code, read.span, message)
        .with_hint(hint)
        .about(host)
        .with_other_line(read.writer)
}

pub fn never_returned(read: &OldRead, notation: Notation) -> Diagnostic {
    old_read(Code::LostResult, read, "never comes back", notation)
}

pub fn left_behind(read: &OldRead, notation: Notation) -> Diagnostic {
    let fact = "never comes back, although another result does";
    Diagnostic { severity: Severity::Warning, ..old_read(Code::LostResult, read, fact, notation) }
}

pub fn wrong_fetch(fetch: &WrongFetch) -> Diagnostic {
    let WrongFetch { span, fetched, result, writer } = fetch;
    let message = format!(
        "Line {} copies back {fetched}, which no kernel has changed, and what line {} computed in \
         {result} never comes back.",
        span.line.number, writer.number
    );
    Diagnostic::warning(Code::LostResult, *span, message)
        .with_hint(format!("If {result} is the result, copy that."))
        .about(result)
        .with_other_line(*writer)
}

pub fn old_frames(read: &OldRead, notation: Notation) -> Diagnostic {
    let fact = "has not come back, so it sees the same values step after step";
    Diagnostic { severity: Severity::Warning, ..old_read(Code::StaleRead, read, fact, notation) }
}

pub fn unused_result(span: Span) -> Diagnostic {
    let message =
        "Nothing comes back from the device after this launch, so its result is never seen.";
    advice(Code::LostResult, span, message.into())
}

impl Runtime {
    /// Directives are no help to a CUDA program that reads something unset.
    pub(in crate::runtime) fn reword_read(&self, it: Use, finding: Diagnostic) -> Diagnostic {
        let (array, space) = (&self.allocations[it.number], self.space(it.number));
        if finding.code != Code::UnsetRead || !self.cuda.course.is_used {
            return finding;
        }
        let name = &array.name;
        match (it.side, space) {
            (Side::Device, Space::Device) => finding.with_hint(format!(
                "Device memory starts as garbage. Copy values into {name} before the launch."
            )),
            (Side::Host, _) if array.fetched_unset => finding.with_hint(
                "A copy brings back every element. Check that the kernel runs, and writes them all.",
            ),
            (Side::Host, _) if self.unfetched().next().is_some() => {
                finding.with_hint(format!("If a kernel computes {name}, copy it back first."))
            }
            _ => finding,
        }
    }

    /// `line` is the access on `queue` that nothing has waited for.
    pub(in crate::runtime) fn reword_clash(
        &self,
        it: Use,
        (line, queue): (Line, Queue),
        finding: Diagnostic,
    ) -> Diagnostic {
        if !self.cuda.course.is_used {
            return finding;
        }
        let stream = match queue.0 {
            0 => "the default stream".to_owned(),
            number => format!("stream {number}"),
        };
        let message = format!(
            "{} while line {}, on {stream}, may still be using it.",
            line_does(it),
            line.number
        );
        let hint = match self.queue {
            None => {
                "The host does not wait for a launch or an async copy. Call cudaDeviceSynchronize() first."
            }
            Some(_) => "Streams have no order. Use one stream for both, or cudaStreamWaitEvent.",
        };
        self.on_twin(it.number, Diagnostic { message, ..finding }.with_hint(hint))
    }
}
