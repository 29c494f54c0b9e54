//! The symbols and pages of an instruction set: a folder for each extension, and a table of CSRs.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Form, InstructionSet, OperandField};
use crate::index::{Indexed, Rank};
use crate::loader::Loader;
use crate::page::{Cell, Page, Paths, index_of};
use crate::prose::{Passage, Prose};
use crate::{GeneratedPage, phrase};
use bindery_base::words::Labels;

/// Where everything of one instruction set is published.
struct Layout<'a> {
    set: &'a InstructionSet,
    source: &'a str,
    /// Each extension's folder.
    folders: FxHashMap<&'a str, String>,
    /// Each mnemonic's page and summary.
    pages: FxHashMap<&'a str, (String, String)>,
    /// The pseudo-instructions that stand for each instruction.
    pseudos: FxHashMap<&'a str, Vec<&'a Form>>,
    /// The forms of each extension, in the order of its table.
    members: FxHashMap<&'a str, Vec<&'a Form>>,
}

impl InstructionSet {
    /// Hands the symbols, pages and decoder to the loader.
    pub fn publish(self, loader: &mut Loader) {
        let (mut paths, mut prose) = (Paths::default(), Prose::read(loader));
        let csr_path = paths.page(&loader.folder, "csrs");
        let folders =
            self.extensions.keys().map(|name| (name.as_str(), paths.folder(&loader.folder, name))).collect();
        let (pages, pseudos, members) = Default::default();
        let mut layout = Layout { set: &self, source: loader.name(), folders, pages, pseudos, members };
        let mut passages = Vec::new();
        for form in &self.forms {
            form.base.iter().for_each(|base| layout.pseudos.entry(base).or_default().push(form));
            form.extensions
                .iter()
                .for_each(|extension| layout.members.entry(extension).or_default().push(form));
            if self.named(&form.name).next().is_some_and(|first| std::ptr::eq(first, form)) {
                let other_name = form.other_name.as_deref().filter(|name| self.named(name).next().is_none());
                let passage = prose.take([form.name.as_str()].into_iter().chain(other_name));
                let path = paths.page(&layout.folders[form.extensions[0].as_str()], &form.name);
                define(loader, form, &path, &passage.summary);
                layout.pages.insert(&form.name, (path, passage.summary.clone()));
                passages.push((form, passage));
            }
        }
        let overview = layout.overview(loader, &csr_path, prose.take(["index", "readme"]));
        loader.pages.push(overview);
        for name in self.extensions.keys() {
            let page = layout.extension_page(loader, name, prose.take([name.as_str()]));
            loader.pages.push(page);
        }
        if !self.csrs.is_empty() {
            let page = layout.csr_page(loader, &csr_path, &mut prose);
            loader.pages.push(page);
        }
        if loader.source.url.is_none() {
            let labels = &loader.labels;
            let pages = passages
                .into_par_iter()
                .map(|(form, passage)| layout.instruction_page(form, passage, labels));
            loader.pages.par_extend(pages);
        }
        prose.finish(loader);
        loader.source.decoder = Some(self.decoder);
    }
}

fn define(loader: &mut Loader, form: &Form, page: &str, summary: &str) {
    let pattern = form.encoding.pattern;
    let keywords = &phrase(&pattern.hex(pattern.value), form.other_name.as_deref().unwrap_or(""));
    let kind = if form.base.is_some() { "pseudo-instruction" } else { "instruction" };
    let summary = if summary.is_empty() { &form.syntax } else { summary };
    loader.index.read_at(form.span.clone());
    let entry = loader.index.add(Indexed {
        summary,
        since: &form.since,
        keywords,
        ..Indexed::new(&form.name, kind, page)
    });
    form.other_name.iter().for_each(|name| loader.index.alias(entry, name, Rank::Short));
}

