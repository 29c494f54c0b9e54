//! What can be done only once a document is written: labels and classes stand before what they apply to.

use std::sync::LazyLock;

use regex::Regex;

use crate::components::Output;
use bindery_base::config::{Config, SectionLabels};
use bindery_base::diagnostic::Span;
use bindery_base::paths::relative_path;
use bindery_base::source::Markup;
use bindery_model::{
    Content, Document, Element, ElementId, HeadingKind, Kind, Meta, PageList, Setting, Target, label_name,
};

/// Makes the document of what was written for `source`.
pub fn finish(mut out: Output, mut meta: Meta, source: &Span, config: &Config) -> Document {
    let scope = std::mem::take(&mut out.scope);
    meta.title = meta.title.or(scope.title);
    meta.tags.extend(scope.tags);
    let mut document = out.into_document(meta);
    let body = &mut document.body;
    apply_markers(body);
    if !config.site.sphinx.myst_url_schemes.is_empty()
        && Markup::in_site(&source.file.path, config) == Some(Markup::Markdown)
    {
        body.replace(|element| with_scheme_filled(element, config));
    }
    if config.site.sphinx.root_doc.is_some() {
        trim_doctest_flags(body);
    }
    label_sections(body, source, config);
    narrow_local_contents(body);
    scope.numbered_depth.into_iter().for_each(|depth| number_sections(body, depth, config));
    document
}

/// Sphinx shows a session of Python without the marks that only `doctest` needs.
fn trim_doctest_flags(body: &mut Content) {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ \t]*<BLANKLINE>|[ \t]*#[ \t]*doctest:.+$").expect("a valid pattern")
    });
    for element in body.elements_mut() {
        if let Kind::Listing(listing) = &mut element.kind
            && (listing.language == "pycon"
                || listing.language.starts_with("py") && listing.code.starts_with(">>>"))
            && (listing.code.contains("doctest:") || listing.code.contains("<BLANKLINE>"))
        {
            listing.code = MARK.replace_all(&listing.code, "").into_owned();
        }
    }
}

/// A link such as `issue:42`, whose scheme has a pattern in `myst-url-schemes`.
fn with_scheme_filled(element: Element, config: &Config) -> Option<Content> {
    let Kind::Link(link) = element.kind() else { return None };
    let Target::Url(url) = &link.reference.target else { return None };
    let (scheme, rest) = url.split_once(':')?;
    let patterns = config.site.sphinx.myst_url_schemes.get(scheme)?;
    let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", rest),
    };
    let parts = [
        ("uri", &**url),
        ("scheme", scheme),
        ("netloc", host),
        ("path", path),
        ("query", query),
        ("fragment", fragment),
    ];
    let fill = |pattern: &String| -> String {
        let filled = |run: &str| {
            let Some((before, name)) = run.split_once("{{") else { return run.to_owned() };
            [before, parts.iter().find(|part| part.0 == name.trim()).map_or("", |part| part.1)].concat()
        };
        pattern.split("}}").map(filled).collect()
    };
    let kind = Kind::link(Target::Url(fill(patterns.first()?)), link.reference.span.clone());
    let has_own_text = !element.children().is_empty() && element.children().text() != url;
    Some(Output::build(|out| {
        out.open_with(kind, element.attributes().clone(), None);
        match patterns.get(1).filter(|_| !has_own_text) {
            Some(title) => out.text(&fill(title)),
            None => out.copy(element.children()),
        }
    }))
}

/// Below the title, a local contents list shows only the sections within its own.
fn narrow_local_contents(body: &mut Content) {
    // A second list in one section stays whole, and so counts towards the limit on contents lists.
    let mut level = None;
    for element in body.elements_mut() {
        match element.kind {
            Kind::Heading(ref heading) if heading.kind != HeadingKind::Discrete => {
                level = Some(heading.level)
            }
            Kind::Contents { deepest } => {
                let is_local = element.attributes_mut().classes == ["local"];
                if let sections_below @ Some(2..) = level.take_if(|_| is_local) {
                    let list = PageList {
                        sections_below,
                        shown_depth: usize::from(deepest) - 1,
                        shows_sections: true,
                        ..PageList::default()
                    };
                    element.kind = Kind::Pages(Box::new(list));
                }
            }
            _ => {}
        }
    }
}

