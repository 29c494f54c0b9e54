//! Markdown's spans: links, images, and code.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType};

use super::fold_label;
use super::writer::Writer;
use bindery_base::config::Dialect;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::Markup;
use bindery_model::{Attributes, Footnote, Image, Kind, Reference, SymbolForm, Target};

/// A link's URL and title, and where the URL was written.
struct Destination {
    url: String,
    title: String,
    span: Span,
}

impl<'a> Writer<'a> {
    /// Writes an event that has no children.
    pub fn leaf(&mut self, event: Event<'a>, range: Range<usize>) {
        match event {
            Event::Text(text) => self.prose(text, range),
            Event::Code(code) => {
                // In MkDocs, `#!c` names the language of a span.
                let named = code
                    .strip_prefix("#!")
                    .filter(|_| self.has(Dialect::MkDocs))
                    .and_then(|rest| rest.split_once(' '));
                let bare = named.filter(|(name, _)| !name.contains('/')).map_or(&*code, |(_, bare)| bare);
                self.out.text_in(Kind::Code, &self.lifted.restore(bare))
            }
            Event::InlineMath(formula) => self.inline_math(&self.lifted.restore(&formula), range),
            Event::DisplayMath(formula) => self.display_math(&self.lifted.restore(&formula), range),
            Event::Html(html) | Event::InlineHtml(html) => self.inline_html(&html, range),
            Event::FootnoteReference(label) => {
                let mark = Footnote { name: Some(fold_label(&label)), number: None };
                self.out.leaf_at(Kind::FootnoteMark(Box::new(mark)), self.span(range));
            }
            Event::SoftBreak => self.out.text("\n"),
            Event::HardBreak => {
                self.out.leaf(Kind::LineBreak);
                self.out.text("\n");
            }
            Event::Rule => self.out.leaf_at(Kind::Rule, self.span(range)),
            Event::TaskListMarker(is_checked) => self.out.leaf(Kind::Checkbox { is_checked }),
            Event::Start(_) | Event::End(_) => unreachable!("elements are written by `children`"),
        }
    }

    pub fn link(&mut self, kind: LinkType, url: &str, title: &str, label: &str, range: Range<usize>) {
        let (target, span, title) = match self.destination(kind, url, title, label, &range) {
            None => (self.symbol(label, SymbolForm::Label), self.span(range.clone()), String::new()),
            Some(Destination { url, span, .. }) if self.is_template(&url) => {
                let message =
                    "this URL holds a placeholder that no plugin has filled, so its link is shown as text";
                self.out.report(Diagnostic::new(Code::ForeignSyntax, span, message));
                return self.children();
            }
            // Authors wrap an icon so to colour it. A link with no text would show the page's title.
            Some(Destination { url, .. }) if url == "#" && self.written(&range).ends_with(":](#)") => {
                return self.children();
            }
            Some(Destination { url, title, span }) => match url.strip_prefix("sym:") {
                Some(name) => {
                    (self.symbol(&bindery_base::url::decode(name), SymbolForm::Explicit), span, title)
                }
                None => (self.target(url, &span, false), span, title),
            },
        };
        let shows_name = kind == LinkType::Autolink && matches!(target, Target::Symbol { .. });
        self.out.open_with(Kind::link(target, span), titled(title), Some(self.span(range)));
        self.prose.unlinkable += 1;
        if kind == LinkType::Autolink {
            // It shows its URL as that was written.
            let url = self.skip_children();
            self.out.text(if shows_name { "" } else { &url });
        } else {
            self.children()
        }
        self.prose.unlinkable = self.prose.unlinkable.saturating_sub(1);
        self.out.close();
    }

    pub fn image(&mut self, kind: LinkType, url: &str, title: &str, label: &str, range: Range<usize>) {
        let description = self.skip_children();
        let Some(Destination { url, title, span }) = self.destination(kind, url, title, label, &range) else {
            let message = format!("the link label `{label}` is not defined");
            self.out.report(
                Diagnostic::new(Code::UndefinedLabel, self.span(range.clone()), message).about(label),
            );
            return self.out.text(&self.lifted.restore(self.written(&range)));
        };
        let image = Image { source: Reference { target: self.target(url, &span, true), span }, description };
        self.out.open_with(Kind::Image(Box::new(image)), titled(title), Some(self.span(range)));
        self.out.close();
    }

    /// In a file that MyST includes, a path starts from the page, unless an option of the include says otherwise.
    fn target(&self, url: String, span: &Span, is_image: bool) -> Target {
        let Some(options) = self.nested.include_options.filter(|_| span.included_at.is_some()) else {
            return Target::Url(url);
        };
        let option = if is_image { "relative-images" } else { "relative-docs" };
        let is_from_file =
            options.iter().any(|(name, start)| name == option && (is_image || url.starts_with(start)));
        // Any other may be the name of a label.
        let path = bindery_base::url::split(&url).0;
        let is_path =
            !bindery_base::url::is_absolute(&url) && (is_image || Markup::of(path.as_ref()).is_some());
        if is_path && !is_from_file { Target::DocumentUrl(url) } else { Target::Url(url) }
    }

    /// Whether a URL is such as `{{#API}}/a.html`, in a dialect whose plugins replace such parts.
    fn is_template(&self, url: &str) -> bool {
        (self.has(Dialect::MkDocs) || self.has(Dialect::MdBook))
            && url.split_once("{{").is_some_and(|(_, rest)| rest.contains("}}"))
    }

    pub fn symbol(&self, name: &str, form: SymbolForm) -> Target {
        Target::Symbol { name: name.to_owned(), scope: self.prose.scope.clone(), form }
    }

    /// `None` when nothing defines the label.
    fn destination(
        &mut self,
        kind: LinkType,
        url: &str,
        title: &str,
        label: &str,
        range: &Range<usize>,
    ) -> Option<Destination> {
        let written = match kind {
            LinkType::ReferenceUnknown | LinkType::CollapsedUnknown | LinkType::ShortcutUnknown => {
                let shared = self.nested.definition(label)?;
                return Some(Destination { url: shared.url, title: shared.title, span: shared.span });
            }
            LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut => {
                if self.events.is_last_reference(url.len() + title.len()) {
                    let message = "the URLs of reference links exceed the limit of the page's own size; later ones stay text";
                    self.out.report(Diagnostic::new(Code::Limit, self.span(range.clone()), message));
                }
                self.events
                    .definitions()
                    .get(label)
                    .map_or(range.clone(), |definition| definition.span.clone())
            }
            _ => range.clone(),
        };
        let at = offset_within(&self.source.text()[written.clone()], url).map(|at| written.start + at);
        let span = self.span(at.map_or(written, |at| at..at + url.len()));
        let scheme = if kind == LinkType::Email { "mailto:" } else { "" };
        Some(Destination { url: [scheme, url].concat(), title: title.to_owned(), span })
    }
}

fn titled(title: String) -> Attributes {
    let named = if title.is_empty() { Vec::new() } else { vec![("title".to_owned(), title)] };
    Attributes { named, ..Attributes::default() }
}

/// Where `url` stands in the source of a link or definition, unless it is written with escapes.
fn offset_within(source: &str, url: &str) -> Option<usize> {
    let after = |bracket: usize| source[bracket + 1..].strip_prefix(['(', ':']);
    let rest = memchr::memrchr_iter(b']', source.as_bytes()).find_map(after)?.trim_start();
    let rest = rest.strip_prefix('<').unwrap_or(rest);
    (!url.is_empty() && rest.starts_with(url)).then(|| source.len() - rest.len())
}
