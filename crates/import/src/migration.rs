//! Settings as the text of a `site.toml` that needs no other generator's file.

use std::fmt::Write;

use bindery_base::diagnostic::Diagnostic;
use bindery_base::tree::{Node, Pair, Value};

/// A list or table that would make a longer line is spread over several.
const WIDTH: usize = 100;

/// The comment above each key that a newcomer may not know.
const COMMENTS: &[(&str, &str)] = &[
    ("preset", "The defaults of the generator that this site came from. Any key below changes them."),
    ("content", "The folder of pages."),
    ("exclude", "The files that are never published."),
    ("files", "Which files are pages, which are copied, and which stay private."),
    ("markdown", "The details of Markdown's syntax, and the ids of headings."),
    ("links", "How a link is looked up."),
    (
        "navigation",
        "The sidebar and the reading order. Where `items` gives them, a new page needs an item too.",
    ),
    ("sphinx", "How reStructuredText and MyST are read."),
    ("redirects", "Each old URL, and the page that it leads to."),
    ("mount", "A further folder of pages or files. Each such folder that you add later needs a mount too."),
    ("collection", "A component, whose pages name each other by resource ids."),
];

/// The text that gives `settings`, less what their preset gives anyway.
pub fn site_toml(mut settings: Node) -> Result<String, Diagnostic> {
    settings.remove("import");
    if let Some(preset) = settings.get("preset").map(super::preset).transpose()? {
        drop_repeats(&mut settings, &preset);
    }
    let mut text = String::new();
    write_table(&settings, "", &mut text);
    Ok(text.trim_start().to_owned())
}

/// Takes out each value that the preset has too, and each table that is then empty.
fn drop_repeats(settings: &mut Node, preset: &Node) {
    let Value::Table(pairs) = &mut settings.value else { return };
    pairs.retain_mut(|pair| {
        let Some(usual) = preset.get(&pair.key) else { return true };
        drop_repeats(&mut pair.node, usual);
        let is_emptied = matches!(&pair.node.value, Value::Table(pairs) if pairs.is_empty());
        !is_emptied && pair.node.to_json() != usual.to_json()
    });
}

/// The pairs that have an effect: of two with one key, the later counts.
fn pairs(table: &Node) -> Vec<&Pair> {
    let mut seen = rustc_hash::FxHashSet::default();
    let set =
        table.entries().unwrap_or(&[]).iter().rev().filter(|pair| !matches!(pair.node.value, Value::Null));
    let mut pairs: Vec<&Pair> = set.filter(|pair| seen.insert(&pair.key)).collect();
    pairs.reverse();
    pairs
}

/// Writes the plain keys of a table, and then a section for each table within it. `path` ends in a dot.
fn write_table(table: &Node, path: &str, text: &mut String) {
    let is_table = |node: &Node| matches!(node.value, Value::Table(_));
    let is_section = |pair: &&Pair| match &pair.node.value {
        Value::Table(_) => path.is_empty() || one_line(&pair.node).len() > WIDTH,
        Value::List(items) => path.is_empty() && !items.is_empty() && items.iter().all(is_table),
        _ => false,
    };
    let (sections, plain): (Vec<&Pair>, Vec<&Pair>) = pairs(table).into_iter().partition(is_section);
    let comment = |pair: &Pair| {
        let found = COMMENTS.iter().find(|(key, _)| path.is_empty() && *key == pair.key);
        found.map_or(String::new(), |(_, comment)| format!("# {comment}\n"))
    };
    for pair in plain {
        let _ = writeln!(text, "{}{} = {}", comment(pair), key(&pair.key), spread(&pair.node, ""));
    }
    for pair in sections {
        let name = format!("{path}{}", key(&pair.key));
        let header = if is_table(&pair.node) { format!("[{name}]") } else { format!("[[{name}]]") };
        for table in pair.node.items() {
            let _ = writeln!(text, "\n{}{header}", comment(pair));
            write_table(table, &format!("{name}."), text);
        }
    }
}

/// A value in which each long list has a line for each item.
fn spread(node: &Node, margin: &str) -> String {
    let line = one_line(node);
    match &node.value {
        Value::List(items) if margin.len() + line.len() > WIDTH => {
            let inner = format!("{margin}  ");
            let lines: String =
                items.iter().map(|item| format!("{inner}{},\n", spread(item, &inner))).collect();
            format!("[\n{lines}{margin}]")
        }
        Value::Table(_) if margin.len() + line.len() > WIDTH => braces(node, &|value| spread(value, margin)),
        _ => line,
    }
}

fn one_line(node: &Node) -> String {
    match &node.value {
        Value::Literal(text) if toml::de::DeValue::parse(text).is_ok() => text.clone(),
        Value::Text(text) | Value::Literal(text) => toml::Value::from(text.as_str()).to_string(),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(one_line)).join(", ")),
        Value::Table(_) | Value::Null => braces(node, &one_line),
    }
}

fn braces(table: &Node, write: &dyn Fn(&Node) -> String) -> String {
    let pairs = pairs(table).into_iter().map(|pair| format!(" {} = {}", key(&pair.key), write(&pair.node)));
    format!("{{{} }}", Vec::from_iter(pairs).join(","))
}

fn key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    // A string of JSON is one of TOML too, and never takes several lines.
    if is_bare { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;
    use bindery_base::diagnostic::{SourceFile, Span};
    use bindery_base::tree;

    fn random_value(random: &mut fastrand::Rng, depth: usize) -> Json {
        let text =
            |random: &mut fastrand::Rng| bindery_mutation::mutate(random, "a key, or words that are long");
        match random.u8(..if depth == 0 { 3 } else { 5 }) {
            0 => json!(random.bool()),
            1 => json!(random.i8(..)),
            2 => json!(text(random)),
            3 => (0..random.usize(..4)).map(|_| random_value(random, depth - 1)).collect(),
            _ => (0..random.usize(..4)).map(|_| (text(random), random_value(random, depth - 1))).collect(),
        }
    }

    #[test]
    fn any_settings_are_read_back_the_same() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..500 {
            let settings = json!({ "a": random_value(&mut random, 4), "b": random_value(&mut random, 4) });
            let text = site_toml(Node::from_json(settings.clone(), &Span::of_path("/a".as_ref()))).unwrap();
            let read = tree::parse(&SourceFile::new("/site.toml", &*text));
            assert_eq!(read.map(|node| node.to_json()).ok(), Some(settings), "{text}");
        }
    }
}
