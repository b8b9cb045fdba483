//! Runs generated modules on wasmtime.

use crate::runtime::{Executor, INITIAL_PAGES, Memory, Runtime, math};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use wasmtime::{AsContextMut, Caller, Config, Engine, Linker, MemoryType, Module, Store, Trap};

/// A run that has said nothing for this long may never end, so the user is told what will happen.
const QUIET_SECONDS: u64 = 10;
/// Of one of the many short runs of [`Wasmtime::hasty`].
const HASTY_SECONDS: u64 = 5;

pub struct Wasmtime {
    engine: Engine,
    /// For each run, by the wall clock.
    most_seconds: Option<u64>,
}

/// The runtime is taken out while it serves a call, so that it and the memory can both be borrowed.
type Slot = Option<Box<Runtime>>;

struct ProgramMemory<'m, 'c> {
    memory: wasmtime::Memory,
    caller: &'m mut Caller<'c, Slot>,
}

impl Default for Wasmtime {
    fn default() -> Self {
        Wasmtime::within(None)
    }
}

impl Executor for Wasmtime {
    fn execute(&mut self, module: &[u8], runtime: Runtime) -> (Runtime, Result<(), String>) {
        let mut store = Store::new(&self.engine, Some(Box::new(runtime)));
        let ended = self.run_main(module, &mut store);
        let mut runtime = *store.into_data().expect("every call puts the runtime back");
        if let (Some(seconds), Err(error)) = (self.most_seconds, &ended)
            && error.downcast_ref() == Some(&Trap::Interrupt)
        {
            runtime.ran_out_of_time(seconds, "If so, give `run` a longer --time-limit.");
        }
        (runtime, ended.map_err(|error| error.root_cause().to_string()))
    }
}

impl Wasmtime {
    pub fn within(most_seconds: Option<u64>) -> Wasmtime {
        Wasmtime::new(&mut Config::new(), most_seconds)
    }

    /// For many short runs, where compiling takes longer than running.
    pub fn hasty() -> Wasmtime {
        Wasmtime::new(
            Config::new()
                .cranelift_opt_level(wasmtime::OptLevel::None)
                .cranelift_regalloc_algorithm(wasmtime::RegallocAlgorithm::SinglePass),
            Some(HASTY_SECONDS),
        )
    }

    fn new(config: &mut Config, most_seconds: Option<u64>) -> Wasmtime {
        config.wasm_backtrace_max_frames(None).wasm_branch_hinting(true);
        config.epoch_interruption(most_seconds.is_some());
        let engine = Engine::new(config).expect("wasmtime supports this machine");
        Wasmtime { engine, most_seconds }
    }

    /// Interrupts the store's code after so long, unless the result has been dropped by then.
    fn watch(&self, seconds: u64, store: &mut Store<Slot>) -> mpsc::Sender<()> {
        store.set_epoch_deadline(1);
        let (engine, (watch, ending)) = (self.engine.clone(), mpsc::channel());
        std::thread::spawn(move || {
            let outlasts = |seconds| {
                ending.recv_timeout(Duration::from_secs(seconds)) == Err(RecvTimeoutError::Timeout)
            };
            if seconds > QUIET_SECONDS && outlasts(QUIET_SECONDS) {
                eprintln!(
                    "note: still running after {QUIET_SECONDS} s. In case it never ends, it will be stopped at {seconds} s (--time-limit)."
                );
            }
            if outlasts(if seconds > QUIET_SECONDS { seconds - QUIET_SECONDS } else { seconds }) {
                engine.increment_epoch();
            }
        });
        watch
    }

    fn run_main(&self, module: &[u8], store: &mut Store<Slot>) -> wasmtime::Result<()> {
        let memory = wasmtime::Memory::new(&mut *store, MemoryType::new(INITIAL_PAGES, None))?;
        let mut linker = Linker::new(&self.engine);
        linker.define(&*store, "rt", "memory", memory)?;
        linker.func_wrap("rt", "math", math)?;
        linker.func_wrap("rt", "push", |mut caller: Caller<Slot>, value: i64| {
            caller.data_mut().iter_mut().for_each(|runtime| runtime.push(value));
        })?;
        linker.func_wrap("rt", "pop", |mut caller: Caller<Slot>| {
            caller.data_mut().as_mut().map_or(0, |it| it.pop())
        })?;
        linker.func_wrap("rt", "call", move |mut caller: Caller<Slot>, site: u32| {
            let mut runtime = caller.data_mut().take().expect("calls do not nest");
            let result = runtime.call(site, &mut ProgramMemory { memory, caller: &mut caller });
            *caller.data_mut() = Some(runtime);
            result
        })?;
        let instance = linker.instantiate(&mut *store, &Module::new(&self.engine, module)?)?;
        let _watch = self.most_seconds.map(|seconds| self.watch(seconds, store));
        instance.get_typed_func::<(), ()>(&mut *store, "main")?.call(store, ())
    }
}

impl ProgramMemory<'_, '_> {
    fn bytes(&mut self, address: u32, length: usize) -> &mut [u8] {
        &mut self.memory.data_mut(self.caller.as_context_mut())[address as usize..][..length]
    }
}

impl Memory for ProgramMemory<'_, '_> {
    fn grow(&mut self, pages: u32) -> bool {
        self.memory.grow(&mut *self.caller, pages.into()).is_ok()
    }

    fn read(&mut self, address: u32, into: &mut [u8]) {
        into.copy_from_slice(self.bytes(address, into.len()));
    }

    fn write(&mut self, address: u32, bytes: &[u8]) {
        self.bytes(address, bytes.len()).copy_from_slice(bytes);
    }

    fn copy(&mut self, from: u32, to: u32, length: u32) {
        self.memory
            .data_mut(&mut *self.caller)
            .copy_within(from as usize..(from + length) as usize, to as usize);
    }

    fn fill(&mut self, address: u32, length: u32, byte: u8) {
        self.bytes(address, length as usize).fill(byte);
    }
}
