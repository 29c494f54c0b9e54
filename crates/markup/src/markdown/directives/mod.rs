//! What is expanded before parsing: `{{#include}}`, `{{#attr}}`, `{{#title}}`, `[include "…"]` and `--8<--`.

mod mdbook;
mod mlir;
mod snippets;

use std::ops::Range;
use std::path::Path;

use super::scan::blocks::{Blocks, Line, LineKind};
use super::scan::mkdocs::INDENTED_BLOCKS;
use crate::Context;
use bindery_base::config::Dialect;
use bindery_base::diagnostic::{Code, Diagnostic, Span, did_you_mean, neighbours};
use bindery_base::source::{Expanded, Includer, LineRange, Markup, Selection, is_marker};
use bindery_base::text::range_in;
use bindery_model::{Document, front_matter};

pub const NAMES: [&str; 6] = ["include", "rustdoc_include", "attr", "title", "playground", "playpen"];
/// No path is longer. It bounds the search for a directive's end.
const LONGEST_DIRECTIVE: usize = 4096;

struct TextDirective<'a> {
    range: Range<usize>,
    name: &'a str,
    argument: &'a str,
}

struct Expander<'a> {
    context: Context<'a>,
    includer: Includer<'a>,
    out: Expanded,
    document: Document,
    /// The last text ended a line, and the next line still needs the prefix of its list or quote.
    owes_prefix: bool,
    /// The blocks that are open where the last line of `out` starts, when that was last looked at.
    blocks: Blocks,
    /// That line, as far as it went.
    last_line: Range<usize>,
}

/// The text to parse, and a document with what expanding it found.
pub fn expand(source: &Span, context: Context) -> (Expanded, Document) {
    let (includer, out) = (Includer::new(context.reader), Expanded::of(&source.slice(0..0)));
    let mut expander = Expander {
        context,
        includer,
        out,
        document: Document::default(),
        owes_prefix: false,
        blocks: Blocks::default(),
        last_line: 0..0,
    };
    expander.expand(source, "");
    for name in context.config.site.markdown.snippets.append.iter().filter(|_| source.included_at.is_none()) {
        let (at, name) = (&context.config.span(name), name.get_ref());
        expander.out.push_generated("\n\n", at);
        let diagnostic = expander.snippet(name, at).err();
        expander.document.diagnostics.extend(diagnostic);
    }
    expander.document.includes = expander.includer.included_files();
    let text =
        if expander.includer.is_exhausted() { Expanded::of(&source.slice(0..0)) } else { expander.out };
    (text, expander.document)
}

/// Text that expands to just what it holds.
pub fn escape(text: &Expanded) -> Expanded {
    let starts = directives(text.text(), true).into_iter().map(|directive| directive.range.start);
    text.spliced(starts.map(|at| (at..at, "\\".to_owned()))).into_owned()
}

