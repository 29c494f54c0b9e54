//! The AsciiDoc attributes that Antora, a playbook and a component give to each page.

use std::collections::BTreeMap;

use bindery_base::diagnostic::Diagnostic;
use bindery_base::tree::{Node, Pair, Value};

/// Pages test for these to tell that they are part of a site.
const OF_ANTORA: [(&str, &str); 6] = [
    ("env", "site"),
    ("env-site", ""),
    ("site-gen", "antora"),
    ("site-gen-antora", ""),
    ("partialsdir", "partial$"),
    ("examplesdir", "example$"),
];

#[derive(Clone)]
pub struct Preset {
    /// `None` unsets.
    pub value: Option<String>,
    /// A page may give it another value.
    pub is_soft: bool,
}

pub fn fixed(value: &str) -> Preset {
    Preset { value: Some(value.to_owned()), is_soft: false }
}

pub fn of_site(playbook: Option<&Node>) -> Result<BTreeMap<String, Preset>, Diagnostic> {
    let mut attributes = BTreeMap::from(OF_ANTORA.map(|(name, value)| (name.to_owned(), fixed(value))));
    if let Some(playbook) = playbook {
        for key in ["title", "url"] {
            let value = playbook.text_at(&format!("site.{key}"))?;
            attributes.extend(value.map(|value| (format!("site-{key}"), fixed(value))));
        }
        add(&mut attributes, playbook.entries_at("asciidoc.attributes")?, false)?;
    }
    Ok(attributes)
}

/// Takes entries in order. With `yields`, they replace only what was set softly before.
pub fn add(
    attributes: &mut BTreeMap<String, Preset>,
    entries: &[Pair],
    yields: bool,
) -> Result<(), Diagnostic> {
    for Pair { key, node, .. } in entries {
        let name = key.to_lowercase();
        if yields && attributes.get(&name).is_some_and(|earlier| !earlier.is_soft) {
            continue;
        }
        let preset = match &node.value {
            Value::Null => Preset { value: None, is_soft: false },
            Value::Literal(flag) if flag == "false" => Preset { value: None, is_soft: true },
            // These are for the UI's templates, and no page can show one.
            Value::List(_) | Value::Table(_) => fixed(""),
            _ => {
                let text = substitute(node.text()?, attributes);
                Preset {
                    value: Some(text.strip_suffix('@').unwrap_or(&text).to_owned()),
                    is_soft: text.ends_with('@'),
                }
            }
        };
        attributes.insert(name, preset);
    }
    Ok(())
}

/// A value may refer to the attributes above it. Any other reference stays as it is.
fn substitute(text: &str, attributes: &BTreeMap<String, Preset>) -> String {
    const MAX_BYTES: usize = 1 << 20;
    let mut parts = text.split('{');
    let mut result = parts.next().unwrap_or("").to_owned();
    for part in parts {
        let is_escaped = result.ends_with('\\') && result.pop().is_some();
        let known = part
            .split_once('}')
            .and_then(|(name, rest)| Some([attributes.get(name)?.value.as_deref()?, rest]));
        result.extend(known.filter(|_| !is_escaped && result.len() < MAX_BYTES).unwrap_or(["{", part]));
    }
    result
}
