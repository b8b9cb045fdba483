//! Expressions, for a list of threads at once. The arithmetic is that of constant folding.

use super::launch::Launch;
use super::values::Values;
use crate::ir::{Expr, Place, Pointer, Value, fold};
use crate::trace::{Gap, Verb};

impl<'k> Launch<'k, '_> {
    /// Every operand is visited, known or not, so that its loads are seen. There is at least one
    /// thread.
    pub fn values(&mut self, expr: &'k Expr, threads: &[usize]) -> Values {
        self.fuel -= threads.len() as i64;
        if !matches!(expr, Expr::Const(_) | Expr::Var(_) | Expr::Convert(..)) {
            self.operations += threads.len() as u64;
        }
        let mut of = |expr| self.values(expr, threads);
        match expr {
            Expr::Const(value) => Values::Same(Some(*value)),
            Expr::Var(var) => self.registers.gather(*var, threads),
            Expr::Convert(ty, a) => of(a).map(|a| Some(fold::convert(a, *ty))),
            Expr::Load(place) => self.load(place, threads),
            Expr::Unary(op, a) => of(a).map(|a| fold::unary(*op, a)),
            Expr::Binary(op, a, b) => of(a).zip(of(b), |a, b| fold::binary(*op, a, b)),
            Expr::Compare(comparison, a, b) => {
                of(a).zip(of(b), |a, b| Some(Value::Bool(fold::compare(*comparison, a, b))))
            }
            Expr::Power(a, b) => of(a).zip(of(b), |x, n| fold::power(x, n.bits())),
            Expr::Offset(a, b) => of(a).zip(of(b), |start, bytes| moved(start, bytes.bits())),
            Expr::Select(condition, a, b) => self.select(condition, [a, b], threads),
            Expr::Math(function, all) => {
                let apply = |x, y| {
                    let ends = [x, y].into_iter().take(all.len()).map(Expr::Const);
                    Expr::math(*function, ends.collect()).constant()
                };
                match &all[..] {
                    [x, y] => of(x).zip(of(y), apply),
                    _ => of(&all[0]).map(|x| apply(x, x)),
                }
            }
        }
    }

    pub fn bits(&mut self, expr: &'k Expr, thread: usize) -> Option<i64> {
        self.values(expr, &[thread]).bits(0)
    }

    fn load(&mut self, place: &'k Place, threads: &[usize]) -> Values {
        let pointers = self.reach(place, Verb::Read, threads);
        if !self.kernel.steering.types.contains(&place.ty) {
            return Values::UNKNOWN;
        }
        let is_one = pointers.is_same()
            && pointers.bits(0).is_none_or(|it| self.memory.space(Pointer(it)).is_some());
        let mut each = threads.iter().enumerate().map(|(index, thread)| {
            self.memory.load(Pointer(pointers.bits(index)?), place.ty, *thread)
        });
        if is_one { Values::Same(each.next().flatten()) } else { Values::Each(each.collect()) }
    }

    /// A thread visits only the arm that it takes.
    fn select(&mut self, condition: &'k Expr, arms: [&'k Expr; 2], threads: &[usize]) -> Values {
        let condition = self.values(condition, threads);
        let arm = |index| condition.at(index).map(|it| usize::from(it != Value::Bool(true)));
        let indices = 0..if condition.is_same() { 1 } else { threads.len() };
        if indices.clone().any(|it| arm(it).is_none()) && arms.iter().any(|it| it.reads_memory()) {
            self.note(Gap::Unknown);
        }
        let Some(first) = indices.clone().find_map(arm) else { return Values::UNKNOWN };
        if indices.clone().all(|it| arm(it) == Some(first)) {
            return self.values(arms[first], threads);
        }
        let mut all = vec![None; threads.len()];
        for taken in [first, 1 - first] {
            let own = Vec::from_iter(indices.clone().filter(|it| arm(*it) == Some(taken)));
            if !own.is_empty() {
                let takers = Vec::from_iter(own.iter().map(|it| threads[*it]));
                let values = self.values(arms[taken], &takers);
                own.iter().enumerate().for_each(|(from, to)| all[*to] = values.at(from));
            }
        }
        Values::Each(all)
    }

    /// Records an access, and gives its pointers. As on a GPU, no subscript is checked against its
    /// bounds.
    pub fn reach(&mut self, place: &'k Place, verb: Verb, threads: &[usize]) -> Values {
        let mut of = |expr| self.values(expr, threads);
        let mut pointers = of(&place.view.base).map(|it| moved(it, place.member_offset.into()));
        for (dimension, subscript) in place.view.dimensions.iter().zip(&place.subscripts) {
            let bytes = of(subscript)
                .zip(of(&dimension.lower), |at, lower| {
                    Some(Value::I64(at.bits().wrapping_sub(lower.bits())))
                })
                .zip(of(&dimension.stride_bytes), |count, stride| {
                    Some(Value::I64(count.bits().wrapping_mul(stride.bits())))
                });
            pointers = pointers.zip(bytes, |start, bytes| moved(start, bytes.bits()));
        }
        if (0..threads.len()).any(|it| pointers.at(it).is_none()) {
            self.note(Gap::Unknown);
        }
        let known =
            threads.iter().enumerate().filter_map(|(at, it)| Some((*it, pointers.bits(at)?)));
        self.recorder.reach(place, verb, known);
        pointers
    }
}

fn moved(start: Value, bytes: i64) -> Option<Value> {
    Some(Value::Pointer(Pointer(start.bits().wrapping_add(bytes))))
}
