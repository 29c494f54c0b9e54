//! An author's HTML as the model's own kinds, for the writers that cannot pass it on.

use std::borrow::Cow;

use crate::{
    Attributes, Builder, Cell, Content, Element, Event, HeadingKind, Html, HtmlValue, Image, Kind, List,
    Marker, Reference, TablePart,
};
use bindery_base::diagnostic::Span;
use bindery_base::source::MAX_NESTING;

/// Elements whose start ends an open one of their group, and the element that bounds the search for that.
const SIBLINGS: &[(&[&str], &[&str])] = &[
    (&["li"], &["ul", "ol"]),
    (&["dt", "dd"], &["dl"]),
    (&["td", "th"], &["tr", "table"]),
    (&["tr"], &["table"]),
    (&["thead", "tbody", "tfoot"], &["table"]),
];
/// Elements that only a browser can show.
const FOREIGN: &[&str] = &["audio", "canvas", "embed", "iframe", "object", "svg", "video"];

/// The content with `<em>` as emphasis, `<table>` as a table and so on. Of other tags only the text and ids are
/// left, but for the start tags of what only a browser can show, such as `<svg>`: a writer reports those.
pub fn interpret(content: &Content) -> Cow<'_, Content> {
    if !content.elements().any(|element| matches!(element.kind(), Kind::Html(_))) {
        return Cow::Borrowed(content);
    }
    let mut interpreter = Interpreter { out: Builder::default(), open: Vec::new() };
    for event in content.nodes().events() {
        match event {
            Event::Text(text) => interpreter.text(text),
            Event::Open(element) => match element.kind() {
                Kind::Html(html) => interpreter.token(element, html),
                kind => {
                    interpreter.out.open_with(
                        kind.clone(),
                        element.attributes().clone(),
                        element.span().cloned(),
                    );
                    interpreter.open.push(None);
                }
            },
            Event::Close(element) if matches!(element.kind(), Kind::Html(_)) => {}
            Event::Close(_) => interpreter.close_from(interpreter.open.iter().rposition(Option::is_none)),
        }
    }
    Cow::Owned(interpreter.out.finish().0)
}

struct Interpreter<'a> {
    out: Builder,
    /// The name of each open element, or `None` for one that is not HTML.
    open: Vec<Option<&'a str>>,
}

impl<'a> Interpreter<'a> {
    fn text(&mut self, text: &str) {
        let holds_no_text = |kind: &Kind| {
            matches!(kind, Kind::List(_) | Kind::Terms | Kind::Table(_) | Kind::Rows(_) | Kind::Row)
        };
        if !self.out.open_kinds().next().is_some_and(holds_no_text) || !text.trim().is_empty() {
            self.out.text(text);
        }
    }

    fn token(&mut self, element: Element, html: &'a Html) {
        match html {
            Html::Start { name, attributes, is_self_closing } => {
                self.start(element, name, Values(attributes), *is_self_closing)
            }
            Html::End { name } => self.close_from(self.find(&[name], &[])),
            Html::Verbatim(_) => {}
        }
    }

    fn start(&mut self, element: Element, name: &'a str, values: Values, is_self_closing: bool) {
        let span = element.span().cloned();
        let mut attributes = Attributes { anchor: element.anchor().cloned(), ..Attributes::default() };
        if FOREIGN.contains(&name) {
            self.out.open_with(element.kind().clone(), attributes, span);
            return self.out.close();
        }
        attributes.classes.extend(values.text("class").unwrap_or("").split_whitespace().map(String::from));
        attributes.classes.extend(values.text("data-search-exclude").map(|_| "no-search".into()));
        let is_unsearched = attributes.classes.iter().any(|class| class == "no-search");
        let kind = kind_of(name, values, span.as_ref()).or(is_unsearched.then_some(Kind::Span));
        let Some(kind) = kind.filter(|_| self.open.len() < MAX_NESTING) else {
            return attributes.anchor.into_iter().for_each(|anchor| self.out.anchor(anchor));
        };
        if kind.is_block() {
            self.close_from(self.find(&["p"], &["td", "th", "li", "dd"]));
        }
        if let Some((group, bounds)) = SIBLINGS.iter().find(|(group, _)| group.contains(&name)) {
            self.close_from(self.find(group, bounds));
        }
        if name == "tr" && self.open.last() == Some(&Some("table")) {
            self.out.open(Kind::Rows(TablePart::Body));
            self.open.push(Some("tbody"));
        }
        for name in ["title", "width", "height"] {
            values.text(name).into_iter().for_each(|value| attributes.set(name, value));
        }
        self.out.open_with(kind, attributes, span);
        if is_self_closing || super::is_void(name) { self.out.close() } else { self.open.push(Some(name)) }
    }

