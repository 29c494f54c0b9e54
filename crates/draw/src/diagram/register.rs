//! A register as rows of fields: bit numbers above, names inside and notes below.
//!
//! The geometry follows WaveDrom's, except where a label would run into its neighbour. That label is set a
//! little smaller and, if need be, its bits are drawn wider than the others.

use std::ops::Range;

use super::canvas::{Anchor, Canvas, Paint, Pen, Text, spoken_name};
use super::label::{Font, Label};

/// How far a label shrinks before its field grows.
const SMALLEST: f64 = 0.8;
/// The size of bit numbers, as a share of the size of names.
const NUMBERS: f64 = 0.85;
const PADDING: f64 = 4.0;

pub(super) struct Register {
    /// The fields from bit 0 up, each at least one bit wide.
    pub fields: Vec<Field>,
    pub options: Options,
}

pub(super) struct Field {
    pub bits: usize,
    pub name: Option<Caption>,
    /// Lines under the field.
    pub notes: Vec<Caption>,
    pub paint: Option<Paint>,
}

pub(super) enum Caption {
    Words(Label),
    /// Words turned clockwise by so many degrees.
    Turned(Label, f64),
    /// A value, shown bit by bit.
    Bits(u128),
}

pub(super) struct Options {
    /// The least number of bits drawn.
    pub bits: usize,
    pub lanes: usize,
    pub width: f64,
    /// The height of a field's box, in pixels.
    pub height: Option<f64>,
    pub font_size: f64,
    pub font: Font,
    /// Lanes touch, and share one row of bit numbers.
    pub compact: bool,
    /// The first lane is at the top.
    pub lanes_downwards: bool,
    /// Bit 0 is at the left.
    pub bits_rightwards: bool,
    /// The last lane ends with the last bit.
    pub uneven: bool,
    /// A field with neither name nor paint is a hole.
    pub sparse: bool,
    /// The number of the first bit.
    pub first_bit: i64,
    /// The text to the left of each lane.
    pub left_labels: Vec<Label>,
    pub right_labels: Vec<Label>,
    pub legend: Vec<(Label, Paint)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            bits: 0,
            lanes: 1,
            width: 791.0,
            height: None,
            font_size: 14.0,
            font: Font::default(),
            compact: false,
            lanes_downwards: false,
            bits_rightwards: false,
            uneven: false,
            sparse: false,
            first_bit: 0,
            left_labels: Vec::new(),
            right_labels: Vec::new(),
            legend: Vec::new(),
        }
    }
}

/// The part of a field that lies in one lane.
struct Segment<'a> {
    field: &'a Field,
    /// The bit at which the whole field starts.
    start: usize,
    lane: usize,
    columns: Range<usize>,
}

struct Layout<'a> {
    options: &'a Options,
    per_lane: usize,
    /// Where each column starts, and the last one ends.
    edges: Vec<f64>,
    height: f64,
    canvas: Canvas,
}

impl Caption {
    /// The width and height that the caption takes at size 1, for each bit if it is a value.
    fn extent(&self) -> (f64, f64) {
        match self {
            Caption::Words(label) => (label.width(), 1.0),
            Caption::Turned(label, angle) => {
                let (sin, cos) = angle.to_radians().sin_cos();
                (label.width() * cos.abs() + sin.abs(), label.width() * sin.abs() + cos.abs())
            }
            Caption::Bits(_) => (0.6, 1.0),
        }
    }
}

impl Field {
    fn captions(&self) -> impl Iterator<Item = &Caption> {
        self.name.iter().chain(&self.notes)
    }
}

fn digit(value: u128, bit: usize) -> char {
    if bit < 128 && value >> bit & 1 == 1 { '1' } else { '0' }
}

impl Register {
    /// The SVG, unless it would exceed the limit on size.
    pub fn draw(&self) -> Option<String> {
        let options = &self.options;
        let bits = self.fields.iter().map(|field| field.bits).sum::<usize>().max(options.bits).max(1);
        let per_lane = bits.div_ceil(options.lanes);
        let lanes = bits.div_ceil(per_lane);
        let size = options.font_size;
        let names = self.fields.iter().filter_map(|field| field.name.as_ref());
        let tallest = names.map(|name| name.extent().1 * size + PADDING).fold(0.0, f64::max);
        let height = options.height.unwrap_or(2.5 * size - 4.0).max(tallest).round();
        let mut layout = Layout { options, per_lane, edges: Vec::new(), height, canvas: Canvas::default() };
        let segments = self.segments(per_lane);
        layout.place_columns(&self.fields, &segments);

        let notes = self.fields.iter().map(|field| field.notes.len()).max().unwrap_or(0) as f64;
        let pitch =
            (height + notes * layout.line_height() + if options.compact { 0.0 } else { 1.8 * size }).round();
        let top =
            |lane: usize| pitch * (if options.lanes_downwards { lane } else { lanes - 1 - lane }) as f64;
        for segment in &segments {
            layout.segment(segment, top(segment.lane));
        }
        for lane in 0..lanes {
            let columns = if options.uneven { per_lane.min(bits - lane * per_lane) } else { per_lane };
            layout.lane(lane, columns, top(lane));
        }
        if options.compact {
            boundaries(&segments).for_each(|column| layout.number(column, column..column + 1, column, 0.0));
        }
        layout.legend();
        layout.canvas.finish(&self.spoken_name())
    }

