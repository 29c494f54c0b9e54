//! MyST: Markdown with the directives, roles and labels of [`sphinx`].

mod blocks;
mod inlines;

use std::ops::Range;

use pulldown_cmark::Event;

use super::writer::Writer;
use crate::components::{Output, sphinx};
use bindery_base::config::Config;
use bindery_base::diagnostic::Span;
use bindery_model::{
    Anchor, Attributes, Content, Document, Element, Kind, Meta, Name, NameKind, Target, front_matter,
};

impl<'a> Writer<'a> {
    /// Writes the event that was just taken, with what belongs to it, if that is MyST's own syntax.
    pub(super) fn myst(&mut self, event: &Event<'a>, range: &Range<usize>) -> Option<()> {
        match event {
            Event::Start(tag) => self.myst_block(tag, range),
            Event::Text(text) => self.myst_text(text, range),
            _ => None,
        }
    }
}

/// Whether the text may be the name of a directive or role.
fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || "-_:+.".contains(c))
}

/// Takes the substitutions that the front matter of `source` defines.
pub fn begin(source: &Span, out: &mut Output) {
    let values = front_matter::split(&Span::whole(&source.file)).meta.values;
    let own = values.get("myst").and_then(|myst| myst.get("substitutions")).or(values.get("substitutions"));
    let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let pairs = own.and_then(|own| own.as_object()).into_iter().flatten();
    out.scope.substitutions.values =
        std::sync::Arc::new(pairs.map(|(name, value)| (name.clone(), text(value))).collect());
}

pub fn finish(out: Output, meta: Meta, source: &Span, config: &Config) -> Document {
    let (mut out, is_sphinx) = (out, config.site.sphinx.root_doc.is_some());
    let mut body = out.take_children();
    if is_sphinx && out.scope.ids.is_unused() {
        keep_numbered_ids(&mut body);
    }
    name_and_link(&mut body, config);
    out.append(body);
    sphinx::finish(out, meta, source, config)
}

/// Gives headings their ids and links their targets as MyST does, in a page or in what another markup includes.
pub fn name_and_link(body: &mut Content, config: &Config) {
    sphinx::restyle_slugs(body, config);
    body.replace(|element| match element.kind() {
        Kind::Heading(_) if config.site.sphinx.root_doc.is_some() => with_sphinx_id(element),
        _ => None,
    });
    body.replace(with_own_scheme);
}

/// Keeps the id, such as `id7`, that docutils gives a heading whose title repeats or has no letter.
fn keep_numbered_ids(body: &mut Content) {
    let mut ids = sphinx::NumberedIds::default();
    body.replace(|element| {
        ids.has_lost_count |= matches!(element.kind(), Kind::FootnoteMark(_) | Kind::Unrendered);
        let anchor = element.anchor()?;
        let title = element.heading().map(|_| element.children().plain_text());
        let id = ids.note(title.as_ref().or(anchor.label.name.as_ref())?).filter(|_| title.is_some())?;
        Some(Output::build(|out| {
            out.anchor(Anchor::internal(id, anchor.span.clone()));
            out.copy(element.alone());
        }))
    });
}

/// Sphinx gives a heading the id of docutils, while MyST's links to it use GitHub's. So it needs both.
fn with_sphinx_id(heading: Element) -> Option<Content> {
    let slug = heading.anchor().filter(|anchor| anchor.repeats.is_some())?;
    let own = sphinx::section_anchor(&heading.children().plain_text(), slug.span.clone());
    (own.id != slug.id).then(|| {
        Output::build(|out| {
            let mut other = Anchor { symbol: None, ..slug.clone() };
            other.label.reftext = Some(Box::new(heading.children().plain_text().as_str().into()));
            out.anchor(other);
            let anchor = Some(Anchor { symbol: slug.symbol.clone(), ..own });
            out.open_with(
                heading.kind().clone(),
                Attributes { anchor, ..heading.attributes().clone() },
                heading.span().cloned(),
            );
            out.copy(heading.children());
        })
    })
}

/// A link to `project:PAGE`, `path:FILE` or `inv:SOURCE#NAME`.
fn with_own_scheme(element: Element) -> Option<Content> {
    let Kind::Link(link) = element.kind() else { return None };
    let Target::Url(url) = &link.reference.target else { return None };
    let (target, shown) = match url.split_once(':')? {
        ("project", rest) => (Target::Url(rest.to_owned()), ""),
        ("path", rest) => (Target::Download(rest.to_owned()), rest),
        ("inv", rest) => (
            Target::Name(Name { kind: NameKind::Any, text: rest.split_once('#')?.1.to_owned(), scope: None }),
            "",
        ),
        _ => return None,
    };
    Some(Output::build(|out| {
        out.open_with(Kind::link(target, link.reference.span.clone()), element.attributes().clone(), None);
        if element.children().text() == url { out.text(shown) } else { out.copy(element.children()) }
    }))
}
