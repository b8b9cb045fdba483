//! A program's shape in terms of its lines, whichever language it is in: enough to show it, and to
//! know where a directive may go. Lines are counted from 0, and a node is named by its first line.

mod c;
mod c_arrays;
mod folds;
mod fortran;
mod gaps;
mod lines;
mod tokens;
mod words;

pub use folds::{Fold, FoldKind};
pub use gaps::Gap;
pub use lines::Lines;
pub use tokens::{Token, TokenClass};

use super::Language;
use super::directive::{self, DirectiveKind, Role, Standard};
use crate::ir::{ClauseKind, Direction, SourceFile, Span};
use crate::syntax::words::words_in;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Outline {
    pub lines: Lines,
    pub tokens: Vec<Token>,
    /// Empty if the text does not parse, since no edit to it could be trusted.
    pub bodies: Vec<Body>,
    /// Every one among the statements, inside kernels too, from top to bottom.
    pub directives: Vec<Directive>,
    pub spelling: &'static Spelling,
    /// The one that new directives are written in: that of the program's first kernel or region.
    pub standard: Standard,
    /// The whole program, of which this is one file.
    sources: Vec<SourceFile>,
    file: usize,
}

/// How a language writes the lines that edits add.
#[derive(Debug)]
pub struct Spelling {
    /// What comes before a directive's `acc` or `omp`.
    pub sentinel: &'static str,
    /// What ends a directive's line when the next one continues it.
    pub continuation: &'static str,
    /// Whether that next line starts with the sentinel again.
    pub repeats_sentinel: bool,
    pub longest_line: usize,
    /// OpenMP's word for a loop.
    pub loop_word: &'static str,
    /// Whether a construct ends with a directive of its own, instead of with its one statement.
    pub closes_constructs: bool,
    /// A region's opening lines and its closing ones, given its sentinel, name and clauses.
    pub region: fn(&str, &str, &str) -> [Vec<String>; 2],
    /// The lines of a frame, given its loop's counter, its period and what it prints.
    pub frame: fn(&str, u32, &str) -> Vec<String>,
}

/// The main program, or one procedure.
#[derive(Clone, Debug)]
pub struct Body {
    pub is_main: bool,
    pub lines: Range<usize>,
    /// The arrays in scope, in the order of their declarations.
    pub arrays: Vec<Array>,
    /// Each name that is declared among its statements, with the lines where it is known.
    pub scopes: Vec<(String, Range<usize>)>,
    /// Its statements, after any declarations that must come first.
    pub block: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub name: String,
    /// How a clause names all of it.
    pub whole: String,
    /// An expression for a frame to print, if its type and shape allow one.
    pub sample: Option<String>,
}

/// Statements that the host runs in order. A kernel has none: nothing may be put inside it.
#[derive(Clone, Debug)]
pub struct Block {
    /// From the line after whatever opens the block, up to whatever closes it.
    pub lines: Range<usize>,
    pub indent: String,
    pub nodes: Vec<Node>,
    /// Whether anything may be put among them, which in C takes braces.
    pub has_gaps: bool,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub lines: Range<usize>,
    pub kind: Kind,
    pub blocks: Vec<Block>,
    /// It holds a kernel, or calls a procedure that does.
    pub launches: bool,
    /// It holds one end of a jump whose other end is outside it, so no region may be put around it.
    pub jumps: bool,
    /// What it declares is used up to this line, so no region around it may end before that.
    pub needed_until: usize,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Plain,
    Loop {
        counter: Option<String>,
    },
    /// It has names of its own, so nothing is moved into it or out of it.
    Scope,
    Region(Directive),
    Kernel(Directive),
    Update(Direction),
    /// Output on every so many turns of a loop. `period` is the bytes of that number.
    Frame {
        counter: String,
        period: Range<usize>,
    },
}

#[derive(Clone, Debug)]
pub struct Directive {
    pub kind: DirectiveKind,
    pub standard: Standard,
    pub lines: Range<usize>,
    /// Its own lines, what it governs and any line that closes it.
    pub reach: Range<usize>,
    /// The byte after its last word before the clauses.
    pub name_end: usize,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub struct Clause {
    /// `None` for any clause but the five data clauses.
    pub kind: Option<ClauseKind>,
    pub role: Role,
    pub bytes: Range<usize>,
    pub items: Vec<Item>,
}

/// A variable in a clause's list, with its section if it has one.
#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    pub bytes: Range<usize>,
}