    /// The innermost open element of one of these names, within any of `bounds` and any that is not HTML.
    fn find(&self, names: &[&str], bounds: &[&str]) -> Option<usize> {
        let ends_search =
            |open: &Option<&str>| open.is_none_or(|name| names.contains(&name) || bounds.contains(&name));
        let at = self.open.iter().rposition(ends_search)?;
        names.contains(&self.open[at]?).then_some(at)
    }

    fn close_from(&mut self, depth: Option<usize>) {
        self.open.drain(depth.unwrap_or(self.open.len())..).for_each(|_| self.out.close());
    }
}

#[derive(Clone, Copy)]
struct Values<'a>(&'a [(String, HtmlValue)]);

impl<'a> Values<'a> {
    fn text(self, name: &str) -> Option<&'a str> {
        self.0.iter().find_map(|(own, value)| match value {
            HtmlValue::Text(text) if own == name => Some(text.as_str()),
            _ => None,
        })
    }

    fn url(self, name: &str) -> Option<Reference> {
        self.0.iter().find_map(|(own, value)| match value {
            HtmlValue::Urls(urls) if own == name => Some(urls.first()?.0.clone()),
            _ => None,
        })
    }

    fn number<T: std::str::FromStr>(self, name: &str) -> Option<T> {
        self.text(name)?.trim().parse().ok()
    }
}

fn kind_of(name: &str, values: Values, span: Option<&Span>) -> Option<Kind> {
    let cell = |cell: Cell| {
        let (columns, rows) = (values.number("colspan").unwrap_or(1), values.number("rowspan").unwrap_or(1));
        Kind::Cell(Cell { columns: u16::max(columns, 1), rows: u32::max(rows, 1), ..cell })
    };
    Some(match name {
        "p" => Kind::Paragraph,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
            Kind::heading(name.as_bytes()[1] - b'0', HeadingKind::Section)
        }
        "div" | "section" | "article" | "header" | "footer" | "nav" | "center" => Kind::Group,
        "aside" => Kind::Sidebar,
        "blockquote" => Kind::Quote,
        "figure" => Kind::Figure,
        "details" => Kind::Folded { is_open: values.text("open").is_some() },
        "summary" | "caption" | "figcaption" => Kind::Title(None),
        "ul" => Kind::list(Marker::Bullet),
        "ol" => {
            Kind::List(List { marker: Marker::Decimal, start: values.number("start"), is_reversed: false })
        }
        "li" => Kind::Item,
        "dl" => Kind::Terms,
        "dt" => Kind::Term,
        "dd" => Kind::Description,
        "table" => Kind::Table(Box::default()),
        "thead" => Kind::Rows(TablePart::Head),
        "tbody" => Kind::Rows(TablePart::Body),
        "tfoot" => Kind::Rows(TablePart::Foot),
        "tr" => Kind::Row,
        "td" => cell(Cell::DATA),
        "th" => cell(Cell::HEADER),
        "pre" => Kind::Preformatted { is_listing: false },
        "hr" => Kind::Rule,
        "em" | "i" | "var" | "dfn" => Kind::Emphasis,
        "strong" | "b" => Kind::Strong,
        "code" | "tt" | "samp" => Kind::Code,
        "del" | "s" | "strike" => Kind::Deleted,
        "ins" => Kind::Inserted,
        "mark" => Kind::Marked,
        "sup" => Kind::Superscript,
        "sub" => Kind::Subscript,
        "kbd" => Kind::Keyboard,
        "cite" => Kind::Work,
        "abbr" => Kind::Abbreviation,
        "br" => Kind::LineBreak,
        "wbr" => Kind::WordBreak,
        "input" if values.text("type") == Some("checkbox") => {
            Kind::Checkbox { is_checked: values.text("checked").is_some() }
        }
        "a" => Kind::link(values.url("href")?.target, span?.clone()),
        "img" => Kind::Image(Box::new(Image {
            source: values.url("src")?,
            description: values.text("alt").unwrap_or("").to_owned(),
        })),
        _ => return None,
    })
}
