//! The site's own programs that Bindery has said it does not run, as the causes of differences.
//!
//! Such a program could change anything. So that it does not excuse everything, it announces only a difference
//! whose words stand in its source, that lies where a layout can add text, where a placeholder is left, or that
//! is a link or caption which no author wrote.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, SourceFile};
use bindery_base::paths::relative_path;
use bindery_base::source::Sources;
use bindery_base::url;
use bindery_import::{PLUGIN, page_of_layout};
use bindery_link::Unit;

/// Fewer bytes than this could stand in a program by chance.
const SHORTEST_TRACE: usize = 12;
/// A program may break a longer text with tags or line ends.
const LONGEST_TRACE: usize = 32;

/// What a page holds where a plugin was to fill it.
const PLACEHOLDERS: [&str; 8] = ["{%", "{{", ":::", "{!", "{++", "{--", "{==", "{~~"];

struct Program<'a> {
    source: Arc<SourceFile>,
    /// For a layout, its path below `layouts`.
    layout: Option<String>,
    warning: &'a Diagnostic,
}

pub struct Programs<'a> {
    known: Vec<Program<'a>>,
    /// The first warning about a plugin or preprocessor, whose source is not at hand.
    plugin: Option<&'a Diagnostic>,
    /// The warnings at the `template` or `layout` of a page's front matter, by the page's source.
    of_pages: FxHashMap<&'a Path, &'a Diagnostic>,
}

impl<'a> Programs<'a> {
    /// Finds each Python file that a warning points at the name of, and each layout that one points into.
    pub fn new(config: &Config, said: &'a [Diagnostic]) -> Self {
        let sources = Sources::new(config);
        let program = |warning: &'a Diagnostic| {
            let (file, name) = (&warning.span.file, warning.span.text().trim_matches(['"', '\'']));
            let path = relative_path(&config.project, &file.path);
            let layout =
                path.rsplit_once("layouts/").map(|(_, name)| name).filter(|it| it.ends_with(".html"));
            let is_own_step = path.ends_with(".py") && warning.message.starts_with("this ");
            let source = match name.ends_with(".py") {
                true => sources.reader().read_configured(&file.path.with_file_name(name)).ok(),
                false => (layout.is_some() || is_own_step).then(|| file.clone()),
            };
            Some(Program { source: source?, layout: layout.map(str::to_owned), warning })
        };
        let mut warnings = said.iter().filter(|it| it.code == Code::Unsupported);
        let is_of_plugin = |it: &&Diagnostic| {
            it.subject.as_ref().is_some_and(|subject| subject.starts_with(PLUGIN))
                || it.message.starts_with("the preprocessor")
        };
        let is_of_page = |it: &&Diagnostic| {
            it.message.starts_with("the template `") || it.message.starts_with("this page has only")
        };
        Programs {
            of_pages: warnings.clone().filter(is_of_page).map(|it| (&*it.span.file.path, it)).collect(),
            known: warnings.clone().filter_map(program).collect(),
            plugin: warnings.find(is_of_plugin),
        }
    }

    /// The warning about a program that may have made the `old` text or URL where Bindery has the `new` one,
    /// from the source that is `written` there.
    pub fn cause_of(
        &self,
        page: &str,
        code: Code,
        [old, new]: [&str; 2],
        written: &str,
    ) -> Option<&'a Diagnostic> {
        // A program may also look for the start of a URL, to rewrite it.
        let traces = [trace(old.trim(), new), trace(new, "").filter(|_| code == Code::LostLink)];
        let is_cause = |program: &&Program| {
            let makes_page =
                page == "index.html" && program.layout.as_deref().and_then(page_of_layout) == Some("");
            makes_page
                || traces
                    .iter()
                    .flatten()
                    .any(|trace| trace.len() >= SHORTEST_TRACE && program.source.text.contains(trace))
        };
        let is_unfilled = PLACEHOLDERS.iter().any(|mark| new.contains(mark));
        let is_added = || match code {
            Code::LostLink => !written.contains(old),
            Code::LostText => written.contains(&format!("![{}]", old.trim())),
            _ => false,
        };
        let of_plugin = || self.plugin.filter(|_| is_unfilled || new.is_empty() && is_added());
        self.known.iter().find(is_cause).map(|program| program.warning).or_else(of_plugin)
    }

    /// The warning about a layout or template that may have been set around the text of a page.
    pub fn layout_of(&self, Unit { name: page, meta, source, .. }: &Unit) -> Option<&'a Diagnostic> {
        if let Some(own) = source.as_deref().and_then(|source| self.of_pages.get(source)) {
            return Some(own);
        }
        let stated = |key: &str| meta.values.get(key).and_then(|value| value.as_str());
        let is_named = |name: &str| {
            url::stem_of(page) == name
                || url::folder_of(page).split('/').any(|folder| folder == name)
                || [stated("type"), stated("layout")].contains(&Some(name))
        };
        let is_section = source.is_none() || url::stem_of(page) == "_index";
        let fits = |layout: &&str| {
            let is_of_kind = match url::stem_of(layout) {
                "single" | "page" => !is_section,
                "list" | "section" | "taxonomy" | "term" | "terms" => is_section,
                "baseof" | "all" => true,
                name => is_named(name),
            } || stated("layout") == Some(url::stem_of(layout));
            let folder = url::name_of(url::folder_of(layout));
            is_of_kind && (matches!(folder, "" | "_default") || is_named(folder))
        };
        let fitting =
            self.known.iter().filter_map(|it| Some((it.layout.as_deref().filter(fits)?, it.warning)));
        fitting
            .min_by_key(|(layout, _)| matches!(url::folder_of(layout), "" | "_default"))
            .map(|(_, warning)| warning)
    }
}

/// The start of a text that is lost, or else what two words share before they part, as rewritten URLs do.
fn trace<'a>(old: &'a str, new: &str) -> Option<&'a str> {
    if new.is_empty() {
        return old[..old.floor_char_boundary(LONGEST_TRACE)].lines().next();
    }
    let (was, is) = old.split_whitespace().zip(new.split_whitespace()).find(|(was, is)| was != is)?;
    let shared = was.bytes().zip(is.bytes()).take_while(|(was, is)| was == is).count();
    Some(was[..was.floor_char_boundary(shared)].trim_start_matches(|c: char| !c.is_alphanumeric()))
}
