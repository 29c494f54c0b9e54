//! Drawing an edge: its line, its heads and its words.

use super::graph::{Edge, Head, Line};
use super::shape::Frame;
use crate::diagram::canvas::{Canvas, Pen, Point};
use crate::diagram::outline::{Outline, Surface};

/// Draws the line and heads of an edge through two or more points.
pub fn draw(canvas: &mut Canvas, edge: &Edge, points: &[Point]) {
    let own = edge.style.pen();
    let pen = match edge.line {
        Line::Invisible => return,
        Line::Solid => own,
        Line::Dotted => Pen { dashes: own.dashes.clone().or(Some("3 3".into())), ..own },
        Line::Thick => Pen { width: own.width.clone().or(Some("3".into())), ..own },
    };
    let last = points.len() - 1;
    let ends = [End::new(points[0], points[1]), End::new(points[last], points[last - 1])];
    let mut points = points.to_vec();
    for ((index, end), head) in [0, last].into_iter().zip(&ends).zip(edge.heads) {
        // A thick line would blunt the point.
        if head == Head::Arrow {
            points[index] = end.at(4.0, 0.0);
        }
    }
    canvas.shape(&Outline::spline(&points), Surface::Line, None, &pen);
    for ((end, head), words) in ends.iter().zip(edge.heads).zip(&edge.end_words) {
        end.draw(canvas, head, &Pen { colour: pen.colour.clone(), ..Pen::default() });
        let aside = 9.0 + (words.width() * end.back.1.abs() + words.height() * end.back.0.abs()) / 2.0;
        words.draw(canvas, end.at(12.0 + words.width() * end.back.0.abs() / 2.0, aside));
    }
}

/// Draws an edge's words over the lines that pass there.
pub fn draw_words(canvas: &mut Canvas, edge: &Edge, centre: Point) {
    if !edge.words.is_empty() && !canvas.is_full() {
        let frame = Frame { centre, size: (edge.words.width() + 6.0, edge.words.height()) };
        canvas.shape(&frame.outline(3.0), Surface::Backdrop, None, &Pen::default());
        edge.style.apply(&edge.words).draw(canvas, centre);
    }
}

/// Where a line ends.
struct End {
    tip: Point,
    /// A step of one pixel back along the line.
    back: Point,
}

impl End {
    fn new(tip: Point, before: Point) -> End {
        let length = (before.0 - tip.0).hypot(before.1 - tip.1).max(1e-6);
        End { tip, back: ((before.0 - tip.0) / length, (before.1 - tip.1) / length) }
    }

    fn at(&self, back: f64, aside: f64) -> Point {
        (
            self.tip.0 + self.back.0 * back - self.back.1 * aside,
            self.tip.1 + self.back.1 * back + self.back.0 * aside,
        )
    }

    fn draw(&self, canvas: &mut Canvas, head: Head, pen: &Pen) {
        let placed =
            |points: &[Point]| points.iter().map(|&(back, aside)| self.at(back, aside)).collect::<Vec<_>>();
        let polygon = |points: &[Point]| Outline::polygon(&placed(points));
        let path = |points: &[Point]| (Outline::path(&placed(points)), Surface::Line);
        let circle = |back: f64, radius: f64| {
            Frame { centre: self.at(back, 0.0), size: (2.0 * radius, 2.0 * radius) }.outline(radius)
        };
        let diamond = || polygon(&[(0.0, 0.0), (8.0, 5.0), (16.0, 0.0), (8.0, -5.0)]);
        let bar = |back: f64| path(&[(back, -6.0), (back, 6.0)]);
        let parts = match head {
            Head::None => vec![],
            Head::Arrow => vec![(polygon(&[(0.5, 0.0), (9.0, 3.8), (9.0, -3.8)]), Surface::Ink)],
            Head::OpenArrow => vec![path(&[(9.0, 4.5), (0.0, 0.0), (9.0, -4.5)])],
            Head::Dot => vec![(circle(4.0, 4.0), Surface::Ink)],
            Head::Ring => vec![(circle(6.0, 6.0), Surface::Hollow)],
            Head::Cross => vec![path(&[(2.0, 4.0), (10.0, -4.0)]), path(&[(2.0, -4.0), (10.0, 4.0)])],
            Head::Triangle => vec![(polygon(&[(0.0, 0.0), (13.0, 7.0), (13.0, -7.0)]), Surface::Hollow)],
            Head::Diamond => vec![(diamond(), Surface::Ink)],
            Head::HollowDiamond => vec![(diamond(), Surface::Hollow)],
            Head::Count { is_optional, is_many } => vec![
                if is_many { path(&[(0.0, 7.0), (11.0, 0.0), (0.0, -7.0)]) } else { bar(7.0) },
                if is_optional { (circle(16.0, 4.0), Surface::Hollow) } else { bar(13.0) },
            ],
        };
        for (outline, surface) in parts {
            canvas.shape(&outline, surface, pen.colour.as_deref().filter(|_| surface == Surface::Ink), pen);
        }
    }
}
