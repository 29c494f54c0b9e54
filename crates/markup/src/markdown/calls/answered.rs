//! The calls that the manual's own tool has answered: Hugo's shortcodes, and the `:::` blocks of MkDocs.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::known_shortcodes;
use crate::components::{Call, Component, Output};
use crate::markdown::nested::Nested;
use crate::markdown::scan::Meaning;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_freeze::{Answers, Question};
use bindery_model::raw_html::{Surroundings, interpret};
use bindery_model::{Builder, Content, Kind, Listing, SymbolForm, Target};

/// The name of the call that a `::: name` block makes. No author can type it as a name.
pub const DOCSTRING: &str = "::: name";

static BLOCK_TAG: LazyLock<Regex> = LazyLock::new(|| {
    let names =
        "article|aside|blockquote|center|details|div|dl|figure|form|h[1-6]|hr|nav|ol|p|pre|section|table|ul";
    Regex::new(&format!(r"(?i)</?({names})[\s/>]")).expect("a valid pattern")
});
/// A listing, or a heading that has an id.
static NATIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)<pre[\s>].*?</pre>|<h[1-6]\s(?:[^>]*\s)?id=.*?</h[1-6]>").expect("a valid pattern")
});
/// The group is the language that the tags at the start of a listing name.
static LANGUAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^<pre[^>]*>\s*<code[^>]*\blanguage-([^\s">]+)"#).expect("a valid pattern")
});

/// Whether Hugo is asked for a shortcode: Bindery has none of its name, or the site's template may mean another thing.
pub fn is_for_hugo(call: &Call, answers: &Answers, config: &Config) -> bool {
    let is_ours = known_shortcodes::adapter(call).is_some() || Component::named(&call.name).is_some();
    let is_replaced = || {
        answers.is_defined("shortcode", &call.name.to_lowercase())
            && known_shortcodes::yields_to_template(&call.name)
    };
    answers.takes("shortcode")
        && (!is_ours
            || known_shortcodes::is_stray_reference(call)
            || call.is_withheld(config)
            || is_replaced())
}

/// What Hugo makes of the shortcode that stands in a range of `source`.
pub fn shortcode(
    mut call: Call,
    source: &str,
    range: Range<usize>,
    answers: &Answers,
    diagnostics: &mut Vec<Diagnostic>,
) -> Meaning {
    let (before, written) = (&source[..range.start], &source[range]);
    let question = Question {
        section: call.form.ordinal.to_string(),
        ..Question::new("shortcode", written, &call.span)
    };
    // The answer to a call that was written otherwise may show what this one hides.
    let answer = answers.ask(question, diagnostics).filter(|answer| answer.call == written);
    let text = answer.as_ref().and_then(|answer| answer.text.as_deref()).unwrap_or("");
    if written.starts_with("{{%") {
        // Hugo indents the output of a shortcode that has no body as far as the shortcode.
        let line = before.trim_end_matches([' ', '\t']);
        let is_first = line.is_empty() || line.ends_with('\n');
        let margin = if call.text.is_none() && is_first { &before[line.len()..] } else { "" };
        return Meaning::Text(text.replace('\n', &format!("\n{margin}")));
    }
    // Plain words may be a part of a URL or of a heading's id.
    let words = html_escape::decode_html_entities(text.trim_end_matches('\n'));
    if !words.contains(['<', '\n', '*', '`', '[', '|', '\\', '$', '&'])
        && !words.starts_with(['#', '-', '>', '_'])
    {
        return Meaning::Text(words.into_owned());
    }
    call.form.is_block &= BLOCK_TAG.is_match(text);
    call.form.html = Some(text.to_owned());
    call.into()
}

/// Writes a `::: name` block.
pub fn docstring(call: &Call, host: &Nested, out: &mut Output) {
    let question = Question::new("docstring", call.text.as_ref().map_or("", |text| text.text()), &call.span);
    let answer = host.context.answers.and_then(|answers| answers.ask(question, &mut out.diagnostics));
    answer.iter().flat_map(|answer| &answer.text).for_each(|html| write_html(html, call, out));
}

/// Writes a tool's HTML. In a block, its listings and headings become Bindery's own, with colours and in the outline.
pub fn write_html(html: &str, call: &Call, out: &mut Output) {
    let mut written = 0;
    for found in NATIVE.find_iter(html).filter(|_| call.form.is_block) {
        let heading = || interpret(&tokens(found.as_str(), &call.span)).into_owned();
        let native = found.as_str().starts_with("<h").then(heading);
        let Some(native) = native.or_else(|| listing(found.as_str(), &call.span)) else { continue };
        out.append(tokens(&html[written..found.start()], &call.span));
        out.append(native);
        written = found.end();
    }
    out.append(tokens(&html[written..], &call.span));
}

/// The listing that a `<pre>` element amounts to, if it holds code and no link.
pub fn listing(html: &str, at: &Span) -> Option<Content> {
    (html.contains("<code") && !html.contains("<a ")).then(|| {
        let language = LANGUAGE.captures(html).map_or("", |found| found.extract::<1>().1[0]);
        let mut listing = Listing::new(language, at.clone());
        listing.push_lines(
            &format!("{}\n", tokens(html, at).nodes().text().trim_matches('\n')),
            at.clone(),
            1,
        );
        listing.set_option("guessed", "");
        Builder::build(|out| out.leaf_at(Kind::Listing(Box::new(listing)), at.clone()))
    })
}

fn tokens(html: &str, at: &Span) -> Content {
    let target = |url: String| match url.strip_prefix("autoref:") {
        Some(id) => Target::Symbol { name: id.to_owned(), scope: None, form: SymbolForm::Label },
        None => Target::Url(url),
    };
    let around = Surroundings { target, span: &|_| at.clone(), is_placeholder: &|_| false };
    Builder::build(|out| out.raw_html(html, &around))
}
