//! Directives and roles that only Sphinx can carry out. Their answers come from `_freeze/`.

use std::borrow::Cow;

use super::{Role, answer, directives, objects};
use crate::components::{Call, Host, Output, PlainHost};
use crate::{Context, site_components};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Help, Span};
use bindery_base::paths::relative_path;
use bindery_base::source::Expanded;
use bindery_freeze::Question;
use bindery_model::{Document, Element, Kind};

/// The directives of Bindery's own whose effect Sphinx must know of, by their names without a domain.
const STATE_SETTERS: &str = "currentmodule default-domain default-role highlight module namespace namespace-pop namespace-push program role";

pub fn is_frozen(context: Context) -> bool {
    context.answers.is_some_and(|answers| answers.takes("directive"))
}

/// Whether an extension defines this directive or role, perhaps in place of one that Bindery has.
pub fn is_defined(kind: &str, name: &str, out: &Output, context: Context) -> bool {
    context.answers.filter(|answers| answers.takes(kind)).is_some_and(|answers| {
        let name = name.strip_prefix("std:").unwrap_or(name).to_lowercase();
        let in_domain = format!("{}:{name}", objects::default_domain(out, context.config));
        answers.is_defined(kind, &name) || answers.is_defined(kind, &in_domain)
    })
}

/// Whether Sphinx is asked for the directive of this name.
pub fn takes_directive(name: &str, out: &Output, context: Context) -> bool {
    is_frozen(context)
        && !site_components::defines(context.config, name)
        && (is_defined("directive", name, out, context) || !directives::is_known(name, out, context.config))
}

/// The help for a directive or role that is unknown. `own` says how a site defines one itself.
pub fn advice(suggestion: Option<Help>, own: &str, config: &Config) -> Help {
    let is_sphinx = config.site.preset.as_deref() == Some("sphinx");
    let freeze = "if an extension of Sphinx defines it, run `bindery freeze` or pass --run-extensions";
    let text = if is_sphinx { format!("{freeze}; or else {own}") } else { own.to_owned() };
    match suggestion {
        Some(Help { text: Some(guess), suggestion }) if is_sphinx => {
            Help { text: Some(format!("{guess} Or {freeze}")), suggestion }
        }
        suggestion => suggestion.unwrap_or(text.into()),
    }
}

/// Notes a directive that Bindery carries out, if that changes what Sphinx makes of later ones.
pub fn note_state(call: &Call, context: Context) {
    let Some(answers) = context.answers.filter(|_| is_frozen(context)) else { return };
    let name = call.name.rsplit(':').next().unwrap_or("");
    if STATE_SETTERS.split(' ').any(|setter| setter == name) {
        let options = call.options.iter().filter(|_| name == "role");
        let options: String = options.map(|(name, value)| format!("\n   :{name}: {value}")).collect();
        let text = format!(".. {}:: {}{options}", call.name, call.head_text().trim());
        answers.note_state(Question::new("state", text, &call.span));
    }
}

/// Writes the answer to a directive, which is given as it was written. With no answer its body is withheld, since
/// the directive may be one that hides that.
pub fn directive(text: String, extent: &Span, out: &mut Output, host: &mut dyn Host, context: Context) {
    let span = &extent.slice(0..extent.text().find('\n').unwrap_or(usize::MAX));
    let is_own_heading =
        |element: &Element| element.heading().is_some() && !element.has_class(answer::HEADING_CLASS);
    let heading = out.children().descendants().rev().find(is_own_heading);
    let level = heading.and_then(Element::heading).map_or(1, |heading| heading.level);
    let section = heading.map(|heading| heading.children().plain_text()).unwrap_or_default();
    let head = text.lines().next().unwrap_or("").to_owned();
    let question = Question {
        context: out.scope.module_and_class().1.into(),
        section,
        ..Question::new("directive", text, span)
    };
    if !write(question, extent, level, out, host, context) {
        out.scope.ids.has_lost_count = true;
        out.open_at(Kind::Paragraph, span.clone());
        out.text_in(Kind::Unrendered, &head);
        out.close();
    }
}

pub fn role(role: Role, out: &mut Output, context: Context) {
    // Wrapping a paragraph anew must not change the question.
    let (name, text) = (role.name.unwrap_or(""), role.raw.replace('\n', " "));
    let call = match role.span.text().starts_with('{') {
        true if text.contains('`') => format!("{{{name}}}`` {text} ``"),
        true => format!("{{{name}}}`{text}`"),
        false => format!(":{name}:`{text}`"),
    };
    spans(call, role.span, out, context);
}

/// Writes the answer to a call that stands within a paragraph.
pub fn spans(call: String, span: &Span, out: &mut Output, context: Context) {
    let host = &mut PlainHost { config: context.config, reader: context.reader };
    if !write(Question::new("role", &*call, span), span, 1, out, host, context) {
        out.text_in(Kind::Unrendered, call.lines().next().unwrap_or(""));
    }
}

/// The page as Sphinx has read it whole. `own` is Bindery's reading, of which only the metadata is kept.
pub fn document(own: Document, source: &Span, context: Context) -> Document {
    let question = Question {
        input: Some(source.text().to_owned()),
        ..Question::new("document", "", &source.slice(0..0))
    };
    let (mut out, host) =
        (Output::default(), &mut PlainHost { config: context.config, reader: context.reader });
    write(question, source, 0, &mut out, host, context);
    super::finish(out, own.meta, source, context.config)
}

/// The text of an included file as the site's hooks leave it. With no answer it is withheld, as a page would be.
pub fn included(text: Expanded, at: &Span, out: &mut Output, host: &dyn Host) -> Expanded {
    let Some(answers) = host.answers().filter(|answers| answers.takes("include")) else { return text };
    let start = text.span(0..0);
    let name = relative_path(&host.config().content, &start.file.path);
    match answers.rewrite(Question::new("include", name, at), text.text(), &mut out.diagnostics) {
        Some(Cow::Borrowed(_)) => text,
        rewritten => Expanded::generated(&rewritten.unwrap_or_default(), &start),
    }
}

/// Returns whether there is an answer. `level` is that of the section in which the call stands.
fn write(
    question: Question,
    extent: &Span,
    level: u8,
    out: &mut Output,
    host: &mut dyn Host,
    context: Context,
) -> bool {
    let (span, is_inline) = (question.span.clone(), question.kind == "role");
    let found = context.answers.and_then(|answers| answers.ask(question, &mut out.diagnostics));
    let Some(text) = found.as_ref().and_then(|found| found.text.as_ref()) else { return false };
    let context = Context { answers: None, ..context };
    answer::Writer { span: &span, extent, level, numbered_before: None, out, host, context }
        .write(text, is_inline);
    true
}
