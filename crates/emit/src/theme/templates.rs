//! Tera, and its errors as diagnostics at a template's file and line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use tera::{Context, ErrorKind, Tera};

use super::files::TEMPLATES;
use bindery_base::diagnostic::{Code, Diagnostic, Fatal, SourceFile, Span};
use bindery_base::metering;

/// Under this prefix a site's template finds the built-in one that it replaces.
const BUILT_IN: &str = "default/";
/// How often a site's templates may read a page's content, beyond the usual limit on their work.
const READS_OF_PAGE: usize = 16;

/// The built-in templates and a site's own, parsed.
pub struct Templates {
    tera: Tera,
    files: BTreeMap<String, Arc<SourceFile>>,
    /// The same templates with their work counted, if the site has any of its own.
    metered: Option<Tera>,
}

impl Templates {
    pub fn parse(own: BTreeMap<String, Arc<SourceFile>>) -> Result<Templates, Fatal> {
        let is_customised = !own.is_empty();
        // Only with these can a site's template repeat a built-in one.
        let repeats = own.values().any(|file| file.text.contains("include") || file.text.contains("super"));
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
        let mut templates = Templates { tera, files, metered: None };
        added.map_err(|error| templates.failure(&error, "page.html"))?;
        if is_customised {
            let mut tera = metering::templates();
            tera.autoescape_on([""]);
            let text = |file: &SourceFile| match repeats || file.path.is_absolute() {
                true => metering::metered(&file.text),
                false => file.text.clone(),
            };
            let added = tera.add_raw_templates(templates.files.iter().map(|(name, file)| (name, text(file))));
            added.map_err(|error| templates.failure(&error, "page.html"))?;
            templates.metered = Some(tera);
        }
        Ok(templates)
    }

    pub fn is_customised(&self) -> bool {
        self.metered.is_some()
    }

    /// Renders a page. `length` is roughly that of the result.
    pub fn render(&self, name: &str, context: &Context, length: usize) -> Result<Vec<u8>, Fatal> {
        let mut page = Vec::with_capacity(length);
        if let Some(metered) = &self.metered {
            metering::start(READS_OF_PAGE * length);
            match metered.render_to(name, context, &mut page) {
                Ok(()) => return Ok(page),
                Err(error) if metering::is_exceeded() => return Err(self.past_limit(&error, name)),
                // The templates as they were written fail in the same way, at the right column.
                Err(_) => page.clear(),
            }
        }
        self.tera.render_to(name, context, &mut page).map_err(|error| self.failure(&error, name))?;
        Ok(page)
    }

    /// Metering keeps a template's lines, but not its columns.
    fn past_limit(&self, error: &tera::Error, entry: &str) -> Fatal {
        let ErrorKind::RenderingError(report) = error.kind() else { return self.failure(error, entry) };
        let file = Span::whole(self.files.get(report.filename()).unwrap_or(&self.files[entry]));
        let line = file.lines().take(report.span().start_line).last().unwrap_or(file.slice(0..0));
        Diagnostic::new(Code::Limit, line, format!("this template failed: {}", report.message())).into()
    }

    /// An error that names no template is laid at the start of `entry`.
    fn failure(&self, error: &tera::Error, entry: &str) -> Fatal {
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
