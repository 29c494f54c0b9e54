//! Filling a page's holes.

use std::fmt::Write;

use super::highlight::{self, Word};
use super::{Emitter, href, mentions};
use crate::html::{escape, push_escaped};
use crate::link::{Destination, PageId, Role, Site, releases};
use crate::model::{
    Heading, HeadingKind, Label, LabelStyle, Link, Listing, Piece, Reference, SymbolForm, Target,
};
use crate::symbols::SymbolId;
use crate::url;

/// A label may hold a link that shows a label, even its own.
const DEEPEST_LABEL: u8 = 3;

struct Body<'a> {
    emitter: &'a Emitter,
    site: &'a Site,
    page: PageId,
    /// The page whose pieces are being written: another, within a label.
    origin: PageId,
    out: String,
    /// How far headings are raised, so that a chapter's is `<h1>`.
    raise: u8,
    in_link: bool,
    label_depth: u8,
}

pub fn render(emitter: &Emitter, page: PageId) -> String {
    let site = &emitter.site;
    let own = site.page(page);
    let raise = if let Role::Chapter { level } = own.role { level - 1 } else { 0 };
    let mut body = Body {
        emitter,
        site,
        page,
        origin: page,
        out: String::with_capacity(32 << 10),
        raise,
        in_link: false,
        label_depth: 0,
    };
    let parts = if own.role == Role::Print { &site.unit(page).pages } else { std::slice::from_ref(own) };
    for part in parts {
        body.pieces(&part.body);
        body.pieces(&part.footnotes);
    }
    body.out
}

impl<'a> Body<'a> {
    fn pieces(&mut self, pieces: &'a [Piece]) {
        for piece in pieces {
            match piece {
                Piece::Html(html) => self.out += html,
                Piece::Heading(heading) => self.heading(heading),
                Piece::Anchor(anchor) if !anchor.id.is_empty() && self.label_depth == 0 => {
                    self.attribute("id", &anchor.id)
                }
                Piece::Link(link) => self.link(link),
                Piece::Url(reference) => self.url(reference),
                Piece::Listing(listing) => self.listing(listing),
                Piece::Caption(caption) => push_escaped(&mut self.out, caption.text.as_deref().unwrap_or("")),
                Piece::Contents { deepest } => self.contents(*deepest),
                Piece::Mentions(name) => self.mentions(name),
                // Footnotes are left only in labels, where they are not shown.
                Piece::Anchor(_) | Piece::FootnoteMark(_) | Piece::FootnoteText(_) | Piece::Setting(_) => {}
            }
        }
    }

    fn attribute(&mut self, name: &str, value: &str) {
        let _ = write!(self.out, " {name}=\"{}\"", escape(value));
    }

    fn heading(&mut self, heading: &'a Heading) {
        let highest = if self.raise > 0 && heading.kind == HeadingKind::Discrete { 2 } else { 1 };
        let level = heading.level.saturating_sub(self.raise).clamp(highest, 6);
        let _ = write!(self.out, "<h{level}");
        heading.id().into_iter().for_each(|id| self.attribute("id", id));
        if !heading.classes.is_empty() {
            self.attribute("class", &heading.classes.join(" "));
        }
        self.out.push('>');
        if !heading.number.is_empty() {
            let _ = write!(self.out, "<span class=\"number\">{}</span>", escape(&heading.number));
        }
        self.pieces(&heading.text);
        if let Some(id) = heading.id() {
            let href = url::encode_fragment(id);
            let _ = write!(
                self.out,
                "<a class=\"permalink\" href=\"#{}\" aria-label=\"Permalink\"></a>",
                escape(&href)
            );
        }
        let _ = writeln!(self.out, "</h{level}>");
    }

    fn url(&mut self, reference: &'a Reference) {
        let destination = self.site.resolve(self.origin, reference, true).ok();
        match destination.and_then(|destination| href::on_page(self.site, self.page, &destination)) {
            Some(href) => push_escaped(&mut self.out, &href),
            None => {
                push_escaped(&mut self.out, written(&reference.target));
                self.out += "\" data-fault=\"";
            }
        }
    }

