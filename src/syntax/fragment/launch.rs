//! Supplies the host code for a CUDA kernel that comes alone: arrays, copies and one launch.
//!
//! Less its CUDA words, a kernel is a procedure, so the usual readers tell what its arguments are.

use super::usage::{Role, Usage};
use super::{Fragment, Page, read_c, read_fortran};
use crate::syntax::Language;
use crate::syntax::words::{has_word, words_in};

/// By the grid's rank: a side of the arrays, and of a block. Blocks divide it, so no guard is needed.
const SIDES: [(u32, u32); 3] = [(1 << 20, 256), (512, 16), (64, 8)];
/// An integer with one of these in its name is no size.
const STEPS: &str = "stride offset shift step inc iter radius";

struct Launch {
    kernel: String,
    arguments: Vec<Argument>,
    rank: usize,
    /// A block's side, which a shared array may dictate.
    threads: String,
    /// Names in capitals that it uses, and nothing defines.
    undefined: Vec<String>,
}

struct Argument {
    name: String,
    ty: String,
    /// 0 for a scalar.
    rank: usize,
    is_integer: bool,
    is_input: bool,
    is_output: bool,
}

/// `None` unless the text holds a kernel and no main program.
pub(super) fn wrap(text: &str, language: Language) -> Option<Page<'_>> {
    let is_c = language == Language::C;
    let plain = if is_c { text.to_owned() } else { text.to_ascii_lowercase() };
    let comment = if is_c { "//" } else { "!" };
    let code = Vec::from_iter(plain.lines().map(|it| it.split(comment).next().unwrap_or(it)));
    let code = code.join("\n");
    (!words_in(&code).any(|it| it == if is_c { "main" } else { "program" })).then_some(())?;
    let body = if is_c { c_kernel(&code) } else { fortran_kernel(&code) }?;
    let read = match language {
        Language::C => read_c::read(&body.replace("__shared__", "")),
        Language::Fortran => read_fortran::read(&body),
    };
    let launch = Launch::new(&read?, &body, &code)?;
    let mut page = Page { lines: Vec::new(), text: text.lines().collect() };
    match language {
        Language::C => launch.write_c(&mut page, body.contains("extern __shared__")),
        Language::Fortran => launch.write_fortran(&mut page, &code),
    }
    Some(page)
}

/// The first kernel, from after its `__global__` to its closing brace.
fn c_kernel(code: &str) -> Option<String> {
    let (rest, mut depth) = (code.split_once("__global__")?.1, 0);
    let end = rest.find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == '}' && depth == 0
    })?;
    Some(rest[..=end].replace("__restrict__", ""))
}

fn fortran_kernel(code: &str) -> Option<String> {
    let squeezed = |line: &str| line.replace(' ', "");
    let mut lines = code.lines().skip_while(|it| !squeezed(it).starts_with("attributes(global)"));
    let head = lines.next()?.split_once(')')?.1;
    let body = lines.take_while(|it| !squeezed(it).starts_with("endsubroutine"));
    Some(Vec::from_iter([head].into_iter().chain(body).chain(["end subroutine\n"])).join("\n"))
}

impl Launch {
    fn new(
        Fragment { survey, procedure, .. }: &Fragment,
        body: &str,
        code: &str,
    ) -> Option<Launch> {
        let procedure = procedure.as_ref()?;
        let lower = body.to_ascii_lowercase();
        let has_axis =
            |axis| ['.', '%'].iter().any(|dot| lower.contains(&format!("idx{dot}{axis}")));
        let rank = 1 + usize::from(has_axis('y')) + usize::from(has_axis('y') && has_axis('z'));
        let arguments = procedure.arguments.iter().map(|it| Argument::new(survey.find(it)?, body));
        let tile = body.lines().find(|it| words_in(it).any(|it| has_word("__shared__ shared", it)));
        let tile = tile.and_then(|it| it.rsplit("::").next()?.split_once(['[', '(']));
        let tile = tile.and_then(|(_, rest)| words_in(rest.trim_start()).next());
        let uses = |text: &str, name: &str| words_in(text).filter(|it| *it == name).count();
        let mut undefined = Vec::new();
        for word in words_in(body).filter(|it| it.starts_with(|it: char| it.is_ascii_uppercase())) {
            let is_free =
                survey.find(word).is_none_or(|it| it.declared.is_none() && !it.is_array());
            let is_constant = word == word.to_ascii_uppercase() && !word.starts_with("M_");
            let is_standard = word.ends_with("_MAX") || word.ends_with("_MIN") || word == "NULL";
            if is_free && is_constant && !is_standard && uses(code, word) == uses(body, word) {
                undefined.extend((!undefined.iter().any(|it| it == word)).then(|| word.to_owned()));
            }
        }
        let is_given =
            |side: &&str| !side.is_empty() && !procedure.arguments.iter().any(|it| **it == **side);
        Some(Launch {
            kernel: procedure.name.to_string(),
            arguments: arguments.collect::<Option<_>>()?,
            rank,
            threads: tile.filter(is_given).map_or(SIDES[rank - 1].1.to_string(), str::to_owned),
            undefined,
        })
    }

