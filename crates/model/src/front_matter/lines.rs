//! Front matter that has no fence: each line at the top of the source gives a key.

use rustc_hash::FxHashMap;

use super::FrontMatter;
use bindery_base::diagnostic::Span;
use bindery_base::tree::{Node, Pair, Value};

/// Lines of `Key: value`, as MkDocs reads them. A key that is repeated, or an indented line, adds to a value.
pub fn bare(source: &Span) -> Option<FrontMatter> {
    let is_key =
        |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let (mut pairs, mut places) = (Vec::new(), FxHashMap::default());
    let (mut end, mut place) = (0, 0);
    for line in source.text().split_inclusive('\n').take_while(|line| !line.trim().is_empty()) {
        let value = match line.trim_start_matches(' ').split_once(':') {
            _ if line.starts_with("    ") || line.starts_with('\t') => line,
            Some((key, value)) if is_key(key) => {
                place = *places.entry(key.to_lowercase()).or_insert_with(|| {
                    pairs.push(pair(key, Value::Null, source.slice(end..end + line.trim_end().len())));
                    pairs.len() - 1
                });
                value
            }
            _ => break,
        };
        match &mut pairs.get_mut(place)?.node.value {
            Value::Text(text) => text.extend([" ", value.trim()]),
            unset => *unset = Value::Text(value.trim().to_owned()),
        }
        end += line.len();
    }
    (end > 0).then(|| FrontMatter::new(source, end, Ok(pairs)))
}

/// Org's lines of `#+KEY: value` from `start` on, as Hugo reads them. `#+KEY[]:` gives a list of words.
pub fn org(source: &Span, start: usize) -> Option<FrontMatter> {
    let (mut pairs, mut end) = (Vec::new(), start);
    for line in source.text()[start..].split_inclusive('\n').take_while(|line| line.starts_with("#+")) {
        let span = source.slice(end..end + line.trim_end().len());
        end += line.len();
        let Some((key, value)) = line[2..].split_once(':') else { continue };
        let word = |word: &str| Node::new(Value::Text(word.to_owned()), span.clone());
        let value = match key.ends_with("[]") {
            true => Value::List(value.split_whitespace().map(word).collect()),
            false => Value::Text(value.trim().to_owned()),
        };
        pairs.push(pair(key.trim_end_matches("[]"), value, span));
    }
    (end > start).then(|| FrontMatter::new(source, end, Ok(pairs)))
}

fn pair(key: &str, value: Value, line: Span) -> Pair {
    Pair { key: key.to_lowercase(), key_span: line.clone(), node: Node::new(value, line) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_base::diagnostic::SourceFile;

    #[test]
    fn bare_keys_end_at_a_blank_or_other_line() {
        let of = |text| bare(&Span::whole(&SourceFile::new("/a.md", text)));
        let front = of("Title: Linker\n    scripts: all\n   By: A\r\nby:B\nNo key: here\n").unwrap();
        assert_eq!(front.meta.title.as_deref(), Some("Linker scripts: all"));
        assert_eq!((front.meta.text("by"), front.rest.text()), (Some("A B"), "No key: here\n"));
        assert_eq!(of("a: 1\n \nb: 2").unwrap().rest.text(), " \nb: 2");
        for text in ["\na: 1", "    a: 1", "---\na: 1\n---\n", "é: 1"] {
            assert!(of(text).is_none(), "{text}");
        }
    }
}