    fn link(&mut self, link: &'a Link) {
        let destination = self.site.resolve(self.origin, &link.reference, false).ok();
        let form = if let Target::Symbol { form, .. } = &link.reference.target { Some(form) } else { None };
        match (&destination, form) {
            (Some(Destination::Text), _) => return self.wrapped("[", &link.text, "]"),
            (None, Some(SymbolForm::Label)) => {
                return self.wrapped(
                    "[",
                    &link.text,
                    &format!("][{}]", escape(written(&link.reference.target))),
                );
            }
            _ => {}
        }
        let is_outermost = !std::mem::replace(&mut self.in_link, true);
        if is_outermost {
            self.open_link(link, destination.as_ref());
        }
        let is_code = matches!(link.text.first(), Some(Piece::Html(html)) if html.starts_with("<code>"));
        match (&destination, form) {
            (_, Some(SymbolForm::Brackets)) if !is_code => self.wrapped("<code>", &link.text, "</code>"),
            _ if !link.text.is_empty() => self.pieces(&link.text),
            (_, Some(_)) => drop(write!(
                self.out,
                "<code>{}</code>",
                escape(self.without_source(written(&link.reference.target)))
            )),
            (Some(Destination::Page { page, id, .. }), _) => self.target_text(*page, *id, link.style),
            _ => match &link.reference.target {
                Target::Id(id) => drop(write!(self.out, "[{}]", escape(id))),
                target => push_escaped(&mut self.out, written(target)),
            },
        }
        if is_outermost {
            self.out += "</a>";
            self.in_link = false;
        }
    }

    fn open_link(&mut self, link: &Link, destination: Option<&Destination>) {
        self.out += "<a";
        match destination.and_then(|destination| href::on_page(self.site, self.page, destination)) {
            Some(href) => self.attribute("href", &href),
            None => {
                self.attribute("class", "fault");
                return self.out +=
                    &format!(" title=\"Undefined: {}\">", escape(written(&link.reference.target)));
            }
        }
        if let Some(Destination::Symbol(symbol)) = destination.filter(|_| link.attributes.is_empty()) {
            self.symbol_attributes(*symbol);
        }
        self.out += &link.attributes;
        self.out.push('>');
    }

    /// What hovering tells of a symbol.
    fn symbol_attributes(&mut self, id: SymbolId) {
        let symbol = self.site.symbols.get(id);
        let mut lines = vec![format!("{} {}", symbol.kind, symbol.name)];
        lines.extend(symbol.deprecated.then(|| "Deprecated".to_owned()));
        lines.extend((!symbol.summary.is_empty()).then(|| symbol.summary.to_owned()));
        lines.extend(symbol.since.map(|version| format!("Added in {version}")));
        if releases::any(self.site) {
            let notes = self.emitter.mentions().release_notes(id).iter().filter(|&&page| page != self.page);
            let titles: Vec<&str> = notes.take(8).map(|&page| &*self.site.page(page).title).collect();
            lines.extend((!titles.is_empty()).then(|| format!("Release notes: {}", titles.join(", "))));
        }
        self.attribute("class", if symbol.deprecated { "symbol deprecated" } else { "symbol" });
        self.attribute("title", &lines.join("\n"));
    }

