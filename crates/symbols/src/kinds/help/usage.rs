//! The usage lines of a help text: the subcommand that it describes, and flags that only they show.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::flags::{Flag, Habits, Value, synopsis};
use crate::loader::span_of;
use bindery_base::diagnostic::SourceFile;
use bindery_base::text::range_in;

/// The text from `Usage:` to the last line that continues it. It is empty if there is none.
pub fn find(text: &str) -> &str {
    let is_start = |line: &&str| {
        line.trim_start().get(..6).is_some_and(|start| ["usage:", "usage "].contains(&&*start.to_lowercase()))
    };
    let Some(first) = text.split_inclusive('\n').take(20).find(is_start) else { return "" };
    let start = range_in(text, first).start;
    let continues = |line: &&str| {
        let is_entry = line.trim_start().starts_with('-') && line.len() - line.trim_start().len() <= 8;
        line.starts_with([' ', '\t']) && !line.trim().is_empty() && !is_entry
    };
    let rest = text[start + first.len()..].split_inclusive('\n').take_while(continues);
    text[start..start + first.len() + rest.map(str::len).sum::<usize>()].trim()
}

/// The words that follow the program's name on the command line that the file describes.
pub fn subcommand(usage: &str, file: &SourceFile, all: &[Arc<SourceFile>], program: &str) -> String {
    let (program, configured) = program.split_once(' ').unwrap_or((program, ""));
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let is_word = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let is_go = usage.starts_with("Usage of ");
    let line = usage.get(if is_go { 8 } else { 6 }..).unwrap_or_default().trim_start().lines().next();
    let tokens: Vec<&str> = line.unwrap_or_default().trim_end_matches(':').split_whitespace().collect();
    // Go names a set of flags by its subcommand alone.
    let lacks_program =
        is_go && all.len() > 1 && tokens.first().is_some_and(|first| !first.ends_with(program));
    let tokens = tokens.get(usize::from(!lacks_program)..).unwrap_or_default();
    let (words, rest) = tokens.split_at(tokens.iter().copied().take_while(is_word).count());
    // In `tool input output` these are operands. A subcommand stands before the flags, or names the file.
    let flags_follow = rest.first().is_some_and(|next| {
        ["[-", "[opt", "[<opt", "[flag"].iter().any(|start| next.to_lowercase().starts_with(start))
    });
    let is_listed = |word: &str| {
        let mut lines =
            all.iter().filter(|other| other.path != file.path).flat_map(|other| other.text.lines());
        lines.any(|line| {
            line.starts_with([' ', '\t']) && line.trim_start().split([' ', ',', '\t']).next() == Some(word)
        })
    };
    let found: Vec<&str> = if usage.is_empty() {
        let word = stem
            .strip_prefix(program)
            .unwrap_or(&stem)
            .trim_end_matches("help")
            .trim_matches(['-', '_', '.', ' ']);
        [word].into_iter().filter(|word| is_word(word) && is_listed(word)).collect()
    } else {
        let names_file = |word: &str| {
            file.path
                .to_string_lossy()
                .rsplit(['/', '\\'])
                .take(2)
                .any(|name| name.contains(word) && !program.contains(word))
        };
        words
            .iter()
            .copied()
            .take_while(|word| flags_follow || is_go || names_file(word) || is_listed(word))
            .collect()
    };
    if found.is_empty() { configured.to_owned() } else { found.join(" ") }
}

/// Adds the flags that only the usage lines show, as those of `git --help` do.
pub fn add_flags(usage: &str, file: &Arc<SourceFile>, flags: &mut Vec<Flag>, habits: &mut Habits) {
    let mut known: FxHashSet<String> =
        flags.iter().flat_map(|flag| &flag.spellings).map(|(name, _)| name.clone()).collect();
    let group = if flags.is_empty() { "" } else { "Other options" };
    let starts = usage.match_indices('-').map(|(at, _)| at);
    for at in starts.filter(|&at| usage[..at].trim_end_matches(' ').ends_with(['[', '|', '('])) {
        let mut depth = 0;
        let is_end = |c: char| {
            depth += i32::from("[<{(".contains(c)) - i32::from("]>})".contains(c));
            depth < 0 || depth == 0 && c == '|' || c == '\n'
        };
        let Some(head) = usage[at..].split(is_end).next().and_then(|text| synopsis::head(text.trim_end()))
        else {
            continue;
        };
        let name = &head.spellings[0].0;
        if known.contains(name) || name.ends_with("options") {
            continue;
        }
        if name.starts_with("--") || name.len() == 2 || habits.ignores_dashes {
            known.extend(head.spellings.iter().map(|(name, _)| name.clone()));
            let (synopsis, span) = (head.synopsis.into(), span_of(file, head.synopsis));
            flags.push(Flag {
                spellings: head.spellings,
                synopsis,
                description: String::new(),
                group: group.into(),
                span,
            });
        } else {
            // `[-abc]` is either three flags or one.
            let letters = name.chars().skip(1).map(|letter| (format!("-{letter}"), Value::default()));
            habits.unlisted.extend(letters.chain(head.spellings.iter().cloned()));
        }
    }
}
