//! The command's options that choose a machine and adjust it.

use crate::model::{GbPerSecond, HostMemory, Machine, Sheet, Term};
use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct MachineOptions {
    /// The machine that prices the run: textbook, h100, v100, a100, t4, rtx4090, gh200, or a
    /// .json file of your own
    #[arg(long, default_value = "textbook", value_parser = machine)]
    machine: Machine,
    /// The bus's bandwidth in each direction, in place of the machine's
    #[arg(long, value_name = "GB_PER_S", value_parser = bandwidth)]
    bus: Option<GbPerSecond>,
    /// What to take the host's arrays for, unless the program pins them [default: pinned for
    /// directives, pageable for CUDA]
    #[arg(long, value_enum)]
    host_memory: Option<Memory>,
    /// The CPU's cores: for OpenMP threads, and for the CPU-only run that the GPU is compared with
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    cpu_cores: Option<u32>,
    /// Switch terms of the model on, such as copy-latency,launch-cost. --explain lists them
    #[arg(long, value_name = "TERM", value_delimiter = ',', value_parser = Term::named)]
    with: Vec<Term>,
    /// Switch terms of the model off
    #[arg(long, value_name = "TERM", value_delimiter = ',', value_parser = Term::named)]
    without: Vec<Term>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Memory {
    Pageable,
    Pinned,
}

impl MachineOptions {
    pub fn machine(&self) -> Machine {
        let mut machine = self.with.iter().copied().fold(self.machine.clone(), Machine::with);
        machine.bus = self.bus.unwrap_or(machine.bus);
        machine.host_memory = match self.host_memory {
            None => HostMemory::AsWritten,
            Some(Memory::Pageable) => HostMemory::Pageable,
            Some(Memory::Pinned) => HostMemory::Pinned,
        };
        if let Some(cores) = self.cpu_cores {
            (machine.cores, machine.rival_cores) = (cores, cores);
        }
        self.without.iter().copied().fold(machine, Machine::without)
    }
}

fn machine(name: &str) -> Result<Machine, String> {
    if name.to_ascii_lowercase().ends_with(".json") {
        let json = std::fs::read_to_string(name).map_err(|why| format!("cannot read it: {why}"))?;
        return Ok(Sheet::read(&json)?.machine());
    }
    Machine::named(name)
        .ok_or_else(|| format!("the machines are: {}, or a .json file", Sheet::names()))
}

fn bandwidth(text: &str) -> Result<GbPerSecond, String> {
    let rate = text.parse().ok().filter(|rate| (0.001..=1e6).contains(rate));
    rate.map(GbPerSecond)
        .ok_or_else(|| "give a number of GB/s from 0.001 to 1000000, such as 15.75".into())
}
