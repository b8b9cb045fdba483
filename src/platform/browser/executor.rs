//! Runs a generated module on the browser's own WebAssembly engine.
//!
//! The module's imports are taken from this module's function table, so a call from the program to
//! the runtime never passes through JavaScript.

use super::termination;
use crate::runtime::{self, Executor, INITIAL_PAGES, Memory, Runtime};
use js_sys::{Function, Object, Reflect, Uint8Array, WebAssembly};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

pub struct BrowserExecutor;

struct ProgramMemory {
    memory: WebAssembly::Memory,
    /// Growing the memory detaches this view.
    bytes: Uint8Array,
}

thread_local! {
    static RUNNING: RefCell<Option<(Runtime, ProgramMemory)>> = const { RefCell::new(None) };
}

// js-sys gives `copyWithin` signed addresses, which fail past 2 GiB, and lets `grow` throw.
#[wasm_bindgen]
extern "C" {
    type Addressed;
    #[wasm_bindgen(method, js_name = copyWithin)]
    fn copy_within(this: &Addressed, to: u32, start: u32, end: u32);

    type Growable;
    #[wasm_bindgen(method, catch)]
    fn grow(this: &Growable, pages: u32) -> Result<u32, JsValue>;
}

impl Executor for BrowserExecutor {
    fn execute(&mut self, module: &[u8], runtime: Runtime) -> (Runtime, Result<(), String>) {
        let limits = object(&[("initial", INITIAL_PAGES.into())]);
        let memory = match WebAssembly::Memory::new(&limits) {
            Ok(memory) => memory,
            Err(error) => return (runtime, Err(message(error))),
        };
        let bytes = Uint8Array::new(&memory.buffer());
        RUNNING.set(Some((runtime, ProgramMemory { memory: memory.clone(), bytes })));
        let ended = run_main(module, memory).map_err(message);
        termination::leave_if_terminated();
        (RUNNING.take().expect("it was set above").0, ended)
    }
}

fn run_main(module: &[u8], memory: WebAssembly::Memory) -> Result<(), JsValue> {
    let table: WebAssembly::Table = wasm_bindgen::function_table().unchecked_into();
    // In WebAssembly, a function's address is its index in the table.
    let own = |function: *const ()| table.get(function as u32).map(JsValue::from);
    let rt = object(&[
        ("memory", memory.into()),
        ("push", own(push as *const ())?),
        ("call", own(call as *const ())?),
        ("pop", own(pop as *const ())?),
        ("math", own(math as *const ())?),
    ]);
    let module = WebAssembly::Module::new(&Uint8Array::from(module))?;
    let instance = WebAssembly::Instance::new(&module, &object(&[("rt", rt.into())]))?;
    let main: Function = Reflect::get(&instance.exports(), &"main".into())?.unchecked_into();
    main.call0(&JsValue::UNDEFINED).map(drop)
}

fn object(entries: &[(&str, JsValue)]) -> Object {
    let object = Object::new();
    for (key, value) in entries {
        Reflect::set(&object, &(*key).into(), value).expect("a new object takes any key");
    }
    object
}

fn message(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().to_string().into()
}

fn running<T>(act: impl FnOnce(&mut Runtime, &mut ProgramMemory) -> T) -> T {
    RUNNING.with_borrow_mut(|running| {
        let (runtime, memory) = running.as_mut().expect("only a running program calls its imports");
        act(runtime, memory)
    })
}

extern "C" fn push(value: i64) {
    running(|runtime, _| runtime.push(value));
}

extern "C" fn call(site: u32, tickets_used: u64) -> i64 {
    termination::watch();
    running(|runtime, memory| runtime.call(site, tickets_used, memory))
}

extern "C" fn pop() -> i64 {
    running(|runtime, _| runtime.pop())
}

extern "C" fn math(function: u32, x: f64, y: f64) -> f64 {
    runtime::math(function, x, y)
}

impl Memory for ProgramMemory {
    fn grow(&mut self, pages: u32) -> bool {
        let grown = self.memory.unchecked_ref::<Growable>().grow(pages).is_ok();
        self.bytes = Uint8Array::new(&self.memory.buffer());
        grown
    }

    fn read(&mut self, address: u32, into: &mut [u8]) {
        self.bytes.subarray(address, address + into.len() as u32).copy_to(into);
    }

    fn write(&mut self, address: u32, bytes: &[u8]) {
        self.bytes.subarray(address, address + bytes.len() as u32).copy_from(bytes);
    }

    fn copy(&mut self, from: u32, to: u32, length: u32) {
        self.bytes.unchecked_ref::<Addressed>().copy_within(to, from, from + length);
    }

    fn fill(&mut self, address: u32, length: u32, byte: u8) {
        self.bytes.fill(byte, address, address + length);
    }
}
