//! Asking MkDocs what a site's hooks and plugins do.

mod jinja;

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::json;

use super::Adapter;
use super::session::{Reply, Session};
use super::tool::{Tool, modules};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Diagnostic, Fatal, Span};
use bindery_base::source::Expanded;
use bindery_freeze::{Answers, Frozen, Question};
use bindery_import::mkdocs::{Plugins, built_in_plugins};
use bindery_model::front_matter;

pub(super) const ADAPTER: Adapter = Adapter { preset: "mkdocs", run };

const MODULES: &[(&str, &str)] = modules![
    "mkdocs/main.py",
    "mkdocs/__init__.py",
    "mkdocs/docstrings.py",
    "mkdocs/extensions.py",
    "mkdocs/structure.py"
];

/// This stands around each of a page's macros, and between their results. The adapter has it too.
const MARK: &str = "\u{241e}";

#[derive(Deserialize)]
struct Started {
    asks: BTreeSet<String>,
    /// The JSON of [`Plugins`].
    plugins: String,
    depends: Vec<String>,
    generated: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Answered {
    replies: Vec<Reply>,
    depends: Vec<String>,
}

fn run(session: &mut Session) -> Result<(), Fatal> {
    if session.settings_file.extension().is_some_and(|extension| extension == "toml") {
        return Err(Fatal::Usage("Zensical has no hooks or plugins that Bindery can ask for".into()));
    }
    let mut tool = Tool::start("MkDocs", MODULES, session)?;
    let (file, scratch) = (&session.settings_file, tool.scratch.path().join("site"));
    let request = json!({ "ask": "start", "file": file, "scratch": scratch, "built_in": built_in_plugins() });
    let Started { asks, plugins, depends: of_plugins, generated } = tool.ask(&request, &[])?;
    session.index.asks = asks.into_iter().map(|kind| (kind, BTreeSet::new())).collect();
    session.answer_for_site(Plugins::KIND, Reply { text: Some(plugins), ..Reply::default() });
    generated.into_iter().for_each(|(name, text)| session.generate(&name, text));

    let has = |kinds: &[&str]| kinds.iter().any(|kind| session.index.asks.contains_key(*kind));
    let mut depends = Vec::new();
    // A page's blocks are known only once its text is. All are asked at once, since they refer to each other.
    let rounds = [["page", "macro"], ["docstring"; 2]].into_iter().filter(|kinds| has(kinds));
    for kinds in Vec::from_iter(rounds) {
        let pages = session.questions()?;
        let is_due = |question: &Question| kinds.contains(&question.kind);
        let open = pages.iter().flat_map(|page| page.calls.iter().map(move |call| (page, call)));
        let (calls, spans): (Vec<_>, Vec<_>) = (open
            .filter(|(_, call)| call.answer.is_none() && is_due(&call.question)))
        .map(|(page, call)| {
            let Question { kind, call, input, section, span, .. } = &call.question;
            let text = input.as_ref().unwrap_or(if *kind == "macro" { section } else { call });
            (json!({ "kind": kind, "page": page.name, "text": text }), span.clone())
        })
        .unzip();
        let answered: Answered = tool.ask(&json!({ "ask": "answer", "calls": calls }), &spans)?;
        depends.extend(answered.depends);
        let mut replies = answered.replies.into_iter();
        for page in pages {
            session.answer(page, &mut |question| is_due(question).then(|| replies.next())?);
        }
    }
    // Until the tool has ended, an answer that has dependencies counts as out of date.
    session.index.answers[0].depends = of_plugins.into_iter().map(|name| (name, String::new())).collect();
    session.answer_for_site("sources", Reply { depends, ..Reply::default() });
    Ok(super::hooks::spare_prose(&mut tool, session)?)
}

/// The text of a page with the results of its macros, if the site has any. It is `None` if the whole page must be
/// asked for, as when its front matter has one.
pub fn with_macros(
    source: &Span,
    answers: &Answers,
    frozen: &Frozen,
    config: &Config,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Span> {
    let delimiters = answers.takes("macro").then(|| Plugins::of(frozen)?.delimiters).flatten();
    let Some(delimiters) = delimiters else { return Some(source.clone()) };
    let (text, body) =
        (source.text(), front_matter::split_page(source, config).rest.range().start - source.range().start);
    let macros = jinja::constructs(text, &delimiters);
    let Some(first) = macros.first() else { return Some(source.clone()) };
    if first.start < body || macros.iter().any(|range| text[range.clone()].contains("extends")) {
        return None;
    }
    // Only the macros are the call, so that an edit to the prose between them outdates nothing.
    let (whole, written) = (Expanded::of(source), |range: &std::ops::Range<usize>| &text[range.clone()]);
    let marked =
        whole.spliced(macros.iter().map(|range| (range.clone(), [MARK, written(range), MARK].concat())));
    let question = Question {
        context: text[..body].to_owned(),
        section: marked.text().to_owned(),
        ..Question::new(
            "macro",
            Vec::from_iter(macros.iter().map(written)).join(MARK),
            &source.slice(first.clone()),
        )
    };
    let call = question.call.clone();
    let answer = answers.ask(question, diagnostics).filter(|answer| answer.call == call);
    let mut results = answer.iter().flat_map(|answer| &answer.text).flat_map(|text| text.split(MARK));
    let filled =
        whole.spliced(macros.into_iter().map(|range| (range, results.next().unwrap_or("").to_owned())));
    Some(Span::whole(&filled.into_owned().into_file(&source.file.path)))
}
