//! The program card: the picker, the listing, and the handles and menus that edit it.

mod action;
mod advice;
mod bars;
mod card;
mod clause_menu;
mod desk;
mod dom;
mod drag;
mod finding;
mod grips;
mod line;
mod line_menu;
mod listing;
mod marks;
mod mender;
mod more_menu;
mod moving;
mod notes;
mod panel;
mod period;
mod picker;
mod problems;
mod rows;
mod sheet;

pub use card::ProgramCard;
pub(super) use desk::{Desk, DeskProps, button, open_button};
pub use line::coloured_line;
pub use problems::{Checked, Jump, focus_findings};
pub(super) use sheet::Sheet;
