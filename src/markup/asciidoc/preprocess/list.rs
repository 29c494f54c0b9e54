//! Lists. The parser nests them wrongly and loses some terms, so it is never shown one. Each list and each
//! item is written as a delimited block, which [`LIST`] or [`ITEM`] marks for the renderer.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::line::Line;
use super::output::Output;
use crate::markup::asciidoc::chunk::GUARD;

/// The attribute of a list. Its value is `bullets`, `terms`, `callouts` or a style of numbering.
pub const LIST: &str = "bindery-list";
/// The attribute of an item. Its value is `checked`, `unchecked`, `source` (of a bibliography) or `plain`.
pub const ITEM: &str = "bindery-item";

const DOT_STYLES: [&str; 5] = ["arabic", "loweralpha", "lowerroman", "upperalpha", "upperroman"];

/// The line that starts an item.
pub struct Item<'a> {
    /// The value of [`LIST`].
    kind: &'static str,
    /// What the items of one list have in common.
    mark: &'a str,
    /// The number that the author gave it.
    number: Option<u32>,
    term: Option<&'a str>,
    text: &'a str,
}

impl<'a> Item<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        static MARKED: LazyLock<Regex> = LazyLock::new(|| {
            let pattern =
                r"^(?:[ \t]*(?:-|\*+|•|\.+|[0-9]+\.|[a-zA-Z]\.|[IVX]+\)|[ivx]+\))|<(?:[0-9]+|\.)>)[ \t]";
            Regex::new(pattern).expect("a valid pattern")
        });
        let Some(found) = MARKED.find(line) else { return Item::parse_term(line.trim_start()) };
        let written = found.as_str().trim();
        let letter = written.as_bytes()[0];
        let (kind, mark, number) = match letter {
            b'<' => ("callouts", "<>", None),
            b'.' => (*DOT_STYLES.get(written.len() - 1).unwrap_or(&"arabic"), written, None),
            b'0'..=b'9' => ("arabic", "1.", written.trim_end_matches('.').parse().ok()),
            b'a'..=b'z' if written.ends_with(')') => ("lowerroman", "i)", None),
            b'A'..=b'Z' if written.ends_with(')') => ("upperroman", "I)", None),
            b'a'..=b'z' => ("loweralpha", "a.", Some(u32::from(letter - b'a') + 1)),
            b'A'..=b'Z' => ("upperalpha", "A.", Some(u32::from(letter - b'A') + 1)),
            _ => ("bullets", written, None),
        };
        Some(Item { kind, mark, number, term: None, text: line[found.end()..].trim_start() })
    }

    fn parse_term(line: &'a str) -> Option<Self> {
        memchr::memchr2_iter(b':', b';', line.as_bytes()).filter(|&at| at > 0).find_map(|at| {
            let mark = ["::::", ":::", "::", ";;"].into_iter().find(|mark| line[at..].starts_with(mark))?;
            let text = &line[at + mark.len()..];
            let item =
                Item { kind: "terms", mark, number: None, term: Some(&line[..at]), text: text.trim_start() };
            (text.is_empty() || text.starts_with([' ', '\t'])).then_some(item)
        })
    }

    pub fn has_text(&self) -> bool {
        !self.text.is_empty()
    }
}

/// The lists that are open within one block, outermost first, each with its latest item.
#[derive(Default)]
pub struct Lists(Vec<OpenList>);

struct OpenList {
    mark: String,
    holds_terms: bool,
    closer: String,
}

impl Lists {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the item is the next of an open list.
    pub fn continue_with(&self, item: &Item) -> bool {
        self.0.iter().any(|list| list.mark == item.mark)
    }

    /// Whether the item belongs to these lists although a blank line comes before it.
    pub fn reach(&self, item: &Item) -> bool {
        item.kind != "callouts" || self.0.first().is_some_and(|list| list.mark == item.mark)
    }

    /// How many lists a `+` leaves open. It ends a list of callouts that lies within another list.
    pub fn kept_by_continuation(&self) -> usize {
        self.0.iter().skip(1).position(|list| list.mark == "<>").map_or(self.0.len(), |at| at + 1)
    }

    /// How many lists enclose the outermost list of terms.
    pub fn outside_terms(&self) -> Option<usize> {
        self.0.iter().position(|list| list.holds_terms)
    }

    /// Starts an item, in the list that it continues or else in a new one. `metadata` stands above it.
    pub fn add(&mut self, item: &Item, metadata: Vec<Line>, line: &Line, out: &mut Output) {
        let own = self.0.iter().position(|list| list.mark == item.mark);
        if let Some(own) = own {
            self.close_to(own + 1, line, out);
            out.generated(&format!("\n{}*\n", self.0[own].closer), &line.origin);
        }
        out.generated("\n", &line.origin);
        // An author's own `start` comes later, and wins.
        if let (None, Some(number @ 2..)) = (own, item.number) {
            out.generated(&format!("[start={number}]\n"), &line.origin);
        }
        metadata.iter().for_each(|line| out.part(&line.text, line));
        if own.is_none() {
            let closer = out.nest(line);
            out.generated(&format!("[{LIST}={}]\n\n{closer}\n", item.kind), &line.origin);
            self.0.push(OpenList { mark: item.mark.to_owned(), holds_terms: item.term.is_some(), closer });
        }
        let (state, lead, text) =
            if item.kind == "bullets" { bullet(item.text) } else { ("plain", String::new(), item.text) };
        let closer = self.0.last().map_or("", |list| &list.closer);
        out.generated(&format!("[{ITEM}={state}]\n\n{closer}*\n"), &line.origin);
        if let Some(term) = item.term {
            start_text("", term, line, out);
            out.generated("\n", &line.origin);
        }
        if item.has_text() {
            start_text(&lead, text, line, out);
        }
    }

    /// Closes all but the outermost `kept` lists.
    pub fn close_to(&mut self, kept: usize, line: &Line, out: &mut Output) {
        for OpenList { closer, .. } in self.0.drain(kept.min(self.0.len())..).rev() {
            out.generated(&format!("\n{closer}*\n{closer}\n\n"), &line.origin);
            out.unnest();
        }
    }
}

/// Starts the paragraph that is an item's own text or term. Its first line is a guard, so that the parser
/// looks for no markup of a block in it.
pub fn start_text(lead: &str, text: &str, line: &Line, out: &mut Output) {
    out.generated(&format!("{GUARD}\n{lead}"), &line.origin);
    let text = out.run_counters(text);
    out.line(&text, line, super::line::could_end_paragraph(&text));
}

/// The line with a guard after each mark of a term. The parser looks for those even in a listing's first line.
pub fn without_terms(line: &str) -> Cow<'_, str> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(::|;;)(\s|$)").expect("a valid pattern"));
    MARK.replace_all(line, format!("${{1}}{GUARD}${{2}}"))
}

/// The value of [`ITEM`] for a bullet, what to write for the mark that its text starts with, and the rest.
fn bullet(text: &str) -> (&'static str, String, &str) {
    if let Some((anchor, rest)) = text.strip_prefix("[[[").and_then(|rest| rest.split_once("]]]"))
        && let (id, label) = anchor.split_once(',').unwrap_or((anchor, anchor))
        && super::line::is_id(id)
    {
        let label = format!("&#91;{}&#93;", label.trim());
        return ("source", format!("[[{id},{label}]]{label}"), rest);
    }
    match text.split_at_checked(4) {
        Some(("[ ] ", rest)) => ("unchecked", String::new(), rest),
        Some(("[x] " | "[*] ", rest)) => ("checked", String::new(), rest),
        _ => ("plain", String::new(), text),
    }
}
