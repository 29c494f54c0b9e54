//! Where a link leads and what it shows, for every writer.

use bindery_base::html::squeeze;
use bindery_link::{Destination, PageId, Site};
use bindery_model::{Builder, Content, Element, Event, Kind, LabelStyle, Link, Nodes, SymbolForm, Target};

/// A label may hold a link that shows a label, even its own.
const DEEPEST_LABEL: u8 = 3;

pub struct Bound<'a> {
    /// `None` for a reference that is wrong.
    pub destination: Option<Destination<'a>>,
    /// False for brackets that turn out to be plain text.
    pub is_link: bool,
    /// The page that references in the text start from: the target's, if the text is its label.
    pub origin: PageId,
    own: Nodes<'a>,
    made: Option<Content>,
}

impl Bound<'_> {
    /// What the link shows.
    pub fn text(&self) -> Nodes<'_> {
        self.made.as_ref().map_or(self.own.clone(), Content::nodes)
    }
}

/// Binds a link that stands on `page`.
pub fn bind<'a>(site: &'a Site, page: PageId, element: Element<'a>, link: &'a Link) -> Bound<'a> {
    bind_within(site, page, element, link, 0)
}

/// The words of some nodes on `page` on one line, with those that links take from their targets.
pub fn words(site: &Site, page: PageId, nodes: Nodes) -> String {
    squeeze(&Builder::build(|out| copy_as_label(site, page, nodes, 0, out)).nodes().words())
}

fn bind_within<'a>(
    site: &'a Site,
    page: PageId,
    element: Element<'a>,
    link: &'a Link,
    depth: u8,
) -> Bound<'a> {
    let (own, target) = (element.children(), &link.reference.target);
    let destination = site.destination(page, &link.reference);
    let form = if let Target::Symbol { form, .. } = target { Some(form) } else { None };
    let (mut out, mut origin, mut is_link) = (Builder::default(), page, true);
    let is_code = || own.clone().elements().next().is_some_and(|first| matches!(first.kind(), Kind::Code));
    let name = if let Target::Name(name) = target { Some(name) } else { None };
    let number = match destination {
        Some(Destination::Page { page, id: Some(id), .. })
            if name.is_some_and(|name| name.kind == bindery_model::NameKind::Number) =>
        {
            site.numbered_name(page, id, own.text())
        }
        _ => None,
    };
    match (&destination, form) {
        _ if let Some(number) = &number => out.text(number),
        (Some(Destination::Text), None) => {
            is_link = false;
            out.copy(own.clone());
            if own.is_empty() {
                out.text(target.written());
            }
        }
        (Some(Destination::Text), _) | (None, Some(SymbolForm::Label)) => {
            is_link = false;
            out.text("[");
            out.copy(own.clone());
            out.text(&if destination.is_some() { "]".into() } else { format!("][{}]", target.written()) });
        }
        (_, Some(SymbolForm::Brackets)) if !is_code() => out.wrap(Kind::Code, |out| out.copy(own.clone())),
        (Some(Destination::Symbol(id)), _)
            if link.style == LabelStyle::Call && site.symbols.get(*id).kind.ends_with("function") =>
        {
            out.text_in(Kind::Code, &format!("{}()", own.text()))
        }
        _ if !own.is_empty() => return Bound { destination, is_link, origin, own, made: None },
        // A page or label of another site shows its title, as one of this site does.
        (Some(Destination::Symbol(id)), None)
            if let symbol = site.symbols.get(*id)
                && matches!(symbol.kind, "label" | "doc")
                && !symbol.summary.is_empty() =>
        {
            out.text(symbol.summary)
        }
        (_, Some(_)) | (Some(Destination::Symbol(_)), _) => {
            out.text_in(Kind::Code, without_source(site, target.written()))
        }
        (Some(Destination::Page { page, id: None, .. }), _) => out.text(&site.page(*page).title),
        (Some(Destination::Page { page, id: Some(id), .. }), _) => {
            origin = *page;
            if depth >= DEEPEST_LABEL || label(site, *page, id, link.style, depth + 1, &mut out).is_none() {
                out.text(&format!("[{id}]"));
            }
        }
        _ if matches!(target, Target::Id(_)) => out.text(&format!("[{}]", target.written())),
        _ => out.text(target.written()),
    }
    Bound { destination, is_link, origin, own, made: Some(out.finish().0) }
}

/// Writes what a link shows for the element with this id. `None` if that has no name.
fn label(site: &Site, page: PageId, id: &str, style: LabelStyle, depth: u8, out: &mut Builder) -> Option<()> {
    let element = site.unit(page).element(id)?;
    let label = &element.anchor()?.label;
    if let Some(reftext) = &label.reftext {
        copy_as_label(site, page, reftext.nodes(), depth, out);
        return Some(());
    }
    let title = element.title().filter(|title| !title.is_empty())?;
    let copy_title = |out: &mut Builder| copy_as_label(site, page, title, depth, out);
    match (&label.signifier, style) {
        (Some(signifier), LabelStyle::Short) => out.text(signifier),
        (Some(signifier), LabelStyle::Full) if label.emphasized => {
            out.text(&format!("{signifier}, "));
            out.wrap(Kind::Emphasis, copy_title);
        }
        (Some(signifier), LabelStyle::Full) => {
            out.text(&format!("{signifier}, “"));
            copy_title(out);
            out.text("”");
        }
        _ if label.emphasized && style != LabelStyle::Title => out.wrap(Kind::Emphasis, copy_title),
        _ => copy_title(out),
    }
    Some(())
}

/// Copies nodes as the text of a link may hold them: with no links, ids or footnotes.
fn copy_as_label(site: &Site, page: PageId, nodes: Nodes, depth: u8, out: &mut Builder) {
    let mut events = nodes.events();
    while let Some(event) = events.next() {
        match event {
            Event::Text(text) => out.text(text),
            Event::Close(_) => out.close(),
            Event::Open(element) => match element.kind() {
                Kind::Link(link) => {
                    let bound = bind_within(site, page, element, link, depth);
                    copy_as_label(site, bound.origin, bound.text(), depth, out);
                    events.skip_element();
                }
                Kind::FootnoteMark(_) | Kind::Footnote(_) | Kind::IndexTerm(_) => events.skip_element(),
                Kind::Span if element.children().is_empty() => events.skip_element(),
                kind => {
                    let mut attributes = element.attributes().clone();
                    attributes.anchor = None;
                    out.open_with(kind.clone(), attributes, None);
                }
            },
        }
    }
}

fn without_source<'n>(site: &Site, name: &'n str) -> &'n str {
    let sources =
        site.config.site.symbols.iter().map(|source| source.name.get_ref().as_str()).chain(["site"]);
    let mut names = sources.filter_map(|source| name.strip_prefix(source)?.strip_prefix(':'));
    names.find(|rest| !rest.starts_with(':')).unwrap_or(name)
}
