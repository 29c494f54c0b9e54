//! Calls in the syntax of a dialect. The parser does not know them, so each is lifted out of the text first
//! and leaves a placeholder. Its body is compiled by itself when the writer reaches that.

mod blocks;
mod formulas;
mod known_shortcodes;
mod lines;
mod shortcodes;
mod slashes;
mod tags;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use super::nested::Nested;
use super::writer::Writer;
use crate::components::{Argument, Body, Call, Component, Host};
use crate::site_components;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, did_you_mean};
use bindery_base::source::Expanded;
use bindery_model::{Anchor, Builder, Kind, Repeats};
pub use lines::{Line, lines};

/// Each finds the outermost calls of one syntax, if the site has that syntax, or text that the parser would misread.
const SCANNERS: &[fn(&Expanded, &Config) -> Vec<Found>] = &[
    blocks::find,
    slashes::find,
    formulas::find,
    shortcodes::find,
    tags::find,
    lines::backticks_in_fences,
    lines::tabs_after_fences,
];

/// Something in the text that the parser must not see.
pub struct Found {
    pub range: Range<usize>,
    pub meaning: Meaning,
}

pub enum Meaning {
    /// Other text, which is parsed in its place.
    Text(String),
    Call(Box<Written>),
    /// The text stays.
    Fault(Diagnostic),
}

/// A call as it was written.
pub struct Written {
    pub name: String,
    pub arguments: Vec<String>,
    pub options: Vec<(String, String)>,
    pub id: Option<String>,
    pub classes: Vec<String>,
    pub title: Option<Expanded>,
    pub body: Option<Expanded>,
    /// Calls that make up its body, as the tabs of a set do.
    pub parts: Vec<Written>,
    /// It stands on lines of its own.
    pub is_block: bool,
    /// Whether HTML in its body is kept on a site that leaves HTML out. By default it is as around the call.
    pub keeps_html: Option<bool>,
    /// How many shortcodes stand before it in its text.
    pub ordinal: usize,
    /// Its first line.
    pub span: bindery_base::diagnostic::Span,
}

impl Written {
    pub fn new(name: &str, is_block: bool, span: bindery_base::diagnostic::Span) -> Self {
        Written {
            name: name.to_owned(),
            arguments: Vec::new(),
            options: Vec::new(),
            id: None,
            classes: Vec::new(),
            title: None,
            body: None,
            parts: Vec::new(),
            is_block,
            keeps_html: None,
            ordinal: 0,
            span,
        }
    }

    fn option(&self, name: &str) -> Option<&str> {
        self.options
            .iter()
            .find(|(own, value)| own.eq_ignore_ascii_case(name) && !value.is_empty())
            .map(|(_, value)| &**value)
    }
}

/// The calls that were lifted out of a text, each with its source.
#[derive(Default)]
pub struct Lifted(Vec<(Written, String)>);

/// The text with a placeholder for each call. `None` if there is nothing to lift.
pub fn lift(text: &Expanded, config: &Config, out: &mut Builder) -> Option<(Expanded, Lifted)> {
    let mut found: Vec<Found> = SCANNERS.iter().flat_map(|scan| scan(text, config)).collect();
    found.first()?;
    found.sort_by_key(|found| found.range.start);
    // A call that is commented out stays so. Its placeholder would end the comment.
    let comments = lines::comments(text.text());
    found.retain(|Found { range, meaning }| {
        let comment = comments.get(comments.partition_point(|comment| comment.end <= range.start));
        matches!(meaning, Meaning::Text(_)) || comment.is_none_or(|comment| range.start < comment.start)
    });
    let (mut rest, mut lifted, mut copied) = (text.excerpt(0..0), Lifted::default(), 0);
    for Found { range, meaning } in found {
        // What lies within another call is found again in its body.
        if range.start < copied {
            continue;
        }
        rest.push_from(text, copied..range.start);
        copied = range.end;
        match meaning {
            Meaning::Text(other) => rest.push_generated(&other, &text.span(range)),
            Meaning::Call(call) => {
                let number = lifted.0.len();
                // A comment is a block that ends with its line, and an autolink is never a block.
                let placeholder =
                    if call.is_block { format!("<!--call:{number}-->") } else { format!("<call:{number}>") };
                rest.push_generated(&placeholder, &call.span);
                lifted.0.push((*call, text.text()[range].to_owned()));
            }
            Meaning::Fault(fault) => {
                out.report(fault);
                copied = range.start;
            }
        }
    }
    rest.push_from(text, copied..text.text().len());
    Some((rest, lifted))
}

impl Lifted {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The range of the first placeholder in `text`, and the number of its call.
    pub fn find(&self, text: &str) -> Option<(Range<usize>, usize)> {
        self.0.first()?;
        text.match_indices("call:").find_map(|(at, _)| {
            let digits = text[at + 5..].bytes().take_while(u8::is_ascii_digit).count();
            let number: usize = text[at + 5..at + 5 + digits].parse().ok()?;
            let (open, close) = if self.0.get(number)?.0.is_block { ("<!--", "-->") } else { ("<", ">") };
            let is_whole = text[..at].ends_with(open) && text[at + 5 + digits..].starts_with(close);
            is_whole.then(|| (at - open.len()..at + 5 + digits + close.len(), number))
        })
    }

    /// Code with each call in it as it was written.
    pub fn restore<'t>(&self, code: &'t str) -> Cow<'t, str> {
        let (mut restored, mut rest) = (String::new(), code);
        while let Some((range, number)) = self.find(rest) {
            restored.extend([&rest[..range.start], &self.0[number].1]);
            rest = &rest[range.end..];
        }
        if restored.is_empty() { code.into() } else { (restored + rest).into() }
    }
}

