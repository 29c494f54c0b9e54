//! Writing an object. What both markups have, such as an admonition, is built here, once.

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::draw::diagram::{self, DiagramKind};
use crate::draw::math::{self, Notation};
use crate::html::{escape, push_escaped};
use crate::model::{Anchor, Link, Listing, Piece, Reference, Target};

/// Pieces being written, and the faults met on the way.
#[derive(Default)]
pub struct Builder {
    pieces: Vec<Piece>,
    /// The HTML since the last hole. It is gathered here so that a piece is allocated once, at its size.
    tail: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl Builder {
    /// Appends trusted HTML.
    pub fn html(&mut self, html: &str) {
        self.tail += html;
    }

    /// Appends an author's text, between tags or in a double-quoted attribute.
    pub fn text(&mut self, text: &str) {
        push_escaped(&mut self.tail, text);
    }

    /// Appends ` name="value"` to an open start tag.
    pub fn attribute(&mut self, name: &str, value: &str) {
        self.html(&format!(" {name}=\"{}\"", escape(value)));
    }

    /// Appends ` name="…"` with a checked URL to an open start tag.
    pub fn url_attribute(&mut self, name: &str, target: Target, span: Span) {
        self.html(&format!(" {name}=\""));
        self.push(Piece::Url(Box::new(Reference { target, span })));
        self.html("\"");
    }

    /// Appends an id to an open start tag.
    pub fn anchor(&mut self, anchor: Anchor) {
        self.push(Piece::Anchor(Box::new(anchor)));
    }

    pub fn link(&mut self, link: Link) {
        self.push(Piece::Link(Box::new(link)));
    }

    pub fn push(&mut self, piece: Piece) {
        match piece {
            Piece::Html(html) => self.html(&html),
            piece => {
                self.end_tail();
                self.pieces.push(piece);
            }
        }
    }

    pub fn extend(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        pieces.into_iter().for_each(|piece| self.push(piece));
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Starts writing the pieces of a heading, link or footnote. Returns what [`Builder::resume`] needs.
    pub fn suspend(&mut self) -> Vec<Piece> {
        self.end_tail();
        std::mem::take(&mut self.pieces)
    }

    /// Goes back to the `outer` pieces, and returns those written since [`Builder::suspend`].
    pub fn resume(&mut self, outer: Vec<Piece>) -> Vec<Piece> {
        self.end_tail();
        let mut inner = std::mem::replace(&mut self.pieces, outer);
        inner.shrink_to_fit();
        inner
    }

    pub fn finish(mut self) -> (Vec<Piece>, Vec<Diagnostic>) {
        self.end_tail();
        (self.pieces, self.diagnostics)
    }

    /// The HTML that starts an item of a checklist.
    pub fn checkbox(is_checked: bool) -> &'static str {
        if is_checked {
            "<input type=\"checkbox\" aria-label=\"Done\" disabled checked> "
        } else {
            "<input type=\"checkbox\" aria-label=\"To do\" disabled> "
        }
    }

    /// Opens an admonition of a lower-case `kind`, such as "note". `</div>` closes it.
    pub fn open_admonition(&mut self, kind: &str, caption: &str, anchor: Option<Anchor>) {
        self.html(&format!("<div class=\"admonition {}\" role=\"note\"", escape(kind)));
        anchor.into_iter().for_each(|anchor| self.anchor(anchor));
        self.html(&format!("><p class=\"admonition-label\">{}</p>\n", escape(caption)));
    }

    /// Appends a listing, or the picture that it describes when its language is that of a diagram.
    pub fn listing(&mut self, listing: Listing) {
        let Some(kind) = DiagramKind::named(&listing.language) else {
            return self.push(Piece::Listing(Box::new(listing)));
        };
        let drawing = diagram::draw(kind, &listing.code);
        for fault in drawing.faults {
            self.report(Diagnostic::new(fault.code, listing.span_at(fault.offset), fault.message));
        }
        match drawing.svg {
            Some(svg) => self.html(&format!("<div class=\"diagram\" tabindex=\"0\">{svg}</div>\n")),
            None => self.push(Piece::Listing(Box::new(listing))),
        }
    }

    /// Appends a formula as MathML, or its source and a fault. `display` sets it on a line of its own.
    pub fn math(&mut self, source: &str, notation: Notation, display: bool, span: Span) {
        match math::to_mathml(source, notation, display) {
            Ok(mathml) => self.html(&mathml),
            Err(reason) => {
                self.report(Diagnostic::new(
                    Code::BadMath,
                    span,
                    format!("cannot render this formula: {reason}"),
                ));
                self.html(&format!("<code class=\"fault\">{}</code>", escape(source)));
            }
        }
    }

    fn end_tail(&mut self) {
        match self.pieces.last_mut() {
            _ if self.tail.is_empty() => {}
            Some(Piece::Html(html)) => *html += &self.tail,
            _ => self.pieces.push(Piece::Html(self.tail.clone())),
        }
        self.tail.clear();
    }
}
