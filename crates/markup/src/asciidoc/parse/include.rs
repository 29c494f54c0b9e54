//! The `include::` directive and its options.

use std::path::Path;

use super::Preprocessor;
use super::line::{Holds, block_macro};
use crate::asciidoc::attribute_list::AttributeList;
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::indent::reindented;
use crate::asciidoc::{resource_ids, styles};
use bindery_base::config::resources::{Family, Resource};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::{normalize, relative_path};
use bindery_base::source::{Expanded, LineRange, Selection};
use std::ffi::OsStr;

impl Preprocessor<'_> {
    /// Reads in the file that a line names, if it names one.
    pub(super) fn meet_include(&mut self, line: Excerpt) -> bool {
        if let Some((name, target, options)) = block_macro(line.text).filter(|found| !found.1.is_empty()) {
            if name == "include" {
                self.include(target, line.part(options), line, false);
                return true;
            }
            if styles::is_diagram(name) && self.parser.is_between_blocks() {
                self.parser
                    .line(Excerpt::whole(&Expanded::generated(&format!("[{name},{options}]"), &line.span())));
                let code = self.read(target, &AttributeList::default(), line);
                self.file_block(code, line);
                return true;
            }
        }
        if self.parser.holds() == Holds::Table
            && let Some(at) = line.text.rfind("include::")
            && line.text[..at].trim_end().ends_with('|')
            && let Some((_, target, options)) = block_macro(&line.text[at..])
        {
            self.parser.line(line.slice(0..at));
            self.include(target, line.part(options), line.part(&line.text[at..]), true);
            return true;
        }
        false
    }

    /// With `is_cell`, the directive follows the `|` of a table cell, and a `|` in the file starts no other.
    fn include(&mut self, target: &str, options: Excerpt, directive: Excerpt, is_cell: bool) {
        let options = AttributeList::of_macro(&self.parser.out.substitute_text(options));
        if target == "sample" && !is_cell {
            return self.include_sample(&options, directive);
        }
        if target == "contribute"
            && let Some(guide) = self.parser.out.attributes.text("guide-name")
        {
            return self.include_invitation(options.get("guide-name").unwrap_or(&guide), directive);
        }
        let mut text = match self.read(target, &options, directive) {
            Ok(text) => text,
            Err(diagnostic) if options.has_option("optional") && diagnostic.code == Code::MissingInclude => {
                return;
            }
            Err(diagnostic) => {
                self.parser.out.diagnostics.push(diagnostic);
                // The page shows where its content is missing, and an enclosing block keeps its shape.
                return self.parser.line(directive);
            }
        };
        if is_cell {
            let bars = text.text().match_indices('|').map(|(at, _)| (at..at + 1, "\\|"));
            text = Excerpt::whole(&text).edited(bars);
        }
        let outer_offset = self.parser.out.level_offset();
        let offset = options.get("leveloffset");
        if let Some(offset) = offset {
            self.parser.separate_blocks(directive);
            self.parser.out.set_level_offset(offset);
        }
        self.included_lines(Excerpt::whole(&text));
        if offset.is_some() {
            self.parser.separate_blocks(directive);
            self.parser.out.set_level_offset("0");
            self.parser.out.set_level_offset(&format!("{outer_offset:+}"));
        }
    }

    fn included_lines(&mut self, text: Excerpt) {
        let file = text.slice(0..0).span();
        if is_asciidoc(&file.file.path) {
            let depth = self.parser.open_blocks();
            self.lines(text);
            if !self.is_done() {
                self.parser.end_file(&file, depth);
            }
        } else {
            text.lines().for_each(|line| self.parser.code_line(line, &file));
        }
    }

    /// Adds a listing or diagram whose lines are those of a file.
    pub(super) fn file_block(&mut self, code: Result<Expanded, Diagnostic>, directive: Excerpt) {
        match code {
            Ok(code) => self.parser.file_block(Excerpt::whole(&code), directive),
            Err(diagnostic) => {
                self.parser.out.diagnostics.push(diagnostic);
                self.parser.file_block(directive, directive);
            }
        }
    }

    /// The lines that the options choose from a file, indented as they say.
    fn read(
        &mut self,
        target: &str,
        options: &AttributeList,
        directive: Excerpt,
    ) -> Result<Expanded, Diagnostic> {
        let at = directive.span();
        let mut missing = None;
        let path = self.parser.out.attributes.substitute_text(target, |range| missing = Some(&target[range]));
        let text = selection(options, &at).and_then(|selection| {
            let path = self.path(&path, &at)?;
            self.text(&path, &selection, &at)
        });
        let text =
            text.map_err(|diagnostic| match missing.map(|reference| reference.trim_matches(['{', '}'])) {
                Some(name) => diagnostic.with_note(format!("the attribute `{name}` has no value")),
                None => diagnostic,
            })?;
        Ok(match options.get("indent").and_then(|indent| indent.parse().ok()) {
            Some(indent) => reindented(Excerpt::whole(&text), indent),
            None => text,
        })
    }

    /// The path from the file of the directive at `at` to its target, which may be a resource id.
    fn path(&mut self, target: &str, at: &Span) -> Result<String, Diagnostic> {
        let diagnostic = |code, reason| {
            Diagnostic::new(code, at.clone(), format!("cannot include `{target}`: {reason}")).about(target)
        };
        if target.contains("://") {
            return Err(diagnostic(Code::BadInclude, "a build reads no URLs"));
        }
        let collections = &self.parser.out.config.site.collection;
        let own =
            Resource::of(&at.file.path, collections).or_else(|| Resource::of(self.document, collections));
        let Some(own) = own.filter(|_| target.contains(['$', ':', '@'])) else {
            if resource_ids::is_certain(target) {
                self.parser.out.diagnostics.push(resource_ids::foreign(target, at));
            }
            return Ok(self.flat_path(target, at).unwrap_or_else(|| target.to_owned()));
        };
        let resource = own.follow(target, Family::Page, collections);
        let file = resource
            .ok_or_else(|| diagnostic(Code::BadInclude, "it is not a resource id"))?
            .file()
            .ok_or_else(|| {
                let help = "add that component's folder to site.toml as a `[[mount]]`".to_owned();
                diagnostic(Code::MissingInclude, "its component or version is not part of this site")
                    .with_help(help)
            })?;
        Ok(relative_path(at.file.path.parent().unwrap_or(Path::new("")), &file))
    }

    /// Like [`Preprocessor::path`], for a directive in a document that counts as lying at the top of the content.
    fn flat_path(&self, target: &str, at: &Span) -> Option<String> {
        let config = self.parser.out.config;
        let folder = at
            .file
            .path
            .parent()
            .filter(|folder| config.site.files.flat && folder.starts_with(&config.content))?;
        let index = || {
            let files = self.reader.files_under(&config.content).into_iter().filter(|path| is_asciidoc(path));
            files.filter_map(|path| Some((path.file_name()?.to_owned(), path))).collect()
        };
        let named = is_asciidoc(target.as_ref())
            .then(|| self.by_name.get_or_init(index).get(OsStr::new(target)).cloned());
        Some(relative_path(
            folder,
            &named.flatten().unwrap_or_else(|| normalize(&config.content.join(target))),
        ))
    }

    pub(super) fn text(
        &mut self,
        path: &str,
        selection: &Selection,
        at: &Span,
    ) -> Result<Expanded, Diagnostic> {
        let runs = self.includer.include(path, selection, at)?;
        let mut text = Expanded::of(&runs.first().unwrap_or(at).slice(0..0));
        runs.iter().for_each(|run| text.push_source(run));
        Ok(text)
    }
}

