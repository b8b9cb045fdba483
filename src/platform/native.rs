//! Runs generated modules on wasmtime.

use super::deadline::{Deadline, Watch};
use crate::runtime::{Executor, INITIAL_PAGES, Memory, Runtime, math};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use wasmtime::{AsContextMut, Caller, Config, Engine, Linker, MemoryType, Module, Store, Trap};

/// Of one of the many short runs of [`Wasmtime::hasty`].
const HASTY_SECONDS: u64 = 5;

pub struct Wasmtime {
    engine: Engine,
    patience: Patience,
}

enum Patience {
    Endless,
    Until(Arc<Deadline>),
    /// Its loops check the time themselves, which slows them.
    Hasty,
}

/// The runtime is taken out while it serves a call, so that it and the memory can both be borrowed.
type Slot = Option<Box<Runtime>>;

struct ProgramMemory<'m, 'c> {
    memory: wasmtime::Memory,
    caller: &'m mut Caller<'c, Slot>,
}

impl Default for Wasmtime {
    fn default() -> Self {
        Wasmtime::new(&mut Config::new(), Patience::Endless)
    }
}

impl Executor for Wasmtime {
    fn execute(&mut self, module: &[u8], runtime: Runtime) -> (Runtime, Result<(), String>) {
        let mut store = Store::new(&self.engine, Some(Box::new(runtime)));
        let ended = self.run_main(module, &mut store);
        let mut runtime = *store.into_data().expect("every call puts the runtime back");
        if ended.as_ref().is_err_and(|error| error.downcast_ref() == Some(&Trap::Interrupt)) {
            runtime.ran_out_of_time(match &self.patience {
                Patience::Until(deadline) => deadline.seconds,
                _ => HASTY_SECONDS,
            });
        }
        (runtime, ended.map_err(|error| error.root_cause().to_string()))
    }
}

impl Wasmtime {
    pub fn until(deadline: Deadline) -> Wasmtime {
        Wasmtime::new(&mut Config::new(), Patience::Until(deadline.into()))
    }

    /// For many short runs, where compiling takes longer than running.
    pub fn hasty() -> Wasmtime {
        Wasmtime::new(
            Config::new()
                .cranelift_opt_level(wasmtime::OptLevel::None)
                .cranelift_regalloc_algorithm(wasmtime::RegallocAlgorithm::SinglePass),
            Patience::Hasty,
        )
    }

    fn new(config: &mut Config, patience: Patience) -> Wasmtime {
        config.wasm_backtrace_max_frames(None).wasm_branch_hinting(true);
        // Safari 16.4 has nothing later, so code that needs more must fail here too.
        config.wasm_features(!wasmtime::WasmFeatures::WASM2, false);
        config.epoch_interruption(matches!(patience, Patience::Hasty));
        Wasmtime { engine: Engine::new(config).expect("wasmtime supports this machine"), patience }
    }

    /// Interrupts the store's code, unless the result has been dropped in time.
    fn interrupt_later(&self, store: &mut Store<Slot>) -> mpsc::Sender<()> {
        store.set_epoch_deadline(1);
        let (engine, (guard, ending)) = (self.engine.clone(), mpsc::channel());
        std::thread::spawn(move || {
            let waited = ending.recv_timeout(Duration::from_secs(HASTY_SECONDS));
            if waited == Err(mpsc::RecvTimeoutError::Timeout) {
                engine.increment_epoch();
            }
        });
        guard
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
        let watch = Arc::new(Watch::default());
        let watched = watch.clone();
        linker.func_wrap("rt", "call", move |mut caller: Caller<Slot>, site: u32, used: u64| {
            let mut runtime = caller.data_mut().take().expect("calls do not nest");
            let result =
                runtime.call(site, used, &mut ProgramMemory { memory, caller: &mut caller });
            let is_overdue = watched.is_overdue(&runtime);
            *caller.data_mut() = Some(runtime);
            if is_overdue { Err(wasmtime::Error::from(Trap::Interrupt)) } else { Ok(result) }
        })?;
        let instance = linker.instantiate(&mut *store, &Module::new(&self.engine, module)?)?;
        let _guard = match &self.patience {
            Patience::Endless => None,
            Patience::Until(deadline) => Some(watch.start(deadline.clone())),
            Patience::Hasty => Some(self.interrupt_later(store)),
        };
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

#[cfg(test)]
mod tests {
    use super::*;
    use wasm_encoder::{CodeSection, Function, FunctionSection, Instruction, TypeSection};

    fn is_valid(instruction: Instruction) -> bool {
        let (mut types, mut functions) = (TypeSection::new(), FunctionSection::new());
        let (mut code, mut module) = (CodeSection::new(), wasm_encoder::Module::new());
        types.ty().function([], []);
        code.function(Function::new([]).instruction(&instruction).instruction(&Instruction::End));
        module.section(&types).section(functions.function(0)).section(&code);
        Module::validate(&Wasmtime::hasty().engine, &module.finish()).is_ok()
    }

    #[test]
    fn what_the_oldest_browsers_lack_is_refused() {
        assert!(is_valid(Instruction::Call(0)));
        assert!(!is_valid(Instruction::ReturnCall(0)));
    }
}
