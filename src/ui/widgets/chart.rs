//! A plotters canvas that is sharp on any screen and takes its colours from the style sheet.

use super::snapshot::blank_canvas;
use crate::ui::hooks::{context_2d, use_media, use_room};
use gloo::events::EventListener;
use gloo::utils::{document_element, window};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_canvas::CanvasBackend;
use std::cell::RefCell;
use std::rc::Rc;
use web_sys::{CanvasRenderingContext2d, CssStyleDeclaration, Element, HtmlCanvasElement};
use yew::{NodeRef, hook, use_effect_with, use_memo, use_node_ref};

/// Lengths are the canvas's own pixels. plotters knows nothing of high-DPI screens, so every size
/// is given as a multiple of `rem`, which does.
pub struct Sheet {
    pub area: DrawingArea<CanvasBackend, Shift>,
    pub width: f64,
    pub height: f64,
    pub rem: f64,
    context: CanvasRenderingContext2d,
    theme: Rc<Theme>,
}

#[derive(Clone, Copy)]
pub struct Pen {
    /// In rem.
    pub size: f64,
    pub weight: FontStyle,
    pub colour: &'static str,
}

impl Pen {
    pub const STRONG: Pen = Pen { size: 1.05, weight: FontStyle::Bold, colour: "--ink" };
    pub const LABEL: Pen = Pen { size: 0.82, weight: FontStyle::Bold, colour: "--ink" };
    pub const SMALL: Pen = Pen { size: 0.8, weight: FontStyle::Normal, colour: "--muted" };

    pub fn coloured(self, colour: &'static str) -> Pen {
        Pen { colour, ..self }
    }
}

/// What the style sheet says. Asking it makes the browser work out the page's styles there and
/// then, so each answer is kept until the window's size or the theme changes.
struct Theme {
    key: ThemeKey,
    style: CssStyleDeclaration,
    rem: f64,
    family: String,
    colours: RefCell<Vec<(String, RGBColor)>>,
}

/// Whether it is dark, and the root's attributes that change the type or the colours.
type ThemeKey = (bool, [Option<String>; 3]);

/// Draws a chart on a canvas, with this many pixels for each of the page's.
type Painter = Box<dyn Fn(&HtmlCanvasElement, f64)>;

thread_local! {
    /// The charts on the page.
    static PAINTERS: RefCell<Vec<(NodeRef, Painter)>> = RefCell::default();
    /// With what forgets it. A window is resized before any chart in it is.
    static THEME: (RefCell<Option<Rc<Theme>>>, EventListener) = {
        let forget = |_: &_| THEME.with(|(theme, _)| drop(theme.take()));
        (RefCell::default(), EventListener::new(&window(), "resize", forget))
    };
}

/// Gives the reference for a canvas, and draws on it whenever its data, size or theme changes.
#[hook]
pub fn use_chart<T: PartialEq + 'static>(data: Rc<T>, draw: fn(&Sheet, &T)) -> NodeRef {
    let drawing = use_memo(data, |data| {
        let data = data.clone();
        Box::new(move |sheet: &Sheet| draw(sheet, &data)) as Drawing
    });
    use_drawing(drawing)
}

type Drawing = Box<dyn Fn(&Sheet)>;

#[hook]
fn use_drawing(drawing: Rc<Drawing>) -> NodeRef {
    let canvas = use_node_ref();
    let (size, ratio) = (use_room(canvas.clone()), window().device_pixel_ratio());
    let dark = use_media("(prefers-color-scheme: dark)".into());
    // A window can move to a screen of another density without changing size.
    use_media(format!("(resolution: {ratio}dppx)"));
    // Setting a font on a canvas that is in the page also has its styles worked out.
    let (own, draft) = (canvas.clone(), use_memo((), |()| blank_canvas()));
    use_effect_with((Rc::as_ptr(&drawing), size, ratio, dark), move |_| {
        let paint: Painter = Box::new(move |canvas, ratio| {
            if size.0 * size.1 > 0.0
                && let Some(theme) = Theme::current(dark)
                && let Some(sheet) = Sheet::new(canvas, theme, size, ratio)
            {
                drawing(&sheet);
            }
        });
        paint(&draft, ratio);
        own.cast().into_iter().for_each(|canvas| show(&draft, &canvas, ratio));
        PAINTERS.with_borrow_mut(|all| all.push((own.clone(), paint)));
        move || PAINTERS.with_borrow_mut(|all| all.retain(|(canvas, _)| *canvas != own))
    });
    canvas
}

fn show(draft: &HtmlCanvasElement, canvas: &HtmlCanvasElement, ratio: f64) {
    let (width, height) = (draft.width(), draft.height());
    // Stretched by even a fraction of a pixel, it would blur. The browser divides, since printing
    // some fractions takes code that a first visit's opening lacks.
    let fit = format!("width:calc({width}px / {ratio});height:calc({height}px / {ratio})");
    if canvas.get_attribute("style").as_ref() != Some(&fit) {
        _ = canvas.set_attribute("style", &fit);
    }
    resize(canvas, width, height);
    _ = context_2d(canvas).draw_image_with_html_canvas_element(draft, 0.0, 0.0);
}

/// And clears it.
fn resize(canvas: &HtmlCanvasElement, width: u32, height: u32) {
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    context_2d(canvas).clear_rect(0.0, 0.0, width.into(), height.into());
}