fn is_asciidoc(path: &Path) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str());
    matches!(extension, Some("adoc" | "asciidoc" | "asc" | "ad" | "txt"))
}

fn selection(options: &AttributeList, at: &Span) -> Result<Selection, Diagnostic> {
    let items = |list: Option<&str>| -> Vec<String> {
        let items = list.unwrap_or("").split([',', ';']).map(str::trim);
        items.filter(|item| !item.is_empty()).map(String::from).collect()
    };
    let (lines, tags) = (items(options.get("lines")), items(options.get("tag").or(options.get("tags"))));
    let range = |text: &String| {
        let message = || format!("`{text}` is not a line or a range of lines");
        line_range(text).ok_or_else(|| Diagnostic::new(Code::BadInclude, at.clone(), message()))
    };
    Ok(if !lines.is_empty() {
        Selection::Lines(lines.iter().map(range).collect::<Result<_, _>>()?)
    } else if !tags.is_empty() {
        Selection::Regions(tags)
    } else {
        Selection::Whole
    })
}

/// Reads `7`, `2..5`, `4..` and `4..-1`.
fn line_range(text: &str) -> Option<LineRange> {
    LineRange::parse(&text.replace("..-1", "..").replace("..", ":"), ':')
        .filter(|_| !text.starts_with('.') && !text.contains(':'))
}
