//! Whether one of Bindery's own diagnostics had announced a difference.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::Difference;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::url;

pub struct Announcements<'a> {
    /// The diagnostics of a site, by the file and offset of each, and of each include that led to it.
    files: FxHashMap<&'a Path, Vec<(usize, &'a Diagnostic)>>,
    /// The warning about every listing that names no language.
    of_no_language: Option<&'a Diagnostic>,
    /// The warnings about a site's shortcodes for which Bindery's own stand in.
    of_shortcodes: Vec<&'a Diagnostic>,
    /// The warnings about Hugo's render hooks, each with the markup that its hook rewrites.
    of_hooks: Vec<(String, &'a Diagnostic)>,
}

impl<'a> Announcements<'a> {
    pub fn new(diagnostics: &'a [Diagnostic]) -> Self {
        let mut files: FxHashMap<&Path, Vec<_>> = FxHashMap::default();
        for diagnostic in diagnostics {
            for span in with_includes(&diagnostic.span) {
                files.entry(&span.file.path).or_default().push((span.range().start, diagnostic));
            }
        }
        files.values_mut().for_each(|file| file.sort_by_key(|(at, _)| *at));
        let is_of_none =
            |it: &&Diagnostic| it.code == Code::UnknownLanguage && it.subject.as_deref() == Some("");
        let is_of_shortcode = |it: &&Diagnostic| {
            let folder = it.span.file.path.parent().and_then(Path::to_str);
            it.code == Code::Unsupported && folder.is_some_and(|folder| folder.contains("shortcodes"))
        };
        let of_shortcodes = diagnostics.iter().filter(is_of_shortcode).collect();
        let of_hooks = diagnostics.iter().filter_map(|it| Some((hooked_markup(it)?, it))).collect();
        Announcements { files, of_no_language: diagnostics.iter().find(is_of_none), of_shortcodes, of_hooks }
    }

    /// The first diagnostic in a stretch of source that could cause a difference of this kind.
    pub fn within(&self, stretch: &Span, difference: Code) -> Option<&'a Diagnostic> {
        let Range { start, end } = stretch.range();
        let file = self.files.get(&*stretch.file.path).map_or(&[][..], Vec::as_slice);
        // The span of a page that shows nothing of its source has no text, and stands for the whole file.
        let end = if stretch.file.text.is_empty() { usize::MAX } else { end };
        let (before, after) = file.split_at(file.partition_point(|(at, _)| *at < start));
        let around = before
            .last()
            .filter(|(at, call)| *at == call.span.range().start && end_of_call(call) >= Some(start));
        (after.iter().take_while(|(at, _)| *at < end).chain(around))
            .map(|(_, diagnostic)| *diagnostic)
            .chain(self.of_no_language)
            .chain(self.of_shortcodes.iter().copied().filter(|it| calls(stretch, it.subject.as_deref())))
            .chain(
                self.of_hooks
                    .iter()
                    .filter(|(mark, _)| stretch.text().contains(mark))
                    .map(|hook| hook.1)
                    .filter(|_| difference != Code::LostText),
            )
            .find(|diagnostic| explains(diagnostic.code, difference))
    }
}

/// What announces the loss of an id also announces that of a link to it, as in a list of a page's sections.
pub fn pass_on(differences: &mut [Difference]) {
    let lost_ids = differences.iter().filter(|it| it.diagnostic.code == Code::LostId);
    let causes = FxHashMap::from_iter(lost_ids.filter_map(|it| {
        Some(((it.page.clone(), it.sides[0].strip_prefix('#')?.to_owned()), it.announcement.clone()?))
    }));
    for Difference { announcement, led_to, .. } in differences {
        *announcement = announcement.take().or_else(|| causes.get(led_to.as_ref()?).cloned());
    }
}

/// The loss or gain of a page is announced by a diagnostic about its URL, or about a missing source of its name.
pub fn of_files(differences: &mut [Difference], said: &[Diagnostic]) {
    fn path(file: &str) -> &str {
        let bare = [".html", ".md", ".rst", ".adoc"].iter().find_map(|end| file.strip_suffix(end));
        bare.unwrap_or(file).trim_end_matches("index").trim_matches('/')
    }
    let by_subject = |codes: [Code; 2], key: fn(&str) -> &str| {
        let said = said.iter().filter(|it| codes.contains(&it.code));
        FxHashMap::from_iter(said.filter_map(|it| Some((key(it.subject.as_deref()?), it))))
    };
    let by_url = by_subject([Code::Unsupported, Code::BadRedirect], path);
    let by_name = by_subject([Code::MissingInclude, Code::UndefinedLink], |file| url::name_of(path(file)));
    for Difference { page, diagnostic, announcement: own, .. } in differences {
        let of_source =
            || by_name.get(url::name_of(path(page))).filter(|_| diagnostic.code == Code::LostPage);
        *own = by_url.get(path(page)).or_else(of_source).copied().map(announcement);
    }
}