/// If this canvas is a chart, the same chart at another density.
pub(super) fn redrawn(canvas: &Element, ratio: f64) -> Option<HtmlCanvasElement> {
    PAINTERS.with_borrow(|all| {
        let (_, paint) = all.iter().find(|(it, _)| it.cast().as_ref() == Some(canvas))?;
        let copy = blank_canvas();
        paint(&copy, ratio);
        Some(copy)
    })
}

impl Theme {
    fn current(dark: bool) -> Option<Rc<Theme>> {
        THEME.with(|(held, _)| {
            let looks = ["data-view", "data-hall", "data-docked"];
            let key = (dark, looks.map(|it| document_element().get_attribute(it)));
            let theme = held.take().filter(|it| it.key == key).or_else(|| Theme::read(key))?;
            held.replace(Some(theme.clone()));
            Some(theme)
        })
    }

    fn read(key: ThemeKey) -> Option<Rc<Theme>> {
        let style = window().get_computed_style(&document_element()).ok()??;
        let rem: f64 =
            style.get_property_value("font-size").ok()?.strip_suffix("px")?.parse().ok()?;
        let rem =
            rem * style.get_property_value("--chart-scale").ok()?.trim().parse().unwrap_or(1.0);
        let family = style.get_property_value("font-family").ok()?;
        Some(Theme { key, style, rem, family, colours: RefCell::default() }.into())
    }
}

impl Sheet {
    fn new(
        canvas: &HtmlCanvasElement,
        theme: Rc<Theme>,
        size: (f64, f64),
        ratio: f64,
    ) -> Option<Sheet> {
        let (width, height) = ((size.0 * ratio).round(), (size.1 * ratio).round());
        let context = context_2d(canvas);
        resize(canvas, width as u32, height as u32);
        let area = CanvasBackend::with_canvas_object(canvas.clone())?.into_drawing_area();
        Some(Sheet { area, width, height, rem: theme.rem * ratio, context, theme })
    }

    /// The style sheet writes each colour that a chart uses as `#rrggbb`.
    pub fn colour(&self, token: &str) -> RGBColor {
        let mut known = self.theme.colours.borrow_mut();
        if let Some((_, colour)) = known.iter().find(|(it, _)| it == token) {
            return *colour;
        }
        let written = self.theme.style.get_property_value(token).unwrap_or_default();
        let hex = u32::from_str_radix(written.trim().trim_start_matches('#'), 16);
        let [_, red, green, blue] = hex.unwrap_or_default().to_be_bytes();
        known.push((token.to_owned(), RGBColor(red, green, blue)));
        RGBColor(red, green, blue)
    }

    pub fn stroke(&self, token: &str, rem: f64) -> ShapeStyle {
        self.colour(token).stroke_width((rem * self.rem).round().max(1.0) as u32)
    }

    // A canvas refuses none of these shapes, so their results are dropped.

    pub fn rectangle(&self, across: (f64, f64), down: (f64, f64), style: ShapeStyle) {
        _ = self
            .area
            .draw(&Rectangle::new([pixel((across.0, down.0)), pixel((across.1, down.1))], style));
    }

    pub fn path(&self, points: &[(f64, f64)], style: ShapeStyle) {
        _ = self
            .area
            .draw(&PathElement::new(Vec::from_iter(points.iter().copied().map(pixel)), style));
    }

    /// A thick line, with dashes and gaps of these lengths in rem. plotters would round each point
    /// to a pixel, which makes a gentle curve wobble.
    pub fn curve(&self, points: &[(f64, f64)], token: &str, dashes: &[f64]) {
        let (context, RGBColor(red, green, blue)) = (&self.context, self.colour(token));
        context.save();
        context.set_stroke_style_str(&format!("rgb({red} {green} {blue})"));
        context.set_line_width(0.2 * self.rem);
        let dashes = dashes.iter().map(|length| wasm_bindgen::JsValue::from(length * self.rem));
        _ = context.set_line_dash(&js_sys::Array::from_iter(dashes));
        context.begin_path();
        points.iter().for_each(|(x, y)| context.line_to(*x, *y));
        context.stroke();
        context.restore();
    }

    /// `at` is level with the middle of the text.
    pub fn text(&self, text: &str, at: (f64, f64), anchor: HPos, pen: Pen) {
        let font =
            FontDesc::new(FontFamily::Name(&self.theme.family), pen.size * self.rem, pen.weight);
        let style = font.color(&self.colour(pen.colour)).pos(Pos::new(anchor, VPos::Center));
        _ = self.area.draw_text(text, &style, pixel(at));
    }

    /// plotters would measure through the DOM, which forces a layout.
    pub fn measure(&self, text: &str, pen: Pen) -> f64 {
        let (weight, size) = (pen.weight.as_str(), pen.size * self.rem);
        self.context.set_font(&format!("{weight} {size}px {}", self.theme.family));
        self.context.measure_text(text).map_or(0.0, |metrics| metrics.width())
    }

    /// Writes the first of `texts` that fits the span, in its middle.
    pub fn label(&self, texts: &[&str], across: (f64, f64), middle: f64, pen: Pen) {
        let room = across.1 - across.0 - 0.3 * self.rem;
        if let Some(text) = texts.iter().find(|text| self.measure(text, pen) <= room) {
            self.text(text, ((across.0 + across.1) / 2.0, middle), HPos::Center, pen);
        }
    }
}

fn pixel((x, y): (f64, f64)) -> (i32, i32) {
    (x.round() as i32, y.round() as i32)
}