impl Writer<'_> {
    /// Writes the call whose placeholder is all of `text`, if there is one.
    pub fn placeholder(&mut self, text: &str) -> bool {
        let found = self.lifted.find(text).filter(|(range, _)| range.len() == text.len());
        found.inspect(|&(_, number)| self.lifted_call(number)).is_some()
    }

    pub fn lifted_call(&mut self, number: usize) {
        let written = &self.lifted.0[number].0;
        self.with_host(|host, out| write(written, host, out));
    }
}

/// Compiles what the call's component takes, and hands it over.
pub fn write(written: &Written, host: &mut Nested, out: &mut Builder) {
    let Written { name, span, .. } = written;
    let config = host.context.config;
    let keeps_html = config.site.markdown.raw_html || written.keeps_html.unwrap_or(host.keeps_html);
    let host = &mut host.with_html(keeps_html);
    let is_own = site_components::defines(config, name);
    let component = Component::named(name).filter(|_| !is_own);
    let mut call = Call::new(name, span.clone());
    (call.arguments, call.options) = (written.arguments.clone(), written.options.clone());
    call.attributes.anchor =
        written.id.as_ref().map(|id| Anchor::generated(id.clone(), Repeats::GITHUB, span.clone()));
    call.attributes.classes = written.classes.clone();
    call.text = written.body.clone();
    match &written.title {
        Some(title) if component.is_some_and(|component| component.argument == Argument::Text) => {
            call.arguments.insert(0, title.text().to_owned())
        }
        Some(title) => {
            out.open(Kind::Span);
            host.spans(title, out);
            call.title = Some(out.take_children());
        }
        None => {}
    }
    if component.is_none_or(|component| component.body == Body::Blocks) {
        out.open(Kind::Group);
        for body in written.body.iter().filter(|body| !body.text().trim().is_empty()) {
            if written.is_block || body.text().contains('\n') {
                host.blocks(body, out)
            } else {
                host.spans(body, out)
            }
        }
        written.parts.iter().for_each(|part| write(part, host, out));
        call.body = out.take_children();
    }
    if let Some(component) = component {
        (component.write)(call, out, host);
    } else if is_own {
        site_components::write(call, out, host.context);
    } else {
        let known = Component::names().chain(config.site.components.keys().map(String::as_str));
        let help =
            did_you_mean(name, known).unwrap_or_else(|| "define it under `[components]` in site.toml".into());
        let message = format!("no component is named `{name}`, so only its body is shown");
        out.report(Diagnostic::new(Code::UnknownMacro, span.clone(), message).about(name).with_help(help));
        // Without a body, this argument most often holds the words that the sentence needs.
        out.text(written.option("text").filter(|_| written.body.is_none()).unwrap_or(""));
        out.append(call.body);
    }
}

/// Whether only indentation stands before `range` on its first line, and nothing after it on its last.
fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (
        text[..range.start].trim_end_matches([' ', '\t', '>']),
        text[range.end..].trim_start_matches([' ', '\t']),
    );
    (before.is_empty() || before.ends_with('\n')) && (after.is_empty() || after.starts_with('\n'))
}

/// The text between a call's two ends, without the line ends next to those or the margin that its lines share.
fn body_between(text: &Expanded, range: Range<usize>) -> Expanded {
    let inside = &text.text()[range.clone()];
    let Some((first, rest)) = inside.split_once('\n').filter(|(first, _)| first.trim().is_empty()) else {
        return text.excerpt(range);
    };
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let rest = rest.trim_end_matches([' ', '\t']);
    let margin = rest.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let mut start = range.start + first.len() + 1;
    let mut body = text.excerpt(start..start);
    for line in rest.split_inclusive('\n') {
        body.push_from(text, start + indent(line).min(margin)..start + line.len());
        start += line.len();
    }
    body
}

/// Reads `a "b c" name=value name="d e"` into the call.
fn read_arguments(mut text: &str, call: &mut Written) {
    loop {
        text = text.trim_start();
        if text.is_empty() {
            return;
        }
        let name_length =
            text.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).unwrap_or(text.len());
        let named = text[name_length..].trim_start().strip_prefix('=').filter(|_| name_length > 0);
        let (value, rest) = read_value(named.map_or(text, str::trim_start));
        match named {
            Some(_) => call.options.push((text[..name_length].to_owned(), value)),
            None => call.arguments.push(value),
        }
        text = rest;
    }
}

/// A word or a quoted string, and what follows it.
fn read_value(text: &str) -> (String, &str) {
    let Some(quote) = text.chars().next().filter(|c| "\"'`".contains(*c)) else {
        let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        return (word.to_owned(), rest);
    };
    let inside = &text[1..];
    let ends = |&(at, _): &(usize, &str)| quote != '"' || !inside[..at].ends_with('\\');
    let end = inside.match_indices(quote).find(ends).map_or(inside.len(), |(at, _)| at);
    (inside[..end].replace("\\\"", "\""), inside.get(end + 1..).unwrap_or(""))
}

/// Pairs each start with the end of its name, by their places in `marks`: a name, and whether it is an end.
fn pair<'n>(marks: impl Iterator<Item = (&'n str, bool)>) -> rustc_hash::FxHashMap<usize, usize> {
    let (mut open, mut pairs) =
        (rustc_hash::FxHashMap::<&str, Vec<usize>>::default(), rustc_hash::FxHashMap::default());
    for (index, (name, is_end)) in marks.enumerate() {
        let starts = open.entry(name).or_default();
        if is_end { pairs.extend(starts.pop().map(|start| (start, index))) } else { starts.push(index) }
    }
    pairs
}
