//! For each element that a watched loop has touched, the read and the write that matter most.

use crate::runtime::hash::QuickMap;

const ELEMENTS_IN_A_PAGE: i64 = 64;
/// About 50 MB.
const MOST_PAGES: usize = 32_768;

/// When an access was, where in the text, and by which of a block's threads. Time 0 is never.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub time: u32,
    pub site: u32,
    pub by: Who,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Who {
    Thread(u16),
    /// Several threads of this warp.
    Warp(u16),
    #[default]
    Many,
}

#[derive(Clone, Copy, Default)]
pub struct Element {
    pub read: Seen,
    pub write: Seen,
}

/// An allocation's serial, the size of its elements, and which page of them.
type Key = (u64, i64, i64);

#[derive(Default)]
pub struct Shadow {
    /// Where each page starts. They lie in one block, since a browser is slow to grow memory often.
    pages: QuickMap<Key, usize>,
    elements: Vec<Element>,
    last: Option<(Key, usize)>,
}

impl Shadow {
    /// `bytes` is a power of two. `None` once there is no more room.
    pub fn element(&mut self, serial: u64, offset: i64, bytes: i64) -> Option<&mut Element> {
        let index = offset >> bytes.trailing_zeros();
        let key = (serial, bytes, index / ELEMENTS_IN_A_PAGE);
        let start = match self.last {
            Some((last, start)) if last == key => start,
            _ => self.page(key)?,
        };
        self.elements.get_mut(start + (index % ELEMENTS_IN_A_PAGE) as usize)
    }

    fn page(&mut self, key: Key) -> Option<usize> {
        let end = self.elements.len();
        let start = match self.pages.len() < MOST_PAGES {
            true => *self.pages.entry(key).or_insert(end),
            false => *self.pages.get(&key)?,
        };
        self.elements.resize(end.max(start + ELEMENTS_IN_A_PAGE as usize), Element::default());
        self.last = Some((key, start));
        Some(start)
    }

    pub fn clear(&mut self) {
        if !self.pages.is_empty() {
            *self = Shadow::default();
        }
    }
}
