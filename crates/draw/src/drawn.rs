//! Listings, diagrams and formulas. They are drawn as they are compiled, because that can fail and `check`
//! must see it.

use crate::diagram::{self, DiagramKind, Drawing};
use crate::{math, svg_words};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_model::{BuilderWith, Diagram, Formula, Kind, Listing, Notation};

/// Appends what has to be drawn.
pub trait Draw {
    /// Appends a listing, or the picture that it describes when its language is that of a diagram.
    fn listing(&mut self, listing: Listing);

    /// Appends the picture that was drawn from a listing, or else the listing.
    fn drawing(&mut self, drawing: Drawing, listing: Listing);

    /// Appends a picture, whose text is the words in it.
    fn diagram(&mut self, diagram: Diagram, span: Span);

    /// Appends a formula. `is_display` sets it on a line of its own.
    fn math(&mut self, source: &str, notation: Notation, is_display: bool, span: Span);
}

impl<Scope: Default> Draw for BuilderWith<Scope> {
    fn listing(&mut self, listing: Listing) {
        let drawing = DiagramKind::named(&listing.language).map(|kind| diagram::draw(kind, &listing.code));
        self.drawing(drawing.unwrap_or_default(), listing);
    }

    fn drawing(&mut self, drawing: Drawing, listing: Listing) {
        for diagnostic in drawing.diagnostics {
            self.report(Diagnostic::new(
                diagnostic.code,
                listing.span_at(diagnostic.offset),
                diagnostic.message,
            ));
        }
        let span = listing.span.clone();
        match drawing.svg {
            Some(svg) => self.diagram(Diagram { svg, source: Some(listing) }, span),
            None => self.leaf_at(Kind::Listing(Box::new(listing)), span),
        }
    }

    fn diagram(&mut self, diagram: Diagram, span: Span) {
        let words = svg_words(&diagram.svg);
        self.open_at(Kind::Diagram(Box::new(diagram)), span);
        self.text(&words);
        self.close();
    }

    fn math(&mut self, source: &str, notation: Notation, is_display: bool, span: Span) {
        let mathml = math::to_mathml(source, notation, is_display).map_err(|reason| {
            let message = format!("cannot render this formula: {reason}");
            self.report(Diagnostic::new(Code::BadMath, span.clone(), message));
        });
        self.open_at(Kind::Formula(Box::new(Formula { notation, is_display, mathml: mathml.ok() })), span);
        self.text(source);
        self.close();
    }
}
