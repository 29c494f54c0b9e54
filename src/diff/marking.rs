//! Writing the new form of some blocks with what was inserted and deleted marked.

use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::alignment::{Step, align};
use super::appearance::Appearance;
use super::blocks::{Block, Inside};
use super::report::Part;
use super::words::{self, Cutter, Form, Piece, Token};
use bindery_base::html::squeeze;
use bindery_model::{Attributes, Builder, Content, Element, Kind, Nodes};

/// The classes of marks, for `review.css` and `review.js`.
const ADDED: &str = "diff-added";
const REMOVED: &str = "diff-removed";
const MOVED: &str = "diff-moved";
const RESTYLED: &str = "diff-restyled";

/// An excerpt shows this many tokens to each side of an edit.
const CONTEXT: usize = 8;

/// What was done to a section's text.
#[derive(Default)]
pub struct Edits {
    pub words_added: usize,
    pub words_removed: usize,
    pub excerpts: Vec<Excerpt>,
}

/// An edit, or several that lie close together, with the words around.
pub type Excerpt = Vec<Part>;

pub struct Marker<'a> {
    pub out: Builder,
    pub edits: Edits,
    pub old: Appearance<'a>,
    pub new: Appearance<'a>,
    /// The fingerprints of blocks that have left one place and come to another.
    pub travelled: &'a FxHashSet<u64>,
}

/// Tokens of the old text, and those that replace them.
struct Hunk {
    old: Range<usize>,
    new: Range<usize>,
}

