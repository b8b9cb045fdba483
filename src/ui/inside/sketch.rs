//! An SVG picture, drawn in order. Its colours and type come from classes in `inside.css`.

use crate::course::link::View;
use crate::ui::hooks::use_media;
use crate::ui::share::use_links;
use std::fmt::Write;
use yew::prelude::*;

/// Left, top, width and height.
pub type Area = [f64; 4];

/// Colours for things that only need telling apart, such as blocks.
const HUES: [&str; 5] = ["hue0", "hue1", "hue2", "hue3", "hue4"];

pub fn hue(number: u64) -> &'static str {
    HUES[(number % HUES.len() as u64) as usize]
}

#[derive(Clone)]
pub struct Sketch {
    pub width: f64,
    pub height: f64,
    /// It is on a phone.
    pub is_narrow: bool,
    /// How many times their usual width its small letters have. Present makes them larger.
    pub lettering: f64,
    parts: Vec<Html>,
}

#[hook]
pub fn use_sketch() -> Sketch {
    let is_narrow = use_media("(max-width: 899px)".to_owned());
    let (width, height) = if is_narrow { (360.0, 300.0) } else { (880.0, 460.0) };
    let is_presented = use_links().at.view == View::Present;
    let lettering = if is_presented && !is_narrow { 1.3 } else { 1.0 };
    Sketch { width, height, is_narrow, lettering, parts: Vec::new() }
}

/// Many shapes as one element.
#[derive(Clone, Default, PartialEq)]
pub struct Path(String);

impl Path {
    pub fn rect(&mut self, [x, y, width, height]: Area) {
        _ = write!(self.0, "M{x:.2} {y:.2}h{width:.2}v{height:.2}h{:.2}z", -width);
    }

    pub fn line(&mut self, [x, y]: [f64; 2], [to_x, to_y]: [f64; 2]) {
        _ = write!(self.0, "M{x:.2} {y:.2}L{to_x:.2} {to_y:.2}");
    }

    /// It leaves and arrives going down.
    pub fn wire(&mut self, [x, y]: [f64; 2], [to_x, to_y]: [f64; 2]) {
        let middle = (y + to_y) / 2.0;
        _ = write!(
            self.0,
            "M{x:.1} {y:.1}C{x:.1} {middle:.1} {to_x:.1} {middle:.1} {to_x:.1} {to_y:.1}"
        );
    }

    pub fn html(&self, class: &str) -> Html {
        html! { <path class={class.to_owned()} d={self.0.clone()} /> }
    }
}

/// A path for each class.
#[derive(Default)]
pub struct Layers(Vec<(String, Path)>);

impl Layers {
    pub fn of(&mut self, class: &str) -> &mut Path {
        let index = self.0.iter().position(|it| it.0 == class).unwrap_or_else(|| {
            self.0.push((class.to_owned(), Path::default()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }
}

pub fn inset([x, y, width, height]: Area, by: f64) -> Area {
    [x + by, y + by, (width - 2.0 * by).max(0.0), (height - 2.0 * by).max(0.0)]
}

pub fn middle([x, y, width, height]: Area) -> [f64; 2] {
    [x + width / 2.0, y + height / 2.0]
}

fn number(value: f64) -> String {
    format!("{value:.1}")
}

impl Sketch {
    pub fn pick<T>(&self, wide: T, narrow: T) -> T {
        if self.is_narrow { narrow } else { wide }
    }

    pub fn add(&mut self, part: Html) {
        self.parts.push(part);
    }

    pub fn rect(&mut self, class: &str, area: Area) {
        let [x, y, width, height] = area.map(number);
        self.add(html! { <rect class={class.to_owned()} {x} {y} {width} {height} rx="3" /> });
    }

    /// `at` is level with the middle of the letters.
    pub fn text(&mut self, class: &str, at: [f64; 2], text: &str) {
        let [x, y] = at.map(number);
        self.add(html! { <text class={class.to_owned()} {x} {y}>{ text }</text> });
    }

    pub fn layers(&mut self, layers: &Layers) {
        self.parts.extend(layers.0.iter().map(|(class, path)| path.html(class)));
    }

    /// Along the bottom. Each entry is a class and its meaning.
    pub fn legend(&mut self, entries: &[(&str, &str)]) {
        let (mut x, y, size) = (2.0, self.height - 9.0, self.pick(14.0, 10.0));
        for (class, meaning) in entries {
            self.rect(class, [x, y - size / 2.0, size, size]);
            self.text("small", [x + size * 1.35, y], meaning);
            x += size * 2.3 + meaning.chars().count() as f64 * self.pick(7.6, 5.7) * self.lettering;
        }
    }

    /// `words` say what the picture shows.
    pub fn html(self, words: &str) -> Html {
        html! {
            <svg
                class={classes!("sketch", self.is_narrow.then_some("narrow"))}
                viewBox={format!("0 0 {} {}", self.width, self.height)}
                role="img"
                aria-label={words.replace(['*', '`'], "")}
            >
                <pattern id="inside-hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
                    <path class="hatch-ground" d="M0 0h6v6h-6z" /><path class="hatch-line" d="M0 0h2v6h-2z" />
                </pattern>
                { for self.parts }
            </svg>
        }
    }
}
