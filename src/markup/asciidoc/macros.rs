//! Macros that the parser does not know: a site's own, `sym:`, `defsym:`, `cite:` and `citenp:`.
//!
//! The parser has no extension API. So each call is masked by a token before parsing, wherever it stands.
//! The parse tree then tells what the token is: a call where macros are substituted, and otherwise the
//! text that it hides.

use std::borrow::Cow;
use std::ops::Range;

use tera::{ErrorKind, Tera};

use super::attributes::{is_name, is_word};
use super::chunk::GUARD;
use crate::config::Config;
use crate::diagnostic::{Fatal, Span};

/// A token starts with a letter, as a call does, so that the markup before it is read the same way.
const LEAD: char = 'm';
/// The rest of a token is the call's number between these noncharacters.
const OPEN: char = '\u{FDD0}';
const CLOSE: char = '\u{FDD1}';
const BUILT_IN: [&str; 4] = ["sym", "defsym", "cite", "citenp"];
/// No call is longer. It keeps the search for a call's end from growing with the text.
const MAX_CALL_BYTES: usize = 2048;

pub struct Macros {
    templates: Tera,
    names: Vec<String>,
}

impl Macros {
    pub fn new(config: &Config) -> Result<Self, Fatal> {
        let mut templates = Tera::new();
        for (name, template) in &config.site.macros {
            if !is_name(name) || !name.is_ascii() {
                return Err(config.fault(template, format!("`{name}` cannot be the name of a macro")).into());
            }
            templates.add_raw_template(name, template.get_ref()).map_err(|error| {
                config.fault(
                    template,
                    format!("the macro `{name}` is not a valid template: {}", reason(&error)),
                )
            })?;
        }
        Ok(Macros { templates, names: config.site.macros.keys().cloned().collect() })
    }

    /// Whether `[macros]` has this name.
    pub fn defines(&self, name: &str) -> bool {
        self.names.iter().any(|defined| defined == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// The AsciiDoc that a site's macro yields.
    pub fn expand(&self, name: &str, target: &str, arguments: &[String]) -> Result<String, String> {
        let mut context = tera::Context::new();
        context.insert("target", target);
        context.insert("args", arguments);
        self.templates.render(name, &context).map_err(|error| reason(&error))
    }

    /// The calls in `text`, with any backslash before them.
    fn find(&self, text: &str, with_site_macros: bool) -> Vec<Range<usize>> {
        let mut calls: Vec<Range<usize>> = Vec::new();
        for colon in memchr::memchr_iter(b':', text.as_bytes()) {
            let from = calls.last().map_or(0, |call| call.end);
            let Some(before) = text.get(from..colon) else { continue };
            let site_names = self.names().filter(|_| with_site_macros);
            let names = site_names.chain(BUILT_IN).filter(|name| before.ends_with(name));
            let Some(name) = names.max_by_key(|name| name.len()) else { continue };
            let start = colon - name.len();
            if can_precede_call(&text[from..start])
                && let Some(length) = call_length(&text[colon + 1..])
            {
                calls.push(start - usize::from(text[from..start].ends_with('\\'))..colon + 1 + length);
            }
        }
        calls
    }
}

fn reason(error: &tera::Error) -> String {
    match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => report.message().to_owned(),
        _ => error.to_string(),
    }
}

/// A name is no call in the midst of a word, nor in another macro's target, as in `xref:insn:add[]`.
fn can_precede_call(before: &str) -> bool {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(256))..];
    let word = near.rsplit(|c: char| c.is_whitespace() || "[]".contains(c)).next().unwrap_or("");
    !word.ends_with(char::is_alphanumeric)
        && !["xref:", "link:", "anchor:", "image:", "://"].iter().any(|opener| word.contains(opener))
}

/// The length of the `target[arguments]` that `rest` starts with.
fn call_length(rest: &str) -> Option<usize> {
    let rest = &rest[..rest.floor_char_boundary(MAX_CALL_BYTES)];
    let open = rest
        .find(|c: char| c.is_whitespace() || "[]".contains(c))
        .filter(|&at| rest[at..].starts_with('['))?;
    let (close, _) = rest.match_indices(']').find(|(at, _)| !rest[..*at].ends_with('\\'))?;
    let is_in_reference = rest[..open].contains(">>") && !rest[..open].ends_with(">>");
    // The arguments may be wrapped, but do not run on into another block or cell.
    let wraps = rest[open..close].split('\n').skip(1).all(|line| line.trim_start().starts_with(is_word));
    (wraps && !is_in_reference).then_some(close + 1)
}

