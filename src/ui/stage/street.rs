//! The bus: a street as wide as its bandwidth, and crates as large as their bytes. Both are drawn
//! to a logarithmic scale.

use crate::ir::Direction;
use crate::model::GbPerSecond;
use crate::trace::grouped;
use crate::ui::state::{Activity, Crate, Scale};
use yew::prelude::*;

/// In the drawing's units: the middle of the street, and how far a crate goes each way from it.
const MIDDLE: (f64, f64) = (450.0, 194.0);
const REACH: f64 = 150.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub bus: GbPerSecond,
    pub activity: Activity,
    /// Described on the sign while the street is empty.
    pub typical: Option<Crate>,
    /// Past the end of a partial forecast, they are not counted.
    pub copies: Option<u64>,
}

#[component]
pub fn Street(Props { bus, activity, typical, copies }: &Props) -> Html {
    let width = 26.0 + 92.0 * Scale::Bus.position(bus.0);
    let lane = |load: &Crate| format!("translate(0 {})", heading(load) * width * 0.27);
    let (traffic, described) = match activity {
        Activity::Copy { load, progress } => {
            let style = format!("--x:{:.1}px", heading(load) * REACH * (2.0 * progress - 1.0));
            let cart = html! {
                <g class="lone" transform={lane(load)}>
                    <g class="cart" {style}>{ cart(load) }</g>
                </g>
            };
            (cart, Some(load))
        }
        Activity::Flow(flow) => {
            let lanes = flow.traffic.iter().map(|(loads, a_step)| {
                let load = &loads[0];
                let (class, carts) = if *a_step < 0.5 { ("rare", 1) } else { ("steady", 3) };
                html! {
                    <g
                        {class}
                        transform={lane(load)}
                        style={format!("--reach:{}px", heading(load) * REACH)}
                    >
                        for place in 0..carts {
                            <g class="cart" style={format!("--place:{place}")}>
                                { cart(&loads[place % loads.len()]) }
                            </g>
                        }
                    </g>
                }
            });
            (lanes.rev().collect(), flow.traffic.first().map(|(loads, _)| &loads[0]))
        }
        _ => (Html::default(), None),
    };
    let band = |class: &'static str, x: f64, across: f64, height: f64| {
        let [x, y, width, height] = [x, -height / 2.0, across, height].map(|n| n.to_string());
        html! { <rect {class} {x} {y} {width} {height} /> }
    };
    html! {
        <>
            <svg class="layer street" viewBox="0 0 900 320" aria-hidden="true">
                <g transform={format!("translate({} {})", MIDDLE.0, MIDDLE.1)}>
                    { band("kerb", -120.0, 240.0, width + 12.0) }
                    { band("road", -120.0, 240.0, width) }
                    <path class="centre-line" d="M-120 0h240" />
                    <g>{ traffic }</g>
                    { band("door", -114.0, 8.0, width + 16.0) }
                    { band("door", 106.0, 8.0, width + 16.0) }
                </g>
            </svg>
            <p class="street-sign">
                <strong><span>{ "The bus · " }</span>{ bus.to_string() }</strong>
                if let Some(Crate { name, bytes, time, .. }) = described.or(typical.as_ref()) {
                    <span><code>{ name }</code>{ format!(": {bytes}") }<span>{ " a copy" }</span></span>
                    <span>{ format!("{time}, modelled") }</span>
                }
            </p>
            if let Some(copies) = *copies {
                <p class="copy-count">
                    <strong>{ grouped(copies) }</strong>
                    { if copies == 1 { " copy so far" } else { " copies so far" } }
                </p>
            }
        </>
    }
}

/// 1 towards the device, on the right.
fn heading(load: &Crate) -> f64 {
    if load.direction == Direction::ToDevice { 1.0 } else { -1.0 }
}

/// Drawn 50 wide, which is the size of about 100 MB.
fn cart(load: &Crate) -> Html {
    let scale = (0.12 + 0.112 * libm::log10(load.bytes.0.max(1) as f64)).clamp(0.35, 1.45);
    let class = if load.direction == Direction::ToDevice { "crate in" } else { "crate out" };
    // The sign has the whole name.
    let name: String = load.name.chars().take(4).collect();
    let style = format!("font-size:{}px", 42 / name.len().max(2));
    html! {
        <g {class} transform={format!("scale({scale:.3})")}>
            <g transform={format!("scale({} 1)", heading(load))}>
                <path class="rush" d="M-30-14h-12M-30-5h-18M-30 4h-10" />
                <path class="wheels" d="M-15 15h0M15 15h0" />
                <path class="hubs" d="M-15 15h0M15 15h0" />
                <rect class="box" x="-25" y="-22" width="50" height="34" rx="3.5" />
                <path class="slats" d="M-25-16h50M-25 6h50" />
                <path class="arrow" d="M4-5h14m-6-6l6 6-6 6" />
            </g>
            <text x={(heading(load) * -10.0).to_string()} y="1" {style}>{ name }</text>
        </g>
    }
}
