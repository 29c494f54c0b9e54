//! Go names whose place the API files do not give outright: what they never list, and promoted methods.

use rustc_hash::FxHashMap;

use crate::index::{Index, Indexed};

/// Packages of the standard library that export nothing on the systems that the files cover.
const UNLISTED: &[&str] = &["builtin", "runtime/race", "syscall/js", "time/tzdata", "unsafe"];
/// How far a method is followed through embedded types. A file may hold a cycle of them.
const DEEPEST_EMBEDDING: usize = 8;

/// Whether no API file would list this package: a command, an internal package or somebody's module.
pub fn is_unlisted(package: &str) -> bool {
    let first = package.split('/').next().unwrap_or_default();
    first.contains('.')
        || first == "cmd"
        || package.split('/').any(|part| part == "internal")
        || UNLISTED.contains(&package)
}

/// The page and anchor of such a package, or of a name in it. As in Go's own tools, nothing checks that it exists.
pub fn unlisted(index: &Index, name: &str) -> Option<String> {
    let last = name.rfind('/').map_or(0, |slash| slash + 1);
    let is_symbol = |&at: &usize| name[at + 1..].starts_with(char::is_uppercase) || &name[..at] == "builtin";
    let dot = name[last..].match_indices('.').map(|(at, _)| last + at).find(is_symbol);
    let (package, symbol) = dot.map_or((name, ""), |at| (&name[..at], &name[at + 1..]));
    let is_element = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-._~".contains(c))
    };
    let is_identifier =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
    // A word or a file's name alone is more likely text, and so is a fraction such as `1.5/2`.
    let is_plain = match package.split_once('/') {
        Some((first, _)) => first.ends_with(|c: char| c.is_ascii_lowercase()),
        None => UNLISTED.contains(&package) && (dot.is_some() || package == "unsafe"),
    };
    let is_whole =
        package.split('/').all(is_element) && (dot.is_none() || symbol.split('.').all(is_identifier));
    (is_plain && is_whole && is_unlisted(package) && index.named(package, None).is_none())
        .then(|| if dot.is_some() { format!("{package}#{symbol}") } else { package.to_owned() })
}

/// The types that each structure embeds, as the files write them, by its full name.
type Embedded<'a> = FxHashMap<&'a str, Vec<&'a str>>;

/// Go's documentation shows a promoted method only where it is declared, so its entry is moved there.
pub fn relocate_promoted(index: &mut Index) {
    let mut embedded = Embedded::default();
    for entry in index.entries().filter(|entry| entry.kind == "field") {
        if let (Some((_, of_type)), Some((owner, _))) =
            (entry.summary.split_once(", embedded "), entry.name.rsplit_once('.'))
        {
            embedded.entry(owner).or_default().push(of_type.split('[').next().unwrap_or(of_type));
        }
    }
    let moved: Vec<(u32, String, String)> = (0..)
        .zip(index.entries())
        .filter(|(_, entry)| entry.kind == "method")
        .filter_map(|(number, entry)| {
            let (page, anchor) = place(index, &embedded, entry, DEEPEST_EMBEDDING);
            ((page, anchor) != (entry.page, entry.anchor)).then(|| (number, page.into(), anchor.into()))
        })
        .collect();
    moved.iter().for_each(|(number, page, anchor)| index.relocate(*number, page, anchor));
}

/// The page and anchor that show a method.
fn place<'a>(index: &'a Index, embedded: &Embedded, method: Indexed<'a>, depth: usize) -> (&'a str, &'a str) {
    let own = (method.page, method.anchor);
    let Some((owner, name)) = method.name.rsplit_once('.').filter(|_| depth > 0) else { return own };
    let Some(types) = embedded.get(owner) else { return own };
    let package = owner.rsplit_once('.').map_or("", |(package, _)| package);
    let needs_pointer = |method: &Indexed| method.summary.starts_with("method (*");
    for written in types {
        let of_type = written.trim_start_matches('*');
        let is_foreign = of_type.contains('.');
        let qualifier = if is_foreign { ["", ""] } else { [package, "."] };
        let found = index.best(&[qualifier[0], qualifier[1], of_type, ".", name]);
        let Some(inner) = found.map(|key| index.get(key.entry)) else { continue };
        let signature =
            |method: &Indexed<'a>| method.summary.split_once(&format!(" {name}(")).map(|parts| parts.1);
        if inner.kind != "method" || !is_foreign && signature(&inner) != signature(&method) {
            continue;
        }
        return match (needs_pointer(&method), needs_pointer(&inner) && !written.starts_with('*')) {
            (false, false) => place(index, embedded, inner, depth - 1),
            // The files list it alike whether it is promoted or overrides. The type's section serves for both.
            (true, true) => (method.page, method.anchor.split('.').next().unwrap_or_default()),
            _ => own,
        };
    }
    own
}
