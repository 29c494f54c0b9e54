//! What the start of a line may be: a bullet, an enumerator, a field name, an option, an adornment.
//!
//! A function that finds a marker returns its width with the spaces after it.

use super::lines::indent;

/// How the items of a list are counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sequence {
    Arabic,
    LowerAlpha,
    UpperAlpha,
    LowerRoman,
    UpperRoman,
}

#[derive(Clone, Copy)]
pub struct Enumerator {
    /// `None` for `#`.
    pub value: Option<(Sequence, usize)>,
    /// Whether it opens with a parenthesis, and the character that closes it.
    pub format: (bool, u8),
    pub width: usize,
}

/// The width of the first `length` bytes and the spaces after them, if a space or the line's end follows.
pub fn spaced(line: &str, length: usize) -> Option<usize> {
    let spaces = indent(&line[length..]);
    (spaces > 0 || length == line.len()).then_some(length + spaces)
}

/// The width of the marker `start`, such as `..` or `|`.
pub fn fixed(line: &str, start: &str) -> Option<usize> {
    line.starts_with(start).then(|| spaced(line, start.len()))?
}

pub fn bullet(line: &str) -> Option<(char, usize)> {
    let bullet = line.chars().next().filter(|c| matches!(c, '-' | '+' | '*' | '•' | '‣' | '⁃'))?;
    Some((bullet, spaced(line, bullet.len_utf8())?))
}

/// A letter such as `i` or `v` is read in the `expected` sequence if it can be.
pub fn enumerator(line: &str, expected: Option<Sequence>) -> Option<Enumerator> {
    let start = usize::from(line.starts_with('('));
    let end = start
        + line[start..].bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'#').count();
    let close = *line.as_bytes().get(end).filter(|&&close| close == b')' || close == b'.' && start == 0)?;
    let width = spaced(line, end + 1)?;
    let text = &line[start..end];
    let roman = match text {
        "i" => Some(Sequence::LowerRoman),
        "I" => Some(Sequence::UpperRoman),
        _ => None,
    };
    use Sequence::*;
    let mut sequences =
        expected.or(roman).into_iter().chain([Arabic, LowerAlpha, UpperAlpha, LowerRoman, UpperRoman]);
    let value = sequences.find_map(|sequence| Some((sequence, ordinal(text, sequence)?)));
    (value.is_some() || text == "#").then_some(Enumerator { value, format: (start == 1, close), width })
}

fn ordinal(text: &str, sequence: Sequence) -> Option<usize> {
    let all = |test: fn(&u8) -> bool| text.as_bytes().iter().all(test);
    match (sequence, text.as_bytes()) {
        (Sequence::Arabic, _) => text.parse::<u32>().ok().map(|number| number as usize),
        (Sequence::LowerAlpha, &[letter @ b'a'..=b'z']) => Some(usize::from(letter - b'a') + 1),
        (Sequence::UpperAlpha, &[letter @ b'A'..=b'Z']) => Some(usize::from(letter - b'A') + 1),
        (Sequence::LowerRoman, _) if all(u8::is_ascii_lowercase) => roman_value(text),
        (Sequence::UpperRoman, _) if all(u8::is_ascii_uppercase) => roman_value(text),
        _ => None,
    }
}

/// The value of a well-formed numeral, so that a word such as `did` has none.
fn roman_value(text: &str) -> Option<usize> {
    let digit = |letter: u8| {
        Some([1, 5, 10, 50, 100, 500, 1000][b"IVXLCDM".iter().position(|&each| each == letter)?])
    };
    let digits: Vec<isize> =
        text.bytes().map(|letter| digit(letter.to_ascii_uppercase())).collect::<Option<_>>()?;
    let signed = |at: usize| if digits.get(at + 1) > Some(&digits[at]) { -digits[at] } else { digits[at] };
    let value = usize::try_from((0..digits.len()).map(signed).sum::<isize>()).ok()?;
    ((1..5000).contains(&value) && bindery_passes::numbering::roman(value).eq_ignore_ascii_case(text))
        .then_some(value)
}

/// The name in `:name:`, and the marker's width.
pub fn field(line: &str) -> Option<(&str, usize)> {
    let bytes = line.as_bytes();
    if bytes.first() != Some(&b':') || matches!(bytes.get(1), Some(b':' | b' ')) {
        return None;
    }
    let mut at = 1;
    loop {
        match (*bytes.get(at)?, bytes.get(at + 1)) {
            (b'\\', _) => at += 2,
            (b':', Some(b'`')) => return None,
            (b':', None | Some(b' ')) if bytes[at - 1] == b' ' => return None,
            (b':', None | Some(b' ')) => return Some((&line[1..at], spaced(line, at + 1)?)),
            _ => at += 1,
        }
    }
}

/// Options such as `-o FILE, --output=FILE`, and the marker's width.
pub fn options(line: &str) -> Option<(&str, usize)> {
    let mut rest = after_option(line)?;
    while let Some(next) = rest.strip_prefix(", ") {
        rest = after_option(next)?;
    }
    let length = line.len() - rest.len();
    (rest.is_empty() || rest.starts_with("  ")).then(|| (&line[..length], length + indent(rest)))
}

fn after_option(text: &str) -> Option<&str> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let is_first = |c: char| c.is_ascii_alphanumeric();
    let (rest, argument) = match text.strip_prefix("--").or(text.strip_prefix('/')) {
        Some(name) => {
            let rest = name.strip_prefix(is_first)?.trim_start_matches(is_name);
            (rest, rest.strip_prefix([' ', '=']))
        }
        None => {
            let rest = text.strip_prefix(['-', '+'])?.strip_prefix(is_first)?;
            (rest, rest.strip_prefix(' ').or(Some(rest)))
        }
    };
    let after_argument = argument.and_then(|argument| match argument.strip_prefix('<') {
        Some(inner) => inner.trim_start_matches(|c| c != '<' && c != '>').strip_prefix('>'),
        None => Some(argument.strip_prefix(|c: char| c.is_ascii_alphabetic())?.trim_start_matches(is_name)),
    });
    after_argument.or(Some(rest))
}

/// The character of a line that repeats one punctuation character.
pub fn adornment(line: &str) -> Option<u8> {
    let first = *line.as_bytes().first().filter(|first| first.is_ascii_punctuation())?;
    line.bytes().all(|byte| byte == first).then_some(first)
}

/// The length of the name at the start: words with a single `-`, `.`, `_`, `+` or `:` between them.
pub fn simple_name(text: &str) -> usize {
    let mut end = 0;
    for (at, c) in text.char_indices() {
        if c.is_alphanumeric() {
            end = at + c.len_utf8();
        } else if at == 0 || at != end || !is_name_joiner(c) {
            break;
        }
    }
    end
}

pub fn is_name_joiner(c: char) -> bool {
    matches!(c, '-' | '.' | '_' | '+' | ':')
}

/// Whether the text may stand between the brackets of a footnote or citation.
pub fn is_note_label(label: &str) -> bool {
    let name = label.strip_prefix('#').unwrap_or(label);
    label == "*" || !label.is_empty() && simple_name(name) == name.len()
}
