//! The site to review: each changed page with its marks and a way to the next, and the list of changes.

use rustc_hash::FxHashMap;

use super::Comparison;
use super::pages::PageChange;
use super::report::{Item, Part, Report};
use bindery_base::diagnostic::Span;
use bindery_base::url;
use bindery_link::{PageId, Site};
use bindery_model::{Attributes, Builder, Content, HeadingKind, Kind, Marker, Meta, Target};

/// The list of changes. No page of the content has a name that starts with `_`.
const LIST: &str = "_changes.html";

/// Marks the site's pages. Returns the page that lists the changes.
pub fn mark(site: &mut Site, mut comparison: Comparison) -> PageId {
    let span = Span::new(&site.config.file, 0..0);
    let report = Report::of(&comparison, true);
    let removed: Vec<PageChange> = comparison.pages.extract_if(.., |change| change.page.is_none()).collect();
    let stops: Vec<String> = comparison.pages.iter().map(|change| url::relative("", &change.url)).collect();

    let mut out = Builder::default();
    out.text_in(Kind::heading(1, HeadingKind::Title), &format!("Changes since {}", comparison.since));
    out.text_in(Kind::Paragraph, &report.overview);
    for (heading, items) in &report.lists {
        out.text_in(Kind::heading(2, HeadingKind::Discrete), heading);
        list(items, &span, &mut out);
    }
    for (at, change) in removed.into_iter().filter(|change| !change.marked.is_empty()).enumerate() {
        if at == 0 {
            out.text_in(Kind::heading(2, HeadingKind::Discrete), "The text of removed pages");
        }
        out.wrap(Kind::Folded { is_open: false }, |out| {
            out.text_in(Kind::Title(None), &change.title);
            out.append(change.marked);
        });
    }
    let list = site.add_page(LIST.into(), out.into_document(Meta::default()));

    let mut bodies = FxHashMap::default();
    let mut body = bar("All changes", stops.last(), stops.first(), &span);
    body.append(site.page(list).body.clone());
    bodies.insert(list, body);
    for (at, change) in comparison.pages.into_iter().enumerate() {
        let (previous, next) = (stops[..at].last(), stops.get(at + 1));
        let mut body = bar(&format!("Changed page {} of {}", at + 1, stops.len()), previous, next, &span);
        body.append(change.marked);
        bodies.extend(change.page.map(|page| (page, body)));
    }
    for page in site.pages().filter(|&page| !site.page(page).body.is_empty()) {
        bodies.entry(page).or_insert_with(|| {
            let mut body = bar("No change on this page", stops.last(), stops.first(), &span);
            body.append(site.page(page).body.clone());
            body
        });
    }
    bodies.iter_mut().for_each(|(&page, body)| keep_numbers(site, page, body));
    site.marked = bodies;
    list
}

/// The numbers that run through a site are kept by each element's place, which the marks have shifted.
fn keep_numbers(site: &Site, page: PageId, body: &mut Content) {
    let is_numbered = |kind: &Kind| matches!(kind, Kind::Heading(_) | Kind::Title(Some(_)));
    // Removed headings are paragraphs by now, and removed titles have no caption.
    let originals = site.page(page).body.elements().filter(|element| is_numbered(element.kind()));
    for (original, marked) in originals.zip(body.elements_mut().filter(|element| is_numbered(&element.kind)))
    {
        match (site.number(page, original), &mut marked.kind) {
            (Some(number), Kind::Heading(heading)) => heading.number = number.to_owned(),
            (Some(number), Kind::Title(Some(caption))) => caption.text = Some(number.to_owned()),
            _ => {}
        }
    }
}

/// The links between changed pages. The script makes them stop at each change on the way.
fn bar(status: &str, previous: Option<&String>, next: Option<&String>, span: &Span) -> Content {
    let mut out = Builder::default();
    out.open_with(Kind::Group, Attributes::of_class("diff-bar"), None);
    out.open_with(Kind::Span, Attributes::of_class("diff-status"), None);
    out.text(status);
    out.close();
    for (text, class, address) in
        [("Previous", "diff-previous", previous), ("Next", "diff-next", next), ("List", "diff-list", None)]
    {
        out.text(" ");
        out.open_with(link(address.map_or(LIST, String::as_str), span), Attributes::of_class(class), None);
        out.text(text);
        out.close();
    }
    out.finish().0
}

fn link(address: &str, span: &Span) -> Kind {
    Kind::link(Target::Url(format!("/{address}")), span.clone())
}

fn list(items: &[Item], span: &Span, out: &mut Builder) {
    if items.is_empty() {
        return;
    }
    out.open(Kind::list(Marker::Bullet));
    for Item { parts, children } in items {
        out.open(Kind::Item);
        for part in parts {
            match part {
                Part::Text(text) => out.text(text),
                Part::Code(code) => out.text_in(Kind::Code, code),
                Part::Removed(text) => out.text_in(Kind::Deleted, text),
                Part::Added(text) => out.text_in(Kind::Inserted, text),
                Part::Title(title, Some(address)) => out.text_in(link(address, span), title),
                Part::Title(title, None) => out.text_in(Kind::Strong, title),
            }
        }
        list(children, span, out);
        out.close();
    }
    out.close();
}
