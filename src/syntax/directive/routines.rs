//! The runtime routines and constants of OpenACC and OpenMP, for every language to call by name.

use crate::ir::{
    Allocate, Block, Clause, ClauseKind, Comparison, DataDirective, DataItem, DataVerb, Dimension,
    Expr, Library, Offload, Origin, Program, Range, SYNCHRONOUS, Section, Side, Span, Stmt,
    StmtKind, System, Type, Value, View,
};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct Routine {
    /// In Fortran, one array may stand for a leading `Pointer, I64`: its start and its bytes.
    pub parameters: &'static [Type],
    /// C sees a `Bool` as an `int`.
    pub result: Option<Type>,
    action: Action,
    /// A queue follows the other parameters.
    is_async: bool,
}

#[derive(Clone, Copy)]
enum Action {
    Nothing,
    Gives(Value),
    Asks(Offload),
    Now,
    Data(DataVerb, ClauseKind),
    Copy(Side, Side),
    /// A pointer means the same on both sides.
    Translate,
    Allocate,
    Free,
    /// Whether, or how many of, a kind of device there is.
    Devices,
    IsOn,
    /// Queued work has been done by the time that anyone asks, so asking waits for it.
    Test(Offload),
}

const HOST: i32 = 2;
const NVIDIA: i32 = 4;

const CONSTANTS: [(&str, i32); 13] = [
    ("acc_device_none", 0),
    ("acc_device_default", 1),
    ("acc_device_host", HOST),
    ("acc_device_not_host", 3),
    ("acc_device_nvidia", NVIDIA),
    ("acc_device_radeon", 5),
    ("acc_device_current", 10),
    ("acc_async_noval", -1),
    ("acc_async_sync", SYNCHRONOUS),
    ("acc_async_default", -1),
    // Fortran's kinds for the two.
    ("acc_device_kind", 4),
    ("acc_handle_kind", 4),
    ("openacc_version", OPENACC_VERSION),
];

/// The values of `_OPENACC` (3.3) and `_OPENMP` (4.5).
pub const OPENACC_VERSION: i32 = 202211;
pub const OPENMP_VERSION: i32 = 201511;

/// An `I32`.
pub fn constant(name: &str) -> Option<i32> {
    CONSTANTS.iter().find(|it| it.0 == name).map(|it| it.1)
}

impl Routine {
    /// `name` is in lower case.
    pub fn named(name: &str) -> Option<Routine> {
        use Action::*;
        use Type::{Bool, F64, I32, I64, Pointer};
        let (plain, is_async) = name
            .strip_suffix("_async")
            .filter(|it| !it.ends_with("default"))
            .map_or((name, false), |it| (it, true));
        let data: &[Type] = if is_async { &[Pointer, I64, I32] } else { &[Pointer, I64] };
        let copy: &[Type] =
            if is_async { &[Pointer, Pointer, I64, I32] } else { &[Pointer, Pointer, I64] };
        let exit = DataVerb::Exit { finalize: plain.ends_with("_finalize") };
        let (update, entered) =
            (DataVerb::Update { if_present: false }, (!is_async).then_some(Pointer));
        let (parameters, result, action): (&[Type], _, _) = match (plain, is_async) {
            ("acc_copyin" | "acc_pcopyin" | "acc_present_or_copyin", _) => {
                (data, entered, Data(DataVerb::Enter, ClauseKind::CopyIn))
            }
            ("acc_create" | "acc_pcreate" | "acc_present_or_create", _) => {
                (data, entered, Data(DataVerb::Enter, ClauseKind::Create))
            }
            ("acc_copyout" | "acc_copyout_finalize", _) => {
                (data, None, Data(exit, ClauseKind::CopyOut))
            }
            ("acc_delete" | "acc_delete_finalize", _) => {
                (data, None, Data(exit, ClauseKind::Create))
            }
            ("acc_update_device", _) => (data, None, Data(update, ClauseKind::CopyIn)),
            ("acc_update_self", _) => (data, None, Data(update, ClauseKind::CopyOut)),
            ("acc_memcpy_to_device", _) => (copy, None, Copy(Side::Device, Side::Host)),
            ("acc_memcpy_from_device", _) => (copy, None, Copy(Side::Host, Side::Device)),
            ("acc_memcpy_device", _) => (copy, None, Copy(Side::Device, Side::Device)),
            ("acc_wait", true) => (&[I32, I32], None, Asks(Offload::Wait)),
            ("acc_wait_all", true) => (&[I32], None, Asks(Offload::WaitForAll)),
            (_, true) => return None,
            ("acc_wait" | "acc_async_wait", _) => (&[I32], None, Asks(Offload::Wait)),
            ("acc_wait_all" | "acc_async_wait_all", _) => (&[], None, Asks(Offload::WaitForAll)),
            ("acc_async_test", _) => (&[I32], Some(Bool), Test(Offload::Wait)),
            ("acc_async_test_all", _) => (&[], Some(Bool), Test(Offload::WaitForAll)),
            ("acc_set_default_async", _) => (&[I32], None, Asks(Offload::SetDefaultQueue)),
            ("acc_get_default_async", _) => (&[], Some(I32), Asks(Offload::DefaultQueue)),
            ("acc_is_present", _) => (data, Some(Bool), Asks(Offload::IsPresent)),
            ("acc_deviceptr" | "acc_hostptr", _) => (&[Pointer], Some(Pointer), Translate),
            ("acc_attach" | "acc_detach" | "acc_detach_finalize", _) => (&[Pointer], None, Nothing),
            ("acc_malloc", _) => (&[I64], Some(Pointer), Allocate),
            ("acc_free", _) => (&[Pointer], None, Free),
            ("acc_get_num_devices", _) => (&[I32], Some(I32), Devices),
            ("acc_on_device", _) => (&[I32], Some(Bool), IsOn),
            ("acc_get_device_type", _) => (&[], Some(I32), Gives(Value::I32(NVIDIA))),
            ("acc_get_device_num", _) => (&[I32], Some(I32), Gives(Value::I32(0))),
            ("acc_init" | "acc_shutdown" | "acc_set_device_type" | "acc_set_device", _) => {
                (&[I32], None, Nothing)
            }
            ("acc_set_device_num" | "acc_init_device" | "acc_shutdown_device", _) => {
                (&[I32, I32], None, Nothing)
            }
            ("omp_get_wtime", _) => (&[], Some(F64), Now),
            ("omp_get_wtick", _) => (&[], Some(F64), Gives(Value::F64(1e-6))),
            ("omp_get_thread_num", _) => (&[], Some(I32), Asks(Offload::ThreadNumber)),
            ("omp_get_num_threads", _) => (&[], Some(I32), Asks(Offload::ThreadCount)),
            ("omp_get_max_threads", _) => (&[], Some(I32), Asks(Offload::UsualThreads)),
            ("omp_set_num_threads", _) => (&[I32], None, Asks(Offload::SetUsualThreads)),
            ("omp_get_num_procs", _) => (&[], Some(I32), Asks(Offload::Cores)),
            ("omp_is_initial_device", _) => (&[], Some(Bool), IsOn),
            ("omp_get_num_devices" | "omp_get_num_teams" | "omp_get_initial_device", _) => {
                (&[], Some(I32), Gives(Value::I32(1)))
            }
            ("omp_get_default_device" | "omp_get_team_num", _) => {
                (&[], Some(I32), Gives(Value::I32(0)))
            }
            ("omp_set_default_device" | "omp_set_dynamic" | "omp_set_nested", _) => {
                (&[I32], None, Nothing)
            }
            _ => return None,
        };
        Some(Routine { parameters, result, action, is_async })
    }