impl Expander<'_> {
    /// Appends `source`, with `prefix` before each line but the first.
    fn expand(&mut self, source: &Span, prefix: &str) {
        let text = source.text();
        let mut copied = 0;
        let mut found = directives(text, is_markdown(&source.file.path));
        if self.context.config.has_snippets() {
            let snippet = |(range, name): (_, Option<_>)| TextDirective {
                range,
                name: "snippet",
                argument: name.unwrap_or(""),
            };
            found.extend(snippets::find(text).into_iter().map(snippet));
            settle(&mut found);
        }
        if self.is_mdbook() {
            // To mdBook, `{{ #include }}` with no path is text.
            found.retain(|directive| !directive.argument.is_empty() || directive.name == "snippet");
        }
        for directive in found {
            let start = directive.range.start;
            if self.includer.is_exhausted() {
                return;
            }
            if text[copied..start].ends_with('\\') {
                self.copy(&source.slice(copied..start - 1), prefix);
                copied = start;
                continue;
            }
            self.copy(&source.slice(copied..start), prefix);
            copied = directive.range.end;
            let at = source.slice(directive.range.clone());
            self.pay_prefix(prefix, &at);
            let result = match directive.name {
                "attr" => self.attribute(directive.argument, &at),
                "snippet" if directive.argument.is_empty() => Ok(()),
                "snippet" => self.snippet(directive.argument, &at),
                "title" => {
                    self.document.meta.title = Some(directive.argument.to_owned());
                    Ok(())
                }
                "playground" | "playpen" if !self.is_mdbook() => {
                    Err(Diagnostic::new(Code::Unsupported, at.clone(), "Bindery has no playground")
                        .with_help("write `{{#include}}` in a fenced listing".to_owned()))
                }
                _ => self.include(&directive, &at),
            };
            if let Err(diagnostic) = result {
                self.document.diagnostics.push(diagnostic);
                self.out.push_source(&at);
            }
        }
        self.copy(&source.slice(copied..text.len()), prefix);
    }

    /// What keeps further lines in the lists and quotes of the line that the output has reached.
    fn prefix(&mut self) -> String {
        let (text, is_mkdocs) = (self.out.text(), self.context.config.has_dialect(Dialect::MkDocs));
        let Range { mut start, end } = self.last_line;
        for end in memchr::memchr_iter(b'\n', &text.as_bytes()[end..]).map(|length| end + length + 1) {
            let line = self.blocks.read(&text[std::mem::replace(&mut start, end)..end]);
            let has_body = is_mkdocs && INDENTED_BLOCKS.iter().any(|(mark, _)| line.text.starts_with(mark));
            if has_body
                && matches!(line.kind, LineKind::Text | LineKind::Continuation)
                && line.text.contains(char::is_alphabetic)
            {
                self.blocks.start_body(line);
            }
        }
        self.last_line = start..text.len();
        let line = format!("{}words", &text[start..text.floor_char_boundary(start + LONGEST_DIRECTIVE)]);
        self.blocks.clone().read(&line).prefix()
    }

    fn attribute(&mut self, name: &str, at: &Span) -> Result<(), Diagnostic> {
        let attributes = &self.context.config.attributes;
        let value = attributes.get(&name.to_lowercase()).and_then(Option::as_ref).ok_or_else(|| {
            Diagnostic::new(
                Code::UndefinedAttribute,
                at.clone(),
                format!("the attribute `{name}` has no value"),
            )
            .about(name)
            .with_help(did_you_mean(name, neighbours(attributes, name)))
        })?;
        self.out.push_generated(value, at);
        self.includer.check_size(&self.out, at)
    }

    fn is_mdbook(&self) -> bool {
        self.context.config.has_dialect(Dialect::MdBook)
    }

    fn include(&mut self, directive: &TextDirective, at: &Span) -> Result<(), Diagnostic> {
        let prefix = &self.prefix();
        let is_playground = directive.name.starts_with("play");
        let mut words = directive.argument.split_whitespace();
        let argument = if is_playground { words.next().unwrap_or("") } else { directive.argument };
        let (target, selection) = parse_include(argument).ok_or_else(|| {
            Diagnostic::new(Code::BadInclude, at.clone(), format!("cannot make out the include `{argument}`"))
                .with_help(
                    "write `file`, `file:region`, `file:10`, `file:10:20`, `file:10:` or `file::20`"
                        .to_owned(),
                )
        })?;
        let target = &*if at.text().starts_with('[') {
            mlir::upwards(target, at, self.context)
        } else {
            target.to_owned()
        };
        let mut runs = self.select(target, &selection, at)?;
        if directive.name == "rustdoc_include" && self.is_mdbook() && selection != Selection::Whole {
            return self.with_rest_hidden(target, &runs, at, prefix);
        }
        if !is_markdown(Path::new(target)) {
            runs = runs.iter().flat_map(without_markers).collect();
        } else if selection == Selection::Whole {
            runs = runs.iter().map(|whole| front_matter::split(whole).rest).collect();
        }
        if is_playground {
            self.out
                .push_generated(&format!("````rust {}\n{prefix}", words.collect::<Vec<_>>().join(" ")), at);
        }
        self.expand_runs(runs, at, prefix);
        if is_playground {
            self.out.push_generated(&format!("\n{prefix}````"), at);
        }
        Ok(())
    }

    /// Appends what the directive at `at` stands for.
    fn expand_runs(&mut self, mut runs: Vec<Span>, at: &Span, prefix: &str) {
        // The directive's own line has a line end.
        if let Some(last) = runs.last_mut() {
            *last = last.slice(0..last.text().strip_suffix('\n').unwrap_or(last.text()).len());
        }
        for run in &runs {
            self.expand(run, prefix);
        }
        self.pay_prefix(prefix, at);
    }

    fn copy(&mut self, span: &Span, prefix: &str) {
        if prefix.is_empty() {
            return self.out.push_source(span);
        }
        for line in span.lines() {
            self.pay_prefix(prefix, &line);
            self.out.push_source(&line);
            self.owes_prefix = line.text().ends_with('\n');
            if let Err(diagnostic) = self.includer.check_size(&self.out, &line) {
                return self.document.diagnostics.push(diagnostic);
            }
        }
    }

    fn pay_prefix(&mut self, prefix: &str, line: &Span) {
        if std::mem::take(&mut self.owes_prefix) {
            self.out.push_generated(prefix, &line.slice(0..0));
        }
    }
}

