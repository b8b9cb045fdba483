//! The shipped lessons, and what a lecturer and a class do with them.

mod authoring;
mod hand_ins;
mod marking;
mod shipped;

use two_kitchens::course::{Attempt, Course, Step};
use two_kitchens::platform::command::classroom;

fn course() -> Course {
    classroom::course(None).unwrap()
}

/// A tapped task's model answer, or else its first mistake of that name.
fn tapped(step: &Step, mistake: Option<&str>) -> Attempt {
    let task = step.task.as_ref().unwrap();
    let mistaken = |name| &task.mistakes.iter().find(|it| it.0 == name).unwrap().1;
    step.attempt(&mistake.map_or(task.solution.as_ref().unwrap(), mistaken).sources, "")
}
