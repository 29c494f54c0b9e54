//! The Typst writer, from which the PDF is made.
//!
//! It writes `main.typ`: the content, as calls of the functions of the template, `themes/default/pdf.typ`.

mod blocks;
mod compile;
mod index;
mod listing;
mod math;
mod order;
mod pictures;
mod setup;
mod source;
mod spans;
mod table;

use rustc_hash::{FxHashMap, FxHashSet};

use super::export::{Export, Format};
use bindery_base::diagnostic::{Fatal, Span};
use bindery_link::{PageId, Site};
use bindery_model::raw_html::interpret;
use bindery_model::{Element, Node, Nodes};
use order::{Order, Placement, Step};
pub use setup::{file_name, published_file};
use source::Source;

pub const PDF: Format =
    Format { name: "pdf", about: "One PDF, typeset by the `typst` program", write: compile::pdf };
pub const SOURCE: Format = Format {
    name: "typst",
    about: "The Typst sources of that PDF",
    write: |site, page| Ok(write(site, &Order::of(site, page)?)?.0),
};

const MAIN: &str = "main.typ";

struct Writer<'a> {
    site: &'a Site,
    order: &'a Order,
    source: Source,
    export: Export,
    /// The page that references start from: another than the one being written, within a link's text.
    origin: PageId,
    placement: Placement,
    /// The nesting of each heading whose section is open, outermost first.
    sections: Vec<usize>,
    /// How many calls enclose what is being written. A new page can start only outside all.
    depth: usize,
    open_footnotes: usize,
    in_link: bool,
    labels: Labels,
    /// The name in the export of each image that it holds.
    images: FxHashMap<std::path::PathBuf, String>,
    has_index: bool,
}

/// Typst's labels for pages and ids. They are numbers, since an id may hold any character.
#[derive(Default)]
struct Labels {
    numbers: FxHashMap<(PageId, Option<String>), usize>,
    defined: FxHashSet<usize>,
}

impl Labels {
    fn of(&mut self, page: PageId, id: Option<&str>) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry((page, id.map(String::from))).or_insert(next)
    }
}

/// The files that Typst needs, and the code of the main one.
fn write(site: &Site, order: &Order) -> Result<(Export, Source), Fatal> {
    let mut writer = Writer {
        site,
        order,
        source: Source::default(),
        export: Export::default(),
        origin: site.home(),
        placement: Placement::default(),
        sections: Vec::new(),
        depth: 0,
        open_footnotes: 0,
        in_link: false,
        labels: Labels::default(),
        images: FxHashMap::default(),
        has_index: false,
    };
    writer.set_up()?;
    for step in &order.steps {
        match step {
            Step::Heading { title, placement } => writer.divider(title, *placement),
            Step::Page { page, placement } => writer.page(*page, *placement),
        }
    }
    writer.closing_index();
    let Writer { mut export, source, .. } = writer;
    export.files.insert(MAIN.into(), source.code.clone().into_bytes());
    Ok((export, source))
}

impl Writer<'_> {
    fn page(&mut self, page: PageId, placement: Placement) {
        (self.origin, self.placement) = (page, placement);
        let unit = self.site.unit(page);
        self.source.locate(&unit.span);
        let body = interpret(&self.site.page(page).body);
        // A heading takes the page's label with it, in case it starts a new sheet.
        let first = body.nodes().find(|node| !matches!(node, Node::Text(text) if text.trim().is_empty()));
        if first.and_then(Node::element).and_then(Element::heading).is_none() {
            self.define(None);
        }
        self.nodes(body.nodes());
        // An id on something that paper does not show is still a target.
        self.define(None);
        for id in self.site.page(page).body.elements().filter_map(Element::id) {
            self.define(Some(id));
        }
        self.source.end_paragraph();
    }

    fn nodes(&mut self, nodes: Nodes) {
        nodes.for_each(|node| self.node(node));
    }

    fn node(&mut self, node: Node) {
        match node {
            Node::Text(text) => self.source.text(text),
            Node::Element(element) => {
                element.span().into_iter().for_each(|span| self.source.locate(span));
                if element.kind().is_block() {
                    self.source.end_paragraph();
                    self.block(element);
                    self.source.end_paragraph();
                } else {
                    self.anchor(element);
                    self.span(element);
                }
            }
        }
    }

    /// Writes `[…]` around what `write` writes, which starts on a line of its own.
    fn content(&mut self, write: impl FnOnce(&mut Self)) {
        self.source.push_break("[");
        self.depth += 1;
        write(self);
        self.depth -= 1;
        self.source.push("]");
    }

    fn anchor(&mut self, element: Element) {
        element.id().into_iter().for_each(|id| self.define(Some(id)));
    }

    /// Puts here the label of an id, or of the page itself, unless it stands somewhere already.
    fn define(&mut self, id: Option<&str>) {
        let label = self.labels.of(self.origin, id);
        if self.labels.defined.insert(label) {
            self.source.push(&format!("#metadata(none)<a{label}>"));
        }
    }

    /// Where what is being written stands.
    fn place(&self) -> Span {
        self.source.current_origin().unwrap_or(&self.site.unit(self.origin).span).clone()
    }
}
