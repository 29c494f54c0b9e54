//! HTML with holes, which the AsciiDoc renderer writes, and its translation into the model.

use std::convert::Infallible;
use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span as TokenSpan, Tokenizer};

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::draw::diagram::{self, DiagramKind};
use crate::draw::math::{self, Notation};
use crate::html::{escape, push_escaped, squeeze};
use crate::model::{self, Content, Kind};
pub use crate::model::{Definition, HeadingKind, LabelStyle, Listing, Meta, Reference, SymbolForm, Target};
/// Finished HTML, or a hole that a later stage fills.
#[derive(Clone, Debug)]
pub enum Piece {
    Html(String),
    Heading(Box<Heading>),
    /// Stands inside a start tag, and becomes ` id="…"`.
    Anchor(Box<Anchor>),
    /// A whole `<a>` element.
    Link(Box<Link>),
    /// Stands inside a double-quoted attribute, such as `src`, and becomes its value.
    Url(Box<Reference>),
    Listing(Box<Listing>),
    /// The number before a block's title, such as "Table 3. ".
    Caption(Box<Caption>),
    /// The mark of a footnote. One with no name belongs to the next `FootnoteText` with none.
    FootnoteMark(Box<FootnoteMark>),
    /// Is moved to the foot of its page.
    FootnoteText(Box<FootnoteText>),
    /// A list of the document's sections, down to a heading level.
    Contents {
        deepest: u8,
    },
    /// Steers numbering from here on, as an AsciiDoc attribute entry does. `None` unsets.
    Setting(Box<(String, Option<String>)>),
    /// The pages that mention the symbol of this name, as `SOURCE:NAME`.
    Mentions(String),
}

#[derive(Clone, Debug)]
pub struct Heading {
    /// 1 to 6, as in HTML.
    pub level: u8,
    pub id: HeadingId,
    pub text: Vec<Piece>,
    pub kind: HeadingKind,
    pub classes: Vec<String>,
    /// What precedes the text, such as "2.1. ". Set by the linker.
    pub number: String,
    /// Its `title` is left empty; the linker takes that from `text`.
    pub label: Label,
    pub symbol: Option<Definition>,
    pub span: Span,
}

impl Heading {
    pub fn new(level: u8, id: HeadingId, text: Vec<Piece>, span: Span) -> Self {
        let (classes, number, label, symbol) = Default::default();
        Heading { level, id, text, kind: HeadingKind::Section, classes, number, label, symbol, span }
    }

    /// The id, once the linker has settled it.
    pub fn id(&self) -> Option<&str> {
        match &self.id {
            HeadingId::Explicit(id) => Some(id),
            HeadingId::None | HeadingId::Generated { .. } => None,
        }
    }

    /// The number and text, without markup.
    pub fn plain_text(&self) -> String {
        format!("{}{}", self.number, plain_text(&self.text))
    }
}

#[derive(Clone, Debug)]
pub enum HeadingId {
    None,
    Explicit(String),
    /// `stem` if that is free, else `stem`, `separator` and the first free number from `first_repeat`.
    Generated {
        stem: String,
        separator: String,
        first_repeat: usize,
    },
}

/// What a link with no text of its own shows for its target.
#[derive(Clone, Debug, Default)]
pub struct Label {
    /// Wins over the rest.
    pub reftext: Option<Vec<Piece>>,
    pub title: Vec<Piece>,
    /// Such as "Section 2.1" or "Table 3". Set by the linker.
    pub signifier: Option<String>,
    /// The title is shown in italics rather than quotes, as a chapter's is. Set by the linker.
    pub emphasized: bool,
}

#[derive(Clone, Debug)]
pub struct Anchor {
    /// The linker empties it when the document has that id already.
    pub id: String,
    pub label: Label,
    pub symbol: Option<Definition>,
    /// Made by Bindery for its own links, as for an index, and so not listed in `urls.txt`.
    pub internal: bool,
    pub span: Span,
}

