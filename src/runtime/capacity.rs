//! The modelled machine's memory can run out. That is the program's to deal with, unlike the
//! simulator's own [limits](super::limits), which a real machine would not have met.

use super::Runtime;
use crate::ir::{Code, Diagnostic, Pointer, Side, Span};
use crate::trace::Bytes;

impl Runtime {
    /// Why the machine has no room for these bytes, if it has none.
    pub(super) fn shortage(
        &mut self,
        span: Span,
        name: &str,
        side: Side,
        bytes: i64,
    ) -> Option<Diagnostic> {
        let (machine, held) = (self.schedule.machine(), self.heap.in_use(Side::Device));
        let needs = Bytes(bytes as u64);
        let (message, hint) = if bytes > Pointer::MAX_OFFSET {
            let most = Bytes(Pointer::MAX_OFFSET as u64);
            (
                format!("There is no room for {name}: it needs over {most}."),
                "Make it smaller. If its size is computed, check that it is not negative or unset.",
            )
        } else if side == Side::Device && !machine.device_holds(Bytes(held.0 + needs.0)) {
            self.consulted_machine = true;
            let capacity = machine.device.capacity;
            let free = Bytes(capacity.0.saturating_sub(held.0));
            (
                format!(
                    "The device is out of memory: {name} needs {needs}, and {free} of its {capacity} is free."
                ),
                "Make the arrays smaller, send them a part at a time, or choose a larger GPU.",
            )
        } else {
            return None;
        };
        Some(Diagnostic::error(Code::OutOfMemory, span, message).with_hint(hint).about(name))
    }
}