pub fn announcement(cause: &Diagnostic) -> String {
    format!("`{}` at {}", cause.code.name(), cause.span)
}

#[rustfmt::skip]
fn explains(code: Code, difference: Code) -> bool {
    use Code::*;
    match code {
        Unreadable | NotUtf8 | OutsideProject | Limit | Internal | MissingInclude | BadInclude | UndefinedRegion
        | IncludeCycle | FrontMatter | Syntax | Unsupported | ForeignSyntax | UndefinedAttribute | UnknownMacro
        | UnknownStyle | BadMacro | BadDiagram | BadMath | MissingProgram | UndefinedCitation | UndefinedFootnote
        | UnusedFootnote | UndefinedLabel | OmittedHtml => true,
        UndefinedLink => matches!(difference, LostLink | LostImage | ShownMarkup),
        UndefinedAnchor | UndefinedSymbol | AmbiguousSymbol => matches!(difference, LostLink | ShownMarkup),
        UnknownLanguage => difference == LostHighlighting,
        DuplicateId => difference == LostId,
        _ => false,
    }
}

/// What starts the markup that a render hook rewrites, if the diagnostic is about one.
fn hooked_markup(warning: &Diagnostic) -> Option<String> {
    let (_, name) = warning.message.strip_prefix("the render hook `")?.split_once("/render-")?;
    Some(match name.split(['.', '`']).next()? {
        "image" => "![".to_owned(),
        "link" => "](".to_owned(),
        name => format!("```{}", name.strip_prefix("codeblock-")?),
    })
}

/// Whether a stretch of source holds a tag of the shortcode, or starts directly after one.
fn calls(stretch: &Span, shortcode: Option<&str>) -> bool {
    let (text, Range { start, end }) = (&stretch.file.text, stretch.range());
    let last_tag = text[..start].trim_end().strip_suffix("}}").and_then(|before| before.rfind("{{"));
    let tags = text[last_tag.unwrap_or(start)..end]
        .split("{{")
        .skip(1)
        .filter_map(|tag| tag.strip_prefix(['<', '%']));
    let mut names = tags.map(|tag| tag.split([' ', '\n', '/', '>', '%']).find(|word| !word.is_empty()));
    names.any(|name| name == shortcode)
}

/// How far an unknown shortcode or component reaches: to its end tag, or else to the text that directly follows.
/// Foreign markup reaches over the indented lines below it.
fn end_of_call(call: &Diagnostic) -> Option<usize> {
    let start = call.span.range().end;
    let rest = call.span.file.text.get(start..)?;
    if call.code == Code::ForeignSyntax {
        let margin = " ".repeat(call.span.column() + 1);
        let mut lines = rest.split_inclusive('\n');
        let first = lines.next()?.len();
        let below = lines.take_while(|line| line.trim().is_empty() || line.starts_with(&margin));
        return Some(start + first + below.map(str::len).sum::<usize>() - 1);
    }
    let name = call.subject.as_deref().filter(|_| call.code == Code::UnknownMacro)?;
    let body = rest.split_once(name).map(|(body, _)| body).filter(|body| body.trim_end().ends_with('/'));
    Some(start + body.map_or(usize::from(rest.starts_with([' ', '\n'])), str::len))
}

fn with_includes(span: &Span) -> impl Iterator<Item = &Span> {
    [span].into_iter().chain(span.include_chain())
}

/// The source from the start of one block to the start of a later one, in the innermost file that holds both.
/// With no later one, it runs to the end of the document.
pub fn between(from: &Span, to: Option<&Span>) -> Span {
    let shared = |from: &Span| {
        let is_later = |to: &&Span| to.file.path == from.file.path && to.range().start >= from.range().start;
        let end = to.map_or(Some(usize::MAX), |to| Some(with_includes(to).find(is_later)?.range().start))?;
        Some(Span::new(&from.file, from.range().start..end))
    };
    let mut stretches = with_includes(from).filter_map(shared);
    if to.is_some() { stretches.next() } else { stretches.last() }.unwrap_or_else(|| from.clone())
}
