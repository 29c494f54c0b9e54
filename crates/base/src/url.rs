//! URLs as text: taking them apart, escaping them, and the way from one page to another.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

const FRAGMENT: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'%').add(b'#');
/// `:` would make a relative path read as a scheme.
const PATH: &AsciiSet = &FRAGMENT.add(b'?').add(b'{').add(b'}').add(b':').add(b'\\').add(b'[').add(b']');

pub fn encode_path(path: &str) -> Cow<'_, str> {
    utf8_percent_encode(path, PATH).into()
}

pub fn encode_fragment(id: &str) -> Cow<'_, str> {
    utf8_percent_encode(id, FRAGMENT).into()
}

pub fn decode(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

/// Whether the URL has a scheme or a host of its own.
pub fn is_absolute(url: &str) -> bool {
    let after_scheme = url.bytes().find(|b| !b.is_ascii_alphanumeric() && !matches!(b, b'+' | b'-' | b'.'));
    url.starts_with("//") || url.starts_with(|c: char| c.is_ascii_alphabetic()) && after_scheme == Some(b':')
}

/// The path, the query with its `?`, and the fragment without its `#`. The last two may be empty.
pub fn split(url: &str) -> (&str, &str, &str) {
    let (rest, fragment) = url.split_once('#').unwrap_or((url, ""));
    let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    (path, query, fragment)
}

/// The scheme and host, which may be empty, and what follows them.
pub fn split_origin(url: &str) -> (&str, &str) {
    let host = url.find("//").filter(|_| is_absolute(url)).map_or(0, |slashes| slashes + 2);
    url.split_at(if host == 0 { 0 } else { url[host..].find('/').map_or(url.len(), |slash| host + slash) })
}

/// The id that a fragment names, and the directive after it, such as `:~:text=word`. Either may be empty.
pub fn split_directive(fragment: &str) -> (&str, &str) {
    fragment.split_at(fragment.find(":~:").unwrap_or(fragment.len()))
}

/// Whether a URL starts with `prefix`. `/blog/` covers `/blog` too.
pub fn is_under(url: &str, prefix: &str) -> bool {
    url.starts_with(prefix) || prefix.strip_suffix('/') == Some(split(url).0)
}

/// Like [`from_root`], for a URL that climbs out of the site.
pub fn climbing(folder: &str, url: &str) -> Option<String> {
    from_root(folder, url).filter(|place| place.starts_with("../"))
}

/// Follows a relative URL from a folder of the site, and gives the URL from the site's root.
pub fn from_root(folder: &str, url: &str) -> Option<String> {
    let (path, ..) = split(url);
    let (mut climbs, mut names) = (0, Vec::new());
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => climbs += usize::from(names.pop().is_none()),
            _ => names.push(name),
        }
    }
    names.extend(matches!(name_of(path), "" | "." | "..").then_some(""));
    (!path.starts_with('/')).then(|| "../".repeat(climbs) + &names.join("/") + &url[path.len()..])
}

/// The folder of a path in the site, without a trailing `/`.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The last name of a path in the site.
pub fn name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The last name of a path in the site, without its extension.
pub fn stem_of(path: &str) -> &str {
    let name = name_of(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `name` within `folder`, which is empty for the site's root.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The escaped relative URL from one path in the site to another. `relative(page, "")` leads to the root.
pub fn relative(from: &str, to: &str) -> String {
    let mut url = String::with_capacity(to.len() + 12);
    push_relative(&mut url, from, to);
    url
}

/// Appends the [`relative`] URL.
pub fn push_relative(url: &mut String, from: &str, to: &str) {
    let shared = from.bytes().zip(to.bytes()).take_while(|(a, b)| a == b).count();
    let shared = from.as_bytes()[..shared].iter().rposition(|&b| b == b'/').map_or(0, |slash| slash + 1);
    let climbs = from[shared..].bytes().filter(|&b| b == b'/').count();
    (0..climbs).for_each(|_| *url += "../");
    let rest = &to[shared..];
    let may_need_escape = |byte| !matches!(byte, b'-'..=b'9' | b'A'..=b'Z' | b'_' | b'a'..=b'z');
    if crate::bytes::find(rest.as_bytes(), may_need_escape).is_none() {
        *url += rest;
    } else {
        url.extend(utf8_percent_encode(rest, PATH));
    }
    if climbs == 0 && rest.is_empty() {
        *url += "./";
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_urls() {
        assert_eq!(relative("a/b.html", "a/c.html"), "c.html");
        assert_eq!(relative("a/b/c.html", "a/bc/d e.html"), "../bc/d%20e.html");
        assert_eq!(relative("a/b/", "a/"), "../");
        assert_eq!(relative("a.html", ""), "./");
        assert_eq!(relative("a.html", "std::vector.html"), "std%3A%3Avector.html");
    }
}
