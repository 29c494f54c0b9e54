//! The shapes of nodes: their sizes, outlines and looks.

use std::f64::consts::TAU;

use super::graph::Node;
use super::style::Style;
use super::words::Words;
use crate::diagram::canvas::{Anchor, Canvas, Pen, Point};
use crate::diagram::outline::{Outline, Surface};

/// The room between a node's text and its outline.
pub const PADDING: Point = (14.0, 9.0);
/// How far the ends of a cylinder bulge.
const BULGE: f64 = 7.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    #[default]
    Box,
    Rounded,
    Stadium,
    Subroutine,
    Cylinder,
    Circle,
    DoubleCircle,
    Diamond,
    Hexagon,
    /// Its left and right sides lean to the right (1) or to the left (-1).
    Slanted(i8, i8),
    Flag,
    Text,
    Note,
    Start,
    End,
    /// A fork or join.
    Bar,
    Group,
    /// A part of a state that is active beside the others.
    Region,
}

/// A rectangle, by its centre and size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub centre: Point,
    pub size: Point,
}

impl Frame {
    pub fn between((left, top): Point, (right, bottom): Point) -> Frame {
        Frame { centre: ((left + right) / 2.0, (top + bottom) / 2.0), size: (right - left, bottom - top) }
    }

    /// Its left, top, right and bottom sides.
    pub fn sides(self) -> [f64; 4] {
        let ((x, y), (width, height)) = (self.centre, self.size);
        [x - width / 2.0, y - height / 2.0, x + width / 2.0, y + height / 2.0]
    }

    pub fn holds(self, (x, y): Point) -> bool {
        let [left, top, right, bottom] = self.sides();
        (left..right).contains(&x) && (top..bottom).contains(&y)
    }

    fn grown(self, by: f64) -> Frame {
        Frame { size: (self.size.0 + 2.0 * by, self.size.1 + 2.0 * by), ..self }
    }

    pub fn outline(self, radius: f64) -> Outline {
        let [left, top, right, bottom] = self.sides();
        Outline::rounded_box((left, top), (right, bottom), radius)
    }
}

impl Shape {
    pub fn is_group(self) -> bool {
        matches!(self, Shape::Group | Shape::Region)
    }

    /// Whether it shows no words.
    pub fn is_mark(self) -> bool {
        matches!(self, Shape::Start | Shape::End | Shape::Bar | Shape::Region)
    }

    /// The corners of a polygon that is, or is close to, its outline.
    fn corners(self, frame: Frame) -> Vec<Point> {
        let ([left, top, right, bottom], (x, y), (width, height)) = (frame.sides(), frame.centre, frame.size);
        let slant = height / 4.0;
        match self {
            Shape::Diamond => vec![(x, top), (right, y), (x, bottom), (left, y)],
            Shape::Hexagon => {
                vec![
                    (left + slant, top),
                    (right - slant, top),
                    (right, y),
                    (right - slant, bottom),
                    (left + slant, bottom),
                    (left, y),
                ]
            }
            Shape::Slanted(before, after) => {
                let inset = |leans: bool| if leans { 2.0 * slant } else { 0.0 };
                vec![
                    (left + inset(before > 0), top),
                    (right - inset(after < 0), top),
                    (right - inset(after > 0), bottom),
                    (left + inset(before < 0), bottom),
                ]
            }
            Shape::Flag => {
                vec![(left, top), (right, top), (right, bottom), (left, bottom), (left + slant, y)]
            }
            Shape::Circle | Shape::DoubleCircle | Shape::Start | Shape::End | Shape::Stadium => {
                let straight = (width - height).max(0.0) / 2.0;
                let point = |angle: f64| {
                    (
                        x + straight * angle.cos().signum() + height / 2.0 * angle.cos(),
                        y + height / 2.0 * angle.sin(),
                    )
                };
                (0..32).map(|step| point((f64::from(step) + 0.5) / 32.0 * TAU)).collect()
            }
            _ => vec![(left, top), (right, top), (right, bottom), (left, bottom)],
        }
    }

    pub fn holds(self, frame: Frame, (x, y): Point) -> bool {
        let corners = self.corners(frame);
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        sides
            .filter(|(a, b)| (a.1 > y) != (b.1 > y) && x < a.0 + (y - a.1) / (b.1 - a.1) * (b.0 - a.0))
            .count()
            % 2
            == 1
    }
}

