//! Intrinsic procedures. Each family has a table: names, argument names, and how to lower them.

mod elemental;
mod inquiry;
mod reduction;
mod routine;
mod system;
mod text;
mod transform;

pub use reduction::identity;

use super::value::{ArrayValue, Value};
use super::{Lowered, Lowerer, Reported};
use crate::ir::{Span, Type};
use crate::syntax::directive::routines::Routine;
use crate::syntax::fortran::tree::{self, Argument, Name};
use crate::syntax::words::has_word;
use std::rc::Rc;

/// Its names and its arguments are each separated by blanks. `?` marks an optional argument.
type Row<T> = (&'static str, &'static str, T);
type Build = fn(&mut Lowerer, &Invocation) -> Lowered<Value>;

type Act = fn(&mut Lowerer, &Invocation) -> Lowered<()>;

const NOT_SIMULATED: &str = "transfer mvbits ishftc cmplx aimag conjg popcnt \
    poppar leadz trailz exponent fraction nearest spacing rrspacing scale set_exponent erfc \
    erfc_scaled log_gamma asinh acosh atanh bessel_j0 bessel_j1 bessel_jn bessel_y0 bessel_y1 \
    bessel_yn unpack parity shifta maskl maskr selected_char_kind this_image num_images null \
    get_command dtime secnds ran dcmplx";

/// Not in the standard, so a program's own procedure of the same name comes first.
const EXTENSIONS: &str = "getarg iargc rand irand srand ran sleep system getenv dcmplx abort time \
    etime dtime second secnds exit flush isnan dfloat sizeof ieee_is_nan ieee_is_finite";

pub fn is_extension(key: &str) -> bool {
    has_word(EXTENSIONS, key) || Routine::named(key).is_some()
}

/// A call, with its arguments in the order of its row.
struct Invocation<'t> {
    name: &'t Name,
    names: Vec<&'static str>,
    arguments: Vec<Option<&'t tree::Expr>>,
    span: Span,
}

impl<'t> Invocation<'t> {
    fn required(&self, at: usize) -> Lowered<&'t tree::Expr> {
        self.arguments[at].ok_or(Reported)
    }

    fn optional(&self, name: &str) -> Option<&'t tree::Expr> {
        self.arguments[self.names.iter().position(|own| own.trim_end_matches('?') == name)?]
    }
}

impl Lowerer {
    fn invocation<'t>(
        &mut self,
        name: &'t Name,
        names: &'static str,
        arguments: &'t [Argument],
        span: Span,
    ) -> Lowered<Invocation<'t>> {
        let names: Vec<&str> = names.split_whitespace().collect();
        let arguments = self.match_arguments(&name.written, &names, arguments, span)?;
        Ok(Invocation { name, names, arguments, span })
    }

    /// `None` if there is no such intrinsic.
    pub fn intrinsic_function(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Lowered<Value>> {
        let tables =
            [inquiry::TABLE, reduction::TABLE, transform::TABLE, text::TABLE, system::FUNCTIONS];
        match tables.into_iter().flatten().find(|row| has_word(row.0, &name.key)) {
            Some(&(_, names, build)) => {
                Some(self.invocation(name, names, arguments, span).and_then(|it| build(self, &it)))
            }
            None => self
                .elemental_intrinsic(name, arguments, span)
                .or_else(|| {
                    Some(self.routine_function(Routine::named(&name.key)?, name, arguments, span))
                })
                .or_else(|| self.refuse(name).map(Err)),
        }
    }

    pub fn intrinsic_subroutine(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Lowered<()>> {
        Some(match system::SUBROUTINES.iter().find(|row| has_word(row.0, &name.key)) {
            Some(&(_, names, act)) => {
                self.invocation(name, names, arguments, span).and_then(|it| act(self, &it))
            }
            None if &*name.key == "move_alloc" => self.move_alloc(arguments, span),
            None if let Some(routine) = Routine::named(&name.key) => {
                self.routine(routine, name, arguments, span).map(drop)
            }
            None => Err(self.refuse(name)?),
        })
    }

    fn refuse(&mut self, name: &Name) -> Option<Reported> {
        has_word(NOT_SIMULATED, &name.key)
            .then(|| self.not_simulated(name.span, &format!("The intrinsic `{name}`")))
    }

    /// The integer type that a `kind=` asks for.
    fn integer_kind(&mut self, call: &Invocation) -> Lowered<Type> {
        self.with_kind(Type::I32, call.optional("kind"))
    }

    /// Which dimension, counted from zero, a `dim=` names.
    fn dimension(&mut self, dim: &tree::Expr, rank: usize) -> Lowered<usize> {
        match self.integer(dim)?.integer() {
            Some(at) if (1..=rank as i64).contains(&at) => Ok(at as usize - 1),
            Some(at) => Err(self.invalid(
                dim.span,
                format!("There is no dimension {at} here."),
                format!("Choose from 1 to {rank}."),
            )),
            None => Err(self.not_simulated(dim.span, "A `dim` that is not a constant")),
        }
    }

    fn array_argument(&mut self, call: &Invocation, at: usize) -> Lowered<Rc<ArrayValue>> {
        self.array_value(call.required(at)?)
    }

    fn wrong_argument(&mut self, call: &Invocation, at: usize, wanted: &str) -> Reported {
        let span = call.arguments[at].map_or(call.span, |argument| argument.span);
        self.invalid(
            span,
            format!("`{}` takes {wanted} here.", call.name),
            "Check the type and the shape of this argument.",
        )
    }
}
