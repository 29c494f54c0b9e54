//! LLVM's option tables: the records that derive from `Option` in `llvm/Option/OptParser.td`.

use rustc_hash::FxHashMap;

use super::dump::{Dump, Record};
use super::places::Places;
use crate::flags::{Command, Flag, Habits, Value};

/// The options of all the dumps, as one command. `None` if they have none.
pub fn command(dumps: &[Dump], places: &Places) -> Option<Command> {
    let mut flags: Vec<Flag> = Vec::new();
    let mut habits = Habits { groups_letters: true, ..Habits::default() };
    for dump in dumps {
        // MLIR's passes have a class of that name too, whose records have no prefixes.
        let mut records: Vec<Record> =
            dump.instances("Option").filter(|record| !prefixes(*record).is_empty()).collect();
        records.sort_by_key(|record| (stands_for(*record).is_some(), record.raw("Name").to_lowercase()));
        let mut numbers = FxHashMap::<&str, usize>::default();
        for record in records {
            let (spellings, synopsis) = forms(record);
            if record.records("Flags").any(|flag| flag.name == "HelpHidden")
                && record.raw("HelpText").is_empty()
            {
                habits.unlisted.extend(spellings);
            } else if let Some(&number) = stands_for(record).and_then(|target| numbers.get(target.name)) {
                flags[number].add_alias(spellings, &synopsis);
                if flags[number].description.is_empty() && !record.raw("HelpText").starts_with("Alias for") {
                    flags[number].description = record.text("HelpText");
                }
            } else {
                numbers.insert(record.name, flags.len());
                let (description, group, span) = (description(record), group(record), places.of(record));
                flags.push(Flag { spellings, synopsis, description, group, span });
            }
        }
    }
    flags.sort_by(|a, b| a.group.cmp(&b.group));
    let span = flags.first()?.span.clone();
    Some(Command { subcommand: String::new(), usage: String::new(), flags, habits, span })
}

/// An option's prefixes that start with a dash. No shell line is read for `/`.
fn prefixes(record: Record<'_>) -> Vec<&str> {
    record
        .strings("Prefixes")
        .filter(|prefix| prefix.starts_with('-') && !record.raw("Name").is_empty())
        .collect()
}

/// The option that this one is another spelling of. One that supplies a value too is an option of its own.
fn stands_for(record: Record<'_>) -> Option<Record<'_>> {
    record.record("Alias").filter(|_| record.strings("AliasArgs").next().is_none())
}

/// An option's spellings, and how its help would show them.
fn forms(record: Record) -> (Vec<(String, Value)>, String) {
    let name = record.raw("Name");
    let kind = record.record("Kind").map_or("", |kind| kind.name);
    let is_joined = kind.contains("JOINED");
    let words = match kind {
        "KIND_SEPARATE" | "KIND_JOINED_OR_SEPARATE" | "KIND_JOINED_AND_SEPARATE" => 1,
        "KIND_MULTIARG" => record.number("NumArgs"),
        "KIND_REMAINING_ARGS" | "KIND_REMAINING_ARGS_JOINED" => usize::MAX,
        _ => 0,
    };
    let always_takes_words = is_joined && kind != "KIND_JOINED_OR_SEPARATE";
    let value = Value { is_joined: is_joined && !name.contains('='), words, always_takes_words };
    let argument = match record.raw("MetaVarName") {
        _ if value == Value::default() && !is_joined => "",
        "" => "<value>",
        named => named,
    };
    let gap = if words > 0 && !always_takes_words { " " } else { "" };
    let (prefixes, bare) = (prefixes(record), name.split('=').next().unwrap_or(name));
    // `--entry=` says nothing against `--entry` taking the next word.
    let value =
        if name.contains('=') { Value { words: 1, always_takes_words: false, ..value } } else { value };
    let spellings = prefixes.iter().map(|prefix| (format!("{prefix}{bare}"), value)).collect();
    (spellings, format!("{}{name}{gap}{argument}", prefixes[0]))
}

fn description(record: Record) -> String {
    let mut parts = vec![record.text("HelpText")];
    if let Some(target) = record.record("Alias").filter(|_| parts[0].is_empty()) {
        let prefix = target.strings("Prefixes").next().unwrap_or("-");
        let values = record.strings("AliasArgs").collect::<Vec<_>>().join(",");
        parts.push(format!("Alias for {prefix}{}{values}", target.raw("Name")));
    }
    let values = record.raw("Values");
    parts.extend((!values.is_empty()).then(|| format!("Values: {}", values.replace(',', ", "))));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// As in `--help`, a group's heading is the help text of the nearest group that has one.
fn group(record: Record) -> String {
    let groups = std::iter::successors(record.record("Group"), |group| group.record("Group"));
    let mut titles = groups.take(super::dump::MOST_WRAPPERS).map(|group| group.text("HelpText"));
    titles.find(|title| !title.is_empty()).unwrap_or_default()
}
