//! Hugo's shortcodes: `{{< name >}}` and `{{% name %}}`, alone or around a body.

use super::paired::{self, Form, LONGEST_TAG, Tag};
use super::{answered, known_shortcodes};
use crate::components::Call;
use crate::markdown::scan::{Found, Meaning};
use crate::{Context, site_components};
use bindery_base::config::Dialect;
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_base::source::Expanded;

/// The outermost shortcodes, in a site that has them.
pub fn find(text: &Expanded, context: Context, diagnostics: &mut Vec<Diagnostic>) -> Vec<Found> {
    let config = context.config;
    if !config.has_dialect(Dialect::Hugo) {
        return Vec::new();
    }
    let tags = tags(text.text());
    let calls = paired::calls(text, &tags).enumerate().map(|(ordinal, (tag, range, mut call))| {
        let written = &text.text()[tag.range.clone()];
        // Hugo hands the body of `{{< >}}` to its template as it is.
        (call.form.ordinal, call.form.keeps_html) = (ordinal, Some(written.starts_with("{{<")));
        let meaning = match tag.form {
            Form::Quoted => Meaning::Text(unquoted(written)),
            Form::End => Meaning::Diagnostic(unopened(&call)),
            _ if site_components::defines(config, tag.name) => call.into(),
            _ if let Some(answers) =
                context.answers.filter(|it| answered::is_for_hugo(&call, it, config)) =>
            {
                answered::shortcode(call, text.text(), range.clone(), answers, diagnostics)
            }
            _ => known_shortcodes::meaning(call, config),
        };
        Found { range, meaning }
    });
    calls.collect()
}

/// What `{{</* name */>}}` shows.
pub(super) fn unquoted(tag: &str) -> String {
    let end = tag.len() - 3;
    [&tag[..3], &tag[5..end - 2], &tag[end..]].concat()
}

pub(super) fn unopened(end: &Call) -> Diagnostic {
    Diagnostic::new(Code::Syntax, end.span.clone(), format!("no shortcode `{}` is open here", end.name))
}

pub(super) fn tags(text: &str) -> Vec<Tag<'_>> {
    let mut tags: Vec<Tag> =
        memchr::memmem::find_iter(text.as_bytes(), "{{").filter_map(|at| tag(text, at)).collect();
    tags.dedup_by(|next, previous| next.range.start < previous.range.end);
    tags
}

fn tag(text: &str, start: usize) -> Option<Tag<'_>> {
    let window = &text[start + 2..text.floor_char_boundary(start + LONGEST_TAG)];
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
    (matches!(form, Form::Quoted | Form::End) || !name.is_empty()).then(|| Tag {
        range: start..start + 6 + length,
        name,
        arguments,
        form,
    })
}
