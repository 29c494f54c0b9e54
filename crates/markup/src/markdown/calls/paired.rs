//! Calls that are written as a tag, or as two around a body: Hugo's shortcodes, and a site's components as HTML.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::components::Call;
use bindery_base::source::Expanded;

/// No tag is longer. It bounds the search for its end.
pub const LONGEST_TAG: usize = 8192;

pub struct Tag<'a> {
    pub range: Range<usize>,
    pub name: &'a str,
    pub arguments: &'a str,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Start,
    End,
    /// It closes itself, as `{{< name />}}` does.
    Alone,
    /// `{{</* name */>}}`, which shows the shortcode.
    Quoted,
}

/// Each tag that lies in no pair, with the range up to the end of its own pair, and the call that it makes.
pub fn calls<'t>(
    text: &Expanded,
    tags: &'t [Tag<'t>],
) -> impl Iterator<Item = (&'t Tag<'t>, Range<usize>, Call)> {
    let ends = ends(tags);
    let mut next = 0;
    std::iter::from_fn(move || {
        let (tag, end) = (tags.get(next)?, ends.get(&next).copied());
        next = end.unwrap_or(next) + 1;
        let range = tag.range.start..tags[next - 1].range.end;
        let mut call = call(text, tag, &range);
        call.text = end.map(|end| body(text, &text.text()[tag.range.end..tags[end].range.start]));
        Some((tag, range, call))
    })
}

/// The number of the end tag of each start tag that has one, by the number of that.
pub fn ends(tags: &[Tag]) -> FxHashMap<usize, usize> {
    let (mut open, mut ends) = (FxHashMap::<&str, Vec<usize>>::default(), FxHashMap::default());
    let mut started = Vec::new();
    for (index, tag) in tags.iter().enumerate() {
        match tag.form {
            Form::Start => {
                open.entry(tag.name).or_default().push(index);
                started.push(index);
            }
            Form::End => {
                while started.pop_if(|start| ends.contains_key(start)).is_some() {}
                // An end tag with no name ends the last call that is open.
                let name =
                    started.last().filter(|_| tag.name.is_empty()).map_or(tag.name, |&last| tags[last].name);
                ends.extend(open.get_mut(name).and_then(Vec::pop).map(|start| (start, index)))
            }
            Form::Alone | Form::Quoted => {}
        }
    }
    ends
}

/// The call that a tag starts and that fills the range `whole`, without its body.
pub fn call(text: &Expanded, tag: &Tag, whole: &Range<usize>) -> Call {
    let mut call = Call::new(tag.name, text.span(tag.range.clone()));
    call.form.is_block = stands_alone(text.text(), whole);
    read_arguments(tag.arguments, &mut call);
    call
}

/// The text between two tags, without the line ends next to those or the margin that its lines share.
fn body(text: &Expanded, between: &str) -> Expanded {
    match between.split_once('\n').filter(|(first, _)| first.trim().is_empty()) {
        Some((_, rest)) => {
            text.dedented(&Vec::from_iter(rest.trim_end_matches([' ', '\t']).split_inclusive('\n')))
        }
        None => text.joined([between]),
    }
}

/// Whether only indentation stands before `range` on its first line, and nothing after it on its last.
pub fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (
        text[..range.start].trim_end_matches([' ', '\t', '>']),
        text[range.end..].trim_start_matches([' ', '\t']),
    );
    (before.is_empty() || before.ends_with('\n')) && (after.is_empty() || after.starts_with('\n'))
}

/// Reads `a "b c" name=value name="d e"` into the call.
fn read_arguments(mut text: &str, call: &mut Call) {
    loop {
        text = text.trim_start();
        if text.is_empty() {
            return;
        }
        let name_length =
            text.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).unwrap_or(text.len());
        let named = text[name_length..].trim_start().strip_prefix('=').filter(|_| name_length > 0);
        let (value, rest) = read_value(named.map_or(text, str::trim_start));
        match named {
            Some(_) => call.options.push((text[..name_length].to_owned(), value)),
            None => call.arguments.push(value),
        }
        text = rest;
    }
}

/// A word or a quoted string, and what follows it.
fn read_value(text: &str) -> (String, &str) {
    let Some(quote) = text.chars().next().filter(|c| "\"'`".contains(*c)) else {
        let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        return (word.to_owned(), rest);
    };
    let inside = &text[1..];
    let ends = |&(at, _): &(usize, &str)| quote != '"' || !inside[..at].ends_with('\\');
    let end = inside.match_indices(quote).find(ends).map_or(inside.len(), |(at, _)| at);
    (inside[..end].replace("\\\"", "\""), inside.get(end + 1..).unwrap_or(""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_base::diagnostic::Span;

    #[test]
    fn arguments_read_back_as_they_were_quoted() {
        let mut random = fastrand::Rng::with_seed(31);
        let atoms = ["a", "é", " ", "=", "'", "`", "\"", "/", ">"];
        for _ in 0..3000 {
            let mut value =
                || String::from_iter((0..random.usize(..5)).map(|_| atoms[random.usize(..atoms.len())]));
            let (first, second) = (value(), value());
            let quoted = |value: &str| format!("\"{}\"", value.replace('"', "\\\""));
            let mut call = Call::new("", Span::of_path("/a".as_ref()));
            read_arguments(&format!("{} bare link-to = {}", quoted(&first), quoted(&second)), &mut call);
            assert_eq!(call.arguments, [first, "bare".into()]);
            assert_eq!(call.options, [("link-to".into(), second)]);
        }
    }
}
