//! The pages of a TableGen source: one for each record, in a folder for each dialect.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::catalog::{Catalog, Class, Item, dialect_of, methods, traits_of};
use super::description::Descriptions;
use super::dump::Record;
use super::op_page;
use super::places::Places;
use crate::loader::Loader;
use crate::page::{Cell, Page, index_of};
use crate::{GeneratedPage, phrase};
use bindery_model::Kind;

struct Writer<'a> {
    catalog: &'a Catalog<'a>,
    descriptions: Descriptions<'a>,
    loader: &'a Loader<'a>,
    /// What implements each interface, by the path of its page.
    implementers: FxHashMap<&'a str, Vec<&'a Item<'a>>>,
}

pub fn write(catalog: &Catalog, places: &Places, loader: &Loader) -> Vec<GeneratedPage> {
    let descriptions = Descriptions::new(places, loader);
    let mut writer = Writer { catalog, descriptions, loader, implementers: FxHashMap::default() };
    for item in &catalog.items {
        for interface in traits_of(item.record).into_iter().filter_map(|found| catalog.item_of(found)) {
            let items = writer.implementers.entry(&interface.path).or_default();
            items.extend(items.last().is_none_or(|last| last.path != item.path).then_some(item));
        }
    }
    let mut pages: Vec<_> = catalog.items.par_iter().map(|item| writer.page(item)).collect();
    let mut overview = loader.overview("Dialect reference");
    writer.list(&mut overview, Class::Dialect, Class::Dialect.names().1, None);
    for (weight, (class, folder)) in catalog.folders.iter().enumerate() {
        if catalog.items.iter().any(|item| item.class == *class) {
            writer.list(&mut overview, *class, class.names().1, None);
            let mut page = loader.page(&index_of(folder), loader.labels.get(class.names().1));
            page.meta.weight = Some(1.0 + weight as f64);
            writer.list(&mut page, *class, "", None);
            pages.push(page.finish());
        }
    }
    pages.push(overview.finish());
    pages
}

impl Writer<'_> {
    fn list(&self, page: &mut Page, class: Class, title: &str, dialect: Option<&str>) {
        let is_listed =
            |item: &&Item| item.class == class && dialect.is_none_or(|dialect| item.dialect == dialect);
        let row = |item: &Item| {
            let name = item.link(page).deprecated_if(item.record.deprecation().is_some());
            [name, Cell::text(&item.record.text("summary"))]
        };
        let rows: Vec<_> = self.catalog.items.iter().filter(is_listed).map(row).collect();
        page.table(title, ["Name", "Summary"], rows);
    }

    fn page(&self, item: &Item) -> GeneratedPage {
        let record = item.record;
        let mut page =
            Page::new(&item.path, &item.name, &self.descriptions.places.of(record), &self.loader.labels);
        // Within a dialect's folder: its ops, then its types, then its attributes.
        page.meta.weight = Some(item.class as u8 as f64);
        page.summarise(&record.text("summary"));
        if let Some(reason) = record.deprecation() {
            page.deprecation(reason.trim());
        }
        let [traits, interfaces, effects] = op_page::trait_facts(&page, record, self.catalog);
        let dialect = dialect_of(record).and_then(|dialect| self.catalog.item_of(dialect));
        let flag = (item.class == Class::Pass).then(|| format!("--{}", item.name));
        let bases = record.records("baseInterfaces").filter_map(|base| self.catalog.item_of(base));
        let facts = [
            ("Dialect", dialect.map(|dialect| dialect.link(&page)).unwrap_or_default()),
            ("Flag", Cell::code(&flag.unwrap_or_default())),
            ("C++", Cell::code(&cpp_name(item))),
            ("Extends", Cell::join(", ", bases.map(|base| base.link(&page)))),
            ("Cases", op_page::cases(record)),
            traits,
            interfaces,
            effects,
        ];
        page.facts(facts);
        op_page::syntax(item).into_iter().for_each(|syntax| page.code_block("", &syntax));
        page.merge(self.descriptions.compile(record));
        match item.class {
            Class::Dialect => {
                for class in [Class::Op, Class::Type, Class::Attribute] {
                    self.list(&mut page, class, class.names().1, Some(item.dialect));
                }
            }
            Class::Op => op_page::write_op(&mut page, record, self.catalog),
            Class::Type | Class::Attribute => op_page::write_parameters(&mut page, record, self.catalog),
            Class::Interface => self.write_interface(&mut page, item),
            Class::Pass => write_pass(&mut page, record),
        }
        page.mentions(self.loader.name(), &item.name);
        page.finish()
    }

    fn write_interface(&self, page: &mut Page, item: &Item) {
        for (number, (method, id)) in methods(item.record).enumerate() {
            if number == 0 {
                page.section("Methods");
            }
            id.into_iter().for_each(|id| page.symbol_heading(3, id, id));
            page.code_block("cpp", &signature(method));
            page.merge_under(4, self.descriptions.compile(method));
            if method.text("body").is_empty() && method.text("defaultBody").is_empty() {
                page.paragraph(self.loader.labels.get("Each implementer must define it."));
            }
            id.into_iter().for_each(|id| page.mentions(self.loader.name(), &format!("{}.{id}", item.name)));
        }
        if let Some(items) = self.implementers.get(item.path.as_str()) {
            page.section("Implemented by");
            let links = Cell::join(", ", items.iter().map(|item| item.link(page)));
            page.cell_in(Kind::Paragraph, links);
        }
    }
}

/// The generated class, or a dialect's namespace.
fn cpp_name(item: &Item) -> String {
    let record = item.record;
    let class = match item.class {
        Class::Dialect => return record.text("cppNamespace"),
        Class::Pass => return String::new(),
        Class::Op => record
            .name
            .split_once('_')
            .filter(|(prefix, _)| !prefix.is_empty())
            .map_or(record.name, |(_, name)| name),
        Class::Type | Class::Attribute => record.raw("cppClassName"),
        Class::Interface => &item.name,
    };
    let holders = [Some(record), dialect_of(record)];
    let namespace =
        holders.iter().flatten().map(|holder| holder.raw("cppNamespace")).find(|name| !name.is_empty());
    format!("{}::{class}", namespace.unwrap_or("").trim())
}

fn signature(method: Record) -> String {
    let parameters: Vec<String> = (method.arguments("arguments").iter())
        .map(|argument| phrase(argument.text.trim(), argument.name))
        .collect();
    let prefix = if method.is("StaticInterfaceMethod") { "static " } else { "" };
    format!("{prefix}{} {}({});", method.text("returnType"), method.raw("name"), parameters.join(", "))
}

fn write_pass(page: &mut Page, pass: Record) {
    let options = pass.records("options").map(|option| {
        let [of_type, default] = ["type", "defaultValue"].map(|field| Cell::code(&option.text(field)));
        let of_type = of_type.tagged(if option.is("ListOption") { "list" } else { "" });
        [Cell::code(option.raw("argument")), of_type, Cell::text(&option.text("description")), default]
    });
    page.table("Options", ["Name", "Type", "Description", "Default"], options);
    let statistics = pass
        .records("statistics")
        .map(|one| [Cell::code(one.raw("name")), Cell::text(&one.text("description"))]);
    page.table("Statistics", ["Name", "Description"], statistics);
}
