//! The option reference of a program: a page for it and for each subcommand.

use std::collections::BTreeMap;

use super::{Command, Flag};
use crate::loader::Loader;
use crate::page::{Cell, Page, Paths, index_of};
use crate::phrase;
use crate::prose::Prose;
use bindery_model::Kind;

/// The page of each command; empty for a source that documents its flags nowhere.
pub fn paths<'a>(subcommands: impl ExactSizeIterator<Item = &'a String>, loader: &Loader) -> Vec<String> {
    let (mut paths, is_alone) = (Paths::default(), subcommands.len() == 1);
    let path = |subcommand: &String| match loader.settings.pages.is_some() || loader.source.url.is_some() {
        false => String::new(),
        true if is_alone || subcommand.is_empty() => index_of(&loader.folder),
        true => paths.page(&loader.folder, subcommand),
    };
    subcommands.map(path).collect()
}

/// Writes the pages. Each command comes with the entry of each of its flags.
pub fn write(program: &str, commands: Vec<(Command, Vec<u32>)>, paths: &[String], loader: &mut Loader) {
    let (mut prose, home) = (Prose::read(loader), index_of(&loader.folder));
    let called = |command: &Command| phrase(program, &command.subcommand);
    let own = commands.first().filter(|_| paths[0] == home);
    let name = own.map_or(program.to_owned(), |(command, _)| called(command));
    let mut overview = loader.overview(&loader.labels.get("{program} options").replace("{program}", &name));
    overview.introduce(prose.take(["index", "readme"]));
    let (mut pages, mut rows) = (Vec::new(), Vec::new());
    for ((command, entries), path) in commands.iter().zip(paths).filter(|(_, path)| **path != home) {
        let passage = prose.take([&*command.subcommand.replace(' ', "-")]);
        rows.push([overview.link_name(path, &called(command)), Cell::text(&passage.summary)]);
        let mut page = Page::new(path, &called(command), &command.span, &loader.labels);
        page.introduce(passage);
        usage(&mut page, command);
        options(&mut page, command, entries, &mut prose, loader);
        pages.push(page.finish());
    }
    own.inspect(|(command, _)| usage(&mut overview, command));
    overview.table("Commands", ["Command", "Summary"], rows);
    own.inspect(|(command, entries)| options(&mut overview, command, entries, &mut prose, loader));
    loader.pages.extend([overview.finish()].into_iter().chain(pages));
    prose.finish(loader);
}

fn usage(page: &mut Page, command: &Command) {
    if !command.usage.is_empty() {
        page.code_block("text", &command.usage);
    }
}

fn options(page: &mut Page, command: &Command, entries: &[u32], prose: &mut Prose, loader: &mut Loader) {
    // Entries are numbered in the order of the source.
    let mut by_entry = BTreeMap::<u32, Vec<&Flag>>::new();
    for (flag, &entry) in command.flags.iter().zip(entries) {
        let forms = by_entry.entry(entry).or_default();
        forms.extend(forms.iter().all(|form| form.synopsis != flag.synopsis).then_some(flag));
    }
    let mut group = None;
    for (number, forms) in by_entry {
        if group.replace(&forms[0].group) != Some(&forms[0].group) {
            page.section(if forms[0].group.is_empty() { "Options" } else { &forms[0].group });
        }
        let entry = loader.index.get(number);
        if let [flag] = forms[..] {
            page.symbol_heading(3, entry.anchor, &flag.synopsis);
            let paragraphs = flag.description.split("\n\n").filter(|paragraph| !paragraph.is_empty());
            paragraphs.for_each(|paragraph| page.cell_in(Kind::Paragraph, lines(paragraph)));
        } else {
            page.symbol_heading(3, entry.anchor, entry.anchor);
            let row = |form: &&Flag| [Cell::code(&form.synopsis), lines(&form.description)];
            page.table("", ["Form", "Meaning"], forms.iter().map(row));
        }
        let spellings = forms[0].spellings.iter().map(|(name, _)| name.trim_start_matches('-'));
        let in_command = |name| phrase(&command.subcommand, name).replace(' ', "-");
        let passage = prose.take_in_own_case(&spellings.map(in_command).collect::<Vec<_>>());
        if !passage.document.body.is_empty() || !passage.summary.is_empty() {
            loader.source.described.insert(number);
        }
        page.paragraph(&passage.summary);
        page.merge_under(4, passage.document);
        page.mentions(loader.name(), entry.name);
    }
}

fn lines(text: &str) -> Cell {
    Cell::lines(text.lines().map(Cell::text))
}
