//! A program's stored `--help`, with a file for each subcommand.

mod habits;
#[cfg(test)]
mod tests;
mod usage;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Kind;
use crate::flags::synopsis::{self, Head};
use crate::flags::{self, Command, Flag};
use crate::loader::{Loader, span_of};
use bindery_base::diagnostic::{SourceFile, Span};
use bindery_base::html::squeeze;

pub const KIND: Kind = Kind {
    keys: &["pages", "prose", "program", "abbreviations", "hidden"],
    separators: &[" "],
    ..Kind::new("help", read)
};

/// Long flags are indented this much further than short ones, to line up with their long aliases. LLVM indents
/// the members of a group as much.
const ALIGNMENT: usize = 4;

fn read(loader: &mut Loader) {
    let files: Vec<_> = loader.read_all("**/*").into_iter().map(without_colours).collect();
    let mut commands = Vec::new();
    for file in &files {
        let usage = usage::find(&file.text);
        let mut flags = with_aliases_merged(listed_flags(file));
        let mut habits = habits::of(&file.text, usage, &flags);
        usage::add_flags(usage, file, &mut flags, &mut habits);
        let subcommand = usage::subcommand(usage, file, &files, loader.program_name());
        let span = Span::new(file, 0..0);
        commands.push(Command { subcommand, usage: usage.to_owned(), flags, habits, span });
    }
    // A subcommand may well have no flags of its own.
    let has_none = commands.iter().all(|command| command.flags.is_empty());
    for command in
        commands.iter().filter(|command| command.flags.is_empty() && (has_none || command.usage.is_empty()))
    {
        let message =
            "this lists no flag; store what `--help` prints, on both standard output and standard error";
        loader.malformed(command.span.clone(), message);
    }
    if !has_none {
        flags::publish(commands, loader);
    }
}

/// Some programs colour their help even when it goes to a file.
fn without_colours(file: Arc<SourceFile>) -> Arc<SourceFile> {
    /// How the reader shows the escape character.
    const ESCAPE: char = '␛';
    if !file.text.contains(ESCAPE) {
        return file;
    }
    SourceFile::new(&file.path, anstream::adapter::strip_str(&file.text.replace(ESCAPE, "\x1b")).to_string())
}

/// The column that a text ends at.
fn width(text: &str) -> usize {
    text.chars().fold(0, |column, c| if c == '\t' { (column + 1).next_multiple_of(8) } else { column + 1 })
}

/// The entry that is being read.
struct Open {
    indent: usize,
    /// The column of its description, once that has begun.
    column: Option<usize>,
    follows_blank: bool,
}

fn listed_flags(file: &Arc<SourceFile>) -> Vec<Flag> {
    let (mut flags, mut group, mut open) = (Vec::<Flag>::new(), "", None::<Open>);
    let mut is_indented = false;
    for line in file.text.lines().map(str::trim_end) {
        let text = line.trim_start();
        let indent = width(&line[..line.len() - text.len()]);
        if text.is_empty() {
            open.iter_mut().for_each(|open| open.follows_blank = true);
            continue;
        }
        // A description may have a line that starts with a flag, and so may a closing paragraph.
        let is_prose = indent == 0 && is_indented
            || open.as_ref().is_some_and(|open| {
                indent > open.indent + ALIGNMENT
                    && open.column.is_none_or(|column| indent + ALIGNMENT >= column)
                    || open.column == Some(indent)
            });
        if !is_prose && let Some(Head { spellings, synopsis, description }) = synopsis::head(text) {
            let column = (!description.is_empty()).then(|| width(&line[..line.len() - description.len()]));
            open = Some(Open { indent, column, follows_blank: false });
            is_indented |= indent > 0;
            let (span, group, description) = (span_of(file, synopsis), group.into(), description.into());
            flags.push(Flag { spellings, synopsis: squeeze(synopsis), description, group, span });
        } else if let (Some(open), Some(flag)) =
            (open.as_mut().filter(|open| indent > open.indent), flags.last_mut())
        {
            let is_item = text.starts_with(['=', '*']) || text.starts_with("- ");
            flag.description += match std::mem::take(&mut open.follows_blank) {
                _ if flag.description.is_empty() => "",
                true => "\n\n",
                false if is_item => "\n",
                false => " ",
            };
            flag.description += &squeeze(text);
            open.column.get_or_insert(indent);
        } else {
            open = None;
            group = heading(text, indent).unwrap_or(group);
        }
    }
    flags
}

/// LLVM gives an alias an entry of its own, whose description is `Alias for --demangle`.
fn with_aliases_merged(flags: Vec<Flag>) -> Vec<Flag> {
    let target = |flag: &Flag| {
        Some(flag.description.strip_prefix("Alias for ")?.trim_end_matches(['.', '=']).to_owned())
    };
    let mut numbers = FxHashMap::default();
    for (number, flag) in flags.iter().enumerate().filter(|(_, flag)| target(flag).is_none()) {
        numbers.extend(flag.spellings.iter().map(|(name, _)| (name.clone(), number)));
    }
    let mut flags: Vec<Option<Flag>> = flags.into_iter().map(Some).collect();
    for number in 0..flags.len() {
        if let Some(&full) = flags[number].as_ref().and_then(target).and_then(|name| numbers.get(&name))
            && let (Some(alias), Some(full)) = (flags[number].take(), &mut flags[full])
        {
            full.add_alias(alias.spellings, &alias.synopsis);
        }
    }
    flags.into_iter().flatten().collect()
}

/// `Options:`, or Git's `Commit message options`.
fn heading(text: &str, indent: usize) -> Option<&str> {
    let title = text.strip_suffix(':').or(Some(text).filter(|text| text.ends_with(" options")))?;
    (indent < 2 && title.len() < 60 && !title.to_lowercase().starts_with("usage")).then_some(title)
}
