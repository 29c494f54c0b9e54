//! Links, cross-references, anchors, footnotes and index terms.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::Renderer;
use super::frame::as_label;
use crate::asciidoc::attribute_list::{self, AttributeList};
use crate::asciidoc::inline::{Mark, Marked};
use crate::asciidoc::resource_ids;
use bindery_base::config::resources::Family;
use bindery_base::diagnostic::Span;
use bindery_base::url;
use bindery_model::{Anchor, Attributes, Footnote, IndexTerm, Kind, LabelStyle, Link, Reference, Target};

impl Renderer<'_> {
    pub(super) fn link(&mut self, marked: &Marked, mark: &Mark, is_mail: bool, opens_window: bool) {
        let written = marked.plain(mark.target.clone());
        let mut list = AttributeList::of_macro(&marked.plain(mark.list.clone()));
        // Asciidoctor does not escape a quotation mark, so for a browser the URL ends there.
        let url = written.split('"').next().filter(|url| !url.is_empty()).unwrap_or(&written);
        let mut address = if is_mail { format!("mailto:{written}") } else { url.to_owned() };
        if is_mail {
            for (field, value) in
                ["?subject=", "&body="].into_iter().zip([2, 3].map(|position| list.at(position)))
            {
                address.extend(
                    value.map(|value| format!("{field}{}", utf8_percent_encode(value, NON_ALPHANUMERIC))),
                );
            }
        } else if mark.content.is_empty() {
            list.roles.insert(0, "bare".to_owned());
        }
        if opens_window && list.get("window").is_none() {
            list.named.push(("window".to_owned(), "_blank".to_owned()));
        }
        self.open_link(Target::DocumentUrl(address), list, marked.span(mark));
        if mark.content.is_empty() {
            let without_scheme = written.split_once(':').map(|(_, rest)| rest.trim_start_matches('/'));
            let hides_scheme = self.attributes.has("hide-uri-scheme") && url::is_absolute(&written);
            self.out.text(without_scheme.filter(|rest| hides_scheme && !rest.is_empty()).unwrap_or(&written));
        }
        self.marked(marked, mark.content.clone());
        self.out.close();
    }

    pub(super) fn cross_reference(&mut self, marked: &Marked, mark: &Mark, is_macro: bool) {
        let written = marked.plain(mark.target.clone());
        let span = marked.span(mark);
        let target = self.reference_target(&written, is_macro, &span);
        // Only a page of the site has a title to show.
        let needs_text = mark.content.is_empty() && matches!(target, Target::DocumentUrl(_));
        self.open_link(target, AttributeList::of_macro(&marked.plain(mark.list.clone())), span);
        self.out.text(if needs_text { &written } else { "" });
        self.marked(marked, mark.content.clone());
        self.out.close();
    }

    /// What the target of `<<…>>` or of an `xref:` macro leads to.
    pub(super) fn reference_target(&mut self, written: &str, is_macro: bool, span: &Span) -> Target {
        let has_extension =
            |path: &str| url::name_of(path).rsplit([':', '@']).next().is_some_and(|name| name.contains('.'));
        let own_name = || {
            ["docname", "docfilesuffix"].map(|name| self.attributes.text(name).unwrap_or_default()).concat()
        };
        let (path, id) = match written.split_once('#') {
            Some(("", "")) => (own_name(), ""),
            Some(("", id)) => return Target::Id(id.to_owned()),
            Some((path, id)) => (path.to_owned(), id),
            None if is_macro && has_extension(written) => (written.to_owned(), ""),
            None => return Target::Id(written.to_owned()),
        };
        let file = if has_extension(&path) { path.clone() } else { format!("{path}.adoc") };
        let target = self.resource(&file, Family::Page, id, span);
        target.unwrap_or_else(|| Target::Document { path, id: (!id.is_empty()).then(|| id.to_owned()) })
    }

    /// What a resource id leads to, in an Antora component. Elsewhere, one is reported.
    pub(super) fn resource(
        &mut self,
        id: &str,
        usual: Family,
        fragment: &str,
        span: &Span,
    ) -> Option<Target> {
        if self.page.is_none() && resource_ids::is_certain(id) {
            self.out.report(resource_ids::foreign(id, span));
        }
        resource_ids::target(self.page.as_ref()?, id, usual, fragment, self.context.config)
    }

    pub(super) fn open_link(&mut self, target: Target, list: AttributeList, span: Span) {
        if let Some(id) = &list.id {
            self.out.anchor(Anchor::new(id, span.clone()));
        }
        let style = match list.get("xrefstyle").or(self.attributes.get("xrefstyle")) {
            None => LabelStyle::Title,
            Some("short") => LabelStyle::Short,
            Some("full") => LabelStyle::Full,
            Some(_) => LabelStyle::Basic,
        };
        let window = list.get("window");
        let relations = [("noopener", window == Some("_blank")), ("nofollow", false)];
        let relations =
            relations.into_iter().filter(|(name, is_implied)| *is_implied || list.has_option(name));
        let relations = relations.map(|relation| relation.0).collect::<Vec<_>>().join(" ");
        let mut attributes = Attributes::default();
        for (name, value) in [("title", list.get("title")), ("target", window), ("rel", Some(&relations))] {
            value.filter(|value| !value.is_empty()).into_iter().for_each(|value| attributes.set(name, value));
        }
        attributes.classes = list.roles;
        let link = Link { reference: Reference { target, span }, style };
        self.out.open_with(Kind::Link(Box::new(link)), attributes, None);
    }

    pub(super) fn inline_anchor(&mut self, marked: &Marked, mark: &Mark) {
        let mut anchor = Anchor::new(marked.plain(mark.target.clone()), marked.span(mark));
        if !mark.content.is_empty() {
            anchor.label.reftext =
                Some(as_label(self.capture(|this| _ = this.marked(marked, mark.content.clone()))));
        }
        self.out.anchor(anchor);
    }

    pub(super) fn footnote(&mut self, marked: &Marked, mark: &Mark) {
        let name = Some(marked.plain(mark.target.clone())).filter(|name| !name.is_empty());
        let footnote = Box::new(Footnote { name, number: None });
        self.out.leaf_at(Kind::FootnoteMark(footnote.clone()), marked.span(mark));
        if !mark.content.is_empty() {
            self.out.open_at(Kind::Footnote(footnote), marked.span(mark));
            self.marked(marked, mark.content.clone());
            self.out.close();
        }
    }

    pub(super) fn index_term(&mut self, marked: &Marked, mark: &Mark, is_shown: bool) {
        let start = mark.content.start;
        let levels = attribute_list::items(marked.text().text[mark.content.clone()].as_bytes());
        let levels = levels
            .filter(|item| item.name.is_none())
            .map(|item| start + item.value.start..start + item.value.end);
        let ranges: Vec<_> = if is_shown { vec![mark.content.clone()] } else { levels.take(3).collect() };
        let terms: Vec<_> =
            ranges.into_iter().map(|range| self.capture(|this| _ = this.marked(marked, range))).collect();
        let levels = terms.iter().map(|term| term.plain_text()).filter(|level| !level.is_empty()).collect();
        self.out.leaf_at(Kind::IndexTerm(Box::new(IndexTerm { levels })), marked.span(mark));
        if is_shown {
            terms.into_iter().for_each(|term| self.out.append(term));
        }
    }
}
