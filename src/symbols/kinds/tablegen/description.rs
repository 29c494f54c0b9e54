//! A record's description, which is indented Markdown, as a document.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dump::{Dump, Record};
use crate::diagnostic::{SourceFile, Span};
use crate::html::escape;
use crate::markup::{self, Context};
use crate::model::{Document, Piece, SymbolForm, Target};
use crate::symbols::index::Index;
use crate::symbols::loader::Loader;
use crate::url;

/// Compiles descriptions. Those in the project's own `.td` files are checked like any page. Others
/// were written for another site and cannot be mended here, so what leads nowhere in them is text.
pub struct Descriptions<'a> {
    context: Context<'a>,
    source: &'a str,
    index: &'a Index,
    /// Each op's name, by the start of the id that its heading has in `mlir-tblgen`'s pages.
    ops: FxHashMap<String, &'a str>,
    /// The `.td` files within the project.
    own: FxHashMap<&'a Path, Arc<SourceFile>>,
}

impl<'a> Descriptions<'a> {
    pub fn new(dumps: impl Iterator<Item = &'a Dump>, loader: &'a Loader) -> Self {
        let (context, mut own) = (loader.context, FxHashMap::default());
        for path in
            dumps.flat_map(|dump| &dump.files).filter(|path| path.starts_with(&context.config.project))
        {
            if !own.contains_key(path.as_path()) {
                own.extend(context.reader.read_configured(path).ok().map(|file| (path.as_path(), file)));
            }
        }
        let ops = loader.index.entries().filter(|entry| entry.kind == "op");
        let ops = ops.map(|op| (op.name.replace('.', "").to_lowercase(), op.name)).collect();
        Descriptions { context, source: loader.name(), index: &loader.index, ops, own }
    }

    /// Where a record is defined, as near as can be told.
    pub fn span(&self, record: Record) -> Span {
        let line = record.place().and_then(|(name, line)| {
            let file = self.files(record).find(|file| file.path.ends_with(name))?;
            Span::whole(file).lines().nth(line.checked_sub(1)?)
        });
        line.unwrap_or_else(|| Span::of_path(&record.dump.path))
    }

    fn files(&self, record: Record) -> impl Iterator<Item = &Arc<SourceFile>> {
        record
            .dump
            .files
            .iter()
            .filter_map(|path| self.own.get(path.as_path()))
            .collect::<Vec<_>>()
            .into_iter()
    }

    pub fn compile(&self, record: Record) -> Document {
        // The tool keeps the line ends of the file, and the reader does not.
        let written = &record.raw("description").replace("\r\n", "\n");
        if written.trim().is_empty() {
            return Document::default();
        }
        let (text, margins) = dedent(written);
        let home = self.span(record);
        let file = SourceFile::new(&home.file.path, text);
        let mut document =
            markup::markdown::compile(&Span::whole(&file), Context { scope: None, ..self.context });
        crate::model::walk_mut(&mut document.body, &mut |piece| {
            if let Piece::Link(link) = piece
                && let Some(op) = self.op_behind(&link.reference.target)
            {
                let name = format!("{}:{op}", self.source);
                link.reference.target = Target::Symbol { name, scope: None, form: SymbolForm::Explicit };
            }
        });
        // A description that is pieced together from several strings stands in no file as a whole.
        let found = home.file.text[home.range().start..].find(written).map(|at| at + home.range().start);
        let Some(start) = found.or_else(|| home.file.text.find(written)) else {
            document.diagnostics.clear();
            self.loosen(&mut document.body);
            return document;
        };
        let place = |span: &mut Span| {
            if Arc::ptr_eq(&span.file, &file) {
                let at = |offset: usize| {
                    start + offset + margins[margins.partition_point(|line| line.0 <= offset) - 1].1
                };
                *span = Span::new(&home.file, at(span.range().start)..at(span.range().end));
            }
        };
        document.diagnostics.iter_mut().for_each(|fault| place(&mut fault.span));
        crate::model::walk_mut(&mut document.body, &mut |piece| match piece {
            Piece::Link(link) => from_the_page(&mut link.reference, place),
            Piece::Url(reference) => from_the_page(reference, place),
            Piece::Heading(heading) => place(&mut heading.span),
            Piece::Anchor(anchor) => place(&mut anchor.span),
            Piece::FootnoteMark(mark) => place(&mut mark.span),
            Piece::FootnoteText(text) => place(&mut text.span),
            Piece::Listing(listing) => {
                listing
                    .origins
                    .iter_mut()
                    .map(|origin| &mut origin.1)
                    .chain([&mut listing.span])
                    .for_each(place);
            }
            _ => {}
        });
        document
    }

    /// The op that a link such as `#affineload-affineaffineloadop` means. Descriptions are written for
    /// `mlir-tblgen`, which puts a dialect on one page, with a heading of each op's name and C++ class.
    fn op_behind(&self, target: &Target) -> Option<&str> {
        let id = match target {
            Target::Url(url) if !url::is_absolute(url) => url::split(url).2,
            Target::Id(id) => id,
            _ => return None,
        };
        let (name, _) =
            id.split_once('-').filter(|(_, class)| class.ends_with("op") && !class.contains('-'))?;
        self.ops.get(name).copied()
    }

    /// Makes text of each link that could fail.
    fn loosen(&self, pieces: &mut Vec<Piece>) {
        for mut piece in std::mem::take(pieces) {
            piece.children_mut().into_iter().for_each(|children| self.loosen(children));
            match piece {
                Piece::Link(link) if !self.is_sound(&link.reference.target) => {
                    let html = |html: &str| Piece::Html(html.into());
                    let (open, close) = match &link.reference.target {
                        Target::Symbol { name, form: SymbolForm::Label, .. } => {
                            ("[", format!("][{}]", escape(name)))
                        }
                        Target::Symbol { form: SymbolForm::Brackets | SymbolForm::Code, .. } => {
                            ("[", "]".into())
                        }
                        _ => ("", String::new()),
                    };
                    pieces.extend([html(open)].into_iter().chain(link.text).chain([html(&close)]));
                }
                Piece::Url(reference) if !self.is_sound(&reference.target) => {}
                Piece::Listing(mut listing) => {
                    listing.set_option("ignore", "");
                    pieces.push(Piece::Listing(listing));
                }
                piece => pieces.push(piece),
            }
        }
    }

    fn is_sound(&self, target: &Target) -> bool {
        match target {
            Target::Url(url) | Target::DocumentUrl(url) => url::is_absolute(url),
            Target::Symbol { name, .. } => {
                let in_source = name.strip_prefix(self.source).and_then(|rest| rest.strip_prefix(':'));
                self.index.find(&[in_source.unwrap_or(name)]).count() == 1
            }
            Target::Id(_) | Target::Document { .. } => false,
        }
    }
}

/// A relative link starts from the generated page, since the `.td` file has no place in the site.
fn from_the_page(reference: &mut crate::model::Reference, place: impl Fn(&mut Span)) {
    place(&mut reference.span);
    if let Target::Url(url) = &mut reference.target {
        reference.target = Target::DocumentUrl(std::mem::take(url));
    }
}

/// The text without its margin; and for each line, where it starts and how much was cut up to there.
fn dedent(text: &str) -> (String, Vec<(usize, usize)>) {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    // The first line follows `[{`, so its indentation means nothing.
    let margin = text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let (mut dedented, mut margins, mut cut) = (String::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let here = if margins.is_empty() { indent(line) } else { indent(line).min(margin) };
        cut += here;
        margins.push((dedented.len(), cut));
        dedented.push_str(&line[here..]);
    }
    (dedented, margins)
}