    /// `arguments` have the types of the parameters, and `name` is what the first of them is called.
    /// Returns the statements to run, and then the result.
    pub fn lower(
        &self,
        mut arguments: Vec<Expr>,
        name: &str,
        span: Span,
        program: &mut Program,
    ) -> (Block, Option<Expr>) {
        let call = |function: Library, arguments, results| function.call(span, arguments, results);
        let queue = arguments.pop_if(|_| self.is_async);
        let first = arguments.first().cloned().unwrap_or(Expr::i32(HOST));
        let is = |kind: i32| Expr::compare(Comparison::Equal, first.clone(), Expr::i32(kind));
        let answer = self.result.map(|ty| program.temporary(ty));
        let bytes = |base: Expr, extent| {
            let dimensions =
                vec![Dimension { lower: Expr::i64(0), extent, stride_bytes: Expr::i64(1) }];
            Rc::new(View { name: name.into(), base, element_bytes: 1, dimensions })
        };
        let (results, given) = (Vec::from_iter(answer), answer.map(Expr::from));
        let (stmt, result) = match self.action {
            Action::Nothing => (None, None),
            Action::Gives(value) => (None, Some(Expr::Const(value))),
            Action::Translate => (None, Some(first)),
            Action::Devices => {
                (None, Some(Expr::select(is(0).or_else(is(5)), Expr::i32(0), Expr::i32(1))))
            }
            Action::Asks(function) => (Some(call(function.into(), arguments, results)), given),
            Action::Now => (Some(call(System::Now.into(), arguments, results)), given),
            Action::Test(wait) => {
                (Some(call(wait.into(), arguments, Vec::new())), Some(Expr::bool(true)))
            }
            Action::IsOn => {
                let is_device = is(3).or_else(is(NVIDIA)).or_else(is(1));
                let result = given.map(|on_device| Expr::select(on_device, is_device, is(HOST)));
                (Some(call(Offload::IsOnDevice.into(), Vec::new(), results)), result)
            }
            Action::Copy(to, from) => (
                Some(call(
                    System::Copy { to_and_from: Some((to, from)) }.into(),
                    arguments,
                    results,
                )),
                None,
            ),
            Action::Free => (Some(Stmt::new(span, StmtKind::Free(first))), None),
            Action::Allocate => {
                let allocate = |pointer: crate::ir::Var| Allocate {
                    side: Some(Side::Device),
                    may_fail: true,
                    ..Allocate::new(pointer, bytes(pointer.into(), Some(first)), None)
                };
                (
                    answer.map(|pointer| Stmt::new(span, StmtKind::Allocate(allocate(pointer)))),
                    given,
                )
            }
            Action::Data(verb, kind) => {
                let ranges =
                    vec![Range { first: Expr::i64(0), last: arguments[1].clone() - Expr::i64(1) }];
                let item = DataItem::Section(Section { view: bytes(first.clone(), None), ranges });
                let directive = DataDirective {
                    verb,
                    clauses: vec![Clause { kind, item, origin: Origin::Written, span }],
                };
                (Some(Stmt::new(span, StmtKind::DataDirective(directive))), answer.map(|_| first))
            }
        };
        let use_queue = |queue| call(Offload::UseQueue.into(), vec![queue], Vec::new());
        let after = queue.as_ref().map(|_| use_queue(Expr::i32(SYNCHRONOUS)));
        (queue.map(use_queue).into_iter().chain(stmt).chain(after).collect(), result)
    }
}