/// A macro call as it was written.
#[derive(Clone)]
pub struct Call {
    pub written: String,
    /// `None` within an attribute's value.
    pub span: Option<Span>,
}

impl Call {
    /// The name, the target, and what is in the brackets.
    pub fn parts(&self) -> (&str, &str, &str) {
        let (name, rest) = self.written.split_once(':').unwrap_or_default();
        let (target, rest) = rest.split_once('[').unwrap_or_default();
        (name, target, rest.strip_suffix(']').unwrap_or(rest))
    }
}

/// Text with a token for each call.
#[derive(Default)]
pub struct Masked {
    pub text: String,
    /// The end of each token or added guard, and that place in the original.
    ends: Vec<(usize, usize)>,
}

impl Masked {
    /// Appends a range of the original. The parser takes `x << 2 and y >> 3` for a reference, so a guard
    /// parts each `<<` that starts none.
    fn copy(&mut self, text: &str, range: Range<usize>) {
        let mut copied = range.start;
        for at in memchr::memchr_iter(b'<', text[range.clone()].as_bytes()).map(|at| range.start + at) {
            let Some(rest) = text[at..].strip_prefix("<<") else { continue };
            // A line of them is a page break.
            let ends_line = rest.bytes().take(80).find(|&byte| byte != b'<') == Some(b'\n');
            if !ends_line && !rest.starts_with(|c| is_word(c) || "#/.:{".contains(c)) {
                self.text.push_str(&text[copied..=at]);
                self.text.push(GUARD);
                copied = at + 1;
                self.ends.push((self.text.len(), copied));
            }
        }
        self.text.push_str(&text[copied..range.end]);
    }

    /// The place in the original of an offset that is not within a token.
    pub fn original(&self, offset: usize) -> usize {
        let passed = &self.ends[..self.ends.partition_point(|end| end.0 <= offset)];
        passed.last().map_or(offset, |(masked, original)| original + (offset - masked))
    }
}

/// The calls that tokens stand for.
#[derive(Default)]
pub struct Calls(Vec<Call>);

/// A stretch of masked text.
pub enum Part<'a> {
    Text(&'a str),
    Call(usize),
}

impl Calls {
    /// `span` says where a range of `text` was written.
    pub fn mask(
        &mut self,
        text: &str,
        macros: &Macros,
        with_site_macros: bool,
        span: impl Fn(Range<usize>) -> Option<Span>,
    ) -> Masked {
        // An author's own noncharacter must not pass for a token. Its stand-in is as long.
        let text =
            if has_marks(text) { Cow::from(text.replace([OPEN, CLOSE], "\u{FFFD}")) } else { text.into() };
        let text = &*text;
        let mut masked = Masked { text: String::with_capacity(text.len()), ends: Vec::new() };
        let mut copied = 0;
        for range in macros.find(text, with_site_macros) {
            masked.copy(text, copied..range.start);
            masked.text.push_str(&format!("{LEAD}{OPEN}{}{CLOSE}", self.0.len()));
            masked.ends.push((masked.text.len(), range.end));
            copied = range.end;
            self.0.push(Call { written: text[range.clone()].to_owned(), span: span(range) });
        }
        masked.copy(text, copied..text.len());
        masked
    }

    pub fn get(&self, number: usize) -> Option<&Call> {
        self.0.get(number)
    }

    /// The text as its author wrote it: no tokens and no guards.
    pub fn restore<'t>(&self, masked: &'t str) -> Cow<'t, str> {
        if !has_marks(masked) {
            return masked.into();
        }
        let text = |part| match part {
            Part::Text(text) => text,
            Part::Call(number) => self.get(number).map_or("", |call| &call.written),
        };
        parts(masked).map(text).collect::<String>().into()
    }
}

/// Whether the text may hold a token or guard. All three marks start with this byte.
pub fn has_marks(masked: &str) -> bool {
    memchr::memchr(0xEF, masked.as_bytes()).is_some()
}

/// The text and the tokens, without guards.
pub fn parts(masked: &str) -> impl Iterator<Item = Part<'_>> {
    masked.split_inclusive([OPEN, CLOSE, GUARD]).map(|part| {
        let text = match part.strip_suffix(OPEN) {
            Some(text) => text.strip_suffix(LEAD).unwrap_or(text),
            None => part.trim_end_matches([CLOSE, GUARD]),
        };
        text.parse().ok().filter(|_| part.ends_with(CLOSE)).map_or(Part::Text(text), Part::Call)
    })
}