    fn segments(&self, per_lane: usize) -> Vec<Segment<'_>> {
        let (mut segments, mut bit) = (Vec::new(), 0);
        for field in &self.fields {
            let start = bit;
            while bit < start + field.bits {
                let column = bit % per_lane;
                let count = (start + field.bits - bit).min(per_lane - column);
                let columns = column..column + count;
                segments.push(Segment { field, start, lane: bit / per_lane, columns });
                bit += count;
            }
        }
        segments
    }

    fn spoken_name(&self) -> String {
        let mut end = self.options.first_bit + self.fields.iter().map(|field| field.bits as i64).sum::<i64>();
        let parts = self.fields.iter().rev().filter_map(|field| {
            let (high, low) = (end - 1, end - field.bits as i64);
            end = low;
            let name = match field.name.as_ref()? {
                Caption::Words(label) | Caption::Turned(label, _) => label.text(),
                Caption::Bits(value) => (0..field.bits).rev().map(|bit| digit(*value, bit)).collect(),
            };
            Some(if high == low { format!("{low} {name}") } else { format!("{high}–{low} {name}") })
        });
        spoken_name("Bit layout", parts)
    }
}

/// The columns in which a field of any lane starts or ends.
fn boundaries(segments: &[Segment]) -> impl Iterator<Item = usize> {
    let mut is_boundary = vec![false; segments.iter().map(|segment| segment.columns.end).max().unwrap_or(0)];
    for Segment { columns, .. } in segments {
        (is_boundary[columns.start], is_boundary[columns.end - 1]) = (true, true);
    }
    (0..is_boundary.len()).filter(move |&column| is_boundary[column])
}