impl Outline {
    /// One of a program's files. The others tell it what their procedures and modules hold.
    pub fn new(sources: Vec<SourceFile>, file: usize) -> Outline {
        let (language, lines) =
            (Language::of_file(&sources, file), Lines::new(&sources[file].text));
        let (tokens, bodies, spelling) = (Vec::new(), Vec::new(), &fortran::SPELLING);
        let (standard, directives) = (Standard::OpenAcc, Vec::new());
        let mut outline =
            Outline { lines, tokens, bodies, directives, spelling, standard, sources, file };
        match language {
            Some(Language::Fortran) => fortran::read(&mut outline),
            Some(Language::C) => c::read(&mut outline),
            None => {}
        }
        let first = outline.nodes().into_iter().find_map(Node::directive);
        outline.standard = first.map_or(outline.standard, |directive| directive.standard);
        outline
    }

    /// A program of one file, in the language that its text shows.
    pub fn of(text: &str) -> Outline {
        Outline::new(vec![SourceFile { name: String::new(), text: text.into() }], 0)
    }

    /// The same file of the same program, after an edit.
    pub fn with_text(&self, text: &str) -> Outline {
        let mut sources = self.sources.clone();
        sources[self.file].text = text.into();
        Outline::new(sources, self.file)
    }

    pub fn is_cuda(&self) -> bool {
        super::naming::is_cuda(&self.sources[self.file])
    }

    /// Every node, each before those inside it.
    pub fn nodes(&self) -> Vec<&Node> {
        self.bodies.iter().flat_map(|body| body.block.descendants()).collect()
    }

    pub fn regions(&self) -> Vec<&Node> {
        self.nodes().into_iter().filter(|node| matches!(node.kind, Kind::Region(_))).collect()
    }

    /// The region, kernel, update or frame that starts on this line.
    pub fn node_at(&self, line: usize) -> Option<&Node> {
        self.nodes().into_iter().find(|node| {
            node.lines.start == line
                && !matches!(node.kind, Kind::Plain | Kind::Loop { .. } | Kind::Scope)
        })
    }

    /// The directive that is written on this line.
    pub fn directive_at(&self, line: usize) -> Option<&Directive> {
        self.directives.iter().find(|directive| directive.lines.contains(&line))
    }

    pub fn body_at(&self, line: usize) -> Option<&Body> {
        self.bodies
            .iter()
            .find(|body| (body.block.lines.start..=body.block.lines.end).contains(&line))
    }

    /// The first loop that launches kernels, for choice in the main program.
    pub fn time_loop(&self) -> Option<&Node> {
        let main = self.bodies.iter().filter(|body| body.is_main);
        main.chain(&self.bodies)
            .flat_map(|body| body.block.descendants())
            .find(|node| node.launches && matches!(node.kind, Kind::Loop { .. }))
    }

    /// The arrays that a node names, or all those in scope if it works through calls.
    pub fn arrays_of(&self, node: &Node) -> Vec<&Array> {
        let named = |array: &Array| self.mentions(&node.lines, &array.name);
        let arrays = self.body_at(node.lines.start).into_iter().flat_map(|body| &body.arrays);
        let listed = |name| node.directive().is_some_and(|it| it.clause_of(name).is_some());
        let through_calls = node.launches && !arrays.clone().any(named);
        arrays.filter(|array| through_calls || named(array) || listed(&array.name)).collect()
    }

    /// The array of this name in scope on a line.
    pub fn array_at(&self, line: usize, name: &str) -> Option<&Array> {
        let arrays = &self.body_at(line)?.arrays;
        let exact = arrays.iter().find(|array| array.name == name);
        exact.or(arrays.iter().find(|array| array.name.eq_ignore_ascii_case(name)))
    }

    pub fn tokens_in(&self, bytes: &Range<usize>) -> &[Token] {
        let first = self.tokens.partition_point(|token| token.bytes.end <= bytes.start);
        let end = self.tokens.partition_point(|token| token.bytes.start < bytes.end);
        &self.tokens[first..end.max(first)]
    }

    /// That of the first code in these lines, since directives are often indented in a way of
    /// their own, or else one step in from the line that opens them.
    fn indent_of(&self, inside: &Range<usize>, opening: usize) -> String {
        let lines = &self.lines;
        let tokens = self.tokens_in(&lines.bytes(inside));
        match tokens.iter().find(|it| matches!(it.class, TokenClass::Keyword | TokenClass::Other)) {
            Some(token) => lines.indent(lines.holding(&token.bytes).start).to_owned(),
            None => format!("{}  ", lines.indent(opening)),
        }
    }

    pub fn mentions(&self, lines: &Range<usize>, name: &str) -> bool {
        let tokens = self.tokens_in(&self.lines.bytes(lines));
        tokens.iter().any(|token| self.lines.text[token.bytes.clone()].eq_ignore_ascii_case(name))
    }
}

