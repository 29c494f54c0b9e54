//! Tera, and its errors as faults at a template's file and line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use tera::{Context, ErrorKind, Tera};

use super::files::TEMPLATES;
use bindery_base::diagnostic::{Code, Diagnostic, Fatal, SourceFile, Span};

/// Under this prefix a site's template finds the built-in one that it replaces.
const BUILT_IN: &str = "default/";

/// The built-in templates and a site's own, parsed.
pub struct Templates {
    tera: Tera,
    files: BTreeMap<String, Arc<SourceFile>>,
    is_customised: bool,
}

impl Templates {
    pub fn parse(own: BTreeMap<String, Arc<SourceFile>>) -> Result<Templates, Fatal> {
        let is_customised = !own.is_empty();
        let mut files = own;
        for (name, text) in TEMPLATES {
            let file = SourceFile::new(format!("(built-in)/templates/{name}"), *text);
            if is_customised {
                files.insert(format!("{BUILT_IN}{name}"), file.clone());
            }
            files.entry((*name).to_owned()).or_insert(file);
        }
        let mut tera = Tera::new();
        // Whatever its name, a template ends up in a page.
        tera.autoescape_on([""]);
        let added = tera.add_raw_templates(files.iter().map(|(name, file)| (name, &file.text)));
        let templates = Templates { tera, files, is_customised };
        added.map_err(|error| templates.fault(&error, "page.html"))?;
        Ok(templates)
    }

    pub fn is_customised(&self) -> bool {
        self.is_customised
    }

    /// `length` is roughly that of the result.
    pub fn render(&self, name: &str, context: &Context, length: usize) -> Result<Vec<u8>, Fatal> {
        let mut page = Vec::with_capacity(length);
        self.tera.render_to(name, context, &mut page).map_err(|error| self.fault(&error, name))?;
        Ok(page)
    }

    /// An error that names no template is laid at the start of `entry`.
    fn fault(&self, error: &tera::Error, entry: &str) -> Fatal {
        let text = error.to_string();
        let located = match error.kind() {
            ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
                self.span(report.filename(), report.span().range.clone()).zip(Some(report.message()))
            }
            ErrorKind::MissingParent { current, parent } => self.mention(current, parent).zip(Some(&*text)),
            ErrorKind::CircularExtend { tpl, inheritance_chain: chain }
            | ErrorKind::CircularInclude { tpl, include_chain: chain } => {
                let names = || std::iter::once(tpl).chain(chain);
                let mut mentions =
                    names().flat_map(|name| names().filter_map(|other| self.mention(name, other)));
                mentions.find(|span| span.file.path.is_absolute()).zip(Some(&*text))
            }
            _ => self.reported(&text),
        };
        let named = || text.split('`').rev().find_map(|name| self.files.get(name));
        let (span, message) =
            located.unwrap_or_else(|| (Span::new(named().unwrap_or(&self.files[entry]), 0..0), &text));
        let is_cycle = matches!(error.kind(), ErrorKind::CircularExtend { .. });
        let help = is_cycle.then(|| format!("a built-in template is also named `{BUILT_IN}NAME.html`"));
        Diagnostic::new(Code::Template, span, message).with_help(help).into()
    }

    fn span(&self, template: &str, range: Range<usize>) -> Option<Span> {
        Some(Span::new(self.files.get(template)?, range))
    }

    /// Where `template` names `other`, in quotes.
    fn mention(&self, template: &str, other: &str) -> Option<Span> {
        let text = &self.files.get(template)?.text;
        let (at, _) = text.match_indices(other).find(|(at, _)| text[..*at].ends_with(['"', '\'', '`']))?;
        self.span(template, at..at + other.len())
    }

    /// Tera gives an unknown filter, block or include only as text: `error: MESSAGE\n --> NAME:LINE:COLUMN`.
    fn reported<'a>(&self, report: &'a str) -> Option<(Span, &'a str)> {
        let mut lines = report.lines();
        let message = lines.next()?.strip_prefix("error: ")?;
        let mut place = lines.next()?.trim_start().strip_prefix("--> ")?.rsplitn(3, ':');
        let mut index = || place.next()?.parse::<usize>().ok()?.checked_sub(1);
        let (column, line) = (index()?, index()?);
        let line = Span::whole(self.files.get(place.next()?)?).lines().nth(line)?;
        let (at, _) = line.text().char_indices().nth(column)?;
        Some((line.slice(at..at + 1), message))
    }
}