impl Layout<'_> {
    fn line_height(&self) -> f64 {
        self.options.font_size * 1.15
    }

    fn number_text(&self, bit: usize) -> Text {
        let number = (bit as i64 + self.options.first_bit).to_string();
        Text::new(Label::styled(&number, &self.options.font), (0.0, 0.0), self.options.font_size * NUMBERS)
    }

    /// Gives each column the room that its labels need, and shares out the rest evenly.
    fn place_columns(&mut self, fields: &[Field], segments: &[Segment]) {
        let size = self.options.font_size * SMALLEST;
        let mut needs = vec![0.0_f64; self.per_lane];
        let by_field = segments.chunk_by(|a, b| a.start == b.start);
        for (field, segments) in fields.iter().zip(by_field) {
            let widest = |of_bits: bool| {
                let captions =
                    field.captions().filter(|caption| matches!(caption, Caption::Bits(_)) == of_bits);
                captions.map(|caption| caption.extent().0 * size).fold(0.0, f64::max)
            };
            let (words, each_bit) = (widest(false) + PADDING, widest(true));
            for Segment { columns, lane, .. } in segments {
                let number = self.number_text(lane * self.per_lane + columns.end - 1).width() + PADDING / 2.0;
                let numbers = if self.options.compact { 0.0 } else { number * columns.len().min(2) as f64 };
                let need = (words.max(numbers) / columns.len() as f64).max(each_bit);
                needs[columns.clone()].iter_mut().for_each(|column| *column = column.max(need));
            }
        }
        for column in boundaries(segments).filter(|_| self.options.compact) {
            needs[column] = needs[column].max(self.number_text(column).width() + PADDING / 2.0);
        }
        let mut sorted = needs.clone();
        sorted.sort_by(f64::total_cmp);
        let mut room = self.options.width;
        while let Some(widest) = sorted.last().copied().filter(|widest| widest * sorted.len() as f64 > room) {
            room -= widest;
            sorted.pop();
        }
        let share = if sorted.is_empty() { 2.0 } else { room / sorted.len() as f64 };
        let ends = needs.iter().scan(0.0, |x, need| {
            *x += need.max(share);
            Some(*x)
        });
        self.edges = std::iter::once(0.0).chain(ends).collect();
    }

    fn x(&self, edge: usize) -> f64 {
        let x = self.edges[edge];
        (if self.options.bits_rightwards { x } else { self.edges[self.per_lane] - x }).round()
    }

    /// The left and right of some columns.
    fn sides(&self, columns: Range<usize>) -> (f64, f64) {
        let (a, b) = (self.x(columns.start), self.x(columns.end));
        (a.min(b), a.max(b))
    }

    fn middle(&self, column: usize) -> f64 {
        (self.x(column) + self.x(column + 1)) / 2.0
    }

    fn outline(&mut self, columns: Range<usize>, top: f64) {
        let ((left, right), bottom) = (self.sides(columns), top + self.height);
        for [from, to] in [[(left, top), (right, top)], [(left, bottom), (right, bottom)]] {
            self.canvas.line(from, to, &Pen::default());
        }
        [left, right].into_iter().for_each(|x| self.upright(x, top, bottom));
    }

    fn upright(&mut self, x: f64, from: f64, to: f64) {
        self.canvas.line((x, from), (x, to), &Pen::default());
    }

    fn lane(&mut self, lane: usize, columns: usize, top: f64) {
        if !self.options.sparse {
            self.outline(0..columns, top);
        }
        let (options, y) = (self.options, top + self.height / 2.0);
        let right = self.edges[self.per_lane] + 1.5 * PADDING;
        let sides = [
            (&options.left_labels, -1.5 * PADDING, Anchor::End),
            (&options.right_labels, right, Anchor::Start),
        ];
        for (labels, x, anchor) in sides {
            if let Some(label) = labels.get(lane).or(labels.last()).filter(|_| !self.canvas.is_full()) {
                self.canvas.text(Text { anchor, ..Text::new(label.clone(), (x, y), options.font_size) });
            }
        }
    }

    fn segment(&mut self, segment: &Segment, top: f64) {
        let Segment { field, columns, lane, .. } = segment;
        let is_unused = field.name.is_none() && field.paint.is_none();
        if self.canvas.is_full() || (is_unused && self.options.sparse && self.options.compact) {
            return;
        }
        let ((left, right), bottom) = (self.sides(columns.clone()), top + self.height);
        let grey = (is_unused && !self.options.compact).then_some(&Paint::Tint(0));
        if let Some(paint) = field.paint.as_ref().or(grey) {
            self.canvas.fill_box((left, top), (right, bottom), paint);
        }
        if self.options.sparse {
            self.outline(columns.clone(), top);
        } else if columns.end < self.per_lane {
            self.upright(self.x(columns.end), top, bottom);
        }
        let tick = (self.height / 8.0).floor().min(5.0);
        let has_room_for_ticks = right - left >= 3.0 * columns.len() as f64;
        for edge in columns.clone().skip(1).filter(|_| has_room_for_ticks) {
            self.upright(self.x(edge), top, top + tick);
            self.upright(self.x(edge), bottom - tick, bottom);
        }
        if !self.options.compact {
            for column in [columns.end - 1, columns.start].into_iter().take(columns.len()) {
                self.number(column, columns.clone(), lane * self.per_lane + column, top);
            }
        }
        if let Some(name) = &field.name {
            self.caption(name, segment, top + self.height / 2.0);
        }
        for (line, note) in field.notes.iter().enumerate() {
            self.caption(note, segment, bottom + 2.0 + (line as f64 + 0.5) * self.line_height());
        }
    }

    /// Puts a bit's number over its column, or as near as it can be while it stays over `within`.
    fn number(&mut self, column: usize, within: Range<usize>, bit: usize, top: f64) {
        let mut text = self.number_text(bit);
        let ((left, right), half) = (self.sides(within), text.width() / 2.0 + 1.0);
        text.at = (self.middle(column).max(left + half).min(right - half), top - 0.5 * text.size - 2.0);
        self.canvas.text(text);
    }

    fn caption(&mut self, caption: &Caption, segment: &Segment, y: f64) {
        if self.canvas.is_full() {
            return;
        }
        let (left, right) = self.sides(segment.columns.clone());
        let mut text = Text::new(Label::default(), ((left + right) / 2.0, y), self.options.font_size);
        let mut room = right - left - PADDING;
        match caption {
            Caption::Words(label) => text.label = label.clone(),
            Caption::Turned(label, angle) => (text.label, text.angle) = (label.clone(), *angle),
            Caption::Bits(value) => {
                let mut columns: Vec<_> = segment.columns.clone().collect();
                if !self.options.bits_rightwards {
                    columns.reverse();
                }
                let bit =
                    |column: &usize| digit(*value, segment.lane * self.per_lane + column - segment.start);
                text.label = Label::styled(&columns.iter().map(bit).collect::<String>(), &self.options.font);
                text.columns = columns.iter().map(|&column| self.middle(column)).collect();
                room = (right - left) / columns.len() as f64;
            }
        }
        text.size = text.size.min(room / caption.extent().0).max(text.size * SMALLEST);
        self.canvas.text(text);
    }

    fn legend(&mut self) {
        let (legend, size) = (&self.options.legend, self.options.font_size);
        let step = |label: &Label| (label.width() + 2.5) * size;
        let mut x =
            (self.edges[self.per_lane] - legend.iter().map(|(label, _)| step(label)).sum::<f64>()) / 2.0;
        let y = (-2.2 * size).round();
        for (label, paint) in legend {
            let (left, right, top, bottom) = (x.round(), (x + size).round(), y - size / 2.0, y + size / 2.0);
            self.canvas.fill_box((left, top), (right, bottom), paint);
            let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
            self.canvas.polyline(&corners, &Pen::default());
            self.canvas
                .text(Text { anchor: Anchor::Start, ..Text::new(label.clone(), (right + PADDING, y), size) });
            x += step(label);
        }
    }
}