    fn without_source<'n>(&self, name: &'n str) -> &'n str {
        let sources =
            self.site.config.site.symbols.iter().map(|source| source.name.get_ref().as_str()).chain(["site"]);
        let mut names = sources.filter_map(|source| name.strip_prefix(source)?.strip_prefix(':'));
        names.find(|rest| !rest.starts_with(':')).unwrap_or(name)
    }

    fn wrapped(&mut self, before: &str, pieces: &'a [Piece], after: &str) {
        self.out += before;
        self.pieces(pieces);
        self.out += after;
    }

    /// The text of a link that has none of its own.
    fn target_text(&mut self, page: PageId, id: Option<&str>, style: LabelStyle) {
        let Some(id) = id else { return push_escaped(&mut self.out, &self.site.page(page).title) };
        let label = self.site.unit(page).ids.get(id).map(|place| &place.label);
        match label.filter(|label| {
            (label.reftext.is_some() || !label.title.is_empty()) && self.label_depth < DEEPEST_LABEL
        }) {
            Some(label) => {
                let origin = std::mem::replace(&mut self.origin, page);
                self.label_depth += 1;
                self.label(label, style);
                self.label_depth -= 1;
                self.origin = origin;
            }
            None => drop(write!(self.out, "[{}]", escape(id))),
        }
    }

    fn label(&mut self, label: &'a Label, style: LabelStyle) {
        match (&label.reftext, &label.signifier, style) {
            (Some(reftext), ..) => self.pieces(reftext),
            (_, Some(signifier), LabelStyle::Short) => push_escaped(&mut self.out, signifier),
            (_, Some(signifier), LabelStyle::Full) => {
                let (open, close) = if label.emphasized { ("<em>", "</em>") } else { ("“", "”") };
                self.wrapped(&format!("{}, {open}", escape(signifier)), &label.title, close);
            }
            _ if label.emphasized && style != LabelStyle::Title => {
                self.wrapped("<em>", &label.title, "</em>")
            }
            _ => self.pieces(&label.title),
        }
    }

    fn listing(&mut self, listing: &Listing) {
        let (site, page) = (self.site, self.page);
        let find = mentions::symbol_finder(site, listing);
        let link = |word: Word| href::on_page(site, page, &Destination::Symbol(find(word)?));
        highlight::write_listing(listing, site.symbols.links_listings().then_some(&link), &mut self.out);
        self.out.push('\n');
    }

    fn contents(&mut self, deepest: u8) {
        let unit = self.site.unit(self.page);
        let sections = unit
            .pages
            .iter()
            .enumerate()
            .flat_map(|(index, page)| page.outline.iter().map(move |section| (index, section)));
        let mut open: Vec<u8> = Vec::new();
        self.out += "<div class=\"contents\">";
        for (position, (index, section)) in sections.enumerate() {
            let is_title =
                section.kind == HeadingKind::Title || position == 0 && section.title == unit.pages[0].title;
            if is_title || section.level > deepest || section.kind == HeadingKind::Discrete {
                continue;
            }
            while open.len() > 1 && open[open.len() - 2] >= section.level {
                open.pop();
                self.out += "</li></ul>";
            }
            match open.last_mut() {
                Some(level) if *level >= section.level => {
                    *level = section.level;
                    self.out += "</li>\n";
                }
                _ => {
                    open.push(section.level);
                    self.out += "<ul>";
                }
            }
            self.list_item(self.page.sibling(index), Some(&section.id), &section.title);
        }
        self.out += &"</li></ul>".repeat(open.len());
        self.out += "</div>\n";
    }

    fn mentions(&mut self, name: &str) {
        let own = self.page;
        let pages = self.emitter.mentions().of_name(self.site, name).iter().filter(|&&page| page != own);
        let mut pages = pages.peekable();
        if pages.peek().is_some() {
            self.out += "<div class=\"mentions\"><p class=\"title\">Mentioned in</p><ul>";
            for &page in pages {
                self.list_item(page, None, &self.site.page(page).title);
                self.out += "</li>";
            }
            self.out += "</ul></div>\n";
        }
    }

    /// Opens an item that links to a page.
    fn list_item(&mut self, page: PageId, id: Option<&str>, title: &str) {
        let href = href::to_page(self.site, self.page, page, id);
        let _ = write!(self.out, "<li><a href=\"{}\">{}</a>", escape(&href), escape(title));
    }
}

fn written(target: &Target) -> &str {
    match target {
        Target::Url(text) | Target::DocumentUrl(text) | Target::Id(text) => text,
        Target::Document { path: text, .. } | Target::Symbol { name: text, .. } => text,
    }
}
