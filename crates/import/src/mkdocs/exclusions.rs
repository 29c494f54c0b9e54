//! The settings that keep files of `docs_dir` private, as patterns for `files.private`.

use regex::Regex;

use crate::Import;
use bindery_base::diagnostic::Diagnostic;
use bindery_base::tree::Node;

pub const PRIVATE: &str = "files.private";

pub fn read(import: &mut Import, settings: &Node) -> Result<(), Diagnostic> {
    for list in settings.items_at("exclude_docs") {
        lines(list)?.into_iter().for_each(|line| import.push(PRIVATE, &list.span, line));
    }
    // These are a list of their own: their `!` takes back nothing that is excluded, nor the other way round.
    for list in settings.items_at("draft_docs") {
        import.push(PRIVATE, &list.span, lines(list)?.join("\n") + "\n");
    }
    if let Some(output) = import.within_content(settings.text_at("site_dir")?.unwrap_or("site")) {
        import.push(PRIVATE, &settings.span, format!("/{output}/"));
    }
    let themed = settings.text_at("theme.custom_dir")?;
    let of_theme = settings.items_at("theme.static_templates").iter().filter(|_| themed.is_some());
    for template in settings.items_at("extra_templates").iter().chain(of_theme) {
        let name = template.text()?;
        let folders = [import.content()].into_iter().chain(themed.map(|folder| import.folder.join(folder)));
        let mut files = folders.filter_map(|folder| import.reader.read_configured(&folder.join(name)).ok());
        let has_syntax = files.any(|file| ["{{", "{%", "{#"].iter().any(|mark| file.text.contains(mark)));
        if has_syntax && !matches!(name, "404.html" | "sitemap.xml") {
            import.push(PRIVATE, &template.span, exactly(name));
            import.warn(&template.span, format!("the template `{name}` is not run, so that file is missing"));
        }
    }
    Ok(())
}

/// The patterns of a list in Git's syntax.
pub fn lines(list: &Node) -> Result<Vec<String>, Diagnostic> {
    let pattern = |line: &str| {
        // MkDocs' manual has shown comments after patterns, so a site that has one means to exclude the file.
        let bare = line.split_once(" # ").filter(|_| !line.starts_with('!')).map_or(line, |(bare, _)| bare);
        // Git has no alternatives in braces.
        bare.trim_end().replace('{', "[{]").replace('}', "[}]")
    };
    let patterns = list.text()?.lines().filter(|line| !line.starts_with('#')).map(pattern);
    Ok(patterns.filter(|line| !line.is_empty()).collect())
}

/// The options of the `exclude` plugin, which match the whole name of a file, or its start.
pub fn read_plugin(import: &mut Import, options: &Node) -> Result<(), Diagnostic> {
    for glob in options.items_at("glob") {
        import.push(PRIVATE, &glob.span, format!("file-regex:{}", wildcard(glob.text()?)));
    }
    for expression in options.items_at("regex") {
        let anchored = format!("^(?:{})", expression.text()?.replace(r"\Z", r"\z"));
        if Regex::new(&anchored).is_ok() {
            import.push(PRIVATE, &expression.span, format!("file-regex:{anchored}"));
        } else {
            let message = "this expression decides what is published, and Bindery cannot read it";
            import.require(PRIVATE, &expression.span, message)?;
        }
    }
    Ok(())
}

/// A pattern for the one file `name`.
pub fn exactly(name: &str) -> String {
    format!("/{}", globset::escape(name))
}

/// A pattern of Python's `fnmatch` as a regular expression. Its `*` passes over slashes.
pub fn wildcard(pattern: &str) -> String {
    let (mut expression, mut rest) = (String::from("^"), pattern);
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let members = rest.strip_prefix('!').unwrap_or(rest);
        match first {
            '*' => expression += ".*",
            '?' => expression += ".",
            // A `]` in first place is a member.
            '[' if let Some((end, _)) = members.char_indices().skip(1).find(|(_, c)| *c == ']') => {
                let class = regex::escape(&members[..end]).replace(r"\-", "-");
                expression.extend([if rest.starts_with('!') { "[^" } else { "[" }, &class, "]"]);
                rest = &members[end + 1..];
            }
            _ => expression += &regex::escape(&first.to_string()),
        }
    }
    expression + "$"
}

/// Patterns of Python's `fnmatch`.
#[derive(Default, serde::Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Wildcards(Vec<Regex>);

impl TryFrom<Vec<String>> for Wildcards {
    type Error = regex::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, regex::Error> {
        patterns.iter().map(|pattern| Regex::new(&wildcard(pattern))).collect::<Result<_, _>>().map(Wildcards)
    }
}

impl Wildcards {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.iter().any(|regex| regex.is_match(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_match_as_in_python() {
        for (pattern, name, other) in [
            ("*.k?y", "a/b.key", "a.keys"),
            ("[!a-c]", "d", "b"),
            ("[]a]{b}", "]{b}", "ab"),
            ("a[", "a[", "a"),
        ] {
            let wildcards = Wildcards::try_from(vec![pattern.to_owned()]).unwrap();
            assert!(wildcards.matches(name) && !wildcards.matches(other), "{pattern}");
        }
    }

    #[test]
    fn a_name_without_wildcards_matches_itself() {
        let mut random = fastrand::Rng::with_seed(7);
        let characters: Vec<char> = r"aé/.\^$(){}|+-!]&~ ".chars().collect();
        for _ in 0..200 {
            let name: String = (0..random.usize(..8)).filter_map(|_| random.choice(&characters)).collect();
            assert!(Regex::new(&wildcard(&name)).unwrap().is_match(&name), "{name}");
            wildcard(&format!("[{name}"));
        }
    }
}
