//! Content as a tree of blocks with fingerprints, and lining two lists of blocks up.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::appearance::{Appearance, digest};
use super::similarity::{Bag, best_first};
use super::words::{self, Cutter, Piece};
use bindery_model::{Element, Kind, Node, Nodes};

/// A block's counterpart is sought this far to each side of where it would be in proportion.
const REACH: usize = 40;
/// Blocks that share less than this of their words are not the same block.
const LEAST_LIKENESS: f32 = 0.4;

/// A block element, or a run of text between such elements.
pub struct Block<'a> {
    pub nodes: Nodes<'a>,
    pub element: Option<Element<'a>>,
    pub inside: Inside<'a>,
    /// Of the element alone.
    pub appearance: u64,
    /// Equal for blocks that look the same throughout. `None` if nothing of it is seen.
    pub fingerprint: Option<u64>,
}

pub enum Inside<'a> {
    Blocks(Vec<Block<'a>>),
    Text(Setting),
    Code(&'a str),
    /// It changes only as a whole.
    Picture,
}

/// How the element around a run of text sets it.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    keeps_spacing: bool,
    /// The length of the label that it starts with, such as a numbered work's `[3]` in a bibliography.
    label: usize,
}

impl Setting {
    fn of(element: Element) -> Setting {
        let reftext = element.anchor().and_then(|anchor| anchor.label.reftext.as_ref());
        let label = reftext.map(|text| text.nodes().text()).filter(|label| {
            matches!(element.children().next(), Some(Node::Text(text)) if label.starts_with('[') && text.starts_with(label))
        });
        let keeps_spacing = matches!(element.kind(), Kind::Verse | Kind::Preformatted { .. });
        Setting { keeps_spacing, label: label.map_or(0, str::len) }
    }

    pub fn cut<'a>(self, nodes: Nodes<'a>, appearance: &Appearance) -> Vec<Piece<'a>> {
        Cutter::new(appearance, self.keeps_spacing).nodes(nodes, self.label)
    }
}

/// The blocks that make up `nodes`.
pub fn of<'a>(nodes: Nodes<'a>, appearance: &Appearance) -> Vec<Block<'a>> {
    within(nodes, appearance, Setting::default())
}

fn within<'a>(mut nodes: Nodes<'a>, appearance: &Appearance, mut setting: Setting) -> Vec<Block<'a>> {
    let mut text = |nodes: Nodes<'a>| {
        let block = (!nodes.is_empty()).then(|| Block::text(nodes, appearance, setting));
        setting.label = 0;
        block
    };
    let mut blocks = Vec::new();
    let mut run = nodes.clone();
    while let Some(node) = nodes.next() {
        if let Some(element) = node.element().filter(|element| element.kind().is_block()) {
            blocks.extend(text(run.before(element)));
            blocks.push(Block::element(element, appearance));
            run = nodes.clone();
        }
    }
    blocks.extend(text(run));
    blocks
}

/// One fingerprint for several blocks.
pub fn fingerprint<'b, 'a: 'b>(blocks: impl IntoIterator<Item = &'b Block<'a>>) -> u64 {
    digest(blocks.into_iter().filter_map(|block| block.fingerprint).collect::<Vec<_>>())
}

fn of_pieces(pieces: &[Piece]) -> Option<u64> {
    let keys: Vec<u64> = words::tokens(pieces).map(|token| token.key).collect();
    (!keys.is_empty()).then(|| digest(keys))
}

