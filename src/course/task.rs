//! A programming task: where it starts, its model answer, and the mistakes that it expects.

use super::board::{Board, Picks};
use super::link::Setup;
use super::marking::{Flaw, Goal, Rubric};
use super::outline::{Field, Section};
use super::trial::{self, Trial};
use crate::ir::SourceFile;
use crate::simulator::Request;
use crate::syntax::words::has_word;

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub rubric: Rubric,
    /// With none, the task is done in the simulator's own editor.
    pub board: Option<Board>,
    pub solution: Option<Sample>,
    /// Each with the name of the flaw that it must be found to have.
    pub mistakes: Vec<(String, Sample)>,
    /// What the lesson adds to flaws of these names.
    advice: Vec<(String, String)>,
}

/// An answer that the lesson itself holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub sources: Vec<SourceFile>,
    /// If tapping alone makes it.
    pub picks: Option<Picks>,
}

impl Task {
    /// Takes the gaps' marks out of the first trial, and adds the model answer to the trials.
    pub(super) fn read(section: &Section, trials: &mut Vec<Trial>) -> Result<Option<Task>, String> {
        let Some(field) = section.field("task") else { return Ok(None) };
        let start = trials.first_mut().ok_or(field.fault("a task needs a `run` to start from"))?;
        let board = Board::read(section, &start.setup.request.sources[0].text)?;
        if let Some(board) = &board {
            board.answers().map_err(|why| field.fault(&why))?;
            start.setup.request.sources[0].text = board.program(&board.empty());
        }
        let start = start.clone();
        let sample = |fields: &[&Field]| Sample::read(fields, &start.setup.request, board.as_ref());
        let solved = Vec::from_iter(section.field("solution"));
        let solution = solved.first().map(|_| sample(&solved)).transpose()?;
        let mistakes = section
            .all("mistake")
            .map(|field| Ok((field.name.clone(), sample(&[&solved[..], &[field]].concat())?)));
        let mistakes = mistakes.collect::<Result<_, String>>()?;
        let mut small = Request::default();
        for field in section.all("small") {
            trial::set_all(&mut small, &field.text()).map_err(|why| field.fault(&why))?;
        }
        let mut rubric = Rubric {
            reference: start.setup.request.clone(),
            small: small.knobs,
            goal: Goal::FewestCopies,
        };
        if let Some(solution) = &solution {
            (rubric.reference.sources, rubric.goal) = (solution.sources.clone(), Goal::ModelAnswer);
            let setup = Setup { request: rubric.reference.clone(), ..start.setup };
            trials.push(Trial { name: "best".into(), setup });
        }
        let advice = section.all("if").map(|field| (field.name.clone(), field.text())).collect();
        Ok(Some(Task { rubric, board, solution, mistakes, advice }))
    }

    pub fn advice(&self, flaw: &Flaw) -> &str {
        let is_about = |names: &str| has_word(names, &flaw.name);
        self.advice.iter().find(|(names, _)| is_about(names)).map_or("", |(_, advice)| advice)
    }

    /// The program that these picks make. A task with no board has none.
    pub fn tapped(&self, picks: &[usize]) -> Vec<SourceFile> {
        let name = &self.rubric.reference.sources[0].name;
        let file = |board: &Board| SourceFile { name: name.clone(), text: board.program(picks) };
        self.board.iter().map(file).collect()
    }
}

impl Sample {
    /// Each line of the fields fills a gap, if it starts with `@`, or else edits the text.
    fn read(fields: &[&Field], start: &Request, board: Option<&Board>) -> Result<Sample, String> {
        let lines = || fields.iter().flat_map(|it| it.lines.iter().map(move |line| (it, line)));
        let (mut sources, mut picks) = (start.sources.clone(), board.map(Board::empty));
        for (field, placing) in lines().filter_map(|(it, line)| Some((it, line.strip_prefix('@')?)))
        {
            let (board, picks) =
                board.zip(picks.as_mut()).ok_or(field.fault("there are no gaps"))?;
            board.place(picks, placing).map_err(|why| field.fault(&why))?;
            sources[0].text = board.program(picks);
        }
        for (field, edit) in lines().filter(|(_, line)| !line.starts_with('@')) {
            trial::edit(&mut sources[0].text, edit).map_err(|why| field.fault(&why))?;
            picks = None;
        }
        Ok(Sample { sources, picks })
    }
}
