//! Predict first: whatever would give the answer away is left out of the page until a guess is in.

mod card;
mod form;
mod marks;
mod veil;

pub use card::{Prediction, heading};
pub use form::GuessForm;
pub use marks::Marks;
pub use veil::{Veil, use_is_veiled};