    fn arrays(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().filter(|it| it.rank > 0)
    }

    fn scalars(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().filter(|it| it.rank == 0)
    }

    fn call(&self, chevrons: &str) -> String {
        let given = self.arguments.iter().map(|it| it.name.clone() + ["", "_d"][it.rank.min(1)]);
        format!("{}<<<{chevrons}>>>({})", self.kernel, Vec::from_iter(given).join(", "))
    }

    /// A grid's or a block's three sides.
    fn axes(&self, side: &str) -> String {
        [0, 1, 2].map(|axis| if axis < self.rank { side } else { "1" }).join(", ")
    }

    fn write_c(&self, page: &mut Page, has_dynamic_tile: bool) {
        let (side, threads) = SIDES[self.rank - 1];
        let mut head = vec!["#include <stdio.h>".into(), "#include <stdlib.h>".into()];
        head.push(format!("#define EXTENT {side}"));
        head.extend(self.undefined.iter().map(|name| match name {
            _ if *name == self.threads => format!("#define {name} {threads}"),
            _ => format!("#define {name} {}", whole_number(name, "EXTENT")),
        }));
        page.section(0, "// Supplied: headers and sizes. Change any guess that is wrong.", &head);
        page.section(0, "// Yours:", &page.own(0, usize::MAX));

        page.add(0, "int main(void) {");
        let mut starts =
            vec![format!("const int cells = {};", ["EXTENT"; 3][..self.rank].join("*"))];
        starts.extend(
            self.scalars().map(|it| format!("{} {} = {};", it.ty, it.name, it.start("EXTENT"))),
        );
        let (mut there, mut back, mut frees) = (Vec::new(), Vec::new(), Vec::new());
        for (Argument { name, ty, is_input, is_output, .. }, lowest) in self.arrays().zip(1..) {
            let bytes = format!("cells*sizeof({ty})");
            starts.push(format!("{ty} *{name} = ({ty} *)malloc({bytes}), *{name}_d;"));
            there.push(format!("cudaMalloc(&{name}_d, {bytes});"));
            if *is_input {
                starts.push(format!("for (int at = 0; at < cells; at++) {name}[at] = {lowest} + at/(cells/8 + 1) % 2;"));
                there.push(format!(
                    "cudaMemcpy({name}_d, {name}, {bytes}, cudaMemcpyHostToDevice);"
                ));
            } else {
                there.push(format!("cudaMemset({name}_d, 0, {bytes});"));
            }
            if *is_output {
                back.extend([
                    format!("cudaMemcpy({name}, {name}_d, {bytes}, cudaMemcpyDeviceToHost);"),
                    format!("double sum_of_{name} = 0;"),
                    format!("for (int at = 0; at < cells; at++) sum_of_{name} += {name}[at];"),
                    format!("printf(\"sum({name}) = %.10g\\n\", sum_of_{name});"),
                ]);
            }
            frees.push(format!("cudaFree({name}_d);"));
        }
        let tile = if has_dynamic_tile { ", block.x*block.y*block.z*sizeof(double)" } else { "" };
        let launch = [
            format!("dim3 block({});", self.axes(&self.threads)),
            format!("dim3 grid({});", self.axes("(EXTENT + block.x - 1)/block.x")),
            self.call(&format!("grid, block{tile}")) + ";",
        ];
        host_code(page, "//", [&starts, &there, &launch, &[back, frees].concat()]);
        page.close("}");
    }

