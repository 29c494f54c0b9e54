//! URLs and e-mail addresses, in targets and standing alone in text.

use std::ops::Range;

use super::inline::{may_end, may_start, unescape};

/// The schemes that docutils knows and a browser can follow, or hand to another program.
const SCHEMES: &[&str] = &[
    "http", "https", "ftp", "file", "mailto", "irc", "news", "nntp", "ssh", "telnet", "tel", "sip", "ldap",
    "gopher", "nfs", "smb", "urn",
];

/// The URL of a target. It may be wrapped over lines, so only an escaped space is part of it.
pub fn written(text: &str) -> String {
    let parts = text.split("\\ ").map(|part| unescape(part).split_whitespace().collect::<String>());
    let url = parts.collect::<Vec<_>>().join(" ");
    let is_address = url.find('@').is_some_and(|at| address(&url, 0, at) == Some(0..url.len()));
    if is_address { format!("mailto:{url}") } else { url }
}

/// The first URL or address from `from` on, and whether it is an address.
pub fn find(text: &str, from: usize) -> Option<(Range<usize>, bool)> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b':', b'@', &bytes[from..]).map(|at| from + at).find_map(|at| match bytes[at] {
        b':' => Some((url(text, from, at)?, false)),
        _ => Some((address(text, from, at)?, true)),
    })
}

fn url(text: &str, from: usize, colon: usize) -> Option<Range<usize>> {
    let start = from + text[from..colon].trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len();
    if !SCHEMES.iter().any(|scheme| scheme.eq_ignore_ascii_case(&text[start..colon]))
        || !may_start(text, start)
    {
        return None;
    }
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.!~*'()[];/:@&=+$,%\\?#".contains(&byte);
    Some(start..end(text, colon + 1, is_part)?)
}

fn address(text: &str, from: usize, at: usize) -> Option<Range<usize>> {
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || b"-_!~*'{|}/#?^`&=+$%.".contains(&byte);
    let earliest = at - text[from..at].bytes().rev().take_while(|&byte| is_part(byte)).count();
    let start = (earliest..at).find(|&start| text.as_bytes()[start] != b'.' && may_start(text, start))?;
    let end = end(text, at + 1, is_part).filter(|&end| end > at + 2)?;
    (!text[..at].ends_with('.') && !text[at + 1..].starts_with('.')).then_some(start..end)
}

/// The end of the longest run from `start` that does not close with the punctuation of a sentence.
fn end(text: &str, start: usize, is_part: impl Fn(u8) -> bool) -> Option<usize> {
    /// No browser takes a longer URL, and a run without end would be scanned again from each colon.
    const LONGEST: usize = 8192;
    let bytes = text.as_bytes();
    let longest = bytes[start..].iter().take(LONGEST).take_while(|&&byte| is_part(byte)).count();
    (start + 1..=start + longest).rev().find(|&end| {
        let last = bytes[end - 1];
        (last.is_ascii_alphanumeric() || b"_~*/=+".contains(&last) || bytes.get(end) == Some(&b'>'))
            && may_end(text, end)
    })
}