/// Sphinx numbers the title too, which is left to the linker. The numbering pass, like docutils, leaves the top level out, so a document with several sections
/// there, and hence no title, moves down by one.
fn number_sections(body: &mut Content, depth: usize, config: &Config) {
    let counts_title = config.site.sphinx.root_doc.is_some();
    let settings: &[&str] =
        if counts_title { &[Setting::NUMBERS_FROM_TITLE] } else { &["sectnums", "sectnumlevels"] };
    if !counts_title
        && body.elements().filter_map(Element::heading).filter(|heading| heading.level == 1).count() > 1
    {
        for element in body.elements_mut() {
            if let Kind::Heading(heading) = &mut element.kind {
                heading.level = (heading.level + 1).min(6);
            }
        }
    }
    *body = Output::build(|out| {
        for &name in settings {
            out.leaf(Kind::Setting(Box::new(Setting { name: name.into(), value: Some(depth.to_string()) })));
        }
        out.append(std::mem::take(body));
    });
}

fn apply_markers(body: &mut Content) {
    for (marker, block) in markers(body) {
        if matches!(body.element(marker).kind(), Kind::Span) {
            apply_label(body, marker, block);
        } else if let Some(block) = block {
            let classes = std::mem::take(&mut body.element_mut(marker).attributes_mut().classes);
            body.element_mut(block).attributes_mut().classes.extend(classes);
        }
    }
}

/// Each label and list of classes that stands alone, with the block that follows it.
fn markers(body: &Content) -> Vec<(ElementId, Option<ElementId>)> {
    let (mut markers, mut waiting) = (Vec::new(), Vec::new());
    for element in body.elements() {
        match element.kind() {
            Kind::Span
                if element.anchor().is_some_and(|anchor| anchor.label.name.is_some())
                    && element.children().is_empty() =>
            {
                waiting.push(element.place())
            }
            Kind::Setting(_) => waiting.push(element.place()),
            kind if kind.is_block() => {
                markers.extend(waiting.drain(..).map(|marker| (marker, Some(element.place()))))
            }
            _ => {}
        }
    }
    markers.extend(waiting.into_iter().map(|marker| (marker, None)));
    markers.retain(|&(marker, _)| !body.element(marker).attributes().is_empty());
    markers
}

/// Moves the label onto its block if that has room for it, and else gives it the block's title.
fn apply_label(body: &mut Content, label: ElementId, block: Option<ElementId>) {
    let block = block.map(|block| body.element(block));
    let title = block.and_then(title);
    let has_room = block.filter(|block| match block.anchor() {
        Some(own) => {
            own.label.name.is_none() && own.symbol.is_none() && block.id() == body.element(label).id()
        }
        None => matches!(block.kind(), Kind::Figure | Kind::Table(_)) && title.is_some(),
    });
    if let Some(block) = has_room.map(Element::place) {
        body.element_mut(block).attributes_mut().anchor =
            body.element_mut(label).attributes_mut().anchor.take();
    } else if let Some(anchor) = body.element_mut(label).anchor_mut() {
        anchor.label.reftext =
            title.or_else(|| anchor.label.name.as_deref().map(Content::from)).map(Box::new);
    }
}

/// What a link to the block shows.
fn title(block: Element) -> Option<Content> {
    /// Each label holds a copy, so a longer title is left to the label's name.
    const LONGEST: usize = 1000;
    let title = match block.kind() {
        Kind::Pages(list) => return list.caption.as_deref().map(Content::from),
        Kind::Terms => block.children().elements().next()?.children(),
        Kind::Paragraph if block.has_class("rubric") => block.children(),
        _ => block.title()?,
    };
    (title.text().len() <= LONGEST).then(|| title.plain_text().as_str().into())
}

/// Gives each section a label, as Sphinx's `autosectionlabel` does.
fn label_sections(body: &mut Content, source: &Span, config: &Config) {
    let prefix = match config.site.sphinx.section_labels {
        Some(SectionLabels::Title) => String::new(),
        Some(SectionLabels::DocumentAndTitle) => {
            format!(
                "{}:",
                config.site.files.without_suffix(&relative_path(&config.content, &source.file.path))
            )
        }
        Some(SectionLabels::None) | None => return,
    };
    let deepest = config.site.sphinx.section_label_depth.filter(|&depth| depth > 0).unwrap_or(u8::MAX);
    body.replace(|element| {
        element
            .heading()
            .filter(|heading| heading.kind != HeadingKind::Discrete && heading.level <= deepest)?;
        let (title, own) = (element.children().plain_text(), element.anchor()?);
        let name = label_name(&format!("{prefix}{title}"));
        let mut heading = Output::build(|out| {
            if own.label.name.as_ref().is_some_and(|taken| *taken != name) {
                let mut anchor = super::label_anchor(&name, own.span.clone());
                anchor.id = format!("section-{}", anchor.id);
                anchor.label.reftext = Some(Box::new(title.as_str().into()));
                out.anchor(anchor);
            }
            out.copy(element.alone());
        });
        heading.elements_mut().next()?.anchor_mut()?.label.name.get_or_insert(name);
        Some(heading)
    });
}
