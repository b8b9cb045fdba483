//! A round is a run of entries that passes let in, with no other call between: the rows of a grid,
//! say, or the phases of a block. When its first entry comes again, the program gets a [`Ticket`]
//! for each, in a ring, and lets itself in. Its next call says how many it has used.

use super::hash::QuickMap;
use super::pass::{Pass, Written};
use super::{Memory, Runtime};
use crate::codegen::Ticket;
use std::{ops::Range, rc::Rc};

/// Of memory for tickets. When it is full, all rounds are forgotten.
pub const TICKET_BYTES: u32 = 1 << 20;
/// A longer run is cut into several rounds.
const MOST_ENTRIES: usize = 2048;

pub struct Rounds {
    /// By their first pass's key.
    known: QuickMap<u64, Round>,
    /// The key of the one whose tickets are out.
    open: Option<u64>,
    /// The entries since the last call of any other kind, and the first one's key.
    draft: (u64, Round),
    room: Range<u32>,
    unused: u32,
}

#[derive(Default)]
struct Round {
    passes: Vec<Rc<Pass>>,
    /// Its pointers have moved within their passes' leeway, and may again.
    moves: bool,
    /// The address of the ticket that follows the first, once they have been written.
    second_ticket: Option<u32>,
    /// What a whole lap writes.
    writes: Vec<Written>,
    /// The newest stamp and the count of copies, when all its passes last held.
    checked: Option<(u64, u64)>,
}

impl Rounds {
    pub fn new(address: u32) -> Rounds {
        let (known, draft) = Default::default();
        Rounds { known, open: None, draft, room: address..address + TICKET_BYTES, unused: address }
    }

    pub fn forget(&mut self) {
        *self = Rounds::new(self.room.start);
    }

    /// Something has come between one entry and the next.
    pub fn interrupt(&mut self) {
        self.file(2);
    }

    /// Keeps the draft, if it has so many entries.
    fn file(&mut self, least: usize) {
        let (key, draft) = &mut self.draft;
        if draft.passes.len() >= least {
            self.known.insert(*key, std::mem::take(draft));
        }
        draft.passes.clear();
    }

    fn write(&mut self, round: &Round, memory: &mut dyn Memory) -> Option<u32> {
        let (first, mut bytes, mut second) = (self.unused, Vec::new(), None);
        for (index, pass) in round.passes.iter().enumerate() {
            let start = bytes.len();
            bytes.resize(start + Ticket::HEADER_BYTES as usize, 0);
            pass.write_arguments(round.moves, &mut bytes);
            let is_last = index + 1 == round.passes.len();
            let next = if is_last { first } else { first + bytes.len() as u32 };
            second.get_or_insert(next);
            for (field, value) in [
                (Ticket::SITE, pass.site),
                (Ticket::NEXT, next),
                (Ticket::LOWERING, pass.ruling.lowering as u32),
            ] {
                bytes[start + field as usize..][..4].copy_from_slice(&value.to_le_bytes());
            }
        }
        if bytes.len() > (self.room.end - first) as usize {
            self.forget();
            return None;
        }
        memory.write(first, &bytes);
        self.unused += bytes.len() as u32;
        second
    }
}

impl Runtime {
    /// A pass has just let an entry in. Returns the ticket for the next, if there is one.
    pub(super) fn join_round(
        &mut self,
        (key, pass): (u64, Rc<Pass>),
        has_moved: bool,
        memory: &mut dyn Memory,
    ) -> Option<u32> {
        let (_, draft) = &mut self.rounds.draft;
        if draft.passes.first().is_some_and(|first| Rc::ptr_eq(first, &pass)) {
            draft.moves |= has_moved;
            self.rounds.file(1);
        }
        if let Some(mut round) = self.rounds.known.remove(&key)
            && self.holds(&mut round)
        {
            self.rounds.interrupt();
            let ticket = round.second_ticket.or_else(|| self.rounds.write(&round, memory))?;
            if round.second_ticket.replace(ticket).is_none() {
                round.writes = Written::by(&round.passes);
            }
            self.rounds.known.insert(key, round);
            self.rounds.open = Some(key);
            return Some(ticket);
        }
        if self.rounds.draft.1.passes.len() == MOST_ENTRIES {
            self.rounds.interrupt();
        }
        let (first_key, draft) = &mut self.rounds.draft;
        if draft.passes.is_empty() {
            (*first_key, draft.moves) = (key, false);
        }
        draft.moves |= has_moved;
        draft.passes.push(pass);
        None
    }

    fn holds(&self, round: &mut Round) -> bool {
        let is_calm = !(round.moves || self.races.is_watching());
        let now = is_calm.then(|| (self.allocations.stamp, self.copies_audited()));
        let before = std::mem::replace(&mut round.checked, now);
        (is_calm && before == now)
            || round.passes.iter().all(|it| self.would_honour(it, round.moves))
    }

    /// Comes before each call, and does what the entries that used tickets have left undone.
    pub(super) fn end_round(&mut self, used: u64) {
        let Some(key) = self.rounds.open.take() else { return };
        let Some(round) = self.rounds.known.remove(&key) else { return };
        let length = round.passes.len() as u64;
        let in_turn = || round.passes[1..].iter().chain(&round.passes[..1]);
        if used + 1 >= length && !self.is_anything_queued() {
            round.writes.iter().for_each(|it| self.note_written(it));
        } else {
            in_turn()
                .take(used.min(length) as usize)
                .for_each(|pass| self.record_visits(pass, false));
        }
        if round.passes.iter().any(|pass| pass.ruling.work.is_some()) {
            let mut entries = in_turn().cycle().zip(0..used).map(|(pass, _)| pass).peekable();
            while let Some(pass) = entries.next() {
                let alike = std::iter::from_fn(|| entries.next_if(|it| it.works_like(pass)));
                self.add_work_of(pass, 1 + alike.count() as u64);
            }
        } else if used >= length {
            let laps = (used / length) as i64;
            in_turn().for_each(|it| self.debts.repay(it.site, it.iterations.saturating_mul(laps)));
        }
        // One that goes astray early is not worth checking again.
        if 2 * used >= length {
            self.rounds.known.insert(key, round);
        }
    }
}
