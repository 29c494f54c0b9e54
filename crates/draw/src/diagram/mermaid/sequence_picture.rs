//! Laying a sequence out: a column for each participant, and its steps from top to bottom.

use super::edges;
use super::graph::Edge;
use super::sequence::{NotePlace, Participant, Sequence, Step};
use super::shape::{Frame, PADDING};
use super::words::Words;
use crate::diagram::canvas::{Anchor, Canvas, Pen, Point};
use crate::diagram::outline::{Outline, Surface};

/// Half the width of the bar that shows a participant to be active.
const BAR: f64 = 5.0;
const GAP: f64 = 12.0;
/// How far a message from a participant to itself reaches.
const LOOP: f64 = 34.0;
const FIGURE_HEIGHT: f64 = 36.0;

/// A frame such as `loop`.
struct Block<'a> {
    keyword: &'a str,
    fill: Option<&'a str>,
    /// Where each of its parts starts, and its condition.
    parts: Vec<(f64, &'a Words)>,
    /// The left and right of what it holds.
    reach: Option<(f64, f64)>,
}

/// The picture as it grows. Its parts are drawn at the end, since frames and bars lie under what they hold.
#[derive(Default)]
struct Picture<'a> {
    columns: Vec<f64>,
    y: f64,
    /// For each participant, where its open activations start.
    active: Vec<Vec<f64>>,
    open: Vec<Block<'a>>,
    blocks: Vec<(Frame, Block<'a>)>,
    /// The bars of activations, each with how deeply it is nested.
    bars: Vec<(usize, Frame)>,
    messages: Vec<(&'a Edge, Vec<Point>)>,
    notes: Vec<(Frame, &'a Words)>,
}

fn head_size(participant: &Participant) -> Point {
    let figure = if participant.is_actor { FIGURE_HEIGHT - PADDING.1 } else { 0.0 };
    (
        (participant.words.width() + 2.0 * PADDING.0).max(80.0),
        participant.words.height() + 2.0 * PADDING.1 + figure,
    )
}

fn note_width(words: &Words) -> f64 {
    words.width() + 2.0 * PADDING.1
}

fn tab_width(keyword: &str) -> f64 {
    Words::literal(keyword).bold().width() + GAP
}

impl Sequence {
    /// Draws the sequence. Returns the names of its participants.
    pub fn draw(&self, canvas: &mut Canvas) -> Vec<String> {
        let columns = self.columns();
        let mut picture =
            Picture { active: vec![Vec::new(); columns.len()], columns, y: 4.0, ..Picture::default() };
        self.steps.iter().for_each(|step| picture.add(step));
        picture.y += GAP;
        for participant in 0..self.participants.len() {
            while picture.deactivate(participant) {}
        }
        let (bottom, heads) =
            (picture.y + 4.0, self.participants.iter().map(|own| head_size(own).1).fold(0.0, f64::max));
        for (title, fill, held) in self.boxes.iter().filter(|(.., held)| !held.is_empty()) {
            let side = |index: usize, sign: f64| {
                picture.columns[index] + sign * (head_size(&self.participants[index]).0 / 2.0 + 6.0)
            };
            let top = -heads - title.height() - GAP;
            let frame = Frame::between(
                (side(held.start, -1.0), top),
                (side(held.end - 1, 1.0), bottom + heads + 6.0),
            );
            canvas.shape(&frame.outline(4.0), Surface::Group, fill.as_deref(), &Pen::default());
            title.draw(canvas, (frame.centre.0, top + 5.0 + title.height() / 2.0));
        }
        picture.draw(canvas, bottom);
        for (participant, &x) in self.participants.iter().zip(&picture.columns) {
            let size = head_size(participant);
            for y in [-size.1 / 2.0, bottom + size.1 / 2.0] {
                draw_head(canvas, participant, Frame { centre: (x, y), size });
            }
        }
        self.participants.iter().map(|participant| participant.words.text()).collect()
    }

    /// Each column stands as far from those before it as the words between them need.
    fn columns(&self) -> Vec<f64> {
        let count = self.participants.len();
        let mut needs: Vec<Vec<(usize, f64)>> = vec![Vec::new(); count + 1];
        for step in &self.steps {
            let (left, right, width) = match *step {
                Step::Message(Edge { ends: [from, to], ref words, .. }) if from == to => {
                    (from, from + 1, words.width().max(LOOP))
                }
                Step::Message(Edge { ends: [from, to], ref words, .. }) => {
                    (from.min(to), from.max(to), words.width())
                }
                Step::Note { place: NotePlace::Right(own), ref words } => (own, own + 1, note_width(words)),
                Step::Note { place: NotePlace::Left(own), ref words } if own > 0 => {
                    (own - 1, own, note_width(words))
                }
                Step::Note { place: NotePlace::Over(first, last), ref words } if first == last => {
                    needs[first]
                        .extend(first.checked_sub(1).map(|before| (before, note_width(words) / 2.0 + GAP)));
                    (first, first + 1, note_width(words) / 2.0 - GAP)
                }
                Step::Note { place: NotePlace::Over(first, last), ref words } => {
                    (first, last, note_width(words) - 6.0 * GAP)
                }
                _ => continue,
            };
            needs[right].push((left, width + 2.5 * GAP));
        }
        let mut columns: Vec<f64> = Vec::new();
        for (index, participant) in self.participants.iter().enumerate() {
            let beside = columns.last().map_or(0.0, |last| {
                last + (head_size(&self.participants[index - 1]).0 + head_size(participant).0) / 2.0
                    + 2.0 * GAP
            });
            columns
                .push(needs[index].iter().map(|&(left, width)| columns[left] + width).fold(beside, f64::max));
        }
        columns
    }
}

fn draw_head(canvas: &mut Canvas, participant: &Participant, frame: Frame) {
    let ((x, y), top, pen) = (frame.centre, frame.sides()[1] + 2.0, Pen::default());
    if !participant.is_actor {
        canvas.shape(&frame.outline(3.0), Surface::Node, None, &pen);
        return participant.words.draw(canvas, (x, y));
    }
    let head = Frame { centre: (x, top + 6.0), size: (12.0, 12.0) };
    canvas.shape(&head.outline(6.0), Surface::Node, None, &pen);
    let limbs: [&[Point]; 3] = [
        &[(0.0, 12.0), (0.0, 24.0)],
        &[(-10.0, 17.0), (10.0, 17.0)],
        &[(-8.0, 33.0), (0.0, 24.0), (8.0, 33.0)],
    ];
    for limb in limbs {
        let points: Vec<Point> = limb.iter().map(|point| (x + point.0, top + point.1)).collect();
        canvas.shape(&Outline::path(&points), Surface::Line, None, &pen);
    }
    participant.words.draw(canvas, (x, top + FIGURE_HEIGHT + participant.words.height() / 2.0));
}

impl<'a> Picture<'a> {
    fn add(&mut self, step: &'a Step) {
        match step {
            Step::Message(message) => self.message(message),
            Step::Note { place, words } => {
                let (width, at) = (note_width(words), |column: usize| self.columns[column]);
                let (x, width) = match *place {
                    NotePlace::Left(own) => (at(own) - GAP - width / 2.0, width),
                    NotePlace::Right(own) => (at(own) + GAP + width / 2.0, width),
                    NotePlace::Over(first, last) => {
                        ((at(first) + at(last)) / 2.0, width.max(at(last) - at(first) + 3.5 * GAP))
                    }
                };
                let height = words.height() + GAP;
                self.notes
                    .push((Frame { centre: (x, self.y + GAP + height / 2.0), size: (width, height) }, words));
                self.y += GAP + height;
                self.reach(x - width / 2.0, x + width / 2.0);
            }
            Step::Activate(participant) => self.active[*participant].push(self.y),
            Step::Deactivate(participant) => drop(self.deactivate(*participant)),
            Step::Open { keyword, words, fill } => {
                self.open.push(Block { keyword, fill: fill.as_deref(), parts: Vec::new(), reach: None });
                self.start_part(words, if keyword.is_empty() { 0.0 } else { 20.0 });
            }
            Step::Divide(words) => self.start_part(words, 0.0),
            Step::Close => {
                let Some(block) = self.open.pop() else { return };
                let (left, right) = block.reach.unwrap_or((0.0, 0.0));
                let conditions = block.parts.iter().map(|(_, words)| words.width()).fold(0.0, f64::max);
                let (left, right) =
                    (left - GAP, (right + GAP).max(left + tab_width(block.keyword) + conditions + GAP));
                self.y += GAP;
                self.blocks.push((Frame::between((left, block.parts[0].0), (right, self.y)), block));
                self.reach(left, right);
            }
        }
    }

    fn start_part(&mut self, words: &'a Words, least_height: f64) {
        self.y += GAP;
        self.open.last_mut().into_iter().for_each(|block| block.parts.push((self.y, words)));
        self.y += words.height().max(least_height);
    }

    /// Widens the open frame to hold this.
    fn reach(&mut self, left: f64, right: f64) {
        if let Some(block) = self.open.last_mut() {
            block.reach =
                Some(block.reach.map_or((left, right), |reach| (reach.0.min(left), reach.1.max(right))));
        }
    }

    /// Ends a participant's innermost activation. False if it has none.
    fn deactivate(&mut self, participant: usize) -> bool {
        let Some(top) = self.active[participant].pop() else { return false };
        let depth = self.active[participant].len();
        let x = self.columns[participant] + depth as f64 * BAR;
        self.bars.push((depth, Frame::between((x - BAR, top), (x + BAR, self.y.max(top + GAP)))));
        true
    }

    fn message(&mut self, message: &'a Edge) {
        let [from, to] = message.ends;
        // A message starts and ends beside a bar, whether or not one is there yet.
        let side = |own: usize, is_right: bool| {
            self.columns[own] + if is_right { BAR * self.active[own].len().max(1) as f64 } else { -BAR }
        };
        let (start, end) = (side(from, to >= from), side(to, to <= from));
        let y = self.y + message.words.height() + GAP + 4.0;
        let (points, right) = match from == to {
            true => (
                vec![(start, y), (start + LOOP, y), (start + LOOP, y + 18.0), (end, y + 18.0)],
                start + message.words.width().max(LOOP) + 4.0,
            ),
            false => (vec![(start, y), (end, y)], start.max(end) + 2.0 * BAR),
        };
        self.y = points[points.len() - 1].1;
        self.reach(start.min(end) - 2.0 * BAR, right);
        self.messages.push((message, points));
    }

    fn draw(&mut self, canvas: &mut Canvas, bottom: f64) {
        let (solid, dashed) = (Pen::default(), Pen::dashed("4 3"));
        for (frame, block) in self.blocks.iter().rev().filter(|(_, block)| block.keyword.is_empty()) {
            canvas.shape(&frame.outline(0.0), Surface::Group, block.fill, &solid);
        }
        for &x in &self.columns {
            canvas.shape(&Outline::path(&[(x, 0.0), (x, bottom)]), Surface::Group, None, &solid);
        }
        self.bars.sort_by_key(|bar| bar.0);
        self.bars.iter().for_each(|(_, bar)| canvas.shape(&bar.outline(0.0), Surface::Node, None, &solid));
        for (frame, block) in self.blocks.iter().filter(|(_, block)| !block.keyword.is_empty()) {
            let [left, top, right, _] = frame.sides();
            let tab = Frame::between((left, top), (left + tab_width(block.keyword), top + 20.0));
            for &(y, words) in &block.parts {
                let backdrop = Frame::between(
                    (tab.sides()[2] + 4.0, y + 1.0),
                    (tab.sides()[2] + 8.0 + words.width(), y + 1.0 + words.height()),
                );
                canvas.shape(&backdrop.outline(0.0), Surface::Backdrop, None, &solid);
                canvas.shape(&Outline::path(&[(left, y), (right, y)]), Surface::Line, None, &dashed);
                words.clone().styled(|font| font.italic = true).draw_from(
                    canvas,
                    (tab.sides()[2] + 6.0, backdrop.centre.1),
                    Anchor::Start,
                );
            }
            canvas.shape(&frame.outline(0.0), Surface::Line, None, &solid);
            canvas.shape(&tab.outline(0.0), Surface::Hollow, None, &solid);
            Words::literal(block.keyword).bold().draw(canvas, tab.centre);
        }
        for (message, points) in &self.messages {
            edges::draw(canvas, message, points);
            let ((start, y), (end, _), width) = (points[0], points[1], message.words.width());
            let x = if points.len() > 2 { start + 4.0 + width / 2.0 } else { (start + end) / 2.0 };
            edges::draw_words(canvas, message, (x, y - 4.0 - message.words.height() / 2.0));
        }
        for (frame, words) in &self.notes {
            canvas.shape(&frame.outline(0.0), Surface::Note, None, &solid);
            words.draw(canvas, frame.centre);
        }
    }
}