impl Marker<'_> {
    pub fn blocks(&mut self, old: &[Block], new: &[Block]) {
        let (was, is) = (seen(old), seen(new));
        let is_row = is
            .first()
            .and_then(|block| block.element)
            .is_some_and(|cell| matches!(cell.kind(), Kind::Cell(_)));
        let steps = match is_row && was.len() == is.len() {
            true => (0..is.len()).map(|at| Step::Edited(at, at)).collect(),
            false => align(&was, &is),
        };
        let mut rest = new.iter();
        for step in steps {
            if !matches!(step, Step::Removed(_)) {
                let unseen = rest.by_ref().take_while(|block| block.fingerprint.is_none());
                unseen.for_each(|block| self.out.copy(block.nodes.clone()));
            }
            self.step(step, &was, &is);
        }
        rest.for_each(|block| self.out.copy(block.nodes.clone()));
    }

    pub fn step(&mut self, step: Step, old: &[&Block], new: &[&Block]) {
        match step {
            Step::Kept(at) => self.out.copy(new[at].nodes.clone()),
            Step::Edited(was, is) => self.edited(old[was], new[is]),
            Step::Added(at) => self.added(new[at]),
            Step::Removed(at) => self.removed(old[at]),
        }
    }

    pub fn added(&mut self, block: &Block) {
        if block.fingerprint.is_none() {
            return self.out.copy(block.nodes.clone());
        }
        if block.element.is_none() {
            return self.text(&[], &cut(block, &self.new));
        }
        let has_travelled = self.has_travelled(block);
        if !has_travelled {
            self.edits.words_added += count_words(&block.nodes.words());
            self.edits.excerpts.push(vec![Part::Added(describe(block))]);
        }
        self.out.append(with_class(block.nodes.to_content(), if has_travelled { MOVED } else { ADDED }));
    }

    pub fn removed(&mut self, block: &Block) {
        if block.fingerprint.is_none() {
            return;
        }
        if block.element.is_none() {
            return self.text(&cut(block, &self.old), &[]);
        }
        if self.has_travelled(block) {
            return self.note("Text was moved from here.");
        }
        self.edits.words_removed += count_words(&block.nodes.words());
        self.edits.excerpts.push(vec![Part::Removed(describe(block))]);
        self.out.append(with_class(inert(block.nodes.clone()), REMOVED));
    }

    /// A line that tells of a move.
    pub fn note(&mut self, text: &str) {
        let mut attributes = Attributes::of_class(MOVED);
        attributes.classes.push("diff-note".into());
        self.out.open_with(Kind::Paragraph, attributes, None);
        self.out.text(text);
        self.out.close();
    }

    fn has_travelled(&self, block: &Block) -> bool {
        block.fingerprint.is_some_and(|fingerprint| self.travelled.contains(&fingerprint))
    }

    fn edited(&mut self, old: &Block, new: &Block) {
        if old.fingerprint == new.fingerprint {
            return self.out.copy(new.nodes.clone());
        }
        if self.has_travelled(old) || self.has_travelled(new) {
            self.removed(old);
            return self.added(new);
        }
        let Some(element) = new.element else { return self.text(&cut(old, &self.old), &cut(new, &self.new)) };
        let mut attributes = element.attributes().clone();
        attributes.classes.extend((old.appearance != new.appearance).then(|| RESTYLED.into()));
        if let (Inside::Blocks(was), Inside::Blocks(is)) = (&old.inside, &new.inside) {
            self.out.open_with(element.kind().clone(), attributes, element.span().cloned());
            self.blocks(was, is);
        } else {
            self.out.open_with(Kind::Preformatted { is_listing: true }, attributes, element.span().cloned());
            self.text(&cut(old, &self.old), &cut(new, &self.new));
        }
        self.out.close();
    }

    fn text(&mut self, old: &[Piece], new: &[Piece]) {
        let (was, is): (Vec<_>, Vec<_>) = (words::tokens(old).collect(), words::tokens(new).collect());
        let hunks = hunks(&was, &is);
        self.record(&hunks, &was, &is);
        let mut hunks = hunks.into_iter().peekable();
        // The tokens of the latest hunk, and how many tokens are written.
        let (mut inserted, mut written) = (0..0, 0);
        let mut is_inserting = false;
        for piece in new {
            let starts_token = matches!(piece, Piece::Token(_) | Piece::Open(_));
            let next = hunks.next_if(|hunk| starts_token && hunk.new.start == written);
            let inserts = match piece {
                Piece::Token(token) => {
                    next.as_ref().map_or(&inserted, |hunk| &hunk.new).contains(&written)
                        && is_markable(token, is_inserting)
                }
                _ => false,
            };
            if is_inserting && (!inserts || next.is_some()) {
                self.out.close();
                is_inserting = false;
            }
            if let Some(hunk) = next {
                self.deleted(&was[hunk.old]);
                inserted = hunk.new;
            }
            if inserts && !is_inserting {
                self.out.open_with(Kind::Inserted, Attributes::of_class(ADDED), None);
                is_inserting = true;
            }
            match piece {
                Piece::Open(element) => self.out.open_with(
                    element.kind().clone(),
                    element.attributes().clone(),
                    element.span().cloned(),
                ),
                Piece::Close => self.out.close(),
                Piece::Blank(text) => self.out.text(text),
                Piece::Unseen(element) => self.out.copy(element.alone()),
                Piece::Token(token) => {
                    self.token(token, inserted.contains(&written), inserted.len() == 1);
                    written += 1;
                }
            }
        }
        if is_inserting {
            self.out.close();
        }
        hunks.for_each(|hunk| self.deleted(&was[hunk.old]));
    }

    fn token(&mut self, token: &Token, is_inserted: bool, is_alone: bool) {
        match token.form {
            Form::Word(text) | Form::Space(text) => self.out.text(text),
            Form::Atom(element) if is_inserted && matches!(element.kind(), Kind::Html(_)) => {
                self.out.copy(element.alone());
                // An author's own tag cannot be enclosed, so an empty mark stands for it.
                if is_alone {
                    self.out.open_with(Kind::Span, Attributes::of_class(RESTYLED), None);
                    self.out.close();
                }
            }
            Form::Atom(element) => self.out.copy(element.alone()),
            // With nothing else to show for the change, the link's target is spelt out.
            Form::Destination(_) if is_inserted && is_alone => self.out.text(&token.text()),
            Form::Destination(_) => {}
        }
    }

    fn deleted(&mut self, tokens: &[&Token]) {
        if tokens.is_empty() {
            return;
        }
        self.out.open_with(Kind::Deleted, Attributes::of_class(REMOVED), None);
        for run in tokens.chunk_by(|a, b| a.is_code == b.is_code) {
            let write = |out: &mut Builder| {
                for token in run {
                    match token.form {
                        Form::Atom(element) => out.append(inert(element.alone())),
                        Form::Destination(_) if tokens.len() > 1 => {}
                        _ => out.text(&token.text()),
                    }
                }
            };
            if run[0].is_code { self.out.wrap(Kind::Code, write) } else { write(&mut self.out) }
        }
        self.out.close();
    }

    fn record(&mut self, hunks: &[Hunk], was: &[&Token], is: &[&Token]) {
        let text = |tokens: &[&Token]| -> String {
            let shown = tokens.iter().filter(|token| !matches!(token.form, Form::Destination(_)));
            shown.map(|token| token.text()).collect()
        };
        let changed = |tokens: &[&Token]| if let [only] = tokens { only.text().into() } else { text(tokens) };
        for close in hunks.chunk_by(|a, b| b.new.start - a.new.end <= 2 * CONTEXT) {
            let mut from = close[0].new.start.saturating_sub(CONTEXT);
            let mut excerpt = Excerpt::from_iter((from > 0).then(|| Part::Text("…".into())));
            for hunk in close {
                let (removed, added) = (&was[hunk.old.clone()], &is[hunk.new.clone()]);
                self.edits.words_removed += removed.iter().filter(|token| token.is_word()).count();
                self.edits.words_added += added.iter().filter(|token| token.is_word()).count();
                let kept = text(&is[std::mem::replace(&mut from, hunk.new.end)..hunk.new.start]);
                excerpt.extend([
                    Part::Text(kept),
                    Part::Removed(changed(removed)),
                    Part::Added(changed(added)),
                ]);
            }
            let to = is.len().min(from + CONTEXT);
            excerpt.push(Part::Text(text(&is[from..to]) + if to < is.len() { "…" } else { "" }));
            self.edits.excerpts.push(excerpt);
        }
    }
}

