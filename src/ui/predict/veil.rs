//! Whether results are hidden, as they are until a link's questions have been answered.

use yew::prelude::*;

/// The page's root offers this as a context.
#[derive(Clone, Copy, PartialEq)]
pub struct Veil {
    pub is_drawn: bool,
}

#[hook]
pub fn use_is_veiled() -> bool {
    use_context::<Veil>().is_some_and(|it| it.is_drawn)
}