    fn write_fortran(&self, page: &mut Page, code: &str) {
        let module = code.lines().find_map(|it| it.trim().strip_prefix("module ")).map(str::trim);
        if module.is_none() {
            page.add(0, "! Supplied: a module for the kernel.");
            page.add(0, "module kernels");
            page.add(0, "contains");
        }
        page.section(usize::from(module.is_none()), "! Yours:", &page.own(0, usize::MAX));
        if module.is_none() {
            page.close("end module kernels");
            page.add(0, "");
        }
        page.add(0, "program fragment");
        let mut starts = vec![
            "use cudafor".to_owned(),
            format!("use {}", module.unwrap_or("kernels")),
            "implicit none".into(),
            format!("integer, parameter :: extent = {}", SIDES[self.rank - 1].0),
            "type(dim3) :: grid, block".into(),
        ];
        starts.extend(
            self.scalars().map(|it| format!("{} :: {} = {}", it.ty, it.name, it.start("extent"))),
        );
        let (mut there, mut back) = (Vec::new(), Vec::new());
        for (Argument { name, ty, rank, is_input, is_output, .. }, value) in self.arrays().zip(1..)
        {
            let open = vec![":"; *rank].join(",");
            let shape = match rank {
                1 => ["extent"; 3][..self.rank].join("*"),
                _ => vec!["extent"; *rank].join(","),
            };
            starts.push(format!("{ty}, allocatable :: {name}({open})"));
            starts.push(format!("{ty}, device, allocatable :: {name}_d({open})"));
            there.push(format!("allocate({name}({shape}), {name}_d({shape}))"));
            there.extend(match is_input {
                true => vec![format!("{name} = {value}"), format!("{name}_d = {name}")],
                false => vec![format!("{name}_d = 0")],
            });
            if *is_output {
                back.push(format!("{name} = {name}_d"));
                back.push(format!("print *, 'sum({name}) =', sum(dble({name}))"));
            }
        }
        let launch = [
            format!("block = dim3({})", self.axes(&self.threads)),
            format!("grid = dim3({})", self.axes("(extent + block%x - 1)/block%x")),
            format!("call {}", self.call("grid, block")),
        ];
        host_code(page, "!", [&starts, &there, &launch, &back]);
        page.close("end program fragment");
    }
}

fn host_code(page: &mut Page, comment: &str, parts: [&[String]; 4]) {
    let titles = [
        "variables. Change any guess that is wrong",
        "the arrays on the device",
        "a launch, with a thread for each element",
        "the results, and a checksum",
    ];
    for (title, lines) in titles.into_iter().zip(parts) {
        page.section(1, &format!("{comment} Supplied: {title}."), lines);
    }
}

fn whole_number(name: &str, extent: &'static str) -> &'static str {
    let name = name.to_ascii_lowercase();
    if STEPS.split(' ').any(|step| name.contains(step)) { "1" } else { extent }
}

impl Argument {
    fn new(usage: &Usage, body: &str) -> Option<Argument> {
        let ty = usage.declared.as_ref()?.ty.clone();
        // An atomic's first argument is written, though it is not assigned to.
        let atomics = body.split("atomic").skip(1).filter_map(|it| it.split_once('('));
        let mut targets = atomics.filter_map(|(_, rest)| words_in(rest).find(|it| !it.is_empty()));
        let is_total = targets.any(|it| it == &*usage.name);
        Some(Argument {
            name: usage.name.to_string(),
            is_integer: ["int", "long", "size_t", "unsigned"].iter().any(|it| ty.contains(it)),
            ty,
            rank: usage.dimensions.len(),
            is_input: usage.is(Role::Read) && !usage.is(Role::WrittenFirst) && !is_total,
            is_output: usage.is(Role::Written) || is_total,
        })
    }

    fn start(&self, extent: &'static str) -> &'static str {
        if self.is_integer { whole_number(&self.name, extent) } else { "0.1" }
    }
}