fn compartment_height(words: &Words) -> f64 {
    words.height() + PADDING.1
}

impl Node {
    /// The width and height of the node. A bar lies across the direction of the graph.
    pub fn size(&self, style: &Style, runs_down: bool) -> Point {
        let words = style.apply(&self.words);
        let width =
            self.compartments.iter().map(|part| part.width()).fold(words.width(), f64::max) + 2.0 * PADDING.0;
        let height = words.height().max(10.0)
            + 2.0 * PADDING.1
            + self.compartments.iter().map(compartment_height).sum::<f64>();
        let diameter = words.width().hypot(words.height()) + 2.0 * PADDING.1;
        match self.shape {
            _ if style.is_point() => (0.0, 0.0),
            Shape::Start | Shape::End => (16.0, 16.0),
            Shape::Bar if runs_down => (70.0, 7.0),
            Shape::Bar => (7.0, 70.0),
            Shape::Circle => (diameter, diameter),
            Shape::DoubleCircle => (diameter + 10.0, diameter + 10.0),
            Shape::Diamond if words.is_empty() => (28.0, 28.0),
            Shape::Diamond => {
                (1.45 * words.width() + height, 2.0 * words.height() + 0.22 * words.width() + 18.0)
            }
            Shape::Stadium | Shape::Hexagon | Shape::Flag | Shape::Subroutine => {
                (width + height / 3.0, height)
            }
            Shape::Slanted(..) => (width + height * 0.7, height),
            Shape::Cylinder => (width, height + 3.0 * BULGE),
            _ => (width, height),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: Frame, style: &Style) {
        if style.is_point() {
            return;
        }
        let ([left, top, right, bottom], (x, y)) = (frame.sides(), frame.centre);
        let (fill, pen) = (style.get("fill"), style.pen());
        let mut paint = |outline: Outline, surface| canvas.shape(&outline, surface, fill, &pen);
        let mut middle = y - self.compartments.iter().map(compartment_height).sum::<f64>() / 2.0;
        match self.shape {
            Shape::Text => {}
            Shape::Start | Shape::Bar => return paint(frame.outline(8.0), Surface::Ink),
            Shape::End => {
                paint(frame.outline(8.0), Surface::Hollow);
                return paint(frame.grown(-3.5).outline(8.0), Surface::Ink);
            }
            Shape::Group | Shape::Region => {
                let dashes = (self.shape == Shape::Region).then(|| "4 3".into());
                let pen = Pen { dashes: pen.dashes.clone().or(dashes), ..pen };
                // Its title is drawn later, where no edge crosses it.
                return canvas.shape(&frame.outline(4.0), Surface::Group, fill, &pen);
            }
            Shape::Note => paint(frame.outline(0.0), Surface::Note),
            Shape::Rounded => paint(frame.outline(7.0), Surface::Node),
            Shape::Stadium | Shape::Circle => paint(frame.outline(f64::MAX), Surface::Node),
            Shape::DoubleCircle => {
                [0.0, -4.0].into_iter().for_each(|by| paint(frame.grown(by).outline(f64::MAX), Surface::Node))
            }
            Shape::Subroutine => [0.0, 7.0].into_iter().for_each(|by| {
                paint(Frame::between((left + by, top), (right - by, bottom)).outline(0.0), Surface::Node);
            }),
            Shape::Cylinder => {
                let radii = (frame.size.0 / 2.0, BULGE);
                paint(Outline::rounded_by((left, top), (right, bottom), radii), Surface::Node);
                paint(Outline::rounded_by((left, top), (right, top + 2.0 * BULGE), radii), Surface::Node);
                middle += BULGE / 2.0;
            }
            shape => paint(Outline::polygon(&shape.corners(frame)), Surface::Node),
        }
        style.apply(&self.words).draw(canvas, (x, middle));
        let mut rule = middle + self.words.height().max(10.0) / 2.0 + PADDING.1;
        for part in &self.compartments {
            canvas.shape(&Outline::path(&[(left, rule), (right, rule)]), Surface::Node, None, &pen);
            style.apply(part).draw_from(
                canvas,
                (left + PADDING.0 / 2.0, rule + compartment_height(part) / 2.0),
                Anchor::Start,
            );
            rule += compartment_height(part);
        }
    }
}
