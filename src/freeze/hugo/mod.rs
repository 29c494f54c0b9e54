//! Asking Hugo what a site's shortcodes yield.
//!
//! Hugo is given one more theme, which has one page, and renders only that. The page's layout runs the calls.

mod project;

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use super::Adapter;
use super::session::{Reply, Session};
use bindery_base::diagnostic::{Code, Diagnostic, Fatal, Span};
use bindery_base::disk::Folder;
use bindery_base::paths::relative_path;
use bindery_base::program::{self, Finished, Program};
use bindery_base::source::{Overlay, Sources};
use bindery_base::url;
use bindery_freeze::Question;
use bindery_markup::markdown::yields_to_template;
use project::Project;

pub(super) const ADAPTER: Adapter = Adapter { preset: "hugo", run };

const HUGO: Program = Program { name: "hugo", variable: "BINDERY_HUGO", time_limit: super::TIME_LIMIT };

const THEME: &[(&str, &str)] = &[
    ("content/bindery-freeze.md", include_str!("../../../adapters/hugo/page.md")),
    ("layouts/bindery-freeze/bindery-freeze.html", include_str!("../../../adapters/hugo/layout.html")),
    (
        "layouts/_default/_markup/render-codeblock-bindery.html",
        include_str!("../../../adapters/hugo/fence.html"),
    ),
    ("layouts/shortcodes/bindery-nothing.html", "{{- \"\" -}}"),
];

/// These settings have Hugo render that page alone, copy few static files, write nothing in the site, and number no listing's lines.
const SETTINGS: &[(&str, &str)] = &[
    ("HUGO_SEGMENTS", r#"{"bindery": {"includes": [{"path": "/bindery-freeze"}]}}"#),
    ("HUGO_STATICDIR", "bindery-none"),
    ("HUGO_BUILD_BUILDSTATS_ENABLE", "false"),
    ("HUGO_BUILD_WRITESTATS", "false"),
    ("HUGO_BUILD_NOJSCONFIGINASSETS", "true"),
    ("HUGO_MARKUP_HIGHLIGHT_CODEFENCES", "true"),
    ("HUGO_MARKUP_HIGHLIGHT_LINENOS", "false"),
];

/// This stands around a call, to tell its output from what Markdown adds.
const MARK: &str = "\u{241e}";

/// What Hugo adds to the name of a picture that it has resized.
static RESIZED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"_hu_?[0-9a-f]{12,}(\.\w+)\b").expect("a valid pattern"));
/// The lines by which Hugo notes which page an included text comes from.
static INCLUDED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{__hugo_ctx[^}]*\}\}\n?").expect("a valid pattern"));

fn run(session: &mut Session) -> Result<(), Fatal> {
    let sources = Sources::within(session.options.bounds()?, Overlay::default());
    let reader = sources.reader();
    session.index.asks.insert("shortcode".into(), BTreeSet::new());
    let (project, mut pages) = std::thread::scope(|scope| {
        let project = scope.spawn(|| {
            let mounts = hugo(session, |command| _ = command.args(["config", "mounts"]))?;
            let project = mounts.succeeded.then(|| Project::new(&mounts.output, &session.root, &reader));
            project.flatten().ok_or_else(|| failure(session, &mounts.errors))
        });
        let pages = session.questions();
        (project.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), pages)
    });
    let mut project = project?;
    session.index.asks.insert("shortcode".into(), project.own_shortcodes.clone());
    // The site's template is asked for in place of a shortcode that Bindery has.
    if project.own_shortcodes.iter().any(|name| yields_to_template(name)) {
        pages = session.questions();
    }

    let pages = pages?;
    let open = pages.iter().flat_map(|page| page.calls.iter().map(move |call| (&page.name, &call.question)));
    let open: Vec<(&String, &Question)> = open.collect();
    let scratch = Folder::temporary()?;
    let mut replies = if open.is_empty() { Vec::new() } else { ask(session, &project, &scratch, &open)? };
    for (reply, (_, question)) in replies.iter_mut().zip(&open) {
        reply.depends = project.dependencies(question);
    }
    keep_published(session, &project, &scratch, &replies);
    let mut replies = replies.into_iter();
    pages.into_iter().for_each(|page| session.answer(page, &mut |_| replies.next()));
    session
        .answer_for_site("templates", Reply { depends: Vec::from_iter(project.shared), ..Reply::default() });
    Ok(())
}

