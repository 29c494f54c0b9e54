//! Running text as a list of tokens, in which wrapping and numbering leave no trace.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::appearance::{Appearance, digest};
use bindery_model::{Element, Event, Kind, Node, Nodes, Target};

/// Together, the pieces of some text make it up again.
pub enum Piece<'a> {
    Open(Element<'a>),
    Close,
    Token(Token<'a>),
    /// White space that a browser would drop.
    Blank(&'a str),
    /// A comment, or the like.
    Unseen(Element<'a>),
}

pub struct Token<'a> {
    /// A number that tokens share if they look the same.
    pub key: u64,
    pub form: Form<'a>,
    pub is_code: bool,
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    Word(&'a str),
    Space(&'a str),
    /// An element that changes only as a whole, such as an image or a formula.
    Atom(Element<'a>),
    /// Follows a link's text, so that a link that leads elsewhere differs.
    Destination(&'a Target),
}

impl<'a> Token<'a> {
    /// What stands for it in a line of plain text.
    pub fn text(&self) -> Cow<'a, str> {
        match self.form {
            Form::Word(text) | Form::Space(text) => text.into(),
            Form::Atom(element) => stand_in(element).into(),
            Form::Destination(target) => format!(" (link to {})", written(target)).into(),
        }
    }

    pub fn is_word(&self) -> bool {
        match self.form {
            Form::Word(text) => is_word(text),
            Form::Atom(element) => !matches!(element.kind(), Kind::Html(_) | Kind::LineBreak),
            Form::Space(_) | Form::Destination(_) => false,
        }
    }
}

/// Cuts text into pieces.
pub struct Cutter<'a, 'b> {
    appearance: &'b Appearance<'b>,
    /// Every space and line end counts, as in a listing.
    keeps_spacing: bool,
    pieces: Vec<Piece<'a>>,
    /// For each open element: how it and those around it make text look, and whether that is code.
    styles: Vec<(u64, bool)>,
    /// The white space since the last token, by its place in `pieces`. It counts if a further token follows.
    gap: Option<usize>,
    /// The end of the last token, unless that ended a line.
    last: Option<char>,
}

impl<'a, 'b> Cutter<'a, 'b> {
    pub fn new(appearance: &'b Appearance, keeps_spacing: bool) -> Self {
        Cutter { appearance, keeps_spacing, pieces: Vec::new(), styles: Vec::new(), gap: None, last: None }
    }

    pub fn code(mut self, code: &'a str) -> Vec<Piece<'a>> {
        self.text(code.trim_end());
        self.pieces
    }

    /// The first `label` bytes are a number that Bindery gave.
    pub fn nodes(mut self, mut nodes: Nodes<'a>, label: usize) -> Vec<Piece<'a>> {
        if let Some(Node::Text(text)) = nodes.clone().next().filter(|_| label > 0) {
            self.pieces.push(Piece::Blank(&text[..label]));
            self.text(&text[label..]);
            nodes.next();
        }
        let mut events = nodes.events();
        while let Some(event) = events.next() {
            match event {
                Event::Text(text) => self.text(text),
                Event::Open(element) if is_unseen(element) => {
                    self.pieces.push(Piece::Unseen(element));
                    events.skip_element();
                }
                Event::Open(element) if is_atom(element) => {
                    self.token(self.appearance.of(element), Form::Atom(element), "");
                    events.skip_element();
                }
                Event::Open(element) => {
                    let (style, is_code) = self.style();
                    let is_plain = matches!(element.kind(), Kind::Link(_))
                        || matches!(element.kind(), Kind::Span) && element.attributes().classes.is_empty();
                    let style = if is_plain { style } else { digest((style, self.appearance.of(element))) };
                    self.styles.push((style, is_code || matches!(element.kind(), Kind::Code)));
                    self.pieces.push(Piece::Open(element));
                }
                Event::Close(element) => {
                    self.styles.pop();
                    self.pieces.push(Piece::Close);
                    if let Kind::Link(link) = element.kind() {
                        let form = Form::Destination(&link.reference.target);
                        let token = Token { key: self.appearance.of(element), form, is_code: false };
                        self.pieces.push(Piece::Token(token));
                    }
                }
            }
        }
        self.pieces
    }

    fn style(&self) -> (u64, bool) {
        self.styles.last().copied().unwrap_or_default()
    }

    fn text(&mut self, text: &'a str) {
        for part in split(text) {
            if !part.starts_with(|c: char| c.is_ascii_whitespace()) {
                self.token(FxBuildHasher.hash_one(part), Form::Word(part), part);
            } else if self.keeps_spacing {
                // Spaces at the end of a line cannot be seen.
                let seen = part.find('\n').map_or(part, |at| &part[at..]);
                self.token(FxBuildHasher.hash_one(seen), Form::Space(part), part);
            } else {
                self.gap.get_or_insert(self.pieces.len());
                self.pieces.push(Piece::Blank(part));
            }
        }
    }

    fn token(&mut self, key: u64, form: Form<'a>, text: &str) {
        let is_break = matches!(form, Form::Atom(element) if breaks_line(element));
        if let (Some(at), Some(last)) = (self.gap.take(), self.last)
            && let Piece::Blank(space) = self.pieces[at]
            // Scripts without spaces are wrapped between any two characters.
            && !(is_break || space.contains('\n') && is_unspaced(last) && text.starts_with(is_unspaced))
        {
            self.pieces[at] = Piece::Token(Token { key: 0, form: Form::Space(space), is_code: false });
        }
        self.last = (!is_break).then(|| text.chars().next_back().unwrap_or(' '));
        let (style, is_code) = self.style();
        self.pieces.push(Piece::Token(Token { key: key ^ style, form, is_code }));
    }
}

pub fn tokens<'p, 'a>(pieces: &'p [Piece<'a>]) -> impl Iterator<Item = &'p Token<'a>> {
    pieces.iter().filter_map(|piece| if let Piece::Token(token) = piece { Some(token) } else { None })
}

/// Words, runs of white space, and single other characters.
pub fn split(mut text: &str) -> impl Iterator<Item = &str> {
    let is_letter = |c: char| (c.is_alphanumeric() || c == '_') && !is_unspaced(c);
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let end = if first.is_ascii_whitespace() {
            text.find(|c: char| !c.is_ascii_whitespace())
        } else if is_letter(first) {
            text.find(|c| !is_letter(c))
        } else {
            Some(first.len_utf8())
        };
        let part;
        (part, text) = text.split_at(end.unwrap_or(text.len()));
        Some(part)
    })
}

pub fn is_word(part: &str) -> bool {
    part.starts_with(|c: char| c.is_alphanumeric() || c == '_')
}

/// Whether it is Chinese or Japanese, or their punctuation.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether it shows nothing, or only what Bindery gathers from elsewhere.
pub fn is_unseen(element: Element) -> bool {
    matches!(element.kind(), Kind::Comment(_) | Kind::Setting(_) | Kind::IndexTerm(_) | Kind::WordBreak)
        || matches!(element.kind(), Kind::Footnotes | Kind::Contents { .. } | Kind::Mentions(_) | Kind::Index)
}

fn is_atom(element: Element) -> bool {
    match element.kind() {
        // Their text is a title or a number that Bindery supplies.
        Kind::Link(_) => {
            element.children().is_empty()
                || element.attributes().classes.iter().any(|class| class == "citation")
        }
        Kind::FootnoteMark(_) | Kind::Citation(_) => true,
        Kind::Image(_) | Kind::Player(_) | Kind::Formula(_) | Kind::Diagram(_) | Kind::Listing(_) => true,
        Kind::LineBreak | Kind::Rule | Kind::Checkbox { .. } | Kind::Callout(_) | Kind::Html(_) => true,
        _ => false,
    }
}

fn breaks_line(element: Element) -> bool {
    let mut own = String::new();
    element.push_own_words(&mut own);
    own.starts_with(' ')
}

/// Plain text for an atom.
pub fn stand_in(element: Element) -> String {
    match element.kind() {
        Kind::Image(image) => format!("[image {}]", image.source.target.written()),
        Kind::Player(player) => format!("[recording {}]", player.source.target.written()),
        Kind::Link(link) => format!("[{}]", written(&link.reference.target)),
        Kind::Citation(citation) => format!("[{}]", citation.key),
        Kind::FootnoteMark(_) => "[footnote]".into(),
        Kind::Checkbox { is_checked } => if *is_checked { "[x] " } else { "[ ] " }.into(),
        _ => element.alone().words(),
    }
}

/// A link's target, with its id.
pub fn written(target: &Target) -> Cow<'_, str> {
    match target {
        Target::Document { path, id: Some(id) } => format!("{path}#{id}").into(),
        target => target.written().into(),
    }
}
