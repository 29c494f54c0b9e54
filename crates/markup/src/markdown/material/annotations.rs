//! Code annotations: a comment such as `# (1)!`, explained by the numbered list that follows the listing.

use std::sync::LazyLock;

use regex::Regex;

use bindery_model::Listing;

/// Makes callouts of the annotations, and returns whether there were any.
pub fn to_callouts(listing: &mut Listing) -> bool {
    let mut code = String::with_capacity(listing.code.len());
    for (line, number) in listing.code.lines().zip(1..) {
        match annotation(line) {
            Some((rest, mark)) => {
                code += &rest;
                listing.callouts.push((number, mark.parse().unwrap_or(0)));
            }
            None => code += line,
        }
        code.push('\n');
    }
    listing.code = code;
    !listing.callouts.is_empty()
}

/// A line without its annotation, and the annotation's number.
fn annotation(line: &str) -> Option<(String, &str)> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\(([0-9]{1,3})\)(!?)([ \t]*(?:\*/|-->))?[ \t]*$").expect("a valid pattern")
    });
    // `;` and `--` also end statements, and all of these may stand within one. So a comment with words in it
    // starts at the last opener that stands apart.
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
        let bare = r"^(.*?)(?:#+|//+|/\*+|<!--|(?:^|\s)(?:--|;+))\s*$";
        let worded = r"^(.*\s|)(?:#+|//+|/\*+|<!--|--|;+)\s(.*\s)$";
        Regex::new(&format!("{bare}|{worded}")).expect("a valid pattern")
    });
    let mark = MARK.captures(line)?;
    let before = &line[..mark.get(0)?.start()];
    let comment = COMMENT.captures(before)?;
    let code = comment.get(1).or(comment.get(2))?.as_str();
    let rest = match comment.get(3) {
        // The opener lies within a string.
        Some(words) if words.as_str().matches('"').count() % 2 == 1 => return None,
        // Only `!` takes the comment's words away.
        Some(_) if mark[2].is_empty() => {
            [before.trim_end(), mark.get(3).map_or("", |end| end.as_str())].concat()
        }
        _ => code.trim_end().to_owned(),
    };
    Some((rest, mark.get(1)?.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_annotation_takes_its_comment_and_no_code() {
        for (line, rest) in [
            ("int a = 1; // (1)!", "int a = 1;"),
            ("i--;// (1)", "i--;"),
            ("#include <a.h> /* (1)! */", "#include <a.h>"),
            ("curl --fail https://example.org/#a # (1)!", "curl --fail https://example.org/#a"),
            ("mov x0, #1 ; (1)!", "mov x0, #1"),
            ("SELECT 1; -- (1)!", "SELECT 1;"),
            ("<a> <!-- (1)! -->", "<a>"),
            ("a = b // 2 # half (1)!", "a = b // 2"),
            ("f(); /* once (1) */", "f(); /* once */"),
            ("# (1)!", ""),
        ] {
            assert_eq!(annotation(line), Some((rest.to_owned(), "1")), "{line}");
        }
        for line in
            ["a = 1; exit(1)", "a; return (1)", "a // f(1)", "print \"a # b\" % (1)", "run --jobs (1)"]
        {
            assert_eq!(annotation(line), None, "{line}");
        }
    }
}
