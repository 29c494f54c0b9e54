//! Hugo's shortcodes in AsciiDoc and reStructuredText, where each is replaced by text before the page is parsed.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::paired::{self, Form};
use super::{answered, known_shortcodes, shortcodes};
use crate::components::Call;
use crate::markdown::scan::Meaning;
use crate::{Context, SpellHtml, site_components};
use bindery_base::config::Dialect;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::Expanded;

/// The source with no shortcode left in it. Of one that cannot be run, only the body stays.
pub fn without_shortcodes(
    source: Span,
    spell_html: SpellHtml,
    context: Context,
    diagnostics: &mut Vec<Diagnostic>,
) -> Span {
    if !context.config.has_dialect(Dialect::Hugo) {
        return source;
    }
    let text = Expanded::of(&source);
    let tags = shortcodes::tags(text.text());
    let ends = paired::ends(&tags);
    let paired_ends = FxHashSet::from_iter(ends.values().copied());
    let (mut changes, mut passed) = (Vec::new(), 0);
    for (index, tag) in tags.iter().enumerate() {
        if tag.range.start < passed {
            continue;
        }
        let whole = tag.range.start..ends.get(&index).map_or(tag, |&end| &tags[end]).range.end;
        let mut call = paired::call(&text, tag, &whole);
        (call.form.ordinal, call.text) =
            (changes.len(), ends.contains_key(&index).then(|| text.excerpt(0..0)));
        let other = match tag.form {
            Form::Quoted => Some(shortcodes::unquoted(&text.text()[whole.clone()])),
            Form::End if paired_ends.contains(&index) => None,
            Form::End => {
                diagnostics.push(shortcodes::unopened(&call));
                continue;
            }
            Form::Start | Form::Alone => match meaning(call, text.text(), &whole, context, diagnostics) {
                Meaning::Text(other) => Some(other),
                Meaning::Call(call) => call.form.html.as_ref().map(|html| {
                    spell_html(html, call.form.is_block).unwrap_or_else(|| {
                        let message =
                            "this markup has no HTML within a line, so this shortcode's is left out";
                        diagnostics.push(Diagnostic::new(Code::Unsupported, call.span.clone(), message));
                        String::new()
                    })
                }),
                Meaning::Diagnostic(diagnostic) => {
                    diagnostics.push(diagnostic);
                    continue;
                }
                Meaning::Marker(_) | Meaning::Guard => None,
            },
        };
        let (range, other) = other.map_or((tag.range.clone(), String::new()), |other| (whole, other));
        passed = range.end;
        changes.push((range, other));
    }
    match text.spliced(changes) {
        Cow::Borrowed(_) => source,
        Cow::Owned(text) => Span::whole(&text.into_file(&source.file.path)),
    }
}

/// Text, Hugo's own HTML, or else a call that has been reported.
fn meaning(
    call: Call,
    source: &str,
    whole: &std::ops::Range<usize>,
    context: Context,
    diagnostics: &mut Vec<Diagnostic>,
) -> Meaning {
    let Context { config, answers, .. } = context;
    let own = known_shortcodes::meaning(call.clone(), config);
    let is_text = !matches!(own, Meaning::Call(_));
    let is_asked = |it: &&_| answered::is_for_hugo(&call, it, config) || !is_text && it.takes("shortcode");
    if let Some(answers) = answers.filter(is_asked) {
        return answered::shortcode(call, source, whole.clone(), answers, diagnostics);
    }
    // The site's component may be one that hides its body.
    let is_hidden = call.is_withheld(config) || site_components::defines(config, &call.name);
    if is_text && !is_hidden {
        return own;
    }
    let (name, result) = (&call.name, if is_hidden { "it is left out" } else { "only its body is shown" });
    let message = format!("in this markup only Hugo can run the shortcode `{name}`, so {result}");
    let warning = Diagnostic::new(Code::UnknownMacro, call.span.clone(), message).about(name);
    diagnostics.push(warning.with_help("run `bindery freeze`"));
    if is_hidden { Meaning::Text(String::new()) } else { call.into() }
}
