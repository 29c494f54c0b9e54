//! Shapes that are drawn one over another, as the parts of a graph are.

use std::fmt::Write;

use super::canvas::{Point, Px, along};

/// What a shape stands for, which gives it its colours in `diagram.css`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Surface {
    Node,
    Group,
    Note,
    /// A stroke with no fill.
    Line,
    /// An area in the colour of lines.
    Ink,
    /// A stroke around the colour of the page.
    Hollow,
    /// The colour of the page, behind words.
    Backdrop,
}

impl Surface {
    pub fn class(self) -> &'static str {
        match self {
            Surface::Node => "node",
            Surface::Group => "group",
            Surface::Note => "memo",
            Surface::Line => "edge",
            Surface::Ink => "ink",
            Surface::Hollow => "hollow",
            Surface::Backdrop => "backdrop",
        }
    }
}

pub(super) struct Outline {
    /// SVG's path data.
    pub data: String,
    /// Points that it lies among.
    pub hull: Vec<Point>,
}

fn pair((x, y): Point) -> String {
    format!("{} {}", Px(x), Px(y))
}

impl Outline {
    pub fn path(points: &[Point]) -> Outline {
        let pairs: Vec<String> = points.iter().copied().map(pair).collect();
        Outline { data: format!("M{}", pairs.join(" ")), hull: points.to_vec() }
    }

    pub fn polygon(corners: &[Point]) -> Outline {
        let path = Outline::path(corners);
        Outline { data: path.data + "Z", ..path }
    }

    /// The radius is cut to what fits, so a large one gives a circle.
    pub fn rounded_box(first: Point, last: Point, radius: f64) -> Outline {
        let radius = radius.min((last.0 - first.0) / 2.0).min((last.1 - first.1) / 2.0);
        Outline::rounded_by(first, last, (radius, radius))
    }

    /// A box whose corners are quarters of an ellipse.
    pub fn rounded_by((left, top): Point, (right, bottom): Point, (across, down): Point) -> Outline {
        let mut outline = Outline::polygon(&[(left, top), (right, top), (right, bottom), (left, bottom)]);
        if across > 0.0 {
            let corners = [
                [(right - across, top), (right, top + down)],
                [(right, bottom - down), (right - across, bottom)],
                [(left + across, bottom), (left, bottom - down)],
                [(left, top + down), (left + across, top)],
            ];
            let arcs = corners
                .map(|[from, to]| format!("{}A{} 0 0 1 {}", pair(from), pair((across, down)), pair(to)));
            outline.data = format!("M{}Z", arcs.join("L"));
        }
        outline
    }

    /// A smooth line from the first point to the last, which the others pull towards themselves: a B-spline.
    pub fn spline(points: &[Point]) -> Outline {
        let [first, second, .., last] = *points else { return Outline::path(points) };
        let mut data = format!("M{} {}", pair(first), pair(along(first, second, 1.0 / 6.0)));
        for (index, step) in points.windows(2).enumerate() {
            let (near, far) = (along(step[0], step[1], 1.0 / 3.0), along(step[0], step[1], 2.0 / 3.0));
            let beyond = along(step[1], *points.get(index + 2).unwrap_or(&last), 1.0 / 3.0);
            let _ = write!(data, "C{} {} {}", pair(near), pair(far), pair(along(far, beyond, 0.5)));
        }
        Outline { data: format!("{data}L{}", pair(last)), hull: points.to_vec() }
    }
}
