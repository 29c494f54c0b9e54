//! WaveDrom's `{signal: […]}` descriptions: timing diagrams.

use std::collections::BTreeMap;

use super::json::{Json, Member};
use super::wave::{Edge, State, Stretch, Wave};
use super::{LARGEST, markup, number};
use crate::diagram::Drawing;
use crate::diagram::canvas::{Anchor, Canvas, Paint, Pen, Point, Text, middle_of, spoken_name};
use crate::diagram::diagnostic::{DiagramDiagnostic, Result, diagnostic, malformed, past_limit, too_large};
use crate::diagram::label::{Font, Label};
use bindery_base::diagnostic::Code;

const MAX_CYCLES: f64 = 4096.0;
/// The width of a cycle. This and the next lengths are in pixels, as WaveDrom has them.
const CYCLE: f64 = 40.0;
const LANE: f64 = 32.0;
const SWING: f64 = 20.0;
const SLOPE: f64 = 6.0;
const TEXT: f64 = 14.0;
const SMALL_TEXT: f64 = 11.0;
const ARROW_COLOUR: &str = "#0041c4";

struct Lane<'a> {
    name: Label,
    wave: Wave,
    data: Vec<Label>,
    /// The named points that arrows join, and their times.
    nodes: Vec<(char, f64)>,
    json: &'a Json<'a>,
}

/// Lanes that a bracket joins.
struct Group {
    name: Label,
    lanes: std::ops::Range<usize>,
    /// How many levels of groups it holds.
    height: usize,
}

struct Chart<'a> {
    lanes: Vec<Lane<'a>>,
    groups: Vec<Group>,
    /// The first and last time shown.
    window: (f64, f64),
    /// The width of a cycle.
    cycle: f64,
}

pub(super) fn draw<'a>(json: &'a Json<'a>, signal: &'a Member<'a>) -> Result<Drawing> {
    let Json::List(items) = &signal.value else {
        return Err(malformed(signal.offset, "`signal` must be a list of lanes"));
    };
    let config = json.value("config");
    let scale = number(config, "hscale", 0.0..=100.0)?.unwrap_or(1.0).round().max(1.0);
    let mut chart = Chart { lanes: Vec::new(), groups: Vec::new(), window: (0.0, 0.0), cycle: CYCLE * scale };
    chart.add(items)?;
    if chart.lanes.is_empty() {
        return Err(malformed(signal.offset, "`signal` has no lanes"));
    }
    let ends = chart.lanes.iter().filter_map(|lane| lane.wave.stretches.last());
    chart.window.1 = ends.map(|stretch| stretch.end).fold(0.0, f64::max);
    if let Json::List(bounds) = config.value("hbounds")
        && let [Some(first), Some(last)] = bounds.iter().map(Json::number).collect::<Vec<_>>()[..]
        && first < last
    {
        let first = first.floor().clamp(0.0, chart.window.1);
        chart.window = (first, last.ceil().clamp(first, chart.window.1));
    }
    if chart.window.1 > MAX_CYCLES {
        return Err(past_limit(signal.offset, "4,096 cycles"));
    }
    chart.widen_for_data();

    let mut canvas = Canvas::default();
    if !matches!(config.value("marks"), Json::Bool(false)) {
        chart.grid(&mut canvas);
    }
    for (row, lane) in chart.lanes.iter().enumerate() {
        chart.lane(&mut canvas, lane, row as f64 * LANE);
        if canvas.is_full() {
            return Err(too_large(lane.json.members().first().map_or(0, |key| key.offset)));
        }
    }
    chart.brackets(&mut canvas);
    chart.margin(&mut canvas, json.value("head"), -SWING / 2.0 - 4.0, -1.0);
    chart.margin(&mut canvas, json.value("foot"), chart.bottom() + 8.0, 1.0);
    let mut diagnostics = chart.arrows(&mut canvas, json.get("edge"));
    if let Some(gaps) = json.get("gaps") {
        diagnostics.push(diagnostic(
            Code::Unsupported,
            gaps.offset,
            "`gaps` is not drawn; put `|` in each `wave`",
        ));
    }
    let names = chart.lanes.iter().filter(|lane| !lane.name.is_blank()).map(|lane| lane.name.text());
    let svg = canvas.finish(&spoken_name("Timing diagram", names));
    Ok(Drawing { svg: Some(svg.ok_or_else(|| too_large(signal.offset))?), diagnostics })
}

fn label(json: &Json) -> Label {
    markup::label(json, &Font::default())
}

/// A list, or the words of a string.
fn labels(json: &Json) -> Vec<Label> {
    if let Json::List(items) = json {
        return items.iter().map(label).collect();
    }
    let text = json.text().unwrap_or_default();
    text.split_whitespace().map(|word| markup::tagged(word, &Font::default())).collect()
}

