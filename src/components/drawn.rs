//! Listings, diagrams and formulas. They are drawn as they are compiled, because that can fail and `check`
//! must see it.

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::draw::diagram::{self, DiagramKind, Drawing};
use crate::draw::{math, svg_words};
use crate::model::{Builder, Diagram, Formula, Kind, Listing, Notation};

impl Builder {
    /// Appends a listing, or the picture that it describes when its language is that of a diagram.
    pub fn listing(&mut self, listing: Listing) {
        let drawing = DiagramKind::named(&listing.language).map(|kind| diagram::draw(kind, &listing.code));
        self.drawing(drawing.unwrap_or_default(), listing);
    }

    /// Appends the picture that was drawn from a listing, or else the listing.
    pub fn drawing(&mut self, drawing: Drawing, listing: Listing) {
        for fault in drawing.faults {
            self.report(Diagnostic::new(fault.code, listing.span_at(fault.offset), fault.message));
        }
        let span = listing.span.clone();
        match drawing.svg {
            Some(svg) => self.diagram(Diagram { svg, source: Some(listing) }, span),
            None => self.leaf_at(Kind::Listing(Box::new(listing)), span),
        }
    }

    pub fn diagram(&mut self, diagram: Diagram, span: Span) {
        let words = svg_words(&diagram.svg);
        self.open_at(Kind::Diagram(Box::new(diagram)), span);
        self.text(&words);
        self.close();
    }

    /// Appends a formula. `is_display` sets it on a line of its own.
    pub fn math(&mut self, source: &str, notation: Notation, is_display: bool, span: Span) {
        let mathml = math::to_mathml(source, notation, is_display).map_err(|reason| {
            let message = format!("cannot render this formula: {reason}");
            self.report(Diagnostic::new(Code::BadMath, span.clone(), message));
        });
        self.open_at(Kind::Formula(Box::new(Formula { notation, is_display, mathml: mathml.ok() })), span);
        self.text(source);
        self.close();
    }
}
