//! A lecturer's own exercise: a lesson of one step, which travels in a link with its program.

use super::lesson::{Course, Lesson};
use super::link::{Link, fingerprint};
use serde_json::json;

/// What the lesson's text calls the link's program.
const PROGRAM: &str = "shared";
pub const OWN_PART: &str = "Shared exercises";

/// What a student can be asked to predict: the words for it, and its formula.
pub const PREDICTIONS: [(&str, &str); 7] = [
    ("Faster or slower", "verdict"),
    ("Array copies", "copies"),
    ("Bytes copied", "bytes"),
    ("Modelled time", "time"),
    ("Speed-up", "speed_up"),
    ("Launches", "launches"),
    ("Steps until the GPU leads", "crossover"),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exercise {
    pub title: String,
    pub ask: String,
    pub demand: Demand,
    /// A line each, with `*` before a right one.
    pub choices: String,
    pub explain: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// One of [`PREDICTIONS`].
    Predict(usize),
    Choose,
    Discuss,
    /// The same output, with no avoidable copy.
    Improve,
}

impl Default for Demand {
    fn default() -> Demand {
        Demand::Predict(0)
    }
}

/// A field for each line, so that nothing typed can start a field of its own. A brace is just a
/// brace, unless it holds one of the predictions' formulas.
fn fields(key: &str, typed: &str) -> String {
    let lines = typed.lines().filter(|line| !line.trim().is_empty());
    let plain: String = lines.map(|line| format!("{key}: {}\n", line.replace('{', "{{"))).collect();
    let worked = |text: String, (_, name): &(&str, &str)| {
        text.replace(&["{{", name, "}"].concat(), &["{", name, "}"].concat())
    };
    PREDICTIONS.iter().fold(plain, worked)
}

impl Exercise {
    /// `shown` is the screen that it is about, as a link holds it.
    pub fn link(&self, shown: &Link) -> Result<Link, String> {
        let title = Vec::from_iter(self.title.split_whitespace()).join(" ");
        if title.is_empty() || self.ask.trim().is_empty() {
            return Err("Give it a title and a question.".into());
        }
        let mut text = format!("# {title}\n## exercise: {title}\nrun: {PROGRAM}\n");
        text += &(fields("screen", &shown.place) + &fields("ask", &self.ask));
        text += &fields("explain", &self.explain);
        if !shown.detail.is_null() {
            text += &format!("detail: {}\n", shown.detail);
        }
        match self.demand {
            Demand::Predict(which) => text += &format!("answer: {}\n", PREDICTIONS[which].1),
            Demand::Improve => text += "task:\n",
            Demand::Discuss => {}
            Demand::Choose if !self.choices.lines().any(|it| it.trim_start().starts_with('*')) => {
                return Err("Write a choice on each line, with * before the right one.".into());
            }
            Demand::Choose => text.extend(self.choices.lines().map(|line| {
                let right = line.trim_start().strip_prefix('*');
                right.map_or_else(|| fields("wrong", line), |right| fields("right", right))
            })),
        }
        let lesson = json!({ "exercise": text });
        let mut link = Link { setup: shown.setup.clone(), lesson, ..Link::default() };
        link.place =
            Lesson::shared(&link).ok_or("There is no program to ask about.")??.steps[0].place();
        Ok(link)
    }
}

impl Lesson {
    /// `None` if the link holds no exercise. Its name comes from its contents, so an altered
    /// exercise is another one, and an answer to that is no answer to this.
    pub fn shared(link: &Link) -> Option<Result<Lesson, String>> {
        let (text, setup) = (link.lesson["exercise"].as_str()?, link.setup.as_ref()?);
        let request = &setup.request;
        let sources: String = request.sources.iter().map(|file| &*file.text).collect();
        let id = format!("own-{}", fingerprint(&json!([text, sources, request.knobs]).to_string()));
        let lesson = Lesson::read(&id, text, &|name| (name == PROGRAM).then(|| setup.clone()));
        Some(lesson.map(|it| Lesson { part: OWN_PART.into(), minutes: 0, ..it }))
    }
}

/// The name of the lesson in this link, unless it holds none that can be read.
pub fn exercise_id(address: &str) -> Option<String> {
    Some(Lesson::shared(&Link::read(address).ok()?)?.ok()?.id)
}

impl Course {
    /// With the exercises in these links after its own lessons.
    pub fn with_shared(&self, links: &[String]) -> Course {
        let mut course = self.clone();
        for address in links {
            let link = Link::read(address).map_err(|why| why.to_string());
            let lesson = link.and_then(|it| Lesson::shared(&it).ok_or("It holds no exercise.")?);
            match lesson {
                Ok(lesson) if course.lesson(&lesson.id).is_some() => {}
                lesson => match lesson.and_then(|it| course.admit(it)) {
                    Ok(lesson) => course.lessons.push(lesson.into()),
                    Err(why) => course.faults.push(format!("A shared exercise: {why}")),
                },
            }
        }
        course
    }
}