impl<'a> Chart<'a> {
    /// Adds lanes and the groups among them. Returns how many levels of groups there are.
    fn add(&mut self, items: &'a [Json<'a>]) -> Result<usize> {
        let mut levels = 0;
        for item in items {
            match item {
                Json::List(members) => {
                    let first = self.lanes.len();
                    let height = self.add(members)?;
                    let name = members.first().filter(|name| name.text().is_some()).map(label);
                    let lanes = first..self.lanes.len();
                    self.groups.push(Group { name: name.unwrap_or_default(), lanes, height });
                    levels = levels.max(height + 1);
                }
                Json::Object(_) => {
                    let period = number(item, "period", 0.01..=LARGEST)?.unwrap_or(1.0);
                    let phase = number(item, "phase", -LARGEST..=LARGEST)?.unwrap_or(0.0);
                    let text = |key| item.value(key).text().unwrap_or_default();
                    let times = (0..).map(|place| f64::from(place) * period - phase);
                    self.lanes.push(Lane {
                        name: label(item.value("name")),
                        wave: Wave::parse(&text("wave"), period, phase),
                        data: labels(item.value("data")),
                        nodes: text("node").chars().zip(times).filter(|node| node.0 != '.').collect(),
                        json: item,
                    });
                }
                _ => {}
            }
        }
        Ok(levels)
    }

    /// Where WaveDrom would let a value run over its neighbours, cycles grow up to threefold.
    fn widen_for_data(&mut self) {
        let needs = self
            .lanes
            .iter()
            .flat_map(Lane::values)
            .map(|(stretch, label)| (label.width() * TEXT + 2.0 * SLOPE) / (stretch.end - stretch.start));
        self.cycle = needs.fold(self.cycle, f64::max).min(3.0 * self.cycle).ceil();
    }

    fn x(&self, time: f64) -> f64 {
        (time.clamp(self.window.0, self.window.1) - self.window.0) * self.cycle
    }

    fn bottom(&self) -> f64 {
        (self.lanes.len() - 1) as f64 * LANE + SWING + 5.0
    }

    fn shows(&self, stretch: &Stretch) -> bool {
        stretch.end > self.window.0 && stretch.start < self.window.1
    }

    fn grid(&self, canvas: &mut Canvas) {
        let pen = Pen { width: Some("0.5".into()), colour: Some("#888".into()), ..Pen::dashed("1 3") };
        for cycle in 0..=(self.window.1 - self.window.0) as usize {
            let x = cycle as f64 * self.cycle;
            canvas.line((x, -5.0), (x, self.bottom()), &pen);
        }
    }

    fn lane(&self, canvas: &mut Canvas, lane: &Lane, top: f64) {
        let middle = top + SWING / 2.0;
        canvas.text(Text { anchor: Anchor::End, ..Text::new(lane.name.clone(), (-10.0, middle), TEXT) });
        let shown: Vec<&Stretch> = lane.wave.stretches.iter().filter(|stretch| self.shows(stretch)).collect();
        for (index, stretch) in shown.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| shown[index]);
            self.stretch(canvas, before, stretch, shown.get(index + 1).copied(), top);
        }
        for (stretch, label) in lane.values().filter(|(stretch, _)| self.shows(stretch)) {
            let (left, right) = (self.x(stretch.start) + SLOPE, self.x(stretch.end));
            let mut text = Text::new(label.clone(), ((left + right) / 2.0, middle), TEXT);
            text.squeeze = (text.width() > right - left).then_some((right - left).max(1.0));
            canvas.text(text);
        }
        for &time in lane.wave.gaps.iter().filter(|time| (self.window.0..self.window.1).contains(time)) {
            for x in [self.x(time) - 2.0, self.x(time) + 2.0] {
                let points = [
                    (x - 5.0, top + SWING + 3.0),
                    (x + 3.0, top + SWING),
                    (x - 3.0, top),
                    (x + 5.0, top - 3.0),
                ];
                canvas.polyline(&curve(points), &Pen::default());
            }
        }
    }

    /// Draws one stretch, with the change that leads into it.
    fn stretch(
        &self,
        canvas: &mut Canvas,
        before: Option<&Stretch>,
        own: &Stretch,
        after: Option<&Stretch>,
        top: f64,
    ) {
        let (bottom, solid) = (top + SWING, Pen::default());
        let level = |stretch: &Stretch| match stretch.state {
            State::Level { depth, .. } => Some(top + depth * SWING),
            _ => None,
        };
        let slope = |before: &Stretch, next: &Stretch| match (&before.state, &next.state, next.edge) {
            (State::Unknown, State::Unknown, _) | (.., Edge::Sharp | Edge::Marked) => 0.0,
            _ => SLOPE.min(self.x(next.end) - self.x(next.start)),
        };
        let (start, end) = (self.x(own.start), self.x(own.end));
        let settled = start + before.map_or(0.0, |before| slope(before, own));
        match (before.map(level), level(own)) {
            (Some(Some(from)), Some(to)) => canvas.line((start, from), (settled, to), &solid),
            (Some(Some(from)), None) => {
                canvas.polyline(&[(settled, top), (start, from), (settled, bottom)], &solid)
            }
            (Some(None), Some(to)) => {
                canvas.polyline(&[(start, top), (settled, to), (start, bottom)], &solid)
            }
            (Some(None), None) if settled > start => {
                canvas.line((start, top), (settled, bottom), &solid);
                canvas.line((start, bottom), (settled, top), &solid);
            }
            // A clock starts with an edge.
            (None, Some(_))
                if own.edge != Edge::Sloped && after.is_some_and(|next| next.edge == Edge::Sharp) =>
            {
                canvas.line((start, top), (start, bottom), &solid);
            }
            _ => {}
        }
        if let Some(y) = level(own) {
            let is_weak = matches!(own.state, State::Level { is_weak: true, .. });
            canvas.line((settled, y), (end, y), &if is_weak { Pen::dashed("2 2") } else { solid.clone() });
            if own.edge == Edge::Marked && before.and_then(level) != Some(y) {
                let middle = top + SWING / 2.0;
                arrowhead(canvas, (start, middle), (start, middle + (y - middle) * 0.4), &solid);
            }
            return;
        }
        for y in [top, bottom] {
            canvas.line((settled, y), (end, y), &solid);
        }
        let paint = match &own.state {
            State::Value(None) => return,
            State::Value(Some(paint)) => paint,
            _ => &Paint::Tint(0),
        };
        let crossing = |from: f64, to: f64| ((from + to) / 2.0, top + SWING / 2.0);
        let closed = end + after.map_or(0.0, |after| slope(own, after));
        let first = before.and_then(level).map_or(crossing(start, settled), |y| (start, y));
        let last = after.and_then(level).map_or(crossing(end, closed), |y| (closed, y));
        canvas.fill(&[first, (settled, top), (end, top), last, (end, bottom), (settled, bottom)], paint);
    }

    fn brackets(&self, canvas: &mut Canvas) {
        let names = self.lanes.iter().map(|lane| lane.name.width() * TEXT).fold(0.0, f64::max);
        for group in self.groups.iter().filter(|group| !group.lanes.is_empty()) {
            let x = -names - 24.0 - 26.0 * group.height as f64;
            let (top, bottom) =
                (group.lanes.start as f64 * LANE - 2.0, (group.lanes.end - 1) as f64 * LANE + SWING + 2.0);
            canvas.polyline(&[(x + 5.0, top), (x, top), (x, bottom), (x + 5.0, bottom)], &Pen::default());
            canvas.text(Text {
                angle: -90.0,
                ..Text::new(group.name.clone(), (x - 11.0, (top + bottom) / 2.0), TEXT)
            });
        }
    }

    /// The `head` or `foot`: numbers of cycles at `y`, and a title further `outwards`.
    fn margin(&self, canvas: &mut Canvas, json: &Json, mut y: f64, outwards: f64) {
        let cycles = (self.window.1 - self.window.0) as usize;
        let every = json.value("every").number().filter(|every| *every >= 1.0).unwrap_or(1.0);
        for (key, shift, count) in [("tick", 0.0, cycles + 1), ("tock", 0.5, cycles)] {
            let Some(ticks) = json.get(key) else { continue };
            let first = ticks.value.number().map(|first| first + self.window.0);
            let written = tick_labels(&ticks.value, count);
            for index in 0..count {
                let label = match first.map(|first| first + index as f64) {
                    Some(number) => (number % every == 0.0).then(|| Label::plain(&number.to_string())),
                    None => written.get(index).cloned(),
                };
                let at = ((index as f64 + shift) * self.cycle, y);
                canvas.text(Text::new(label.unwrap_or_default(), at, SMALL_TEXT));
            }
        }
        if json.get("tick").or(json.get("tock")).is_some() {
            y += outwards * 18.0;
        }
        canvas.text(Text::new(
            label(json.value("text")),
            (self.x(self.window.1) / 2.0, y + outwards * 4.0),
            TEXT,
        ));
    }

    /// Draws the nodes and each item of `edge`, such as `a~>b setup`.
    fn arrows(&self, canvas: &mut Canvas, edges: Option<&Member>) -> Vec<DiagramDiagnostic> {
        let pen = Pen { colour: Some(ARROW_COLOUR.into()), ..Pen::default() };
        let font = Font { colour: Some(ARROW_COLOUR.into()), ..Font::default() };
        let mut nodes = BTreeMap::new();
        for (row, lane) in self.lanes.iter().enumerate() {
            let y = row as f64 * LANE + SWING / 2.0;
            nodes.extend(lane.nodes.iter().map(|&(name, time)| (name, (self.x(time) + SLOPE / 2.0, y))));
        }
        for (name, &(x, y)) in nodes.iter().filter(|(name, _)| !name.is_uppercase()) {
            canvas.text(Text::new(Label::styled(&name.to_string(), &font), (x - 8.0, y - 3.0), SMALL_TEXT));
        }
        let Some(Member { value: Json::List(items), offset, .. }) = edges else { return Vec::new() };
        let mut diagnostics = Vec::new();
        for text in items.iter().filter_map(Json::text) {
            let (edge, words) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
            let mut letters = edge.chars();
            let ends = [letters.next(), letters.next_back()].map(|name| nodes.get(&name?).copied());
            let [Some(from), Some(to)] = ends else {
                let message = format!("the edge `{edge}` names a node that no lane has");
                diagnostics.push(malformed(*offset, message));
                continue;
            };
            let shape = letters.as_str();
            let points = route(shape.trim_matches(['<', '>']), from, to);
            canvas.polyline(&points, &pen);
            let last = points.len() - 1;
            for (has_head, before, end) in
                [(shape.starts_with('<'), points[1], from), (shape.ends_with('>'), points[last - 1], to)]
            {
                if has_head {
                    arrowhead(canvas, before, end, &pen);
                } else if shape == "+" {
                    canvas.line((end.0, end.1 - 5.0), (end.0, end.1 + 5.0), &pen);
                }
            }
            let (x, y) = middle_of(&points);
            let (at, anchor) =
                if from.1 == to.1 { ((x, y - 7.0), Anchor::Middle) } else { ((x + 5.0, y), Anchor::Start) };
            canvas.text(Text { anchor, ..Text::new(markup::tagged(words, &font), at, SMALL_TEXT) });
        }
        diagnostics
    }
}

