//! reStructuredText, as docutils and Sphinx read it. Its directives and roles are those of [`sphinx`].

mod blocks;
mod directives;
mod inlines;
mod substitutions;
mod syntax;
mod targets;

use crate::components::{Host, Output, sphinx};
use crate::{Context, FrontEnd, markdown};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::{Expanded, Markup, Reader};
use bindery_base::text::range_in;
use bindery_model::{Document, HeadingKind, Kind, Meta};
use substitutions::Substitutions;
use syntax::{TitleStyle, lines};
use targets::Targets;

pub const FRONT_END: FrontEnd =
    FrontEnd { markup: Markup::Rst, compile, is_book: None, spell_html: Some(spell_html) };

/// Within a line, HTML would need a role that the page has defined.
fn spell_html(html: &str, is_block: bool) -> Option<String> {
    is_block.then(|| format!("\n.. raw:: html\n\n   {}\n", html.trim().replace('\n', "\n   ")))
}

/// What is known of the document being compiled.
struct Compiler<'a> {
    context: Context<'a>,
    meta: Meta,
    /// No block has been shown yet, so a list of fields would be the document's metadata.
    is_at_top: bool,
    /// The styles of titles, in the order of their levels.
    title_styles: Vec<TitleStyle>,
    /// That of the last title; 0 before the first.
    level: usize,
    targets: Targets,
    substitutions: Substitutions,
    /// How many marks, and how many texts, of the footnotes `[#]` and `[*]` there have been.
    unnamed_footnotes: [[usize; 2]; 2],
    /// How many blocks enclose the current one, and how many lines they hold together.
    depth: usize,
    open_lines: usize,
}

/// Writes one text: the document, an included file, or the body of a directive.
struct Writer<'w, 'a> {
    compiler: &'w mut Compiler<'a>,
    source: &'w Expanded,
    out: &'w mut Output,
}

fn compile(source: &Span, context: Context) -> Document {
    let mut compiler = Compiler::new(context, Substitutions::default());
    let mut out = compiler.document(source, false);
    // Most substitutions are found before they are used, but not those that a later include defines.
    if compiler.substitutions.were_defined_late(out.scope.has_entities) {
        compiler = Compiler::new(context, compiler.substitutions.definitions_only());
        out = compiler.document(source, out.scope.has_entities);
    }
    let mut document = sphinx::finish(out, compiler.meta, source, context.config);
    if sphinx::asked::is_frozen(context) {
        compiler.targets.add_answered(&document.body);
    }
    compiler.targets.bind(&mut document.body, Some(&mut document.diagnostics));
    let first = document.body.elements_mut().find_map(|element| match &mut element.kind {
        Kind::Heading(heading) if heading.kind == HeadingKind::Section => Some(heading),
        _ => None,
    });
    first
        .into_iter()
        .filter(|heading| heading.level == 1)
        .for_each(|heading| heading.kind = HeadingKind::Title);
    document
}

/// Compiles reStructuredText that stands in another markup, `depth` blocks deep.
pub fn embedded(text: &Expanded, depth: usize, context: Context, out: &mut Output) {
    // Its titles lie below that of the page.
    let mut compiler = Compiler {
        depth,
        is_at_top: out.children().is_empty(),
        level: 1,
        title_styles: vec![TitleStyle::NONE],
        ..Compiler::new(context, Substitutions::default())
    };
    let mut content = sphinx::compiled(out, |out| compiler.between_prolog_and_epilog(text, out));
    compiler.targets.bind(&mut content, None);
    out.append(content);
}

impl<'a> Compiler<'a> {
    fn new(context: Context<'a>, substitutions: Substitutions) -> Self {
        Compiler {
            context,
            meta: Meta::default(),
            is_at_top: true,
            title_styles: Vec::new(),
            level: 0,
            targets: Targets::default(),
            substitutions,
            unnamed_footnotes: Default::default(),
            depth: 0,
            open_lines: 0,
        }
    }