fn is_markdown(path: &Path) -> bool {
    Markup::of(path) == Some(Markup::Markdown)
}

fn without_markers(run: &Span) -> Vec<Span> {
    let mut runs: Vec<Span> = Vec::new();
    for line in run.lines().filter(|line| !is_marker(line.text())) {
        if !runs.last_mut().is_some_and(|last| last.absorb(&line)) {
            runs.push(line);
        }
    }
    runs
}

fn directives(text: &str, is_markdown: bool) -> Vec<TextDirective<'_>> {
    let braced =
        memchr::memmem::find_iter(text.as_bytes(), "{{").filter_map(|start| braced_directive(text, start));
    let mut found: Vec<_> = braced.collect();
    if is_markdown && text.contains("[include \"") {
        found.extend(bracketed_includes(text));
    }
    settle(&mut found);
    found
}

/// Puts directives in order, and drops each that lies within another.
fn settle(found: &mut Vec<TextDirective>) {
    found.sort_by_key(|directive| directive.range.start);
    found.dedup_by(|next, previous| next.range.start < previous.range.end);
}

fn braced_directive(text: &str, start: usize) -> Option<TextDirective<'_>> {
    let window = &text[start..text.floor_char_boundary(start + LONGEST_DIRECTIVE)];
    let body = window[2..].trim_start_matches(' ').strip_prefix('#')?;
    let name = NAMES
        .into_iter()
        .find(|name| body.strip_prefix(name).is_some_and(|rest| rest.starts_with([' ', '\t'])))?;
    let rest = &body[name.len()..];
    let argument = &rest[..memchr::memmem::find(rest.as_bytes(), b"}}")?];
    let range = start..range_in(text, argument).end + 2;
    (!argument.contains('\n')).then(|| TextDirective { range, name, argument: argument.trim() })
}

/// MLIR's form, which counts only on a line of its own outside listings.
fn bracketed_includes<'a>(text: &'a str) -> impl Iterator<Item = TextDirective<'a>> {
    let directive = move |line: Line<'a>| {
        let argument = line.text.strip_prefix("[include \"")?.strip_suffix("\"]")?;
        Some(TextDirective { range: range_in(text, line.text), name: "include", argument })
    };
    Blocks::of(text).filter(|line| line.kind != LineKind::Fenced).filter_map(directive)
}

fn parse_include(argument: &str) -> Option<(&str, Selection)> {
    let (path, part) = argument.split_once(':').unwrap_or((argument, ""));
    let path = path.trim().trim_matches('"');
    let part = part.trim().trim_end_matches('"');
    let selection = match LineRange::parse(part, ':') {
        _ if part.is_empty() => Selection::Whole,
        Some(range) => Selection::Lines(vec![range]),
        None if part.contains(':') => return None,
        None => Selection::Regions(vec![part.to_owned()]),
    };
    (!path.is_empty()).then_some((path, selection))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_follow_lists_and_quotes() {
        let prefix = |line| Blocks::default().read(line).prefix();
        assert_eq!(prefix("> 10. - see "), ">       ");
        assert_eq!(prefix("-x "), "");
    }

    #[test]
    fn directives_are_in_order_and_apart() {
        let mut random = fastrand::Rng::with_seed(4);
        let words =
            ["{{", "#include ", "#attr ", "}}", "\n", "[include \"", "\"]", "```", "é", ":", "1", " ", "\\"];
        let mut seen = 0;
        for _ in 0..20_000 {
            let text: String = (0..12).map(|_| words[random.usize(..words.len())]).collect();
            let found = directives(&text, true);
            seen += found.len();
            assert!(found.is_sorted_by(|a, b| a.range.end <= b.range.start), "{text:?}");
            for directive in found {
                assert!(text[directive.range].contains(directive.argument));
                assert!(parse_include(directive.argument).is_none_or(|(path, _)| !path.is_empty()));
            }
        }
        assert!(seen > 100);
    }
}
