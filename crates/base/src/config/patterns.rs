//! Lists of patterns that choose files by their names in the site.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::Regex;
use toml::Spanned;

use super::Config;
use crate::diagnostic::Diagnostic;

/// Lines in the syntax of `.gitignore`, and regular expressions. What covers a folder covers all that it holds.
///
/// Of the lines, the last that matches the file decides, or else the last that matches a folder above it. So, unlike
/// in Git, a `!` line can take a file back in from a covered folder. Nothing takes back what a regular expression
/// covers, or a pattern of several lines, which is a list of its own.
#[derive(Default)]
pub struct Patterns {
    lists: Vec<List>,
    /// Those after `regex:`, which may match anywhere in the name of a file or folder.
    expressions: Vec<Regex>,
    /// Those after `file-regex:`, which are not tried on folders.
    file_expressions: Vec<Regex>,
}

struct List {
    matcher: Gitignore,
    lines: Vec<String>,
}

impl Patterns {
    pub fn new(written: &[Spanned<String>], config: &Config) -> Result<Patterns, Diagnostic> {
        let texts: Vec<&str> = written.iter().map(|pattern| pattern.get_ref().as_str()).collect();
        Patterns::parse(&texts).map_err(|(index, reason)| {
            config.diagnostic(&written[index], "this pattern is malformed").with_note(reason)
        })
    }

    /// The error is the index of a malformed pattern, and what is wrong with it.
    pub fn parse(written: &[&str]) -> Result<Patterns, (usize, String)> {
        let (mut patterns, mut single) = (Patterns::default(), Vec::new());
        for (index, &pattern) in written.iter().enumerate() {
            let compile = |expression| Regex::new(expression).map_err(|error| (index, error.to_string()));
            match pattern.split_once(':') {
                Some(("regex", expression)) => patterns.expressions.push(compile(expression)?),
                Some(("file-regex", expression)) => patterns.file_expressions.push(compile(expression)?),
                _ if pattern.contains('\n') => {
                    patterns.lists.push(List::new(pattern.lines().map(|line| (index, line)).collect())?)
                }
                _ => single.push((index, pattern)),
            }
        }
        if !single.is_empty() {
            patterns.lists.push(List::new(single)?);
        }
        Ok(patterns)
    }

    /// Whether the file `name` is covered.
    pub fn covers(&self, name: &str) -> bool {
        self.lists.iter().any(|list| list.covers(name, false))
            || self.file_expressions.iter().any(|regex| regex.is_match(name))
            || self.has_expression_for(name)
    }

    /// Whether every file that the folder `name` may hold is covered.
    pub fn covers_folder(&self, name: &str) -> bool {
        self.lists.iter().any(|list| list.matcher.num_whitelists() == 0 && list.covers(name, true))
            || self.has_expression_for(name)
    }

    fn has_expression_for(&self, name: &str) -> bool {
        self.expressions.iter().any(|regex| folders_of(name).chain([name]).any(|part| regex.is_match(part)))
    }
}

impl List {
    /// Each line comes with the index of its pattern.
    fn new(lines: Vec<(usize, &str)>) -> Result<List, (usize, String)> {
        let mut builder = GitignoreBuilder::new(".");
        for &(index, line) in &lines {
            builder.add_line(None, line).map_err(|error| (index, error.to_string()))?;
        }
        let matcher = builder.build().map_err(|error| (lines[0].0, error.to_string()))?;
        Ok(List { matcher, lines: lines.into_iter().map(|(_, line)| line.trim_end().to_owned()).collect() })
    }

    fn covers(&self, name: &str, is_folder: bool) -> bool {
        let line_for = |name, is_folder| self.matcher.matched(name, is_folder).inner().copied();
        let for_folders = || {
            let lines = folders_of(name).filter_map(|folder| line_for(folder, true));
            lines.max_by_key(|line| self.lines.iter().rposition(|own| own == line.original().trim_end()))
        };
        line_for(name, is_folder).or_else(for_folders).is_some_and(|line| !line.is_whitelist())
    }
}

fn folders_of(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(slash, _)| &name[..slash])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covered(patterns: &[&str], names: &'static str) -> Vec<&'static str> {
        let patterns = Patterns::parse(patterns).unwrap();
        names.split(' ').filter(|name| patterns.covers(name)).collect()
    }

    #[test]
    fn a_line_for_the_file_decides_before_the_last_for_a_folder() {
        assert_eq!(covered(&["!a/b/", "!*.css", "a/"], "a/b/x a/x.css b/x"), ["a/b/x"]);
        assert_eq!(covered(&["a/", "!a/b/"], "a/b/x a/x"), ["a/x"]);
    }

    #[test]
    fn a_list_of_its_own_takes_back_only_what_it_covered() {
        assert_eq!(covered(&["a", "*\n!a\n!b", "!c"], "a b c"), ["a", "c"]);
    }

    #[test]
    fn only_one_kind_of_expression_covers_folders() {
        assert_eq!(covered(&["regex:a$", "file-regex:b$"], "a/x b/x x/b"), ["a/x", "x/b"]);
    }
}