    fn document(&mut self, source: &Span, has_entities: bool) -> Output {
        let mut out = Output::for_source(source.text().len());
        out.scope.has_entities = has_entities;
        sphinx::load_translations(source, self.context, &mut out);
        self.between_prolog_and_epilog(&Expanded::of(source), &mut out);
        out
    }

    fn between_prolog_and_epilog(&mut self, text: &Expanded, out: &mut Output) {
        let config = self.context.config;
        let settings = [&config.site.sphinx.prolog, &config.site.sphinx.epilog];
        let [prolog, epilog] = settings
            .map(|text| text.as_ref().map(|text| Expanded::generated(text.get_ref(), &config.span(text))));
        // Its substitutions are needed before its turn comes.
        if let Some(source) = &epilog {
            let (blocks, _) = syntax::parse(&lines::split(source.text()));
            Writer { compiler: self, source, out }.define_substitutions(&blocks);
        }
        // Sphinx puts the prolog after the fields with which a document starts.
        let stays_at_top = self.is_at_top && text.text().starts_with(':');
        prolog.iter().for_each(|prolog| self.blocks(prolog, out));
        self.is_at_top |= stays_at_top;
        [text].into_iter().chain(&epilog).for_each(|text| self.blocks(text, out));
    }
}

impl Host for Compiler<'_> {
    fn config(&self) -> &Config {
        self.context.config
    }

    fn reader(&self) -> &Reader<'_> {
        self.context.reader
    }

    fn answers(&self) -> Option<&bindery_freeze::Answers<'_>> {
        self.context.answers
    }

    fn blocks(&mut self, text: &Expanded, out: &mut Output) {
        let source = &*sphinx::without_tabs(text, 8);
        let mut writer = Writer { compiler: self, source, out };
        if writer.has_room(memchr::memchr_iter(b'\n', source.text().as_bytes()).count(), source.text()) {
            writer.body(&lines::split(source.text()));
        }
    }

    fn spans(&mut self, text: &Expanded, out: &mut Output) {
        let lines = lines::split(text.text());
        Writer { compiler: self, source: text, out }.inlines(lines::trimmed(&lines));
    }

    fn blocks_in(&mut self, markup: Markup, text: &Expanded, out: &mut Output) {
        match markup {
            Markup::Rst => self.blocks(text, out),
            _ => {
                out.open(Kind::Group);
                markdown::Nested::within(self.context, self.depth).write(text, out);
                let mut included = out.take_children();
                markdown::name_and_link(&mut included, self.context.config);
                out.append(included);
            }
        }
    }
}

impl Writer<'_, '_> {
    /// Where a slice of the source was written.
    fn span(&self, part: &str) -> Span {
        self.source.span_of(part)
    }

    /// Where some lines were written, from the first to the last.
    fn span_of(&self, lines: &[&str]) -> Span {
        let (text, lines) = (self.source.text(), lines::trimmed(lines));
        let end = lines.last().map_or(0, |last| range_in(text, last).end);
        self.source.span(lines.first().map_or(0, |first| range_in(text, first).start)..end)
    }

    /// Some lines as a text of their own.
    fn excerpt(&self, lines: &[&str], otherwise: &Span) -> Expanded {
        let mut excerpt = Expanded::of(&otherwise.slice(0..0));
        for line in lines {
            let start = range_in(self.source.text(), line).start;
            let has_end = self.source.text()[start + line.len()..].starts_with('\n');
            excerpt.push_from(self.source, start..start + line.len() + usize::from(has_end));
            if !has_end {
                excerpt.push_generated("\n", &self.span(&line[line.len()..]));
            }
        }
        excerpt
    }

    fn warn(&mut self, at: &str, message: impl Into<String>) {
        self.out.report(Diagnostic::new(Code::Syntax, self.span(at), message));
    }
}