impl Layout<'_> {
    /// Links an instruction's name to its page, unless that is the page of `own`.
    fn instruction_link(&self, page: &Page, name: &str, own: &str) -> Cell {
        let target = self.pages.get(name).filter(|_| name != own);
        target.map_or(Cell::code(name), |(path, _)| page.link_name(path, name))
    }

    fn extension_link(&self, page: &Page, name: &str) -> Cell {
        page.link_to(&index_of(&self.folders[name]), None, Cell::text(&self.set.extensions[name]))
    }

    fn extension_links(&self, page: &Page, form: &Form) -> Cell {
        Cell::join(", ", form.extensions.iter().map(|name| self.extension_link(page, name)))
    }

    fn members(&self, extension: &str) -> impl Iterator<Item = &Form> {
        self.members.get(extension).into_iter().flatten().copied()
    }

    fn overview(&self, loader: &Loader, csr_path: &str, passage: Passage) -> GeneratedPage {
        let mut page = loader.overview(self.set.title);
        page.introduce(passage);
        let row = |name: &String| {
            let count =
                |is_pseudo| self.members(name).filter(|form| form.base.is_some() == is_pseudo).count();
            let [real, pseudo] = [false, true].map(|is_pseudo| match count(is_pseudo) {
                0 => Cell::default(),
                count => Cell::text(&count.to_string()),
            });
            let table = if self.set.extensions[name] == *name { "" } else { name };
            [self.extension_link(&page, name), Cell::code(table), real, pseudo]
        };
        let rows: Vec<_> = self.set.extensions.keys().map(row).collect();
        if !self.set.csrs.is_empty() {
            let link = page.link_to(csr_path, None, Cell::text(&self.set.csrs.len().to_string()));
            page.facts([("Control and status registers", link)]);
        }
        page.table("Extensions", ["Extension", "Table", "Instructions", "Pseudo-instructions"], rows);
        page.finish()
    }

    fn extension_page(&self, loader: &mut Loader, name: &str, passage: Passage) -> GeneratedPage {
        let (path, title) = (index_of(&self.folders[name]), &self.set.extensions[name]);
        let summary = if passage.summary.is_empty() { title } else { &passage.summary };
        let span = self.members(name).next().map_or_else(|| loader.span(), |form| form.span.clone());
        loader.index.read_at(span);
        loader.index.add(Indexed { summary, rank: Rank::Short, ..Indexed::new(name, "extension", &path) });
        let mut page = loader.page(&path, title);
        page.introduce(passage);
        for (heading, is_pseudo) in [("Instructions", false), ("Pseudo-instructions", true)] {
            let row = |form: &Form| {
                let [syntax, value, mask] = encoding_cells(form);
                let summary = Cell::text(&self.pages[form.name.as_str()].1);
                [self.instruction_link(&page, &form.name, ""), syntax, value, mask, summary]
            };
            let rows: Vec<_> =
                self.members(name).filter(|form| form.base.is_some() == is_pseudo).map(row).collect();
            page.table(heading, ["Name", "Syntax", "Match", "Mask", "Summary"], rows);
        }
        page.mentions(self.source, name);
        page.finish()
    }

    fn csr_page(&self, loader: &mut Loader, path: &str, prose: &mut Prose) -> GeneratedPage {
        let mut page = loader.page(path, loader.labels.get("Control and status registers"));
        page.meta.weight = Some(0.0);
        page.introduce(prose.take(["csrs"]));
        let mut rows = Vec::new();
        for csr in &self.set.csrs {
            let (name, number) = (csr.name.as_str(), format!("0x{:03x}", csr.number));
            let summary = format!("CSR {number}, {}", csr.access);
            let entry = Indexed {
                anchor: name,
                summary: &summary,
                keywords: &number,
                ..Indexed::new(name, "csr", path)
            };
            loader.index.read_at(csr.span.clone());
            if loader.index.add_first(entry).is_some() {
                let (shown, mentions) =
                    (page.anchored(name, Cell::code(name)), Cell::mentions(self.source, name));
                rows.push([Cell::code(&number), shown.tagged(csr.tag), Cell::text(&csr.access), mentions]);
            }
        }
        page.table("", ["Number", "Name", "Access", "Mentions"], rows);
        page.finish()
    }

    fn instruction_page(&self, form: &Form, passage: Passage, labels: &Arc<Labels>) -> GeneratedPage {
        let name = form.name.as_str();
        let mut page = Page::new(&self.pages[name].0, name, &form.span, labels);
        page.summarise(&passage.summary);
        let [syntax, value, mask] = encoding_cells(form);
        let base = form.base.as_ref().map(|base| self.instruction_link(&page, base, ""));
        let facts = [
            ("Syntax", syntax),
            ("Pseudo-instruction for", base.unwrap_or_default()),
            ("Extension", self.extension_links(&page, form)),
            ("Match", value),
            ("Mask", mask),
            ("Also called", Cell::code(form.other_name.as_deref().unwrap_or(""))),
            ("Since", Cell::text(&form.since)),
            ("Tags", Cell::join(" ", form.tags.iter().map(|tag| Cell::badge(tag)))),
        ];
        page.facts(facts);
        page.encoding(&form.encoding.fields());
        page.merge(passage.document);
        let mut fields: Vec<_> = form.encoding.operands.iter().collect();
        fields.sort_by_key(|field| Reverse(field.low));
        let fields = fields.into_iter().map(|OperandField { high, low, label, table_name, note }| {
            let bits = if high == low { low.to_string() } else { format!("{high}:{low}") };
            [Cell::code(label), Cell::text(&bits), Cell::code(table_name), Cell::text(note)]
        });
        page.table("Operand fields", ["Field", "Bits", "In the table", "Notes"], fields);
        let others: Vec<&Form> =
            self.set.named(name).skip(1).filter(|other| other.base.as_deref() != Some(name)).collect();
        for (heading, forms) in
            [("Pseudo-instructions", self.pseudos.get(name)), ("Other encodings", Some(&others))]
        {
            let row = |other: &&Form| {
                let [syntax, value, mask] = encoding_cells(other);
                let link = self.instruction_link(&page, &other.name, name);
                [link, syntax, self.extension_links(&page, other), value, mask]
            };
            let rows: Vec<_> = forms.into_iter().flatten().map(row).collect();
            page.table(heading, ["Name", "Syntax", "Extension", "Match", "Mask"], rows);
        }
        page.mentions(self.source, name);
        page.finish()
    }
}

/// The syntax, match and mask.
fn encoding_cells(form: &Form) -> [Cell; 3] {
    let pattern = form.encoding.pattern;
    [&form.syntax, &pattern.hex(pattern.value), &pattern.hex(pattern.mask)].map(|text| Cell::code(text))
}
