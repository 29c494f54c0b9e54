//! Cutting a book into pages.

use rustc_hash::FxHashSet;

use super::{Page, Role};
use crate::config::UrlStyle;
use crate::link::Address;
use crate::model::{Heading, HeadingKind, Piece, walk};

/// A chapter that would be larger is cut at its sections.
const PAGE_BYTES: usize = 500_000;
const CHAPTER_LEVEL: u8 = 2;
/// File systems allow 255 bytes.
const LONGEST_NAME: usize = 120;

/// The front page, a page for each part and chapter, and the print page.
pub fn book(mut front: Page, style: UrlStyle) -> Vec<Page> {
    let mut runs = Vec::new();
    cut(std::mem::take(&mut front.body), CHAPTER_LEVEL, &mut runs);
    let mut runs = runs.into_iter();
    (front.body, front.role) = (runs.next().unwrap_or_default(), Role::Front);

    let folder = front.path.strip_suffix(".html").unwrap_or(&front.path).to_owned();
    let page = |name: &str, title, role, body| {
        let path = format!("{folder}/{name}.html").into();
        // A chapter named "index" is not its folder's page: that is the book's front page.
        let address = match style {
            UrlStyle::Folder => Address::folder(&format!("{folder}/{name}")),
            _ => Address::styled(&path, style),
        };
        Page::new(path, address, title, role, body)
    };
    let print = page("print", front.title.clone(), Role::Print, Vec::new());
    let mut taken = FxHashSet::from_iter(["print".to_owned()]);
    let mut pages = vec![front];
    for body in runs {
        let Some(Piece::Heading(heading)) = body.first() else { continue };
        let stem = page_name(heading);
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|repeat| format!("{stem}-{repeat}")));
        let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        pages.push(page(&name, heading.plain_text(), Role::Chapter { level: heading.level }, body));
    }
    pages.push(print);
    pages
}

/// Cuts before each section down to `level`, and deeper where a run is too large.
fn cut(pieces: Vec<Piece>, level: u8, runs: &mut Vec<Vec<Piece>>) {
    let mut parts = vec![Vec::new()];
    for piece in pieces {
        let is_cut = matches!(&piece, Piece::Heading(heading)
            if !matches!(heading.kind, HeadingKind::Title | HeadingKind::Discrete)
                && (heading.level == level || level == CHAPTER_LEVEL && heading.level < level));
        if is_cut && parts.last().is_some_and(|part| !part.is_empty()) {
            parts.push(Vec::new());
        }
        parts.last_mut().into_iter().zip([piece]).for_each(|(part, piece)| part.push(piece));
    }
    for part in parts {
        if level < 6 && estimated_bytes(&part) > PAGE_BYTES {
            cut(part, level + 1, runs);
        } else {
            runs.push(part);
        }
    }
}

fn estimated_bytes(pieces: &[Piece]) -> usize {
    let mut bytes = 0;
    walk(pieces, &mut |piece| {
        bytes += match piece {
            Piece::Html(html) => html.len(),
            Piece::Listing(listing) => 2 * listing.code.len(),
            _ => 60,
        }
    });
    bytes
}

/// The heading's id without leading `_`, and with `-` for `:` and what a URL would escape.
fn page_name(heading: &Heading) -> String {
    let id = heading.id().map_or_else(|| heading.plain_text().to_lowercase(), String::from);
    let id = id.trim_start_matches(['_', '.']);
    // An id in another script would be nothing but dashes.
    let has_ascii = id.contains(|c: char| c.is_ascii_alphabetic());
    let is_kept =
        |c: char| c.is_ascii_alphanumeric() || "-_.~".contains(c) || !has_ascii && c.is_alphanumeric();
    let name: String = id.chars().map(|c| if is_kept(c) { c } else { '-' }).collect();
    if name.is_empty() { "chapter".into() } else { name[..name.floor_char_boundary(LONGEST_NAME)].to_owned() }
}