pub fn seen<'b, 'a>(blocks: &'b [Block<'a>]) -> Vec<&'b Block<'a>> {
    blocks.iter().filter(|block| block.fingerprint.is_some()).collect()
}

/// Whether a mark may enclose it. White space between an author's tags may stand where no element can.
fn is_markable(token: &Token, is_inserting: bool) -> bool {
    match token.form {
        Form::Atom(element) => !matches!(element.kind(), Kind::Html(_)),
        Form::Space(space) => is_inserting || token.key != 0 || !space.contains('\n'),
        Form::Word(_) | Form::Destination(_) => true,
    }
}

fn cut<'a>(block: &Block<'a>, appearance: &Appearance) -> Vec<Piece<'a>> {
    match block.inside {
        Inside::Code(code) => Cutter::new(appearance, true).code(code),
        Inside::Text(setting) => setting.cut(block.nodes.clone(), appearance),
        Inside::Blocks(_) | Inside::Picture => Vec::new(),
    }
}

/// The differences, joined where only a space or a stray word is kept between two.
fn hunks(was: &[&Token], is: &[&Token]) -> Vec<Hunk> {
    let keys = |tokens: &[&Token]| tokens.iter().map(|token| token.key).collect::<Vec<_>>();
    let mut hunks: Vec<Hunk> = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &keys(was), &keys(is)) {
        let (tag, old, new) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        let mut hunk = Hunk { old, new };
        let size = |hunk: &Hunk| hunk.old.len().max(hunk.new.len());
        let is_near = |last: &Hunk, hunk: &Hunk| match is[last.new.end..hunk.new.start] {
            [kept] => matches!(kept.form, Form::Space(_)),
            ref kept => 2 * kept.len() <= size(last).min(size(hunk)) && kept.len() <= 5,
        };
        while let Some(last) = hunks.pop_if(|last| is_near(last, &hunk)) {
            hunk = Hunk { old: last.old.start..hunk.old.end, new: last.new.start..hunk.new.end };
        }
        hunks.push(hunk);
    }
    hunks
}

fn count_words(text: &str) -> usize {
    words::split(text).filter(|part| words::is_word(part)).count()
}

/// A whole block in plain text.
fn describe(block: &Block) -> String {
    let kind = match block.element.map(Element::kind) {
        Some(Kind::Diagram(_)) => "[diagram] ",
        Some(Kind::Rule) => "[rule]",
        _ => "",
    };
    squeeze(&format!("{kind}{}", inert(block.nodes.clone()).nodes().words()))
}

/// Gives a class to the first element, which encloses the rest.
fn with_class(mut content: Content, class: &str) -> Content {
    // These have no attributes of their own.
    if content
        .elements()
        .next()
        .is_some_and(|outer| matches!(outer.kind(), Kind::Listing(_) | Kind::Pages(_)))
    {
        content = Builder::build(|out| out.wrap(Kind::Group, |out| out.append(content)));
    }
    content.elements_mut().take(1).for_each(|outer| outer.attributes_mut().classes.push(class.into()));
    content
}

/// A copy of old content that defines and refers to nothing, and so can stand in the new site.
fn inert(nodes: Nodes) -> Content {
    let mut content = nodes.to_content();
    content.replace(|element| match element.kind() {
        _ if words::is_unseen(element) => Some(Content::default()),
        Kind::Pages(list) => {
            let names: Vec<&str> =
                list.entries.iter().map(|entry| entry.reference.target.written()).collect();
            Some(Builder::build(|out| {
                out.text_in(Kind::Paragraph, &format!("[pages: {}]", names.join(", ")))
            }))
        }
        Kind::Link(_) if !element.children().is_empty() => None,
        Kind::Link(_) | Kind::Image(_) | Kind::Player(_) | Kind::FootnoteMark(_) | Kind::Html(_) => {
            Some(Content::of_text(words::stand_in(element)))
        }
        _ => None,
    });
    for record in content.elements_mut() {
        match record.kind {
            Kind::Link(_) => record.kind = Kind::Span,
            Kind::Footnote(_) => record.kind = Kind::Group,
            // Its number now belongs to another.
            Kind::Title(_) => record.kind = Kind::Title(None),
            Kind::Heading(_) => {
                record.kind = Kind::Paragraph;
                record.attributes_mut().classes.push("diff-heading".into());
            }
            _ => {}
        }
        if record.anchor_mut().is_some() {
            record.attributes_mut().anchor = None;
        }
    }
    content
}
