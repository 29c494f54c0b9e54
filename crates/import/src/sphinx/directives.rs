//! A site's own directives are not run. Those that may hide their content are known by their classes.

use super::Settings;
use bindery_base::text::indentation;

/// What a class looks at to tell one build from another.
const SWITCHES: [&str; 5] = [".tags", "tags.has", "environ", "getenv", ".config"];

impl Settings<'_, '_> {
    pub(super) fn private_directives(&mut self) {
        for call in self.module.calls(".add_directive") {
            let [name, class, ..] = &call.arguments[..] else { continue };
            let source = source_of_class(&class.span.file.text, class.span.text());
            if let Some(text) = name.text().ok().filter(|_| may_hide_content(&source)) {
                self.import.push("files.private-calls", &name.span, text);
            }
        }
    }
}

/// The lines that define a class, or nothing if the module only imports it.
fn source_of_class(module: &str, name: &str) -> String {
    let is_head = |line: &str| {
        let rest = line.trim_start().strip_prefix("class ").and_then(|rest| rest.strip_prefix(name));
        rest.is_some_and(|rest| rest.starts_with(['(', ':']))
    };
    let mut lines = module.lines().skip_while(|line| !is_head(line));
    let head = lines.next().unwrap_or("");
    let body = lines.take_while(|line| line.trim().is_empty() || indentation(line) > indentation(head));
    [head].into_iter().chain(body).collect::<Vec<_>>().join("\n")
}

/// Whether the class can yield nothing, and does so always or by a switch.
fn may_hide_content(class: &str) -> bool {
    let is_switched = SWITCHES.iter().any(|switch| class.contains(switch));
    class.contains("(Only)")
        || class.contains("(IfConfig)")
        || class.contains("return []") && (is_switched || !class.contains("self.content"))
}
