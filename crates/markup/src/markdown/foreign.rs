//! Another generator's markup, which a reader would see as junk.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use memchr::memmem::Finder;
use regex::Regex;

use super::directives::NAMES;
use super::writer::Writer;
use bindery_base::config::{Config, Dialect};
use bindery_base::diagnostic::{Code, Diagnostic, did_you_mean};

struct Syntax {
    /// What every use holds. Looking for it is quicker than the pattern.
    hint: &'static str,
    /// Its first group is what the warning points to.
    pattern: &'static str,
    what: &'static str,
    /// The dialect that reads it.
    dialect: Option<Dialect>,
}

#[rustfmt::skip]
const SYNTAXES: &[Syntax] = &[
    Syntax { hint: "{{", pattern: r"(\{\{[<%]\s*[\w./-]*\w)[^\n]*?(?:[>%]\}\}|$)", what: "a Hugo shortcode", dialect: Some(Dialect::Hugo) },
    Syntax { hint: "{{", pattern: r"(\{\{\s*#[\w-]+)[^\n]*?\}\}", what: "a directive that Bindery does not have", dialect: None },
    Syntax { hint: "{%", pattern: r"(?:^|[^{])(\{%)-?(?:\s*$|\s*[a-z][\w-]*(?:\s*$|\s[^\n]*%\}|%\}))", what: "a tag of Jinja or Liquid", dialect: None },
    Syntax { hint: "!!!", pattern: r#"^[ \t>]*(?:[-*+] +)?(!!!) ?[\w-]+(?: +[\w-]+)*(?: +".*")? *$"#, what: "an MkDocs admonition", dialect: Some(Dialect::MkDocs) },
    Syntax { hint: "???", pattern: r#"^[ \t>]*(\?\?\?)\+? (?:[\w-]+|(?:[\w-]+ +)*".*") *$"#, what: "a folded block of MkDocs", dialect: Some(Dialect::MkDocs) },
    Syntax { hint: "===", pattern: r#"^[ \t>]*(===)[!+]* +".*" *$"#, what: "an MkDocs tab", dialect: Some(Dialect::MkDocs) },
    Syntax { hint: "8<-", pattern: r"^[ \t>]*(-+8<-+)(?:\s|$)", what: "an MkDocs snippet", dialect: Some(Dialect::MkDocs) },
    Syntax { hint: ":::", pattern: r"(?:^|>)[ \t]*(:::+ ?\{[\w:-]+\})", what: "a MyST directive", dialect: Some(Dialect::Myst) },
    Syntax { hint: ":::", pattern: r"(?:^|>)[ \t]*(?:#+ *)?(:::+) ?\w", what: "a block that mkdocstrings or another plugin fills", dialect: None },
    Syntax { hint: "}`", pattern: r"(?:^|[^$\\\w{`])(\{[a-z][\w:-]*\})`", what: "a MyST role", dialect: Some(Dialect::Myst) },
    Syntax { hint: ")=", pattern: r"^(\([\w.:-]+\)=) *$", what: "a MyST label", dialect: Some(Dialect::Myst) },
];

const VERSION_NOTE: &str = "a note of the plugin version-annotations";

/// What the plugins of MkDocs read. It is sought only in that dialect.
#[rustfmt::skip]
const OF_PLUGINS: &[Syntax] = &[
    Syntax { hint: "{{", pattern: r"(?:^|[^{$])(\{\{)\s*[A-Za-z_][\w.]*\s*(?:\(|\}\}|\|)", what: "a variable or macro that no plugin has filled", dialect: None },
    Syntax { hint: "+++ ", pattern: r"^[ \t>]*(\+\+\+) v?[0-9]+\.[0-9.]+ *$", what: VERSION_NOTE, dialect: None },
    Syntax { hint: "+/- ", pattern: r"^[ \t>]*(\+/-) v?[0-9]+\.[0-9.]+ *$", what: VERSION_NOTE, dialect: None },
    Syntax { hint: "--- ", pattern: r"^[ \t>]*(---) v?[0-9]+\.[0-9.]+ *$", what: VERSION_NOTE, dialect: None },
];

/// Each syntax, with what finds its hint, and its pattern once that is needed. Those of plugins come last.
static SEARCHES: LazyLock<Vec<(&Syntax, Finder, OnceLock<Regex>)>> = LazyLock::new(|| {
    let syntaxes = SYNTAXES.iter().chain(OF_PLUGINS);
    syntaxes.map(|syntax| (syntax, Finder::new(syntax.hint), OnceLock::new())).collect()
});

/// Where a text seems to have foreign markup, last first. Only what the parser takes for prose is reported.
pub struct Suspects(Vec<(Range<usize>, &'static Syntax)>);

impl Suspects {
    pub fn find(text: &str, config: &Config) -> Suspects {
        let sought =
            if config.has_dialect(Dialect::MkDocs) { &SEARCHES[..] } else { &SEARCHES[..SYNTAXES.len()] };
        let mut suspects = Vec::new();
        for &(syntax, ref hint, ref pattern) in sought {
            let mut line = 0..0;
            for at in hint.find_iter(text.as_bytes()) {
                if at < line.end {
                    continue;
                }
                line = text[..at].rfind('\n').map_or(0, |end| end + 1)
                    ..text[at..].find('\n').map_or(text.len(), |end| at + end);
                let pattern = pattern
                    .get_or_init(|| Regex::new(&ascii_classes(syntax.pattern)).expect("a valid pattern"));
                let marks = pattern.captures_iter(&text[line.clone()]).filter_map(|found| found.get(1));
                suspects
                    .extend(marks.map(|mark| (line.start + mark.start()..line.start + mark.end(), syntax)));
            }
        }
        suspects.sort_by_key(|suspect| std::cmp::Reverse(suspect.0.start));
        Suspects(suspects)
    }
}

/// Unicode's classes take a hundred times as long to compile.
fn ascii_classes(pattern: &str) -> String {
    pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\s", "[ \t]")
}

impl Writer<'_> {
    /// Reports the foreign markup that starts in a run of prose.
    pub fn report_foreign(&mut self, prose: &Range<usize>) {
        while let Some((range, syntax)) = self.prose.suspects.0.pop_if(|suspect| suspect.0.start < prose.end)
        {
            if range.start >= prose.start {
                self.foreign(range, syntax.what, syntax.dialect);
            }
        }
    }

    /// Reports a fence such as ```` ```{note} ````.
    pub fn report_foreign_fence(&mut self, info: &str, range: &Range<usize>) {
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^\{[a-z][a-z:_-]{2,}\}").expect("a valid pattern"));
        if info.starts_with('{') && NAME.is_match(info) {
            let line = self.written(range).lines().next().unwrap_or("");
            self.foreign(range.start..range.start + line.len(), "a MyST directive", Some(Dialect::Myst));
        }
    }

    fn foreign(&mut self, range: Range<usize>, what: &str, dialect: Option<Dialect>) {
        let (written, span) = (self.written(&range), self.span(range));
        let is_escaped = span.file.text[..span.range().start].ends_with('\\');
        let help = match dialect {
            _ if is_escaped => return,
            // The dialect has reported it, or it was quoted.
            Some(dialect) if self.has(dialect) => return,
            Some(dialect) => Some(
                format!("add \"{}\" to `dialects` in site.toml", format!("{dialect:?}").to_lowercase())
                    .into(),
            ),
            None => match written.trim_start_matches(['{', '#', ' ']) {
                // Ours that failed have been reported, and the others are a template language's.
                name if NAMES.contains(&name) || ["if", "each", "unless", "with"].contains(&name) => return,
                name => did_you_mean(name, NAMES),
            },
        };
        let message = format!("this is {what}, and is shown as it is written");
        self.out.report(Diagnostic::new(Code::ForeignSyntax, span, message).with_help(help));
    }
}
