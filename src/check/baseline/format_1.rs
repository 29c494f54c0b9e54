//! Reads the records of format 1, which hold a message where format 2 holds a subject.
//!
//! Those messages are in the words of the release that wrote them, and today's may differ. There is no table of
//! rewordings to keep up. A record that quotes a diagnostic's subject fits it in any words. Today's message is
//! consulted only as far as format 1 left nothing else to go by.

use super::{Identity, Pairing, subject};

/// The ways to pair an old record, the surest first.
pub(super) const PAIRINGS: &[Pairing] = &[
    // Format 1's own rule: the messages quote the same names, or quote none and are the same.
    Pairing {
        of_record: |identity| message(identity).map(names_or_words).into_iter().collect(),
        of_diagnostic: |diagnostic| vec![names_or_words(&diagnostic.message)],
    },
    // The old message quotes the subject. That of "`a.md` has no id `b`" is `a.md#b`.
    Pairing {
        of_record: |identity| {
            let names = message(identity).map(names).unwrap_or_default();
            let place = match names[..] {
                [id] => Some(format!("#{id}")),
                [page, id] => Some(format!("{page}#{id}")),
                _ => None,
            };
            names.into_iter().map(String::from).chain(place).collect()
        },
        of_diagnostic: |diagnostic| vec![subject(diagnostic)],
    },
    // The old message quotes nothing, and today's keeps one of its telling words.
    Pairing {
        of_record: |identity| {
            message(identity).filter(|old| !old.contains('`')).map_or(Vec::new(), telling_words)
        },
        of_diagnostic: |diagnostic| telling_words(&diagnostic.message),
    },
];

fn message(identity: &Identity) -> Option<&str> {
    match identity {
        Identity::Message(message) => Some(message),
        Identity::Subject(_) => None,
    }
}

fn names(message: &str) -> Vec<&str> {
    message.split('`').skip(1).step_by(2).collect()
}

fn names_or_words(message: &str) -> String {
    // What follows is in a library's words, and what they quote is no name of the author's.
    let message = message.split_once(" is not valid YAML: ").map_or(message, |(ours, _)| ours);
    if message.contains('`') { names(message).join("`") } else { message.to_owned() }
}

fn telling_words(message: &str) -> Vec<String> {
    let is_telling = |word: &&str| word.len() >= 4 && !["this", "that", "with", "shown"].contains(word);
    message.split(|c: char| !c.is_alphabetic()).filter(is_telling).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::super::Baseline;
    use bindery_base::diagnostic::{Code, Diagnostic, SourceFile, Span};

    /// Whether a record with the `old` message accepts a diagnostic with the `new` one.
    fn accepts(old: &str, new: &str, subject: Option<&str>) -> bool {
        let record = serde_json::json!({ "file": "a.md", "code": "syntax", "message": old, "count": 1 });
        let baseline =
            Baseline::parse(&SourceFile::new("/b", format!("{{\"bindery-baseline\":1}}\n{record}")));
        let diagnostic = Diagnostic::new(Code::Syntax, Span::of_path("/a.md".as_ref()), new);
        let mut left = vec![Diagnostic { subject: subject.map(String::from), ..diagnostic }];
        let stale = baseline.unwrap().apply(&mut left, Path::new("/"), &[]);
        assert_eq!(stale.len(), left.len());
        left.is_empty()
    }

    #[test]
    fn a_record_outlives_a_rewording() {
        assert!(accepts("there is no page or file `b.md`", "broken link", Some("b.md")));
        assert!(accepts("`b.md` has no id `c`", "no `c` in `b.md`", Some("b.md#c")));
        assert!(accepts("this document has no id `c`", "`a.md` lacks `c`", Some("#c")));
        assert!(accepts("ambiguous symbol `f`: it may be `a.f` or `b.f`", "`f` is ambiguous", Some("f")));
        assert!(accepts("this condition has no `endif`", "add an `endif`", None));
        assert!(accepts("this is no link, so the navigation leaves it out", "not in the navigation", None));
    }

    #[test]
    fn a_record_accepts_no_other_diagnostic() {
        assert!(!accepts(
            "there is no page or file `data.md`",
            "there is no page or file `a.md`",
            Some("a.md")
        ));
        assert!(!accepts("`b.md` has no id `c`", "`b.md` has no id `d`", Some("b.md#d")));
        assert!(!accepts("`b.md` has no id `c`", "this document has no id `c`", Some("#c")));
        assert!(!accepts("`title` must be text", "`slug` must be text", None));
        assert!(!accepts("this names no video", "the table's last row is short", None));
    }
}
