//! What the page of an op, a type or an attribute says of its syntax, arguments and traits.

use std::collections::BTreeMap;

use super::catalog::{Catalog, Class, Item, traits_of};
use super::dump::{Argument, Record};
use crate::page::{Cell, Page};

/// The declarative assembly format, if there is one.
pub fn syntax(item: &Item) -> Option<String> {
    let lines: Vec<&str> =
        item.record.raw("assemblyFormat").lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    (!lines.is_empty()).then(|| format!("`{}` {}", item.name, lines.join("\n    ")))
}

/// The tables of an op's operands, attributes, properties, results, regions and successors.
pub fn write_op(page: &mut Page, op: Record, catalog: &Catalog) {
    let is = |argument: &Argument, class| argument.record.is_some_and(|record| constraint(record).is(class));
    let (mut attributes, rest): (Vec<_>, Vec<_>) =
        op.arguments("arguments").into_iter().partition(|argument| is(argument, "Attr"));
    let (properties, operands): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|argument| is(argument, "Property"));
    let fields = op.field_names().map(|name| Argument { name, record: op.record(name), text: "" });
    attributes.extend(fields.filter(|field| is(field, "DerivedAttr")));
    let tables = [
        ("Operands", operands),
        ("Attributes", attributes),
        ("Properties", properties),
        ("Results", op.arguments("results")),
        ("Regions", op.arguments("regions")),
        ("Successors", op.arguments("successors")),
    ];
    for (title, arguments) in tables {
        write_arguments(page, title, &arguments, catalog);
    }
}

/// The table of a type's or an attribute's parameters.
pub fn write_parameters(page: &mut Page, record: Record, catalog: &Catalog) {
    write_arguments(page, "Parameters", &record.arguments("parameters"), catalog);
}

fn write_arguments(page: &mut Page, title: &str, arguments: &[Argument], catalog: &Catalog) {
    let rows: Vec<_> = arguments.iter().map(|argument| row(page, argument, catalog)).collect();
    page.table(title, ["Name", "Type", "Description", "Default"], rows);
}

/// What `Arg<…>` or `Res<…>` wraps, or else the record itself.
fn constraint(record: Record) -> Record {
    record.record("constraint").unwrap_or(record)
}

fn row(page: &Page, argument: &Argument, catalog: &Catalog) -> [Cell; 4] {
    let name = if argument.name.is_empty() { Cell::text("unnamed") } else { Cell::code(argument.name) };
    let Some(record) = argument.record else {
        return [name, Cell::code(argument.text), Cell::default(), Cell::default()];
    };
    let (inner, layers) = (constraint(record), constraint(record).unwrapped());
    let first = |field: &str| {
        layers.clone().map(|layer| layer.text(field)).find(|text| !text.is_empty()).unwrap_or_default()
    };
    let is_any = |classes: &[&str]| classes.iter().any(|class| inner.is(class));
    let tag = if is_any(&["Variadic", "VariadicRegion", "VariadicSuccessor"]) {
        "variadic"
    } else if inner.is("Optional") || inner.is_set("isOptional") {
        "optional"
    } else if inner.is("DerivedAttr") {
        "derived"
    } else {
        ""
    };
    let of_type = match layers.clone().find_map(|layer| catalog.item_of(layer)) {
        Some(item) => item.link(page),
        None if inner.is("AttrOrTypeParameter") => Cell::code(&inner.text("cppType")),
        None => Cell::code(&first("storageType")),
    };
    let remark = if inner.name == record.name { String::new() } else { record.text("summary") };
    let description = Cell::lines([Cell::text(&first("summary")), Cell::text(&remark), cases(inner)]);
    [name.tagged(tag), of_type, description, Cell::code(&first("defaultValue"))]
}

/// The spellings of an enumeration's cases, if the constraint is one.
pub fn cases(constraint: Record) -> Cell {
    let mut enumerations = constraint.unwrapped().map(|layer| layer.record("enum").unwrap_or(layer));
    let cases = enumerations.find(|layer| layer.records("enumerants").next().is_some()).into_iter();
    Cell::join(
        ", ",
        cases.flat_map(|layer| layer.records("enumerants")).map(|case| Cell::code(case.raw("str"))),
    )
}

/// The traits, interfaces and effects, named as their pages are, or else as `mlir-tblgen` names them.
pub fn trait_facts(page: &Page, record: Record, catalog: &Catalog) -> [(&'static str, Cell); 3] {
    let [mut traits, mut interfaces, mut effects]: [BTreeMap<String, Option<&Item>>; 3] = Default::default();
    // A predicate has no name to show.
    for found in traits_of(record).into_iter().filter(|found| !found.raw("trait").is_empty()) {
        let native = found.raw("trait").trim_end_matches("::Trait").trim_end_matches("::Impl");
        let name = if found.name.starts_with("anonymous_") { native } else { found.name };
        let list = if found.is("InterfaceTrait") { &mut interfaces } else { &mut traits };
        let item = catalog.item_of(found).filter(|item| item.class == Class::Interface);
        list.insert(item.map_or(name, |item| &item.name).into(), item);
        if found.is("SideEffectsTraitBase") {
            let last = |name: &'_ str| name.rsplit("::").next().unwrap_or_default().to_owned();
            let effect = |effect: Record| {
                format!("{} on {}", last(effect.raw("effect")), last(effect.raw("resource")))
            };
            effects.extend(found.records("effects").map(|found| (effect(found), None)));
        }
    }
    let cell = |(name, item): (String, Option<&Item>)| item.map_or(Cell::code(&name), |item| item.link(page));
    [("Traits", traits), ("Interfaces", interfaces), ("Effects", effects)]
        .map(|(label, names)| (label, Cell::join(", ", names.into_iter().map(cell))))
}
