//! Asking Sphinx: for its settings, for directives and roles, for what its hooks make of a page, and for tokens.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::json;

use super::Adapter;
use super::session::{Page, Reply, Session};
use super::tool::{Tool, modules};
use bindery_base::diagnostic::{Code, Diagnostic, Fatal, Span};
use bindery_base::paths::normalize;
use bindery_freeze::{Asked, Question};
use bindery_import::sphinx::{FrozenSettings, Given, inventory_file, native_extensions, wanted_keys};

pub const ADAPTER: Adapter = Adapter { preset: "sphinx", run };

const MODULES: &[(&str, &str)] = modules![
    "sphinx/main.py",
    "sphinx/__init__.py",
    "sphinx/calls.py",
    "sphinx/elements.py",
    "sphinx/manual.py",
    "sphinx/references.py",
    "sphinx/rules.py",
    "sphinx/settings.py",
    "sphinx/targets.py",
    "sphinx/texts.py",
    "sphinx/writer.py",
];

/// The adapter's requests, each with the kinds of question that it takes. The answers to one raise those of the next.
const REQUESTS: &[(&str, &[&str])] = &[
    ("texts", &["page", "include"]),
    ("calls", &["document", "directive", "role", "state"]),
    ("texts", &["listing"]),
];

const MOST_ROUNDS: usize = 64;

/// What Sphinx says once it has started.
#[derive(Deserialize)]
struct Start {
    #[serde(flatten)]
    settings: FrozenSettings,
    /// The names that the extensions define.
    directives: BTreeSet<String>,
    roles: BTreeSet<String>,
    /// The kinds of text that the extensions rewrite.
    hooks: Vec<String>,
    gathers: bool,
    generated: BTreeMap<String, String>,
    /// The text of each inventory that could be fetched.
    fetched: BTreeMap<String, String>,
    depends: Vec<String>,
}

/// What Sphinx says once it has answered every call.
#[derive(Deserialize)]
struct Rest {
    dropped: Vec<String>,
    pictures: BTreeMap<String, String>,
    depends: Vec<String>,
}

fn run(session: &mut Session) -> Result<(), Fatal> {
    let mut tool = Tool::start("Sphinx", MODULES, session)?;
    let (mut settings, depends) = start(&mut tool, session)?;
    store_settings(&settings, &depends, session);
    let first = (!settings.given.whole_pages).then(|| session.questions());
    let mut pages = match first {
        Some(Ok(pages)) => pages,
        Some(Err(failure)) if !matches!(&failure, Fatal::Diagnostic(it) if it.code == Code::UndecidedPublication) =>
        {
            return Err(failure);
        }
        // An extension may take text out of any page, which only Sphinx's reading of the whole page can settle.
        _ => {
            session.index.asks = ["document", "listing"].map(|kind| (kind.into(), BTreeSet::new())).into();
            session.questions()?
        }
    };
    let is_open = |page: &Page, kinds: &[&str]| {
        page.calls.iter().any(|call| call.answer.is_none() && kinds.contains(&call.question.kind))
    };
    // Each round answers something, but hooks could make an included file include ever new ones.
    for _ in 0..MOST_ROUNDS {
        let has_open = |(_, kinds): &&(&str, &[&str])| pages.iter().any(|page| is_open(page, kinds));
        let Some((request, kinds)) = REQUESTS.iter().find(has_open) else { break };
        pages.retain(|page| is_open(page, kinds));
        let (mut questions, mut spans) = (Vec::new(), Vec::new());
        for page in &pages {
            for Asked { question, .. } in page.calls.iter().filter(|call| kinds.contains(&call.question.kind))
            {
                let Question { kind, call, context, input, section, span } = question;
                questions.push(json!({"page": page.name, "kind": kind, "call": call, "context": context,
                    "input": input, "section": section}));
                spans.push(span.clone());
            }
        }
        let replies: Vec<Reply> = tool.ask(&json!({"ask": request, "questions": questions}), &spans)?;
        let mut replies = replies.into_iter();
        for page in pages {
            session.answer(page, &mut |question| kinds.contains(&question.kind).then(|| replies.next())?);
        }
        pages = session.questions()?;
    }
    let Rest { dropped, pictures, depends: others } = tool.ask(&json!({"ask": "rest"}), &[])?;
    pictures.into_iter().for_each(|(name, text)| session.generate(&name, text));
    dropped.iter().for_each(|page| session.forget(page));
    settings.dropped = dropped;
    store_settings(&settings, &depends, session);
    session.answer_for_site("other files", Reply { depends: others, ..Reply::default() });
    Ok(super::hooks::spare_prose(&mut tool, session)?)
}

/// Returns the settings, and the files that they depend on.
fn start(tool: &mut Tool, session: &mut Session) -> Result<(FrozenSettings, Vec<String>), Fatal> {
    let given = Given::of(&session.own_settings)?;
    let request = json!({"ask": "settings", "folder": normalize(&session.settings_file.join("..")),
        "scratch": tool.scratch.path(), "tags": given.tags, "keys": wanted_keys(), "native": native_extensions()});
    let Start { mut settings, directives, roles, hooks, gathers, generated, mut fetched, depends } =
        tool.ask(&request, &[])?;
    session.index.gathers = gathers;
    let others = hooks.into_iter().chain(["listing".into()]).map(|kind| (kind, BTreeSet::new()));
    session.index.asks = others.chain([("directive".into(), directives), ("role".into(), roles)]).collect();
    generated.into_iter().for_each(|(name, text)| session.generate(&name, text));
    for name in settings.inventories.keys() {
        let (file, new) = (inventory_file(name), fetched.remove(name));
        let former = session.former_file(&file).filter(|_| new.is_none());
        if new.is_none() {
            let result = if former.is_some() { "the stored one is kept" } else { "its names are not links" };
            let message = format!("Sphinx could not fetch the inventory of `{name}`, so {result}");
            let at = Span::of_path(&session.settings_file);
            session.warnings.push(Diagnostic::new(Code::ExtensionWarning, at, message));
        }
        session.files.extend(new.or(former).map(|text| (file, text)));
    }
    settings.given = given;
    Ok((settings, depends))
}

fn store_settings(settings: &FrozenSettings, depends: &[String], session: &mut Session) {
    let text = serde_json::to_string_pretty(settings).expect("its keys are text") + "\n";
    session.answer_for_site(
        "settings",
        Reply { text: Some(text), depends: depends.to_vec(), ..Reply::default() },
    );
}
