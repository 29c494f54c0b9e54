//! Lists of files in the form of `.gitignore`, which `exclude_docs` and `draft_docs` have.

use globset::{GlobBuilder, GlobMatcher};

use bindery_base::diagnostic::Diagnostic;
use bindery_base::tree::Node;

#[derive(Default)]
pub struct IgnoreList {
    /// Each glob, and whether it takes files back in. The last that matches decides.
    rules: Vec<(GlobMatcher, bool)>,
}

impl IgnoreList {
    /// Adds the patterns of `lines`, which were written at `node`.
    pub fn add_lines(&mut self, lines: &str, node: &Node) -> Result<(), Diagnostic> {
        // Unlike Git, MkDocs allows a comment after a pattern.
        for line in lines.lines().map(|line| line.split(" #").next().unwrap_or(line).trim()) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let pattern = line.strip_prefix('!').unwrap_or(line);
            let name = pattern.trim_end_matches('/');
            let glob = if name.contains('/') {
                name.trim_start_matches('/').to_owned()
            } else {
                format!("**/{name}")
            };
            if !pattern.ends_with('/') {
                self.add_glob(&glob, true, line.starts_with('!'), node)?;
            }
            self.add_glob(
                &format!("{}/**", glob.trim_end_matches("/**")),
                true,
                line.starts_with('!'),
                node,
            )?;
        }
        Ok(())
    }

    pub fn add_glob(
        &mut self,
        glob: &str,
        star_stops_at_slash: bool,
        takes_back: bool,
        node: &Node,
    ) -> Result<(), Diagnostic> {
        let glob = GlobBuilder::new(glob).literal_separator(star_stops_at_slash).build();
        self.rules.push((glob.map_err(|error| node.fault(error.to_string()))?.compile_matcher(), takes_back));
        Ok(())
    }

    pub fn covers(&self, name: &str) -> bool {
        self.rules
            .iter()
            .rev()
            .find(|(glob, _)| glob.is_match(name))
            .is_some_and(|(_, takes_back)| !takes_back)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_base::diagnostic::Span;
    use bindery_base::tree::Value;

    #[test]
    fn patterns_match_as_in_git() {
        let mut list = IgnoreList::default();
        let lines = "*.gz  # archives\n/top.md\ndrafts/\n**/snippets/*.md\n!drafts/ready.md\n# note";
        list.add_lines(lines, &Node::new(Value::Null, Span::of_path("/a".as_ref()))).unwrap();
        let names =
            "a/b.gz top.md a/top.md a/drafts/x/y.md drafts drafts/ready.md snippets/a.md a/snippets/b/c.md";
        let covered: Vec<&str> = names.split(' ').filter(|name| list.covers(name)).collect();
        assert_eq!(covered, ["a/b.gz", "top.md", "a/drafts/x/y.md", "snippets/a.md"]);
    }
}
