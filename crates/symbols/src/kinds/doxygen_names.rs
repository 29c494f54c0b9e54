//! The ways to write a name that Doxygen links, beyond the one that its tag file lists.

use crate::index::Index;

/// How many bases and inline namespaces are searched for one member. A tag file may hold a cycle of them.
const MOST_SCOPES: usize = 64;

/// Finds a name part by part, as C++ would: through template arguments, bases and inline namespaces.
pub fn respell(index: &Index, written: &str) -> Option<String> {
    let parts = parts(written.strip_prefix("::").unwrap_or(written))?;
    let (last, qualifiers) = parts.split_last()?;
    let mut scope = String::new();
    for part in qualifiers {
        // A namespace with no comment is not listed, though what is in it may be.
        scope = member(index, &scope, part).unwrap_or_else(|| qualified(&scope, &without_arguments(part)));
    }
    member(index, &scope, last)
}

/// Splits at each `::`, `.` and `#` outside template arguments. `None` if a part is empty.
fn parts(name: &str) -> Option<Vec<&str>> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, c) in name.char_indices() {
        match c {
            _ if at < start => {}
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            '.' | '#' | ':' if depth == 0 && (c != ':' || name[at..].starts_with("::")) => {
                parts.push(&name[start..at]);
                start = at + if c == ':' { 2 } else { 1 };
            }
            _ => {}
        }
    }
    parts.push(&name[start..]);
    (!parts.contains(&"")).then_some(parts)
}

fn member(index: &Index, scope: &str, part: &str) -> Option<String> {
    let mut scopes = vec![scope];
    for next in 0..MOST_SCOPES {
        let scope = *scopes.get(next)?;
        let specialised = qualified(scope, part).replace(' ', "");
        for name in [qualified(scope, part), specialised, qualified(scope, &without_arguments(part))] {
            if let Some(key) = index.best(&[&name]) {
                return Some(index.get(key.entry).name.to_owned());
            }
        }
        scopes.extend(index.inherited.get(scope).into_iter().flatten().take(MOST_SCOPES).map(String::as_str));
    }
    None
}

fn qualified(scope: &str, name: &str) -> String {
    if scope.is_empty() { name.to_owned() } else { format!("{scope}::{name}") }
}

/// A name without what stands in angle brackets. Those of `operator<` do not pair, and stay.
pub fn without_arguments(name: &str) -> String {
    let (mut plain, mut depth) = (String::new(), 0_usize);
    for c in name.chars() {
        match c {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => plain.push(c),
            _ => {}
        }
    }
    if depth == 0 { plain } else { name.to_owned() }
}

/// Whether a namespace is named as inline ones are: `v2`, or the standard libraries' `__1`, `_V2` and `__cxx11`.
pub fn names_a_version(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    name.ends_with(|c: char| c.is_ascii_digit()) && ["", "v", "_V", "__cxx", "__ndk", "lts"].contains(&stem)
}
