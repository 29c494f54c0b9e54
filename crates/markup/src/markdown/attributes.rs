//! The small languages at the edges of blocks: `{#id .class symbol=kind}` and a fence's info string.

use bindery_base::diagnostic::Span;
use bindery_model::Listing;

/// Material's attribute for what search must not find, and our class for the same.
const SEARCH_EXCLUDE: &str = "data-search-exclude";
const NO_SEARCH: &str = "no-search";

/// What `{…}` at the end of a heading or table cell says.
#[derive(Debug, Default, PartialEq)]
pub struct Attributes {
    pub id: Option<String>,
    pub classes: Vec<String>,
    /// The kind of symbol that is defined here.
    pub symbol: Option<String>,
    /// Its name, where that is not the text.
    pub name: Option<String>,
    /// Any other `key=value`.
    pub named: Vec<(String, String)>,
}

/// The length of `text` without its attributes, and those. Other braces are text.
pub fn trailing(text: &str) -> Option<(usize, Attributes)> {
    let (before, inside) = text.trim_end().strip_suffix('}')?.rsplit_once('{')?;
    let attributes = list(inside)?;
    let has_data = attributes.named.iter().any(|(name, _)| name.starts_with("data-"));
    let says_something = inside.starts_with(": ")
        || attributes.id.is_some()
        || attributes.symbol.is_some()
        || !attributes.classes.is_empty()
        || has_data;
    (says_something && !before.ends_with(['\\', '{'])).then(|| (before.trim_end().len(), attributes))
}

/// Reads what stands between the braces.
pub fn list(inside: &str) -> Option<Attributes> {
    let mut attributes = Attributes::default();
    // Kramdown and Python-Markdown write `{: #id}`.
    for word in words(inside.strip_prefix(':').unwrap_or(inside)) {
        let value = |value: &str| Some(value.trim_matches(['"', '\'']).to_owned());
        match (word.split_at_checked(1), word.split_once('=')) {
            (Some(("#", id)), _) if !id.is_empty() => attributes.id = Some(id.to_owned()),
            (Some((".", class)), _) if class.starts_with(char::is_alphabetic) => {
                attributes.classes.push(class.to_owned())
            }
            (_, Some(("symbol", kind))) => attributes.symbol = value(kind),
            (_, Some(("name" | "symbol-name", name))) => attributes.name = value(name),
            (_, Some(("id", id))) => attributes.id = value(id),
            (_, Some((key, text))) if key.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                attributes.named.extend(value(text).map(|text| (key.to_owned(), text)))
            }
            // A word alone is an attribute with no value, where something else shows that this is a list of them.
            _ if word.starts_with("data-")
                || inside.starts_with([':', '#']) && word.starts_with(char::is_alphabetic) =>
            {
                attributes.named.push((word.to_owned(), String::new()))
            }
            _ => return None,
        }
    }
    if attributes.named.iter().any(|(name, _)| name == SEARCH_EXCLUDE) {
        attributes.classes.push(NO_SEARCH.into());
    }
    Some(attributes)
}

/// An empty listing with the language and options of `rust,ignore`, `c {linenos=true}` or `c{2-3}`.
pub fn listing(info: &str, span: Span) -> Listing {
    let id = fence_id(info);
    let mut words = words(info).filter(|word| id.is_none() || word.strip_prefix('#') != id).peekable();
    let language = words.next_if(|word| !word.contains('=')).unwrap_or("");
    let mut listing = Listing::new(language.trim_start_matches('.'), span);
    for word in words {
        match word.split_once('=') {
            Some((name, value)) => listing.set_option(name, value.trim_matches(['"', '\''])),
            None if word.starts_with(|c: char| c.is_ascii_digit()) => listing.set_option("mark", word),
            None => listing.set_option(word.trim_start_matches('.'), ""),
        }
    }
    listing
}

/// The id of `sh {#id}` or `{ .sh #id }`.
pub fn fence_id(info: &str) -> Option<&str> {
    let (_, braced) = info.trim_end().strip_suffix('}')?.split_once('{')?;
    words(braced).find_map(|word| word.strip_prefix('#')).filter(|id| !id.is_empty())
}

/// The classes that a fence's attributes give to its whole block.
pub fn fence_classes(info: &str) -> Vec<String> {
    let is_excluded = words(info).any(|word| word.split('=').next() == Some(SEARCH_EXCLUDE));
    Vec::from_iter(is_excluded.then(|| NO_SEARCH.into()))
}

/// Splits at spaces, commas and braces, but not within quotes or square brackets.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut closer = None;
    let is_separator = move |c: char| {
        match (closer, c) {
            (Some(awaited), _) if awaited == c => closer = None,
            (None, '"' | '\'') => closer = Some(c),
            (None, '[') => closer = Some(']'),
            _ => {}
        }
        closer.is_none() && (c.is_whitespace() || ",{}".contains(c))
    };
    text.split(is_separator).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_that_are_words_stay_words() {
        for text in
            ["Building {std,compiler}", "Empty {}", "Escaped \\{#x}", "Range {...}", "Use {{.Export}}"]
        {
            assert_eq!(trailing(text), None, "{text}");
        }
        let (length, attributes) = trailing("R_X {#x symbol=\"link flag\"}").unwrap();
        assert_eq!(
            (length, attributes.id.as_deref(), attributes.symbol.as_deref()),
            (3, Some("x"), Some("link flag"))
        );
    }

    #[test]
    fn info_strings_of_other_generators() {
        for info in
            ["c linenos hl_lines=2,4-5", "c {linenos=true, hl_lines=[2,\"4-5\"]}", "c{2,4-5} linenums=\"1\""]
        {
            let listing = listing(info, Span::of_path("/a".as_ref()));
            assert_eq!((&*listing.language, listing.first_line), ("c", Some(1)), "{info}");
            assert_eq!(listing.marked, [2..=2, 4..=5], "{info}");
        }
    }
}
