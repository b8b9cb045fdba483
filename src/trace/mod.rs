//! What a run did, as plain folded data. It holds work, never time.

mod builder;
mod node;
mod picture;
mod pool;
mod sample;
mod steps;
mod tally;
mod touches;
mod units;
mod warps;
mod waste;
mod work;

pub use builder::{MOST_NODES, Mark, TraceBuilder};
pub use node::{ArrayId, Cause, Held, Holding, Node, Op, OpKind, Queue, Trace};
pub use picture::{ArrayShape, Picture, Probe};
pub use sample::{
    Focus, Inspection, LaunchShape, Sample, SampledArray, Space, Step, StepKind, Verb, WarpRequest,
    WarpRun, lanes,
};
pub use steps::Steps;
pub use tally::{Tally, Totals, Traffic, holding, ops, tally, totals_by_line};
pub use touches::{Run, Touches};
pub use units::{Bytes, brief, grouped, plural, rounded, three_digits};
pub use warps::{Gap, Requests, WarpCounts};
pub use waste::{Route, Waste, Wasted};
pub use work::{GRANULE, LINE, WARP, WarpWork, Work};
