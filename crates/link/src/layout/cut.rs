//! Cutting a book into pages.

use rustc_hash::FxHashSet;

use super::{Page, Role};
use crate::Address;
use bindery_base::config::UrlStyle;
use bindery_model::{Content, Element, ElementId, HeadingKind, Kind, Nodes};

/// A chapter that would be larger is cut at its sections.
const PAGE_BYTES: usize = 500_000;
const CHAPTER_LEVEL: u8 = 2;
/// File systems allow 255 bytes.
const LONGEST_NAME: usize = 120;

/// The front page, a page for each part and chapter, and the print page.
pub fn book(mut front: Page, style: UrlStyle) -> Vec<Page> {
    let mut cuts = Vec::new();
    find_cuts(front.body.nodes(), CHAPTER_LEVEL, &mut cuts);
    let mut runs = std::mem::take(&mut front.body).split(&cuts).into_iter();
    (front.body, front.role) = (runs.next().unwrap_or_default(), Role::Front);

    let folder = front.path.strip_suffix(".html").unwrap_or(&front.path).to_owned();
    let page = |name: &str, title, role, body: Content| {
        let path = format!("{folder}/{name}.html").into();
        // A chapter named "index" is not its folder's page: that is the book's front page.
        let address = match style {
            UrlStyle::Folder => Address::folder(&format!("{folder}/{name}")),
            _ => Address::styled(&path, style),
        };
        Page::new(path, address, title, role, body)
    };
    let print = page("print", front.title.clone(), Role::Print, Content::default());
    let mut taken = FxHashSet::from_iter(["print".to_owned()]);
    let mut pages = vec![front];
    for body in runs {
        let Some((first, heading)) = body.elements().find_map(|first| Some((first, first.heading()?))) else {
            continue;
        };
        let (title, level) = (first.alone().plain_text(), heading.level);
        let stem = page_name(first.id().unwrap_or(&title.to_lowercase()));
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|repeat| format!("{stem}-{repeat}")));
        let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        pages.push(page(&name, title, Role::Chapter { level }, body));
    }
    pages.push(print);
    pages
}

/// Cuts before each section down to `level`, and deeper where a run is too large.
fn find_cuts(nodes: Nodes, level: u8, cuts: &mut Vec<ElementId>) {
    let starts_page = |element: &Element| {
        element.heading().is_some_and(|heading| {
            !matches!(heading.kind, HeadingKind::Title | HeadingKind::Discrete)
                && (heading.level == level || level == CHAPTER_LEVEL && heading.level < level)
        })
    };
    let mut rest = nodes.clone();
    for next in nodes.elements().filter(starts_page).map(Some).chain([None]) {
        let run = next.map_or(rest.clone(), |next| rest.before(next));
        if level < 6 && estimated_bytes(&run) > PAGE_BYTES {
            find_cuts(run.clone(), level + 1, cuts);
        }
        if let Some(next) = next.filter(|_| !run.is_empty()) {
            cuts.push(next.place());
            rest = rest.starting_at(next);
        }
    }
}

/// Roughly the size of the HTML.
fn estimated_bytes(nodes: &Nodes) -> usize {
    let markup = |element: Element| match element.kind() {
        Kind::Listing(listing) => 2 * listing.code.len(),
        Kind::Diagram(diagram) => diagram.svg.len(),
        Kind::Formula(formula) => formula.mathml.as_ref().map_or(0, String::len),
        Kind::Link(_) | Kind::Heading(_) => 60,
        _ if element.anchor().is_some() => 70,
        _ => 11 + element.attributes().classes.iter().map(|class| class.len() + 9).sum::<usize>(),
    };
    nodes.text().len() + nodes.clone().descendants().map(markup).sum::<usize>()
}

/// A heading's id without leading `_`, and with `-` for `:` and what a URL would escape.
fn page_name(id: &str) -> String {
    let id = id.trim_start_matches(['_', '.']);
    // An id in another script would be nothing but dashes.
    let has_ascii = id.contains(|c: char| c.is_ascii_alphabetic());
    let is_kept =
        |c: char| c.is_ascii_alphanumeric() || "-_.~".contains(c) || !has_ascii && c.is_alphanumeric();
    let name: String = id.chars().map(|c| if is_kept(c) { c } else { '-' }).collect();
    if name.is_empty() { "chapter".into() } else { name[..name.floor_char_boundary(LONGEST_NAME)].to_owned() }
}
