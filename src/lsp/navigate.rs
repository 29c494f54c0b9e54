//! Going to a definition, and finding references.

use super::names::{self, Name};
use super::{completion, includes};
use bindery_base::diagnostic::Span;
use bindery_base::source::regions;
use bindery_link::Site;

pub fn definition(site: &Site, point: &Span) -> Option<Span> {
    let mention = names::at(site, point);
    match mention.as_ref().map(|mention| &mention.name) {
        Some(name @ Name::File(_)) => region(site, point).or_else(|| names::definition(site, name)),
        Some(name @ Name::Id(_, id)) if !mention.as_ref()?.is_definition => {
            completion::cited_work(site, &point.file.path, id).or_else(|| names::definition(site, name))
        }
        Some(name) => names::definition(site, name),
        None => completion::definition_at(site, point),
    }
}

/// Where the region opens that the include under the cursor names.
fn region(site: &Site, point: &Span) -> Option<Span> {
    let include = includes::at(site, point)?;
    let file = names::read(site, &include.path)?;
    let (_, at) = regions(&file.text).find(|(name, _)| *name == include.region)?;
    Some(names::whole_lines(&Span::new(&file, at..at)))
}

/// The uses of the name under the cursor. With none there, they are the references to its file.
pub fn references(site: &Site, point: &Span, with_definition: bool) -> Vec<Span> {
    let wanted = names::at(site, point).map_or(Name::File(point.file.path.clone()), |mention| mention.name);
    let wanted = general(site, wanted);
    let mut uses = names::uses(site);
    uses.retain(|used| match (used.name(site).map(|name| general(site, name)), &wanted) {
        // A link from outside to any place in a document is a link to the document.
        (Some(Name::Id(document, _)), Name::Page(page)) => {
            document == *page && site.unit(document).source.as_ref() != Some(&used.reference.span.file.path)
        }
        (name, wanted) => name.as_ref() == Some(wanted),
    });
    uses.retain(|used| used.is_written(site));
    let mut spans: Vec<Span> = uses.iter().map(|used| used.reference.span.clone()).collect();
    let file = match &wanted {
        Name::File(path) => Some(path),
        Name::Page(page) if *page == page.sibling(0) => site.unit(*page).source.as_ref(),
        _ => None,
    };
    if let Some(file) = file {
        let including =
            includes::around(site, |path| path == file).into_iter().filter(|include| include.path == *file);
        spans.extend(including.map(|include| include.written));
    }
    let symbol = site
        .symbols
        .local()
        .find(|&symbol| with_definition && names::home_of(site, symbol).as_ref() == Some(&wanted));
    spans.extend(names::definition(site, &symbol.map_or(wanted, Name::Symbol)).filter(|_| with_definition));
    names::sort_distinct(&mut spans, |span| span);
    spans
}

/// One name for all that lead a reader to the same place: a symbol and its heading, or a page and its title.
fn general(site: &Site, name: Name) -> Name {
    match name {
        Name::Symbol(symbol) => names::home_of(site, symbol).map_or(name, |home| general(site, home)),
        Name::File(ref path) => {
            let page = site.content.name_of(path).and_then(|own| site.page_named(&own));
            page.filter(|&page| site.unit(page).source.as_ref() == Some(path)).map_or(name, Name::Page)
        }
        Name::Id(document, ref id) => {
            let unit = site.unit(document);
            let Some((id, place)) =
                names::marked_by(unit, id).and_then(|marked| unit.ids.get_key_value(marked.id()?))
            else {
                return name;
            };
            let first = unit.pages[place.page].body.elements().find(|element| element.kind().is_block());
            match first.is_some_and(|first| first.heading().is_some() && first.place() == place.element) {
                true => Name::Page(document.sibling(place.page)),
                false => Name::Id(document, id.clone()),
            }
        }
        Name::Page(_) => name,
    }
}
