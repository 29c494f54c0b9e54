//! The AsciiDoc attributes that a playbook and a component give to each page.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value as Json};

use crate::Import;
use bindery_base::config::resources::SITE_ATTRIBUTES;
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_base::tree::{Node, Pair, Value};

/// The most bytes that the references in one value may stand for.
const MAX_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct Attributes {
    /// The settings by their names as they are written, such as `a` or `a!`.
    settings: BTreeMap<String, Setting>,
    /// Those names in the order in which they were first written. Of two for one attribute, the later counts.
    order: Vec<String>,
}

#[derive(Clone)]
enum Setting {
    /// A page may replace it if it ends in `@`.
    Text(String),
    /// YAML's `false`, which a page may replace.
    Off,
    /// YAML's null, which no page may replace.
    Forbidden,
}

impl Attributes {
    pub fn of_site(import: &mut Import, playbook: Option<&Node>) -> Result<Attributes, Diagnostic> {
        let mut attributes = Attributes { settings: BTreeMap::new(), order: Vec::new() };
        SITE_ATTRIBUTES
            .into_iter()
            .for_each(|(name, value)| attributes.insert(name, Setting::Text(value.into())));
        let Some(playbook) = playbook else { return Ok(attributes) };
        for key in ["title", "url"] {
            if let Some(value) = playbook.text_at(&format!("site.{key}"))? {
                attributes.insert(&format!("site-{key}"), Setting::Text(value.into()));
            }
        }
        playbook
            .entries_at("asciidoc.attributes")?
            .iter()
            .try_for_each(|pair| attributes.add(import, pair))?;
        Ok(attributes)
    }

    /// A component replaces only what the site has set softly.
    pub fn with_component(&self, import: &mut Import, descriptor: &Node) -> Result<Attributes, Diagnostic> {
        let mut attributes = self.clone();
        for pair in descriptor.entries_at("asciidoc.attributes")? {
            match self.settings.get(&pair.key) {
                Some(Setting::Forbidden) => {}
                Some(Setting::Text(text)) if !text.ends_with('@') => {}
                _ => attributes.add(import, pair)?,
            }
        }
        Ok(attributes)
    }

    fn add(&mut self, import: &mut Import, Pair { key, node, .. }: &Pair) -> Result<(), Diagnostic> {
        let setting = match &node.value {
            Value::Null => Setting::Forbidden,
            Value::Literal(flag) if flag.eq_ignore_ascii_case("false") => Setting::Off,
            // These are for the UI's templates, and no page can show one.
            Value::List(_) | Value::Table(_) => Setting::Text(String::new()),
            Value::Text(text) | Value::Literal(text) => {
                // A value that is only a reference to what is unset is unset too.
                match text.strip_prefix('{').and_then(|text| self.settings.get(text.strip_suffix('}')?)) {
                    Some(unset @ (Setting::Off | Setting::Forbidden)) => unset.clone(),
                    _ => Setting::Text(self.substitute(import, text, node)?),
                }
            }
        };
        self.insert(key, setting);
        Ok(())
    }

    fn insert(&mut self, key: &str, setting: Setting) {
        if self.settings.insert(key.to_owned(), setting).is_none() {
            self.order.push(key.to_owned());
        }
    }

    /// A value may refer to the attributes above it. Any other reference stays as it is, even on a page.
    fn substitute(&self, import: &mut Import, text: &str, node: &Node) -> Result<String, Diagnostic> {
        static REFERENCE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u)\\?\{(\w[\w-]*)\}").expect("a valid pattern"));
        let mut bytes = 0;
        let replaced = REFERENCE.replace_all(text, |found: &Captures| match self.settings.get(&found[1]) {
            _ if found[0].starts_with('\\') => found[0][1..].to_owned(),
            Some(Setting::Text(value)) => {
                bytes += value.len();
                if bytes > MAX_BYTES { "" } else { value.strip_suffix('@').unwrap_or(value) }.to_owned()
            }
            _ => {
                let message = format!("the attribute `{}` has no value here, so it stays as text", &found[1]);
                let warning = Diagnostic::new(Code::UndefinedAttribute, node.span.clone(), message);
                import.diagnostics.push(warning.about(&found[1]));
                found[0].to_owned()
            }
        });
        if bytes > MAX_BYTES {
            return Err(Diagnostic::new(
                Code::Limit,
                node.span.clone(),
                "this value exceeds the limit of 1 MiB",
            ));
        }
        Ok(replaced.into_owned())
    }

    /// The values of `attributes` and of `unset` in a `[[collection]]` table.
    pub fn as_settings(&self) -> (Map<String, Json>, Vec<String>) {
        let mut set = Map::new();
        for key in &self.order {
            // Asciidoctor reads a `!` on a name as unsetting it, and an `@` as leaving the last word to the page.
            let (name, is_soft) = (key.trim_matches(['!', '@']).to_lowercase(), key.ends_with('@'));
            let value: Json = match &self.settings[key] {
                Setting::Text(text) if SITE_ATTRIBUTES.contains(&(key, text)) => continue,
                Setting::Text(text) if key.contains('!') && (is_soft || text == "@") => false.into(),
                Setting::Text(text) if !key.contains('!') => {
                    format!("{text}{}", if is_soft { "@" } else { "" }).into()
                }
                Setting::Off if !key.contains('!') => false.into(),
                _ => Json::Null,
            };
            set.insert(name, value);
        }
        let unset = set.iter().filter(|(_, value)| value.is_null()).map(|(name, _)| name.clone()).collect();
        set.retain(|_, value| !value.is_null());
        (set, unset)
    }
}
