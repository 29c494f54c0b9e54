//! The URL that opens a place of the source in the author's editor.

use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use bindery_base::diagnostic::Span;
use bindery_base::url;

const KNOWN: &[(&str, &str)] = &[
    ("vscode", "vscode://file{path}:{line}:{column}"),
    ("vscodium", "vscodium://file{path}:{line}:{column}"),
    ("cursor", "cursor://file{path}:{line}:{column}"),
    ("zed", "zed://file{path}:{line}:{column}"),
    ("idea", "idea://open?file={path}&line={line}"),
];

/// What is left is safe both in a path and in a query.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// A URL with `{path}`, `{line}` and `{column}` in it.
#[derive(Clone, Debug)]
pub struct Editor(String);

impl FromStr for Editor {
    type Err = String;

    fn from_str(text: &str) -> Result<Editor, String> {
        let template = KNOWN.iter().find(|(name, _)| *name == text).map_or(text, |(_, template)| template);
        if url::is_absolute(template) && template.contains("{path}") {
            return Ok(Editor(template.into()));
        }
        let names = Vec::from_iter(KNOWN.iter().map(|(name, _)| *name)).join(", ");
        Err(format!("write one of {names}, or a URL such as 'mvim://open?url=file://{{path}}&line={{line}}'"))
    }
}

impl Editor {
    pub fn url(&self, span: &Span) -> String {
        // `C:\a` becomes `/C:/a`.
        let path = span.file.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let path = format!(
            "{}{}",
            if path.starts_with('/') { "" } else { "/" },
            utf8_percent_encode(&path, ESCAPED)
        );
        let placed = self
            .0
            .replace("{line}", &span.line().to_string())
            .replace("{column}", &span.column().to_string());
        placed.replace("{path}", &path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_base::diagnostic::SourceFile;

    #[test]
    fn a_path_stays_one_value_of_the_url() {
        let span = Span::new(&SourceFile::new("/a b/é&#{line}.md", "one\n  two"), 6..9);
        let url = |editor: &str| editor.parse::<Editor>().map(|editor| editor.url(&span));
        assert_eq!(url("vscode").unwrap(), "vscode://file/a%20b/%C3%A9%26%23%7Bline%7D.md:2:3");
        assert!(url("vim").is_err() && url("vim://open").is_err());
    }
}