impl Body {
    /// Whether the names in a text that stands at one line would mean the same at another.
    pub fn knows_at(&self, text: &str, home: usize, line: usize) -> bool {
        let words = words_in(text);
        let mut used =
            self.scopes.iter().filter(|(name, _)| words.clone().any(|word| word == name));
        used.all(|(_, lines)| lines.contains(&line) == lines.contains(&home))
    }
}

impl Kind {
    fn of_update<E>(directive: &directive::Directive<E>) -> Option<Kind> {
        let to_host = directive.clause(Role::Data(ClauseKind::CopyOut)).is_some();
        let direction = if to_host { Direction::ToHost } else { Direction::ToDevice };
        (directive.kind == DirectiveKind::Update).then_some(Kind::Update(direction))
    }
}

impl Block {
    pub fn descendants(&self) -> Vec<&Node> {
        let mut all = Vec::new();
        for node in &self.nodes {
            all.push(node);
            all.extend(node.blocks.iter().flat_map(Block::descendants));
        }
        all
    }
}

impl Node {
    pub fn directive(&self) -> Option<&Directive> {
        match &self.kind {
            Kind::Region(directive) | Kind::Kernel(directive) => Some(directive),
            _ => None,
        }
    }

    /// The lines that go when it is moved or removed: a region's two ends, or all of an update or
    /// a frame. Nothing else moves. A C region without braces has no lines at its end.
    pub fn pieces(&self) -> Vec<Range<usize>> {
        match &self.kind {
            Kind::Region(_) => {
                let inside = &self.blocks[0].lines;
                vec![self.lines.start..inside.start, inside.end..self.lines.end]
            }
            Kind::Update(_) | Kind::Frame { .. } => vec![self.lines.clone()],
            _ => Vec::new(),
        }
    }
}

impl Directive {
    /// `name_of` gives the variable that a clause's item is part of.
    fn read<E>(
        lines: &Lines,
        directive: &directive::Directive<E>,
        whole: Span,
        name_of: fn(&E) -> Option<String>,
    ) -> Directive {
        let clauses = directive.clauses.iter().map(|clause| {
            let items = clause.items.iter().filter_map(|item| {
                Some(Item { name: name_of(item.value.as_ref()?)?, bytes: item.span.bytes() })
            });
            let kind = if let Role::Data(kind) = clause.role { Some(kind) } else { None };
            Clause { kind, role: clause.role, bytes: clause.span.bytes(), items: items.collect() }
        });
        let (bytes, clauses) = (directive.span.bytes(), clauses.collect::<Vec<_>>());
        let head = bytes.start..clauses.first().map_or(bytes.end, |first| first.bytes.start);
        let head = lines.text.get(head).unwrap_or_default().to_ascii_lowercase();
        // Fortran spells `for` as `do`, and OpenMP lets `simd` follow a loop's name.
        let name_end = directive.name.split(' ').chain(["simd"]).fold(0, |from, word| {
            let end_of = |word: &str| Some(from + head[from..].find(word)? + word.len());
            end_of(word).or(end_of("do").filter(|_| word == "for")).unwrap_or(from)
        });
        let (standard, name_end) = (directive.standard, bytes.start + name_end);
        let (reach, lines) = (lines.holding(&whole.bytes()), lines.holding(&bytes));
        Directive { kind: directive.kind, standard, lines, reach, name_end, clauses }
    }

    /// The byte after its last clause.
    pub fn end(&self) -> usize {
        self.clauses.last().map_or(self.name_end, |last| last.bytes.end)
    }

    /// Everything that its data clauses name, each with its clause's kind.
    pub fn data(&self) -> impl Iterator<Item = (ClauseKind, &Item)> {
        let clauses = self.clauses.iter().filter_map(|it| Some((it.kind?, &it.items)));
        clauses.flat_map(|(kind, items)| items.iter().map(move |item| (kind, item)))
    }

    pub fn data_item(&self, array: &str) -> Option<&Item> {
        self.data().map(|it| it.1).find(|item| item.name.eq_ignore_ascii_case(array))
    }

    /// The data clause that names this array, if one does.
    pub fn clause_of(&self, array: &str) -> Option<ClauseKind> {
        self.clauses
            .iter()
            .filter(|clause| clause.position_of(array).is_some())
            .find_map(|clause| clause.kind)
    }
}

impl Clause {
    pub fn position_of(&self, array: &str) -> Option<usize> {
        self.items.iter().position(|item| item.name.eq_ignore_ascii_case(array))
    }
}
