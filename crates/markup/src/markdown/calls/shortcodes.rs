//! Hugo's shortcodes: `{{< name >}}` and `{{% name %}}`, alone or around a body. As in Hugo, those that stand
//! for text count in code too.

use std::ops::Range;

use super::{Found, Meaning, Written, body_between, known_shortcodes, pair, read_arguments, stands_alone};
use crate::site_components;
use bindery_base::config::{Config, Dialect};
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_base::source::Expanded;

/// No shortcode's tag is longer. It bounds the search for its end.
const LONGEST: usize = 8192;

struct Mark<'a> {
    range: Range<usize>,
    name: &'a str,
    arguments: &'a str,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Start,
    End,
    /// `{{< name />}}`
    Alone,
    /// `{{</* name */>}}`, which shows the shortcode.
    Quoted,
}

pub fn find(text: &Expanded, config: &Config) -> Vec<Found> {
    if !config.has_dialect(Dialect::Hugo) {
        return Vec::new();
    }
    let mut found = as_written(text);
    for Found { meaning, .. } in &mut found {
        *meaning = match std::mem::replace(meaning, Meaning::Text(String::new())) {
            Meaning::Call(call) if !site_components::defines(config, &call.name) => {
                known_shortcodes::meaning(*call, config)
            }
            other => other,
        };
    }
    found
}

/// The outermost shortcodes that have this name.
pub fn calls_named(text: &Expanded, name: &str) -> Vec<(Range<usize>, Written)> {
    let call = |Found { range, meaning }| match meaning {
        Meaning::Call(call) if call.name == name => Some((range, *call)),
        _ => None,
    };
    as_written(text).into_iter().filter_map(call).collect()
}

fn as_written(text: &Expanded) -> Vec<Found> {
    let source = text.text();
    let mut marks: Vec<Mark> =
        memchr::memmem::find_iter(source.as_bytes(), "{{").filter_map(|at| mark(source, at)).collect();
    marks.dedup_by(|next, previous| next.range.start < previous.range.end);
    let ends = pair(marks.iter().map(|mark| {
        (if matches!(mark.form, Form::Start | Form::End) { mark.name } else { "" }, mark.form == Form::End)
    }));
    let (mut found, mut next) = (Vec::new(), 0);
    while let Some(mark) = marks.get(next) {
        let (span, written) = (text.span(mark.range.clone()), &source[mark.range.clone()]);
        let end = ends.get(&next).copied();
        next = end.unwrap_or(next) + 1;
        let range = mark.range.start..marks[next - 1].range.end;
        let meaning = match mark.form {
            Form::Quoted => {
                let inside = written[5..written.len() - 5].to_owned();
                Meaning::Text([&written[..3], &inside, &written[written.len() - 3..]].concat())
            }
            Form::End => Meaning::Fault(Diagnostic::new(
                Code::Syntax,
                span,
                format!("no shortcode `{}` is open here", mark.name),
            )),
            Form::Start | Form::Alone => {
                let mut call = Written::new(mark.name, stands_alone(source, &range), span);
                call.ordinal = found.len();
                // Hugo hands the body of `{{< >}}` to its template as it is.
                call.keeps_html = Some(written.starts_with("{{<"));
                read_arguments(mark.arguments, &mut call);
                call.body = end.map(|end| body_between(text, mark.range.end..marks[end].range.start));
                call.into()
            }
        };
        found.push(Found { range, meaning });
    }
    found
}

fn mark(text: &str, start: usize) -> Option<Mark<'_>> {
    let window = &text[start + 2..text.floor_char_boundary(start + LONGEST)];
    let close = match window.chars().next()? {
        '<' => ">}}",
        '%' => "%}}",
        _ => return None,
    };
    let is_quoted = window[1..].starts_with("/*");
    let length = if is_quoted {
        window.get(3..)?.find(&format!("*/{close}"))? + 4
    } else {
        window[1..].find(close)?
    };
    let inside = window[1..=length].trim();
    let (form, inside) = match (inside.strip_prefix('/'), inside.strip_suffix('/')) {
        _ if is_quoted => (Form::Quoted, ""),
        (Some(rest), _) => (Form::End, rest.trim_start()),
        (_, Some(rest)) => (Form::Alone, rest),
        _ => (Form::Start, inside),
    };
    let (name, arguments) = inside.split_at(inside.find(char::is_whitespace).unwrap_or(inside.len()));
    (is_quoted || !name.is_empty()).then(|| Mark { range: start..start + 6 + length, name, arguments, form })
}
