//! A nest's references as running pointers, and the tests that keep them in bounds.

use super::Stream;
use crate::analysis::affine::Address;
use crate::analysis::survey::{Reference, Survey};
use crate::ir::{Comparison, Expr, Place};

/// References this close in bytes share one running pointer.
const STREAM_REACH: u64 = 4096;

/// A reference whose bounds cannot be tested on entry loses its address, and is checked each time.
pub fn in_bounds(survey: &mut Survey) -> [Vec<Expr>; 2] {
    let mut tests = [Vec::new(), Vec::new()];
    for index in 0..survey.references.len() {
        let reference = &survey.references[index];
        let Some(own) = subscript_tests(survey, reference) else {
            survey.references[index].address = None;
            continue;
        };
        let tests = &mut tests[usize::from(!reference.is_certain())];
        for test in own {
            if test != Expr::bool(true) && !tests.contains(&test) {
                tests.push(test);
            }
        }
    }
    tests
}

fn subscript_tests(survey: &Survey, reference: &Reference) -> Option<Vec<Expr>> {
    reference.address.as_ref()?;
    let dimensions = reference.place.view.dimensions.iter().enumerate();
    let tests = dimensions.filter(|(_, it)| it.extent.is_some()).map(|(index, _)| {
        let (lower, extent) = reference.bounds[index].clone()?;
        let (low, high) = survey.extremes(reference, reference.subscripts[index].as_ref()?);
        let inside = Expr::compare(Comparison::GreaterOrEqual, low, lower.clone())
            .and_then(Expr::compare(Comparison::Less, high, lower + extent));
        Some(Expr::select(survey.is_reached(reference), inside, Expr::bool(true)))
    });
    tests.collect()
}

pub fn streams(survey: &Survey) -> (Vec<Stream>, Vec<Option<(usize, u32)>>) {
    let references = survey.references.iter().enumerate();
    let mut placed: Vec<_> = references
        .filter_map(|(index, it)| Some((index, it.level?, it.address.as_ref()?)))
        .collect();
    placed.sort_by_key(|(.., address)| address.bytes.literal);
    let (mut streams, mut leaders) = (Vec::new(), Vec::<&(usize, usize, &Address)>::new());
    let mut slots = vec![None; survey.references.len()];
    for entry @ (index, level, address) in &placed {
        let place = survey.references[*index].place;
        let joined = leaders.iter().position(|(first, its_level, its)| {
            (its_level, &its.base, &its.bytes.symbolic, &its.bytes.terms)
                == (level, &address.base, &address.bytes.symbolic, &address.bytes.terms)
                && survey.references[*first].place.ty == place.ty
                && address.bytes.literal.abs_diff(its.bytes.literal) <= STREAM_REACH
        });
        let stream = joined.unwrap_or_else(|| {
            leaders.push(entry);
            streams.push(Stream {
                level: *level,
                pointer: address.base.clone().offset(address.bytes.start()),
                strides: survey
                    .chain(Some(*level))
                    .map(|outer| address.bytes.term(outer))
                    .collect(),
            });
            streams.len() - 1
        });
        let offset = address.bytes.literal.abs_diff(leaders[stream].2.bytes.literal);
        slots[*index] = Some((stream, offset as u32));
    }
    (streams, slots)
}

/// A view with no constant stride is a Fortran section, whose first stride is usually one element.
pub fn may_be_packed(place: &Place, stride: &Expr) -> bool {
    let dimensions = &place.view.dimensions;
    match stride.integer() {
        Some(bytes) => bytes == i64::from(place.ty.bytes()),
        None => {
            dimensions.iter().all(|it| it.stride_bytes.constant().is_none())
                && dimensions.first().is_some_and(|it| it.stride_bytes == *stride)
        }
    }
}
