//! What a page shows of its front matter below its title.

use std::slice;

use super::Nested;
use crate::Context;
use crate::components::Output;
use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;
use bindery_model::{Attributes, Date, Document, Element, Kind, Meta};

/// Adds the date and author of a post, and the description, where the site shows those.
pub fn add(meta: &Meta, front_matter: &Span, document: &mut Document, context: Context) {
    let settings = &context.config.site.markdown;
    let folders = front_matter.file.path.strip_prefix(&context.config.content).into_iter().flatten();
    let is_post = folders.into_iter().any(|name| settings.dated_folders.iter().any(|dated| name == &**dated));
    let description = meta.description.clone().filter(|_| settings.lead);
    for (class, text) in [("byline", is_post.then(|| byline(meta)).flatten()), ("lead", description)] {
        text.into_iter().for_each(|text| show(&text, class, front_matter, document, context));
    }
}

fn byline(meta: &Meta) -> Option<String> {
    let date = meta.values.get("date").and_then(|date| date.get("created").unwrap_or(date).as_str());
    let date = date.and_then(|date| Date::parse(date.get(..10)?));
    let authors = meta
        .values
        .get("author")
        .into_iter()
        .flat_map(|it| it.as_array().map_or(slice::from_ref(it), Vec::as_slice));
    let authors = authors.filter_map(|author| author.get("name").unwrap_or(author).as_str());
    let parts = Vec::from_iter(date.as_ref().map(Date::day).into_iter().chain(authors));
    (!parts.is_empty()).then(|| parts.join(" · "))
}

/// Shows some Markdown at the top of a document, below a title that opens it.
fn show(text: &str, class: &'static str, front_matter: &Span, document: &mut Document, context: Context) {
    let start = front_matter.text().find(text.lines().next().unwrap_or(text)).unwrap_or(0);
    let mut out = Output::default();
    out.open_with(Kind::Group, Attributes::of_class(class), None);
    Nested::within(context, 1).write(&Expanded::generated(text, &front_matter.slice(start..start)), &mut out);
    out.close();
    let lead = out.into_document(Meta::default());
    document.diagnostics.extend(lead.diagnostics);
    let [first, second] = [0, 1].map(|at| document.body.nodes().elements().nth(at));
    let has_title = first.and_then(Element::heading).is_some_and(|heading| heading.level == 1);
    let cuts = Vec::from_iter(second.map(Element::place).filter(|_| has_title));
    let mut parts = std::mem::take(&mut document.body).split(&cuts);
    parts.insert(usize::from(has_title), lead.body);
    parts.into_iter().for_each(|part| document.body.append(part));
}