/// One reply for each question, which has the name of its page.
fn ask(
    session: &Session,
    project: &Project,
    scratch: &Folder,
    open: &[(&String, &Question)],
) -> Result<Vec<Reply>, Fatal> {
    let call = |(name, question): &(&String, &Question)| {
        let before = if project.counts_calls(question) { question.section.parse().unwrap_or(0) } else { 0 };
        let mut text = [&"{{< bindery-nothing >}}".repeat(before), MARK, &question.call, MARK].concat();
        if question.call.starts_with("{{%") {
            text = format!("{0}bindery\n{text}\n{0}\n", "~".repeat(200));
        }
        json!({ "file": project.page_file(question), "name": format!("/{name}"), "text": text })
    };
    let theme = scratch.create_folder("theme")?;
    THEME.iter().try_for_each(|(name, text)| theme.write(name, text.as_bytes()))?;
    theme.write(
        "assets/bindery-freeze/calls.json",
        serde_json::Value::from_iter(open.iter().map(call)).to_string().as_bytes(),
    )?;
    let finished = hugo(session, |command| {
        command
            .args(["--renderSegments", "bindery", "--noBuildLock", "--destination"])
            .arg(scratch.path().join("public"));
        command.args(project.themes().flat_map(|name| ["--theme", name])).arg("--theme").arg(theme.path());
        command.envs(SETTINGS.iter().copied()).env("HUGO_RESOURCEDIR", scratch.path().join("resources"));
    })?;

    let (mut replies, mut current) = (Vec::new(), None);
    for line in project.scrubbed(&finished.errors).lines() {
        let (level, words) =
            line.split_once(' ').map_or(("", line), |(level, words)| (level, words.trim_start()));
        if words == format!("bindery-call {}", replies.len()) {
            current = Some(Reply::default());
        } else if let Some(json) = words.strip_prefix(&format!("bindery-reply {} ", replies.len())) {
            let Some((logged, Ok(reply))) =
                current.take().map(|logged| (logged, serde_json::from_str::<Reply>(json)))
            else {
                break;
            };
            let error =
                logged.error.or(reply.error).map(|error| format!("Hugo failed: {}", shortened(&error)));
            let text = reply.text.filter(|_| error.is_none()).map(|text| output(&text));
            replies.push(Reply { text, error, ..logged });
        } else if let Some(reply) = &mut current {
            match level {
                "ERROR" => _ = reply.error.get_or_insert(words.to_owned()),
                "WARN" if !words.contains("deprecated") => reply.warnings.push(words.to_owned()),
                _ => {}
            }
        }
    }
    if replies.len() == open.len() {
        return Ok(replies);
    }
    let failure = failure(session, &project.scrubbed(&finished.errors));
    // Hugo names the place of a shortcode that has no template, before it runs any.
    let mut spans = open.iter().map(|(_, question)| &question.span);
    let is_named =
        |span: &&Span| finished.errors.contains(&format!("{}:{}:", span.file.path.display(), span.line()));
    let span = if current.is_some() { spans.nth(replies.len()) } else { spans.find(is_named) };
    Err(Diagnostic { span: span.unwrap_or(&failure.span).clone(), ..failure }.into())
}

/// What a call yielded. A resized picture gives way to its original, since the store holds only text.
fn output(rendered: &str) -> String {
    let text = rendered
        .split_once(MARK)
        .and_then(|(_, rest)| rest.rsplit_once(MARK))
        .map_or(rendered, |parts| parts.0);
    RESIZED.replace_all(&INCLUDED.replace_all(text, ""), "$1").into_owned()
}

/// An error without the steps that led through our own layout.
fn shortened(error: &str) -> &str {
    let own = error.split_once("error calling RenderString: ").map_or(error, |parts| parts.1);
    own.split_once(":1:1\": ").or(own.split_once("\": failed to")).map_or(own, |parts| parts.1.trim_start())
}

/// Stores the files that the calls have published and that their output names. One from `assets` is named, not copied.
fn keep_published(session: &mut Session, project: &Project, scratch: &Folder, replies: &[Reply]) {
    let texts = replies.iter().flat_map(|reply| &reply.text);
    let mentioned: BTreeSet<&str> =
        texts.flat_map(|text| text.split(|c: char| c.is_whitespace() || "/\"'()<>?#=".contains(c))).collect();
    let (public, mut named) = (scratch.path().join("public"), BTreeSet::new());
    for file in walkdir::WalkDir::new(&public).into_iter().flatten().filter(|file| file.file_type().is_file())
    {
        let name = relative_path(&public, file.path());
        let original = RESIZED.replace(&name, "$1");
        if !mentioned.contains(&*url::encode_path(url::name_of(&original))) || project.is_copied(&original) {
            continue;
        }
        if let Some(path) = project.asset(&original) {
            named.insert(format!("{original}\t{path}\n"));
        } else if let Ok(Ok(text)) = scratch.read(format!("public/{name}")).map(String::from_utf8) {
            session.generate(&name, text);
        }
    }
    if !named.is_empty() {
        session.answer_for_site("assets", Reply { text: Some(String::from_iter(named)), ..Reply::default() });
    }
}

fn hugo(session: &Session, prepare: impl FnOnce(&mut Command)) -> Result<Finished, Diagnostic> {
    let program = HUGO.find().ok_or_else(|| {
        failure(session, "`hugo` is not on PATH")
            .with_help(format!("install Hugo 0.141 or later, or set {}", HUGO.variable))
    })?;
    let mut command = Command::new(program);
    // Nearly all that Hugo builds in so short a run stays in use, so looking for garbage often only takes time.
    command.env("GOGC", std::env::var_os("GOGC").unwrap_or("400".into()));
    prepare(command.current_dir(&session.root).env("NO_COLOR", "1"));
    program::run(&mut command, "", session.time_limit).map_err(|error| failure(session, &error.to_string()))
}

/// The error for a run that failed as a whole. `log` is what Hugo said.
fn failure(session: &Session, log: &str) -> Diagnostic {
    let mut errors =
        log.lines().filter_map(|line| line.strip_prefix("ERROR").or(line.strip_prefix("Error:")));
    let reason = errors
        .next()
        .or(log.lines().rfind(|line| !line.starts_with("WARN")))
        .unwrap_or("it rendered no page")
        .trim();
    let help = log.contains("\"try\" not defined").then_some("this needs Hugo 0.141 or later");
    Diagnostic::new(
        Code::BadExtension,
        Span::of_path(&session.settings_file),
        format!("Hugo failed: {reason}"),
    )
    .with_help(help)
}
