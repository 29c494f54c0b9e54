//! Hugo's settings as one tree: the file at the top, then `config/_default` and `config/production`.

use std::path::Path;
use std::sync::Arc;

use crate::Import;
use bindery_base::diagnostic::{Diagnostic, SourceFile};
use bindery_base::tree::{self, Node, Pair, Value};

/// Every key is in lower case, since Hugo takes them in any.
pub fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<Node, Diagnostic> {
    if is_in_folder(file) {
        import.folder = import.folder.ancestors().nth(2).unwrap_or(&import.folder).to_owned();
    }
    let mut settings = lower_case(tree::parse(file)?);
    for environment in ["config/_default", "config/production"] {
        for path in import.reader.files_under(&import.folder.join(environment)) {
            if let Some(keys) = keys_of(&path).filter(|_| path != file.path) {
                let part = lower_case(tree::parse(&import.read(&path, &settings.span)?)?);
                settings.merge(under(&keys, part));
            }
        }
    }
    Ok(settings)
}

pub fn is_in_folder(file: &SourceFile) -> bool {
    file.path.parent().is_some_and(|folder| folder.ends_with("config/_default"))
}

/// The keys under which a file's settings stand: `params.fr.toml` holds `languages.fr.params`.
fn keys_of(path: &Path) -> Option<Vec<String>> {
    let name = path.file_name()?.to_str()?.to_lowercase();
    let keys = match name.split('.').collect::<Vec<_>>()[..] {
        [.., extension] if !matches!(extension, "toml" | "yaml" | "yml" | "json") => return None,
        ["hugo" | "config", _] => vec![],
        ["hugo" | "config" | "languages", language, _] => vec!["languages", language],
        [key, _] => vec![key],
        [key, language, _] => vec!["languages", language, key],
        _ => return None,
    };
    Some(keys.into_iter().map(String::from).collect())
}

fn under(keys: &[String], part: Node) -> Node {
    // A file may repeat the key that its name gives.
    let part = match (keys.last(), part.entries()) {
        (Some(key), Ok([only])) if only.key == *key => only.node.clone(),
        _ => part,
    };
    keys.iter().rev().fold(part, |node, key| {
        let span = node.span.clone();
        Node::new(Value::Table(vec![Pair { key: key.clone(), key_span: span.clone(), node }]), span)
    })
}

fn lower_case(mut node: Node) -> Node {
    node.value = match node.value {
        Value::List(items) => Value::List(items.into_iter().map(lower_case).collect()),
        Value::Table(entries) => {
            let entry =
                |entry: Pair| Pair { key: entry.key.to_lowercase(), node: lower_case(entry.node), ..entry };
            Value::Table(entries.into_iter().map(entry).collect())
        }
        scalar => scalar,
    };
    node
}
