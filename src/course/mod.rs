//! What a class needs around the simulator: lessons, marking, progress and links.

mod board;
mod callout;
mod csv;
mod exercise;
mod formula;
pub mod guess;
mod handin;
mod lesson;
pub mod link;
mod marking;
mod measure;
mod notebook;
mod outline;
mod progress;
mod proof;
mod quantity;
mod question;
mod task;
mod ticket;
mod trial;

pub use board::{Board, Gap, Pick};
pub use csv::csv;
pub use exercise::{Demand, Exercise, PREDICTIONS, exercise_id};
pub use handin::{HandIn, ranks};
pub use lesson::{Course, Kind, Lesson, Step};
pub use marking::{Key, Mark, PATIENCE_SECONDS, Rubric, UNMARKABLE};
pub use notebook::{Notebook, Trouble};
pub use progress::{Attempt, Finish, MOST_PROGRESS_BYTES, Progress, Unreadable};
pub use quantity::Quantity;
pub use question::{Posed, Question};
pub use ticket::{LONGEST_NAME, Ticket};
pub use trial::{Survey, Trial};
