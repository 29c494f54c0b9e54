//! A record's description, which is indented Markdown, as a document.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dump::Record;
use super::places::Places;
use crate::Context;
use crate::index::Index;
use crate::loader::Loader;
use bindery_base::diagnostic::{SourceFile, Span};
use bindery_base::text::{indentation, margin};
use bindery_base::url;
use bindery_model::{Builder, Content, Document, Element, Kind, SymbolForm, Target};

/// Compiles descriptions. Those in the project's own `.td` files are checked like any page. Others
/// were written for another site and cannot be mended here, so what leads nowhere in them is text.
pub struct Descriptions<'a> {
    context: Context<'a>,
    source: &'a str,
    index: &'a Index,
    /// Each op's name, by the start of the id that its heading has in `mlir-tblgen`'s pages.
    ops: FxHashMap<String, &'a str>,
    pub places: &'a Places<'a>,
}

impl<'a> Descriptions<'a> {
    pub fn new(places: &'a Places, loader: &'a Loader) -> Self {
        let ops = loader.index.entries().filter(|entry| entry.kind == "op");
        let ops = ops.map(|op| (op.name.replace('.', "").to_lowercase(), op.name)).collect();
        Descriptions { context: loader.context, source: loader.name(), index: &loader.index, ops, places }
    }

    pub fn compile(&self, record: Record) -> Document {
        // The tool keeps the line ends of the file, and the reader does not.
        let written = &record.raw("description").replace("\r\n", "\n");
        if written.trim().is_empty() {
            return Document::default();
        }
        let (text, margins) = dedent(written);
        let home = self.places.of(record);
        let file = SourceFile::new(&home.file.path, text);
        let mut document = (self.context.compile_markdown)(&Span::whole(&file));
        for element in document.body.elements_mut() {
            if let Kind::Link(link) = &mut element.kind
                && let Some(op) = self.op_behind(&link.reference.target)
            {
                let name = format!("{}:{op}", self.source);
                link.reference.target = Target::Symbol { name, scope: None, form: SymbolForm::Explicit };
            }
        }
        // A description that is pieced together from several strings stands in no file as a whole.
        let found = home.file.text[home.range().start..].find(written).map(|at| at + home.range().start);
        let Some(start) = found.or_else(|| home.file.text.find(written)) else {
            document.diagnostics.clear();
            self.drop_unsure_links(&mut document.body);
            return document;
        };
        let mut place = |span: &mut Span| {
            if Arc::ptr_eq(&span.file, &file) {
                let at = |offset: usize| {
                    start + offset + margins[margins.partition_point(|line| line.0 <= offset) - 1].1
                };
                *span = Span::new(&home.file, at(span.range().start)..at(span.range().end));
            }
        };
        document.diagnostics.iter_mut().for_each(|diagnostic| place(&mut diagnostic.span));
        for element in document.body.elements_mut() {
            element.spans_mut(&mut place);
            // A relative link starts from the generated page, since the `.td` file has no place in the site.
            element.kind.references_mut(&mut |reference| {
                if let Target::Url(url) = &mut reference.target {
                    reference.target = Target::DocumentUrl(std::mem::take(url));
                }
            });
        }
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

    /// Makes text of each link or picture that could fail, and keeps listings from being tested.
    fn drop_unsure_links(&self, body: &mut Content) {
        body.replace(|element| self.as_text_if_unsure(element));
        for element in body.elements_mut() {
            if let Kind::Listing(listing) = &mut element.kind {
                listing.set_option("ignore", "");
            }
        }
    }

    fn as_text_if_unsure(&self, element: Element) -> Option<Content> {
        let mut unsure = None;
        element.kind().references(&mut |reference, _| {
            unsure = unsure.or(Some(&reference.target).filter(|target| !self.is_sound(target)))
        });
        let (open, close) = match (element.kind(), unsure?) {
            (Kind::Image(image), _) => return Some(image.description.as_str().into()),
            (_, Target::Symbol { name, form: SymbolForm::Label, .. }) => ("[", format!("][{name}]")),
            (_, Target::Symbol { form: SymbolForm::Brackets | SymbolForm::Code, .. }) => ("[", "]".into()),
            _ => ("", String::new()),
        };
        let mut text = element.children().to_content();
        self.drop_unsure_links(&mut text);
        Some(Builder::build(|out| {
            out.text(open);
            out.append(text);
            out.text(&close);
        }))
    }

    fn is_sound(&self, target: &Target) -> bool {
        match target {
            Target::Url(url) | Target::DocumentUrl(url) => url::is_absolute(url),
            Target::Symbol { name, .. } => {
                let in_source = name.strip_prefix(self.source).and_then(|rest| rest.strip_prefix(':'));
                self.index.find(&[in_source.unwrap_or(name)]).count() == 1
            }
            Target::Id(_) | Target::Document { .. } | Target::Download(_) | Target::Name(_) => false,
        }
    }
}

/// The text without its margin; and for each line, where it starts and how much was cut up to there.
fn dedent(text: &str) -> (String, Vec<(usize, usize)>) {
    // The first line follows `[{`, so its indentation means nothing.
    let margin = margin(text.lines().skip(1));
    let (mut dedented, mut margins, mut cut) = (String::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let here = if margins.is_empty() { indentation(line) } else { indentation(line).min(margin) };
        cut += here;
        margins.push((dedented.len(), cut));
        dedented.push_str(&line[here..]);
    }
    (dedented, margins)
}