impl Anchor {
    pub fn new(id: impl Into<String>, span: Span) -> Self {
        Anchor { id: id.into(), label: Label::default(), symbol: None, internal: false, span }
    }
}

#[derive(Clone, Debug)]
pub struct Link {
    pub reference: Reference,
    /// When empty, the link shows its target's [`Label`] or the symbol's name.
    pub text: Vec<Piece>,
    pub style: LabelStyle,
    /// Further attributes as HTML, each with a space before it.
    pub attributes: String,
}

impl Link {
    pub fn new(target: Target, text: Vec<Piece>, span: Span) -> Self {
        Link {
            reference: Reference { target, span },
            text,
            style: LabelStyle::Title,
            attributes: String::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Caption {
    /// The counter: "table", "figure", "example" or "listing".
    pub kind: &'static str,
    /// The id of the block, whose anchor comes before.
    pub block: Option<String>,
    /// Plain text. Set by the linker, unless the author gave a caption.
    pub text: Option<String>,
}

#[derive(Clone, Debug)]
pub struct FootnoteMark {
    pub name: Option<String>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct FootnoteText {
    pub name: Option<String>,
    pub body: Vec<Piece>,
    pub span: Span,
}

impl Piece {
    fn children(&self) -> &[Piece] {
        match self {
            Piece::Heading(heading) => &heading.text,
            Piece::Link(link) => &link.text,
            Piece::FootnoteText(footnote) => &footnote.body,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> Option<&mut Vec<Piece>> {
        match self {
            Piece::Heading(heading) => Some(&mut heading.text),
            Piece::Link(link) => Some(&mut link.text),
            Piece::FootnoteText(footnote) => Some(&mut footnote.body),
            _ => None,
        }
    }

    pub fn reference(&self) -> Option<&Reference> {
        match self {
            Piece::Link(link) => Some(&link.reference),
            Piece::Url(reference) => Some(reference),
            _ => None,
        }
    }
}

/// Visits each piece, then those within it. Labels are not visited.
pub fn walk<'a>(pieces: &'a [Piece], visit: &mut impl FnMut(&'a Piece)) {
    for piece in pieces {
        visit(piece);
        walk(piece.children(), visit);
    }
}

/// Like [`walk`], to change them.
pub fn walk_mut(pieces: &mut [Piece], visit: &mut impl FnMut(&mut Piece)) {
    for piece in pieces {
        visit(piece);
        if let Some(children) = piece.children_mut() {
            walk_mut(children, visit);
        }
    }
}

/// The words of some pieces, on one line.
pub fn plain_text(pieces: &[Piece]) -> String {
    squeeze(&raw_text(pieces))
}

/// The words of some pieces, with their white space as it stands.
pub fn raw_text(pieces: &[Piece]) -> String {
    let mut extractor = TextExtractor::default();
    extract_text(pieces, &mut extractor);
    extractor.take()
}

/// Feeds the words of some pieces to `extractor`, as far as they are known before linking.
pub fn extract_text(pieces: &[Piece], extractor: &mut TextExtractor) {
    for piece in pieces {
        match piece {
            Piece::Html(html) => extractor.html(html),
            Piece::Listing(listing) => {
                [" ", &listing.code, " "].into_iter().for_each(|text| extractor.text(text))
            }
            Piece::Caption(caption) => extractor.text(caption.text.as_deref().unwrap_or("")),
            Piece::Heading(heading) => extractor.text(&format!(" {} ", heading.plain_text())),
            Piece::Link(link) => match &link.reference.target {
                Target::Symbol { name, .. } if link.text.is_empty() => extractor.text(name),
                _ => extract_text(&link.text, extractor),
            },
            _ => {}
        }
    }
}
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
/// Collects the words that a reader sees in HTML, which may arrive in parts that cut through tags.
#[derive(Default)]
pub struct TextExtractor {
    text: String,
    /// The start of the tag being read: enough to know its name.
    tag: Option<String>,
    /// The end of the comment, or the name of the unseen element, being skipped.
    skipping_to: Option<&'static str>,
}

impl TextExtractor {
    pub fn html(&mut self, mut html: &str) {
        while !html.is_empty() {
            if let Some(end) = self.skipping_to {
                let Some(at) = html.find(end) else { return };
                html = &html[at + end.len()..];
                self.skipping_to = None;
            } else if let Some(tag) = &mut self.tag {
                let end = html.find('>');
                let name = html.bytes().take_while(|&b| b.is_ascii_alphanumeric() || b == b'/').count();
                if tag.is_empty() {
                    tag.push_str(&html[..name]);
                }
                let Some(end) = end else { return };
                html = &html[end + 1..];
                self.close_tag();
            } else {
                let (text, rest) = html.split_at(html.find('<').unwrap_or(html.len()));
                if text.contains('&') {
                    html_escape::decode_html_entities_to_string(text, &mut self.text);
                } else {
                    self.text.push_str(text);
                }
                if rest.starts_with("<!--") {
                    self.skipping_to = Some("-->");
                } else if !rest.is_empty() {
                    self.tag = Some(String::new());
                }
                html = rest.get(1..).unwrap_or("");
            }
        }
    }

    pub fn text(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// The text so far, which is then forgotten.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    fn close_tag(&mut self) {
        let tag = self.tag.take().unwrap_or_default();
        match tag.as_str() {
            "script" => self.skipping_to = Some("</script>"),
            "style" => self.skipping_to = Some("</style>"),
            "annotation" => self.skipping_to = Some("</annotation>"),
            "p" | "div" | "li" | "dt" | "dd" | "td" | "th" | "br" | "br/" | "pre" | "text" | "summary"
            | "figcaption" | "caption" | "/p" | "/div" | "/pre" | "/h1" | "/h2" | "/h3" | "/h4" | "/h5"
            | "/h6" => {
                self.text.push(' ');
            }
            _ => {}
        }
    }
}

#[derive(Default)]
struct Tag {
    name: String,
    range: Range<usize>,
    /// Name, value and position.
    attributes: Vec<(String, String, Range<usize>)>,
    self_closing: bool,
}

impl Tag {
    fn holds_url(&self, attribute: &str) -> bool {
        match attribute {
            "href" => matches!(&*self.name, "a" | "area" | "link"),
            "src" | "poster" => true,
            "srcset" => matches!(&*self.name, "img" | "source"),
            "data" => self.name == "object",
            _ => false,
        }
    }

    fn holds_id(&self, attribute: &str) -> bool {
        attribute == "id" || attribute == "name" && self.name == "a"
    }
}

impl Builder {
    /// Appends raw HTML, with holes for its URLs and ids. `url` makes a [`Target`] of a URL, and
    /// `span` says where a range of `html` was written.
    pub fn raw_html(&mut self, html: &str, url: fn(String) -> Target, span: &dyn Fn(Range<usize>) -> Span) {
        let mut copied = 0;
        for tag in tags_with_holes(html) {
            self.html(&html[copied..tag.range.start]);
            copied = tag.range.end;
            let mut ids: Vec<_> =
                tag.attributes.iter().filter(|(name, id, _)| tag.holds_id(name) && !id.is_empty()).collect();
            ids.dedup_by(|a, b| a.1 == b.1);
            let mut anchors = ids.into_iter().map(|(_, id, at)| Anchor::new(id, span(at.clone())));
            let own = anchors.next();
            // An element has room for one id; `<a id="x" name="y">` gives two.
            for anchor in anchors {
                self.html("<a");
                self.anchor(anchor);
                self.html("></a>");
            }
            self.html(&format!("<{}", tag.name));
            own.into_iter().for_each(|anchor| self.anchor(anchor));
            for (name, value, at) in tag.attributes.iter().filter(|(name, ..)| !tag.holds_id(name)) {
                if !tag.holds_url(name) || value.is_empty() {
                    self.attribute(name, value);
                } else if name == "srcset" && !value.contains("data:") {
                    self.source_set(value, url, &span(at.clone()));
                } else {
                    self.url_attribute(name, url(value.trim().to_owned()), span(at.clone()));
                }
            }
            self.html(if tag.self_closing { "/>" } else { ">" });
        }
        self.html(&html[copied..]);
    }

    fn source_set(&mut self, candidates: &str, url: fn(String) -> Target, span: &Span) {
        self.html(" srcset=\"");
        for (index, candidate) in candidates.split(',').map(str::trim).enumerate() {
            let (address, size) = candidate.split_at(candidate.find(' ').unwrap_or(candidate.len()));
            self.html(if index > 0 { ", " } else { "" });
            self.push(Piece::Url(Box::new(Reference {
                target: url(address.to_owned()),
                span: span.clone(),
            })));
            self.text(size);
        }
        self.html("\"");
    }
}

fn tags_with_holes(html: &str) -> Vec<Tag> {
    if !html.contains('=') {
        return Vec::new();
    }
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut tags = Vec::new();
    let mut open: Option<Tag> = None;
    let mut emitter =
        CallbackEmitter::new(|event: CallbackEvent<'_>, at: TokenSpan<usize>| -> Option<Infallible> {
            match event {
                CallbackEvent::OpenStartTag { name } => {
                    open = Some(Tag { name: text(name), range: at.start..at.end, ..Tag::default() });
                }
                CallbackEvent::AttributeName { name } => {
                    open.as_mut()?.attributes.push((text(name), String::new(), at.start..at.end));
                }
                CallbackEvent::AttributeValue { value } => {
                    let attribute = open.as_mut()?.attributes.last_mut()?;
                    attribute.1 = text(value);
                    attribute.2 = at.start..at.end;
                }
                CallbackEvent::CloseStartTag { self_closing } => {
                    let mut tag = open.take()?;
                    (tag.range.end, tag.self_closing) = (at.end, self_closing);
                    if tag.attributes.iter().any(|(name, ..)| tag.holds_id(name) || tag.holds_url(name)) {
                        tags.push(tag);
                    }
                }
                _ => {}
            }
            None
        });
    // The text of `<script>` and `<style>` holds no tags.
    emitter.naively_switch_states(true);
    let Ok(()) = Tokenizer::new_with_emitter(html, emitter).finish();
    tags
}

fn anchor_of(anchor: Anchor, span: &Span) -> model::Anchor {
    let text = anchor.label.reftext.or(Some(anchor.label.title).filter(|title| !title.is_empty()));
    let mut new = model::Anchor {
        symbol: anchor.symbol,
        internal: anchor.internal,
        ..model::Anchor::new(anchor.id, anchor.span)
    };
    new.label.reftext = text.map(|text| Box::new(convert(text, span)));
    new
}

pub fn convert(pieces: Vec<Piece>, span: &Span) -> Content {
    let (mut html, mut holes) = (String::new(), Vec::new());
    for piece in pieces {
        let number = holes.len();
        html += &match &piece {
            Piece::Html(more) => {
                html += more;
                continue;
            }
            Piece::Anchor(_) => format!(" id=\"hole:{number}\""),
            Piece::Url(_) => format!("hole:{number}"),
            _ => format!("<!--hole:{number}-->"),
        };
        holes.push(Some(piece));
    }
    let around = crate::markup::raw_html::Surroundings {
        target: Target::DocumentUrl,
        span: &|_| span.clone(),
        is_placeholder: &|_| false,
    };
    let mut content = model::Builder::build(|out| out.raw_html(&html, &around));
    let mut take = |name: &str| holes.get_mut(name.strip_prefix("hole:")?.parse::<usize>().ok()?)?.take();
    for element in content.elements_mut() {
        if let Some(anchor) = element.anchor_mut()
            && let Some(Piece::Anchor(own)) = take(&anchor.id)
        {
            *anchor = anchor_of(*own, span);
        }
        element.kind.references_mut(&mut |reference| {
            if let Some(Piece::Url(own)) = take(reference.target.written()) {
                *reference = *own;
            }
        });
    }
    content.replace(|element| {
        let Kind::Comment(comment) = element.kind() else { return None };
        let piece = take(&comment.text)?;
        Some(model::Builder::build(|out| hole(piece, span, out)))
    });
    content
}

fn hole(piece: Piece, span: &Span, out: &mut model::Builder) {
    let footnote = |name| Box::new(model::Footnote { name, number: None });
    match piece {
        Piece::Heading(heading) => {
            let Heading { level, id, text, kind, classes, label, symbol, span, .. } = *heading;
            let mut anchor = anchor_of(Anchor { label, symbol, ..Anchor::new("", span.clone()) }, &span);
            match id {
                HeadingId::None => {}
                HeadingId::Explicit(id) => anchor.id = id,
                HeadingId::Generated { stem, separator, first_repeat } => {
                    anchor.id = stem;
                    anchor.repeats = Some(model::Repeats {
                        separator: separator.chars().next(),
                        first: first_repeat as u32,
                    });
                }
            }
            out.open_with(
                Kind::heading(level, kind),
                model::Attributes { anchor: Some(anchor), classes, named: Vec::new() },
                Some(span.clone()),
            );
            out.append(convert(text, &span));
        }
        Piece::Link(link) if link.attributes.starts_with(" class=\"citation") => {
            let citation = model::Citation {
                key: link.reference.target.written().into(),
                is_narrative: link.attributes.contains("narrative"),
            };
            out.open_at(Kind::Citation(Box::new(citation)), link.reference.span);
        }
        Piece::Link(link) => {
            let pairs = link.attributes.split_terminator('"').collect::<Vec<_>>();
            let named = pairs.chunks_exact(2).map(|pair| {
                (pair[0].trim_matches([' ', '=']).into(), html_escape::decode_html_entities(pair[1]).into())
            });
            let attributes = model::Attributes { named: named.collect(), ..Default::default() };
            out.open_with(
                Kind::Link(Box::new(model::Link { reference: link.reference, style: link.style })),
                attributes,
                None,
            );
            out.append(convert(link.text, span));
        }
        Piece::Listing(listing) => out.listing(*listing),
        Piece::Caption(caption) => {
            out.open_with(
                Kind::Span,
                model::Attributes::of_anchor(model::Anchor::new(
                    caption.block.unwrap_or_default(),
                    span.clone(),
                )),
                None,
            );
            out.open(Kind::Title(Some(Box::new(model::Caption {
                counter: caption.kind,
                text: caption.text,
            }))));
        }
        Piece::FootnoteMark(mark) => out.open_at(Kind::FootnoteMark(footnote(mark.name)), mark.span),
        Piece::FootnoteText(text) => {
            out.open_at(Kind::Footnote(footnote(text.name)), text.span);
            out.append(convert(text.body, span));
        }
        Piece::Contents { deepest } => out.open(Kind::Contents { deepest }),
        Piece::Setting(setting) if setting.0 == "bibliography-place" => out.open(Kind::Bibliography),
        Piece::Setting(setting) => {
            out.open(Kind::Setting(Box::new(model::Setting { name: setting.0, value: setting.1 })))
        }
        _ => {}
    }
}

/// Numbers the captions, whose blocks are raw HTML.
pub fn number_captions(document: &mut model::Document) {
    crate::passes::numbering::assign(document);
    let mut signifiers = rustc_hash::FxHashMap::default();
    document.body.replace(|element| {
        let Kind::Title(Some(caption)) = element.children().elements().next()?.kind() else { return None };
        signifiers.insert(element.anchor()?.id.clone(), element.anchor()?.label.signifier.clone());
        Some(caption.text.as_deref().unwrap_or("").into())
    });
    for anchor in document.body.elements_mut().filter_map(|element| element.anchor_mut()) {
        if let Some(signifier @ Some(_)) = signifiers.remove(&anchor.id) {
            anchor.label.reftext = signifier.map(|text| Box::new(Content::of_text(text)));
        }
    }
}
