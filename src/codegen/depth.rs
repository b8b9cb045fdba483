//! Stops runaway recursion before any engine's own stack runs out, so that it ends in the same
//! place everywhere, and never in the middle of a call to the runtime.

use super::SiteKind;
use super::emitter::Emitter;
use super::module::STACK;
use crate::analysis::mentioned;
use crate::ir::ProcedureId;
use wasm_encoder::BlockType;

/// In words of eight bytes. A browser gives a worker about 500 kB.
const STACK_WORDS: usize = 45_000;
/// What a call takes besides a word for each variable.
const FRAME_WORDS: usize = 8;

impl Emitter<'_, '_> {
    /// Emits a procedure's body, and counts its frame if it can come to call itself.
    pub fn framed(&mut self, id: ProcedureId, emit: impl FnOnce(&mut Self)) {
        let effects = self.module.effects;
        let body = &effects.program.procedure(id).body;
        if !effects.callees(body).contains(&id) {
            return emit(self);
        }
        let words = (FRAME_WORDS + mentioned(body).len()).min(STACK_WORDS) as i32;
        self.code().global_get(STACK).i32_const(words).i32_add().global_set(STACK);
        self.code().global_get(STACK).i32_const(STACK_WORDS as i32).i32_gt_s();
        let calls = STACK_WORDS as u32 / words as u32;
        self.if_true(BlockType::Empty, |this| this.tell(SiteKind::TooDeep { calls }));
        emit(self);
        self.code().global_get(STACK).i32_const(words).i32_sub().global_set(STACK);
    }
}
