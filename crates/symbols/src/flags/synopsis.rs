//! The line on which a help text lists a flag: its spellings, their arguments, and where its description starts.

use super::Value;

/// Names of arguments that help texts join to a letter with no brackets, as in `-Idir`.
const BARE_ARGUMENTS: &[&str] = &["dir", "directory", "file", "level", "lib", "macro", "name", "num", "path"];

pub struct Head<'a> {
    pub spellings: Vec<(String, Value)>,
    /// The flags with their arguments.
    pub synopsis: &'a str,
    /// The description, to the end of the line.
    pub description: &'a str,
}

/// A run of text with no space outside brackets.
struct Token<'a> {
    text: &'a str,
    end: usize,
    /// The line ends after it, or a gap follows, as it does before a description.
    is_last: bool,
}

fn tokens(line: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = Some(line[at..].trim_start()).filter(|rest| !rest.is_empty())?;
        let mut depth = 0;
        let is_end = |&(at, c): &(usize, char)| {
            depth += i32::from("<[{".contains(c)) - i32::from(">]}".contains(c));
            let parts_flags = ",|".contains(c) && rest[at + 1..].starts_with('-') && at > 1;
            depth <= 0 && (c.is_whitespace() || parts_flags) || rest[at..].starts_with("  ")
        };
        let length =
            rest.char_indices().find(is_end).map_or(rest.len(), |(at, c)| at + usize::from(",|".contains(c)));
        let after = &rest[length..];
        at = line.len() - after.len();
        let is_last = after.is_empty()
            || after.starts_with("  ")
            || after.starts_with('\t')
            || after.starts_with(" - ");
        Some(Token { text: &rest[..length], end: at, is_last })
    })
}

/// Reads a line without its indentation. `None` if it does not start with a flag.
pub fn head(line: &str) -> Option<Head<'_>> {
    let mut tokens = tokens(line).peekable();
    let (mut spellings, mut end) = (Vec::<(String, Value)>::new(), 0);
    // Where the spellings of the latest flag start, and whether a separate argument has followed them.
    let (mut latest, mut arguments) = (0, 0);
    while let Some(token) = tokens.next() {
        let text = token.text.trim_end_matches([',', '|']);
        let next = tokens.peek().map(|next| (next.text, next.is_last));
        let flag_follows = next.is_some_and(|(next, _)| !forms(next).is_empty());
        let own = forms(text);
        if !own.is_empty() {
            (latest, arguments) = (spellings.len(), 0);
            spellings.extend(own);
        } else if spellings.is_empty() {
            return None;
        } else if ["", "/", "or"].contains(&text) && flag_follows {
            continue;
        } else if is_argument(text, token.is_last || text != token.text && flag_follows, arguments) {
            arguments += 1;
            let is_optional =
                text.starts_with('[') && text.ends_with(']') && !text.contains('|') || text == "...";
            for (name, value) in &mut spellings[latest..] {
                value.always_takes_words =
                    value.is_joined && arguments == 1 && !is_letter(name) || value.always_takes_words;
                value.is_joined |= is_letter(name);
                value.words += usize::from(!is_optional);
            }
        } else {
            break;
        }
        end = token.end;
        // Aliases may stand in columns, as in `-a,   --all`.
        let alias_follows =
            flag_follows && (text != token.text || is_letter(text) && next.is_some_and(|next| next.1));
        if token.is_last && !alias_follows {
            break;
        }
    }
    // In `-o, --output=FILE` the argument is the letter's too.
    let shared = spellings.last()?.1;
    for (name, value) in spellings.iter_mut().filter(|(_, value)| *value == Value::default()) {
        *value =
            Value { is_joined: is_letter(name) && shared != Value::default(), words: shared.words, ..*value };
    }
    let description = line[end..].trim_start();
    let description = description.strip_prefix("- ").unwrap_or(description).trim_start();
    Some(Head { spellings, synopsis: line[..end].trim_end_matches(','), description })
}

fn is_letter(name: &str) -> bool {
    name.len() == 2
}

/// A description may follow after a single space, so a plain word is an argument only where it ends the flags.
fn is_argument(text: &str, ends_flags: bool, earlier: usize) -> bool {
    let is_capitals = !text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    text.starts_with(['<', '[', '{'])
        || text == "..."
        || is_capitals && (ends_flags || text.len() > 1)
        || ends_flags && earlier == 0 && !text.starts_with(|c: char| c.is_uppercase() || c == '(')
}

/// The spellings that a token such as `--[no-]color[=WHEN]` gives; none if it is no flag.
fn forms(token: &str) -> Vec<(String, Value)> {
    let dashes = if token.starts_with("--") { 2 } else { usize::from(token.starts_with('-')) };
    let token = token.strip_suffix("...").unwrap_or(token);
    if let Some((start, rest)) = token.split_once('[').filter(|(start, _)| dashes > 0 && !start.contains('='))
        && let Some((part, rest)) =
            rest.split_once("-]").filter(|(part, _)| part.chars().all(char::is_alphabetic))
        && !rest.contains("-]")
    {
        return [forms(&format!("{start}{rest}")), forms(&format!("{start}{part}-{rest}"))].concat();
    }
    let (name, attached) = token.split_at(token.find(['=', '<', '[', '{']).unwrap_or(token.len()));
    let name = if attached.is_empty() { name.trim_end_matches([',', ':', '.']) } else { name };
    let body = name.get(dashes..).unwrap_or_default();
    let is_name = body.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '#')
        && body.chars().all(|c| c.is_ascii_alphanumeric() || "-_.+,:#/".contains(c));
    if dashes == 0 || !is_name && !["-?", "-(", "-)", "-@", "-:"].contains(&name) {
        return Vec::new();
    }
    let joined = Value { is_joined: true, ..Value::default() };
    let is_bare = |text: &str| BARE_ARGUMENTS.iter().any(|bare| bare.eq_ignore_ascii_case(text));
    // `-glib` or `-rpath` is a flag of its own, and `-Idir` or `-oFILE` is not.
    if dashes == 1 && is_bare(&name[2..]) && name.contains(char::is_uppercase) {
        return vec![(name[..2].into(), joined)];
    }
    let value = match attached.as_bytes() {
        [] | [b'='] => Value::default(),
        [b'[', b'=', ..] => Value { is_joined: is_letter(name), ..Value::default() },
        [b'=', ..] => Value { is_joined: is_letter(name), words: 1, ..Value::default() },
        _ => joined,
    };
    vec![(name.into(), value)]
}
