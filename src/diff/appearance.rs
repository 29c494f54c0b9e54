//! What a reader sees of an element itself, apart from its children, its id and its number.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::words::written;
use bindery_link::{Destination, PageId, Site};
use bindery_model::{Element, Html, HtmlValue, Kind, Listing};

/// Fingerprints the look of one page's elements.
pub struct Appearance<'a> {
    pub site: &'a Site,
    pub page: PageId,
}

impl Appearance<'_> {
    /// A number that elements share if they look the same.
    pub fn of(&self, element: Element) -> u64 {
        let own = match element.kind() {
            Kind::Admonition(admonition) => digest((&admonition.kind, &admonition.label)),
            Kind::Folded { is_open } => digest(is_open),
            Kind::List(list) => digest((list.marker as u8, list.is_reversed)),
            Kind::Table(table) => {
                digest((&table.look, table.widths.iter().map(|width| width.to_bits()).collect::<Vec<_>>()))
            }
            Kind::Rows(part) => digest(*part as u8),
            Kind::Cell(cell) => {
                digest((cell.is_header, cell.across as u8, cell.down as u8, cell.columns, cell.rows))
            }
            Kind::Listing(listing) => of_listing(listing),
            Kind::Diagram(diagram) => digest(&diagram.svg),
            Kind::Checkbox { is_checked } => digest(is_checked),
            Kind::Callout(number) => digest(number),
            Kind::Image(image) => digest(words(&image.description)),
            Kind::Formula(formula) => digest((formula.is_display, words(element.children().text()))),
            Kind::Citation(citation) => digest(&citation.key),
            Kind::Pages(list) => {
                let entries =
                    list.entries.iter().map(|entry| (&entry.title, entry.reference.target.written()));
                digest((&list.caption, list.shown_depth, entries.collect::<Vec<_>>()))
            }
            Kind::Html(html) => of_html(html),
            _ => 0,
        };
        let mut hasher = DefaultHasher::new();
        let attributes = element.attributes();
        (std::mem::discriminant(element.kind()), own, &attributes.classes, &attributes.named)
            .hash(&mut hasher);
        element.kind().references(&mut |reference, is_shown| {
            // A picture is known by its bytes, wherever it is stored.
            match is_shown.then(|| self.site.resolve(self.page, reference, true)) {
                Some(Ok(Destination::File { path, .. })) => self.of_file(&path).hash(&mut hasher),
                _ => written(&reference.target).hash(&mut hasher),
            }
        });
        hasher.finish()
    }

    fn of_file(&self, path: &std::path::Path) -> u64 {
        let bytes = self.site.sources.reader().read_bytes(path).unwrap_or_default();
        // Git may store a text file with other line ends.
        let Ok(text) = std::str::from_utf8(&bytes) else { return digest(&bytes) };
        digest(text.lines().collect::<Vec<_>>())
    }
}

fn of_listing(listing: &Listing) -> u64 {
    digest((&listing.language, listing.first_line.is_some(), &listing.marked, &listing.callouts))
}

fn of_html(html: &Html) -> u64 {
    match html {
        Html::Start { name, attributes, .. } => {
            let texts = attributes.iter().map(|(name, value)| match value {
                HtmlValue::Text(text) => (name, text.as_str()),
                HtmlValue::Urls(_) => (name, ""),
            });
            digest((name, texts.collect::<Vec<_>>()))
        }
        Html::End { name } => digest(name),
        Html::Verbatim(text) => digest(words(text)),
    }
}

fn words(text: &str) -> Vec<&str> {
    text.split_ascii_whitespace().collect()
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
