//! The names that an entry defines. A query that is such a name finds the entry before any that only
//! holds its words.

use super::entry::{Form, SearchEntry};
use super::words;
use bindery_model::{Element, Kind, Node};

/// Nobody types a longer name in full.
const LONGEST: usize = 200;
/// What may open a name, as in `--output`, `.text` and `%hi`.
const SIGILS: [char; 8] = ['-', '.', '_', '%', '@', '$', '#', '!'];
/// What stands between a name and its description in a list item.
pub const DASHES: [char; 5] = [':', '：', '—', '–', '-'];
/// The weight of a name that a title only speaks of, as in "Trouble with --gc-sections".
const MENTION: u8 = 22;
/// The weight of a name that a title gives in parentheses, as in "Machine Status (mstatus) Register".
const SHORT_NAME: u8 = 34;
/// Parentheses that are longer hold a remark.
const LONGEST_SHORT_NAMES: usize = 40;

/// Visits each name, as it is spelt, with how surely the entry is its definition.
pub fn each(entry: &SearchEntry, visit: &mut impl FnMut(&str, u8)) {
    let weight = match entry.form {
        Form::Symbol => 51,
        Form::Page => 45,
        Form::Section => 42,
        Form::Elsewhere => 36,
        Form::Term => 35,
        Form::Row if opens_with_prose(&entry.text) => 31,
        // Such a row only lists its name with some values, and yields to a section that describes it.
        Form::Row => 13,
        Form::Item => 28,
    } - u8::from(entry.deprecated);
    let title = entry.title.as_str();
    let mut visit = |name: &str, weight| {
        if (1..=LONGEST).contains(&name.len()) {
            visit(name, weight);
        }
    };
    visit(title, weight);
    if !entry.number.is_empty() {
        visit(&format!("{}{title}", entry.number), weight);
        visit(entry.number.trim_end_matches([' ', '.', ':']), weight);
    }
    if matches!(entry.form, Form::Symbol | Form::Elsewhere) {
        entry.keywords.split(' ').for_each(|keyword| visit(keyword, weight - 4));
        without_qualifiers(title).for_each(|name| visit(name, MENTION));
        return visit(&entry.heading, weight - 9);
    }
    for token in words::tokens(title) {
        let before = title[..token.start].trim_end_matches(SIGILS);
        let name = &title[before.len()..token.end];
        // A synopsis, such as `-o FILE, --output=FILE`, defines the name that each of its forms opens with.
        let opens_form = before.is_empty() || before.trim_end().ends_with([',', '/', '|']);
        if name.len() > token.len() || words::is_joined(name) {
            visit(name, if opens_form { weight - 3 } else { MENTION.min(weight) });
        }
    }
    short_names(title).for_each(|name| visit(name, SHORT_NAME.min(weight - 3)));
}

/// `mip` and `mie` for "Machine Interrupt (mip and mie) Registers".
fn short_names(title: &str) -> impl Iterator<Item = &str> {
    let lists = title.split(" (").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let items = lists.filter(|list| list.len() <= LONGEST_SHORT_NAMES).flat_map(|list| list.split(", "));
    let names = items.flat_map(|item| item.trim_start_matches("and ").split(" and "));
    names.filter(|name| !name.contains(' '))
}

/// Whether the rest of a row starts with a word, rather than with a value such as `rd=x0` or `rs1`.
fn opens_with_prose(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or("");
    text.len() > 3 && !first.contains(|c: char| c.is_ascii_digit() || c == '=')
}

/// `Buffer.Grow` for `bytes.Buffer.Grow`. The last part alone is no name, since it is often a common word.
fn without_qualifiers(name: &str) -> impl Iterator<Item = &str> {
    let tails = name.match_indices(['.', ':', '/']).map(|(at, _)| &name[at + 1..]);
    tails.filter(|tail| !tail.starts_with(':') && tail.contains(['.', ':']))
}

/// Appends what a name is filed under: its tokens in lower case, a tab, and its spelling.
pub fn push_key(out: &mut String, name: &str) {
    for (index, token) in words::tokens(name).enumerate() {
        if index > 0 {
            out.push(' ');
        }
        words::push_folded(out, &name[token]);
    }
    out.push('\t');
    out.push_str(name);
}

/// Whether the first cell of a row names something, rather than holding a number or a phrase.
pub fn is_name(cell: &str, is_code: bool) -> bool {
    let first = cell.split(' ').next().unwrap_or("");
    let has_letter = first.contains(char::is_alphabetic);
    let is_odd = first.starts_with(SIGILS)
        || words::is_joined(first.trim_end_matches(['.', ':']))
        || first.chars().skip(1).any(|c| c.is_uppercase() || c.is_ascii_digit());
    has_letter && if is_code { cell.len() <= 100 } else { is_odd && cell.split(' ').count() <= 4 }
}

/// Whether a list item opens with code and then a colon or dash.
pub fn opens_with_name(item: Element) -> bool {
    let is_blank = |node: &Node| matches!(node, Node::Text(text) if text.trim().is_empty());
    let (mut nodes, mut after) = (item.children(), None);
    while let Some(Node::Element(first)) = nodes.find(|node| !is_blank(node)) {
        after = nodes.next().or(after);
        match (first.kind(), after) {
            (Kind::Paragraph | Kind::Strong, _) => nodes = first.children(),
            (Kind::Code, Some(Node::Text(after))) if first.children().elements().next().is_none() => {
                // A hyphen joins words: `cfg`-gated.
                let after = after.trim_start();
                return after.starts_with(DASHES)
                    && (!after.starts_with('-') || after.trim_start_matches('-').starts_with(' '));
            }
            _ => break,
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_synopsis_defines_each_of_its_forms() {
        let entry = SearchEntry {
            form: Form::Term,
            title: "-o FILE, --output=out.o".into(),
            ..SearchEntry::default()
        };
        let mut found = Vec::new();
        each(&entry, &mut |name, weight| found.push(format!("{name} {weight}")));
        assert_eq!(found, ["-o FILE, --output=out.o 35", "-o 32", "--output 32", "out.o 22"]);
    }

    #[test]
    fn a_member_is_named_without_its_package() {
        let tails = |name| without_qualifiers(name).collect::<Vec<_>>();
        assert_eq!(tails("net/http.Client.Do"), ["http.Client.Do", "Client.Do"]);
        assert_eq!(tails("std::vector::size"), ["vector::size"]);
        assert!(tails("addi.d").is_empty());
    }

    #[test]
    fn numbers_and_phrases_name_no_row() {
        for cell in ["R_RISCV_32", "-O2", "fence.i", "MXLEN", "0x300", "x1"] {
            assert!(is_name(cell, false), "{cell}");
        }
        for cell in
            ["", "12", "1.5", "Yes", "Reserved.", "The first of them", "RISC-V has many more of these"]
        {
            assert!(!is_name(cell, false), "{cell}");
        }
        assert!(is_name("add rd, rs1", true));
    }
}
