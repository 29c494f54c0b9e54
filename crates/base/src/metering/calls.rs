//! Giving a template its calls of [`METER`], which count its work.

use std::sync::LazyLock;

use regex::{Captures, Match, Regex};

use super::{COSTLY, METER};

/// A string in Tera's syntax.
const STRING: &str = r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`"#;
/// Tera refuses a tag with this many open brackets.
const DEEPEST: usize = 64;

/// The template with its calls. Its comments, raw blocks and tags are found as Tera's lexer finds them.
pub fn metered(template: &str) -> String {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let tag = |name: &str| format!(r"\{{%-?[ \t\n\f\r]*{name}[ \t\n\f\r]*-?%\}}");
        let (raw, end, inside) = (tag("raw"), tag("endraw"), format!(r#"(?:{STRING}|[^"'`])*?"#));
        let tags = format!(r"\{{\{{{inside}\}}\}}|\{{%{inside}%\}}");
        // Whatever is left open takes the rest, and Tera reports it.
        let pattern = format!(r"(?s)\{{#.*?#\}}|{raw}.*?(?:{end}|\z)|(?<tag>{tags})|\{{[{{%#].*");
        Regex::new(&pattern).expect("a valid pattern")
    });
    let mut counted = 0;
    let replace = |found: &Captures| match found.name("tag") {
        Some(tag) => metered_tag(tag.as_str(), tag.end() - std::mem::replace(&mut counted, tag.end())),
        None => found[0].to_owned(),
    };
    PIECE.replace_all(template, replace).into_owned()
}

/// An open bracket, and the `for` and `if` that make it a list comprehension. Each is an index of a token.
struct Bracket {
    start: usize,
    repetition: Option<usize>,
    condition: Option<usize>,
}

/// `bytes` is the length of the tag and of the text before it.
fn metered_tag(tag: &str, bytes: usize) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let name = "[A-Za-z_][A-Za-z0-9_]*";
        Regex::new(&format!(r"(?s){STRING}|{name}(?:\.{name})*|[\[\](){{}}|]")).expect("a valid pattern")
    });
    let tokens: Vec<Match> =
        TOKEN.find_iter(tag).filter(|token| token.start() >= 2 && token.end() + 2 <= tag.len()).collect();
    // The call is false, and `false or X` is X.
    let before =
        |first: usize, end: usize| (tokens[first].end(), call(&tokens[first..end], tag.len()) + "or ");
    let keyword = tokens.first().filter(|_| tag.starts_with("{%")).map_or("", Match::as_str);
    let (mut insertions, mut brackets) = (Vec::new(), Vec::new());
    let trim = if tag[2..].starts_with('-') { "-" } else { "" };
    let own_tag = |read: &[Match]| (0, format!("{{%{trim} if{}%}}{{% endif %}}", call(read, bytes)));
    match keyword {
        "extends" | "block" | "component" => {}
        "set" | "set_global" => insertions.push(own_tag(tokens.get(2..).unwrap_or_default())),
        // What stands before this tag belongs to another branch.
        "elif" => insertions.extend([own_tag(&[]), before(0, tokens.len())]),
        _ => insertions.push(own_tag(&tokens)),
    }
    for (index, token) in tokens.iter().enumerate() {
        let is_filter = index > 0 && (tokens[index - 1].as_str() == "|" || keyword == "filter" && index == 1);
        match (token.as_str(), brackets.last_mut()) {
            ("[" | "(" | "{", _) => {
                brackets.push(Bracket { start: index, repetition: None, condition: None })
            }
            ("]" | ")" | "}", _) => {
                let closed = brackets.pop().filter(|_| brackets.len() < DEEPEST);
                if let Some(Bracket { start, repetition: Some(repetition), condition }) = closed {
                    insertions.push(before(start, repetition));
                    insertions.extend(condition.map(|condition| before(condition, index)));
                }
            }
            ("for", Some(open)) if is_keyword(tag, token) => {
                open.repetition.get_or_insert(index);
            }
            ("if", Some(open)) if is_keyword(tag, token) => {
                open.condition = open.condition.or(open.repetition.map(|_| index));
            }
            ("|", _) => insertions.push((token.start(), format!("| {METER} "))),
            (name, _) if is_filter && COSTLY.iter().any(|costly| costly.0 == name) => {
                insertions.push((token.start(), format!("{METER}_")));
            }
            _ => {}
        }
    }
    insertions.sort_by_key(|insertion| insertion.0);
    let (mut metered, mut at) = (String::new(), 0);
    for (offset, insertion) in &insertions {
        metered.extend([&tag[std::mem::replace(&mut at, *offset)..*offset], insertion]);
    }
    metered + &tag[at..]
}

/// A call that counts so many bytes, and each variable that the tokens may name.
fn call(tokens: &[Match], bytes: usize) -> String {
    let is_word = |token: &&str| token.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic());
    let names: Vec<&str> = tokens.iter().map(Match::as_str).filter(is_word).collect();
    format!(" {METER}(names='{}', bytes={bytes}) ", names.join(" "))
}

/// Whether a word is neither a field, as in `label . for`, nor the name of an argument.
fn is_keyword(tag: &str, word: &Match) -> bool {
    !tag[..word.start()].trim_end().ends_with('.') && !tag[word.end()..].trim_start().starts_with('=')
}