impl Lane<'_> {
    fn values(&self) -> impl Iterator<Item = (&Stretch, &Label)> {
        self.wave.stretches.iter().filter(|stretch| matches!(stretch.state, State::Value(_))).zip(&self.data)
    }
}

/// Ticks as they are listed. Two numbers alone are the first multiple of a step, and the step.
fn tick_labels(json: &Json, count: usize) -> Vec<Label> {
    let written = labels(json);
    let [first, step] = &written.iter().map(Label::text).collect::<Vec<_>>()[..] else { return written };
    let decimals = step.split_once('.').map_or(0, |(_, decimals)| decimals.len().min(12));
    let (Ok(first), Ok(step)) = (first.parse::<f64>(), step.parse::<f64>()) else { return written };
    (0..count).map(|index| Label::plain(&format!("{:.decimals$}", step * (first + index as f64)))).collect()
}

/// The points of an arrow, whose shape has `-` for level, `|` for upright and `~` for curved parts.
fn route(shape: &str, from: Point, to: Point) -> Vec<Point> {
    let along = |share: f64| from.0 + (to.0 - from.0) * share;
    match shape {
        "~" => curve([from, (along(0.7), from.1), (along(0.3), to.1), to]),
        "-~" => curve([from, (along(0.7), from.1), to, to]),
        "~-" => curve([from, from, (along(0.3), to.1), to]),
        "-|" => vec![from, (to.0, from.1), to],
        "|-" => vec![from, (from.0, to.1), to],
        "-|-" => vec![from, (along(0.5), from.1), (along(0.5), to.1), to],
        _ => vec![from, to],
    }
}

/// A cubic Bézier curve, in short straight steps.
fn curve(controls: [Point; 4]) -> Vec<Point> {
    const STEPS: u8 = 12;
    let point = |step: u8| {
        let t = f64::from(step) / f64::from(STEPS);
        let weights = [(1.0 - t).powi(3), 3.0 * t * (1.0 - t).powi(2), 3.0 * t * t * (1.0 - t), t.powi(3)];
        controls
            .iter()
            .zip(weights)
            .fold((0.0, 0.0), |sum, (at, weight)| (sum.0 + at.0 * weight, sum.1 + at.1 * weight))
    };
    (0..=STEPS).map(point).collect()
}

fn arrowhead(canvas: &mut Canvas, from: Point, tip: Point, pen: &Pen) {
    let back = (from.1 - tip.1).atan2(from.0 - tip.0);
    let barb = |turn: f64| (tip.0 + 7.0 * (back + turn).cos(), tip.1 + 7.0 * (back + turn).sin());
    canvas.polyline(&[barb(-0.45), tip, barb(0.45)], pen);
}