impl<'a> Block<'a> {
    fn text(nodes: Nodes<'a>, appearance: &Appearance, setting: Setting) -> Block<'a> {
        let fingerprint = of_pieces(&setting.cut(nodes.clone(), appearance));
        Block { nodes, element: None, inside: Inside::Text(setting), appearance: 0, fingerprint }
    }

    pub fn element(element: Element<'a>, appearance: &Appearance) -> Block<'a> {
        let own = appearance.of(element);
        let (inside, fingerprint) = match element.kind() {
            _ if words::is_unseen(element) => (Inside::Picture, None),
            Kind::Diagram(_) | Kind::Pages(_) | Kind::Rule | Kind::PageBreak => (Inside::Picture, Some(own)),
            Kind::Listing(listing) => {
                let code = of_pieces(&Cutter::new(appearance, true).code(&listing.code));
                (Inside::Code(&listing.code), Some(digest((own, code))))
            }
            kind => {
                let blocks = within(element.children(), appearance, Setting::of(element));
                let fingerprint = match (kind, &blocks[..]) {
                    // So the items of a tight list equal those of a loose one.
                    (Kind::Paragraph, [text]) if element.attributes().classes.is_empty() => text.fingerprint,
                    _ => Some(digest((own, fingerprint(&blocks)))),
                };
                (Inside::Blocks(blocks), fingerprint)
            }
        };
        Block { nodes: element.alone(), element: Some(element), inside, appearance: own, fingerprint }
    }

    pub fn is_heading(&self) -> bool {
        self.element.is_some_and(|element| element.heading().is_some())
    }

    /// Whether one could be an edited form of the other.
    fn is_comparable(&self, other: &Block) -> bool {
        let kind = |block: &Block| block.element.map(|element| discriminant(element.kind()));
        kind(self) == kind(other) && !matches!(self.inside, Inside::Picture)
    }
}

/// What became of a block, by its place in the old and new lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Kept(usize),
    Edited(usize, usize),
    Added(usize),
    Removed(usize),
}

/// The steps from `old` to `new`, in the order of both.
pub fn align(old: &[&Block], new: &[&Block]) -> Vec<Step> {
    let fingerprints = |blocks: &[&Block]| blocks.iter().map(|block| block.fingerprint).collect::<Vec<_>>();
    let mut steps = Vec::new();
    for operation in capture_diff_slices(Algorithm::Patience, &fingerprints(old), &fingerprints(new)) {
        let (tag, gone, come) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            steps.extend(come.map(Step::Kept));
            continue;
        }
        let (mut from_old, mut from_new) = (gone.start, come.start);
        let pairs = counterparts(&old[gone.clone()], &new[come.clone()]).into_iter();
        for (i, j) in pairs.map(|(i, j)| (gone.start + i, come.start + j)) {
            push_unpaired(&mut steps, (old, from_old..i), (new, from_new..j));
            steps.push(Step::Edited(i, j));
            (from_old, from_new) = (i + 1, j + 1);
        }
        push_unpaired(&mut steps, (old, from_old..gone.end), (new, from_new..come.end));
    }
    steps
}

fn push_unpaired(
    steps: &mut Vec<Step>,
    (old, gone): (&[&Block], Range<usize>),
    (new, come): (&[&Block], Range<usize>),
) {
    if gone.len() == 1 && come.len() == 1 && old[gone.start].is_comparable(new[come.start]) {
        steps.push(Step::Edited(gone.start, come.start));
    } else {
        steps.extend(gone.map(Step::Removed).chain(come.map(Step::Added)));
    }
}

/// The pairs of blocks that are most alike, of which no two cross.
fn counterparts(old: &[&Block], new: &[&Block]) -> BTreeMap<usize, usize> {
    let mut pairs = BTreeMap::new();
    if old.is_empty() || new.is_empty() {
        return pairs;
    }
    let bags: Vec<Bag> = new.iter().map(|block| Bag::of_words(&block.nodes.words())).collect();
    let mut scored = Vec::new();
    for (i, block) in old.iter().enumerate() {
        let bag = Bag::of_words(&block.nodes.words());
        let middle = i * new.len() / old.len();
        let near = middle.saturating_sub(REACH)..new.len().min(middle + REACH);
        let comparable = near.filter(|&j| block.is_comparable(new[j]));
        scored.extend(
            comparable.map(|j| (bag.likeness(&bags[j]), i, j)).filter(|pair| pair.0 >= LEAST_LIKENESS),
        );
    }
    for (i, j) in best_first(scored) {
        let follows = pairs.range(..=i).next_back().is_none_or(|(&before, &its)| before < i && its < j);
        if follows && pairs.range(i..).next().is_none_or(|(_, &its)| j < its) {
            pairs.insert(i, j);
        }
    }
    pairs
}
