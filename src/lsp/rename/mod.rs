//! Renaming an id, a heading or a file, with every link to it.

mod files;
mod ids;
mod redirects;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gen_lsp_types::{FileRename, MessageType};
use serde_json::{Value, json};

use super::editor::Editor;
use super::names::{self, Mention, Name};
use super::project::Project;
use super::{transport, uri};
use bindery_base::diagnostic::Span;
use bindery_base::paths::{normalize, relative_path};
use bindery_link::Site;

/// The id of the annotation that asks before a redirect is added.
const REDIRECT: &str = "redirect";

/// What a rename comes to.
#[derive(Default)]
struct Plan {
    edits: Vec<(Span, String)>,
    /// Old and new URLs from the site's root.
    redirects: Vec<(String, String)>,
    /// References whose text does not hold the name, as when a macro writes it.
    unmended: Vec<Span>,
}

/// What is renamed, with the text that names it now.
enum Subject {
    Id(Span),
    Heading(Span),
    File(PathBuf),
}

pub fn prepare(project: &Project, point: &Span, editor: &Editor) -> Result<Value, String> {
    let (subject, span) = subject(linked(project)?, point, editor)?;
    let placeholder = match &subject {
        Subject::Id(name) | Subject::Heading(name) => name.text().to_owned(),
        Subject::File(path) => relative_path(folder_of(point), path),
    };
    Ok(json!({ "range": editor.range(&span), "placeholder": placeholder }))
}

pub fn at(project: &mut Project, point: &Span, name: &str, editor: &Editor) -> Result<Value, String> {
    let name = name.trim();
    if name.is_empty() || name.contains(char::is_control) {
        return Err("a name needs some text, on one line".into());
    }
    let mut edit = WorkspaceEdit::new(editor);
    match subject(linked(project)?, point, editor)?.0 {
        Subject::Id(mark) => edit.add(ids::id(project, &mark, name, editor)?, project),
        Subject::Heading(title) => edit.add(ids::heading(project, &title, name, editor)?, project),
        Subject::File(old) => {
            let (site, new) = (linked(project)?, normalize(&folder_of(point).join(name)));
            if new.symlink_metadata().is_ok() || site.sources.admit(&new).is_err() {
                return Err(format!("`{name}` exists already, or lies outside the project"));
            }
            let rename = json!({ "kind": "rename", "oldUri": editor.uri(&old), "newUri": editor.uri(&new) });
            edit.add(files::rename(site, &[(old, new)]), project);
            edit.operations.push(rename);
        }
    }
    Ok(edit.finish())
}

/// The edits to make before the editor renames files or folders.
pub fn files(projects: &mut [Project], files: &[FileRename], editor: &Editor) -> Value {
    let paths = |file: &FileRename| uri::real_path(&file.old_uri).zip(uri::real_path(&file.new_uri));
    let moves: Vec<_> = files.iter().filter_map(paths).collect();
    let mut edit = WorkspaceEdit::new(editor);
    // A site that moves whole keeps its links and URLs.
    for project in
        projects.iter_mut().filter(|project| !moves.iter().any(|(old, _)| project.root.starts_with(old)))
    {
        if let Some(emitter) = project.emitter.clone() {
            edit.add(files::rename(&emitter.site, &moves), project);
        }
    }
    if edit.operations.is_empty() { Value::Null } else { edit.finish() }
}

/// A code action that adds the redirects which earlier renames called for, and which the site still lacks.
pub fn redirect_action(project: &Project, editor: &Editor) -> Option<Value> {
    let site = linked(project).ok()?;
    let mut lacking = project.offered_redirects.clone();
    lacking.retain(|(old, new)| site.resolve_from_root(old).is_err() && site.resolve_from_root(new).is_ok());
    let mut edit = WorkspaceEdit::new(editor);
    let addition = redirects::addition(site, &lacking)?;
    edit.create_settings(site, false)?;
    edit.push(vec![(addition, false)]);
    Some(json!({ "title": redirects::title(&lacking), "kind": "quickfix", "edit": edit.finish() }))
}

fn linked(project: &Project) -> Result<&Site, String> {
    project.site().filter(|_| project.failure.is_none()).ok_or("fix the site's settings first".into())
}

fn folder_of(point: &Span) -> &Path {
    point.file.path.parent().unwrap_or(Path::new(""))
}

/// What the cursor would rename, and the text under it.
fn subject(site: &Site, point: &Span, editor: &Editor) -> Result<(Subject, Span), String> {
    let Some(Mention { name, span, is_definition }) = names::at(site, point) else {
        return Err("put the cursor on a heading, an id, a link or an include".into());
    };
    let file = |path: Option<&PathBuf>| match path {
        _ if !editor.lists("/workspace/workspaceEdit/resourceOperations", "rename") => {
            Err("this editor cannot rename a file from a link; rename the file itself")
        }
        Some(path) => Ok(Subject::File(path.clone())),
        None => Err("this page is generated, and has no file to rename"),
    };
    let subject = match name {
        Name::Symbol(_) => return Err("a symbol is renamed where it is defined".into()),
        Name::File(path) => file(Some(&path))?,
        Name::Page(_) if is_definition => Subject::Heading(span.clone()),
        Name::Page(page) => file(site.unit(page).source.as_ref())?,
        Name::Id(document, id) => {
            let element = site.unit(document).element(&id);
            let title = names::marked_by(site.unit(document), &id).and_then(names::title);
            let mark = element.and_then(names::id_mark);
            let is_on_title =
                is_definition && title.as_ref().is_some_and(|title| title.range() == span.range());
            let subject = mark.filter(|_| !is_on_title).map(Subject::Id).or(title.map(Subject::Heading));
            subject.ok_or(format!("the id `{id}` is not written out in any source"))?
        }
    };
    Ok((subject, span))
}

/// The protocol's `WorkspaceEdit`, in the richest form that the editor takes.
struct WorkspaceEdit<'a> {
    editor: &'a Editor,
    operations: Vec<Value>,
    /// What the editor is to ask before it adds redirects.
    question: Option<String>,
}

impl<'a> WorkspaceEdit<'a> {
    fn new(editor: &'a Editor) -> Self {
        WorkspaceEdit { editor, operations: Vec::new(), question: None }
    }

    fn add(&mut self, Plan { mut edits, mut redirects, mut unmended }: Plan, project: &mut Project) {
        let Some(emitter) = project.emitter.clone() else { return };
        let site = &emitter.site;
        let in_use = redirects::superseded(site, &mut redirects);
        edits.retain(|(span, _)| !in_use.iter().any(|line| names::covers(line, span)));
        edits.extend(in_use.into_iter().map(|line| (line, String::new())));
        edits.retain(|(span, text)| span.text() != text);
        names::sort_distinct(&mut edits, |edit| &edit.0);
        let mut edits: Vec<_> = edits.into_iter().map(|edit| (edit, false)).collect();

        let can_ask = self.editor.capability("/workspace/workspaceEdit/changeAnnotationSupport").is_object();
        if let Some(addition) = redirects::addition(site, &redirects) {
            let title = redirects::title(&redirects);
            if can_ask && self.has_operations() && self.create_settings(site, true).is_some() {
                edits.push((addition, true));
                self.question = Some(title);
            } else {
                let advice = format!("To keep the old URL alive, choose the code action “{title}”.");
                transport::show(MessageType::Info, advice);
            }
        }
        project.offered_redirects.retain(|(old, _)| !redirects.iter().any(|redirect| redirect.0 == *old));
        project.offered_redirects.extend(redirects);
        self.push(edits);

        names::sort_distinct(&mut unmended, |span| span);
        if !unmended.is_empty() {
            let places: Vec<String> = unmended.iter().take(5).map(Span::to_string).collect();
            let more = if unmended.len() > places.len() { ", and more" } else { "" };
            let advice = "These links do not spell the name out, so fix them by hand";
            transport::show(MessageType::Warning, format!("{advice}: {}{more}", places.join(", ")));
        }
    }

    fn has_operations(&self) -> bool {
        self.editor.capability("/workspace/workspaceEdit/documentChanges") == true
    }

    /// Makes sure of a `site.toml` to edit. `None` if there is none, and the editor cannot create one.
    fn create_settings(&mut self, site: &Site, asks: bool) -> Option<()> {
        let path = &site.config.file.path;
        if !path.exists() && self.editor.buffer(path).is_none() {
            self.editor.lists("/workspace/workspaceEdit/resourceOperations", "create").then_some(())?;
            let create = json!({ "kind": "create", "uri": self.editor.uri(path), "options": { "ignoreIfExists": true } });
            self.operations.push(annotated(create, asks));
        }
        Some(())
    }

    /// Adds edits. Each says whether the editor is to ask first.
    fn push(&mut self, edits: Vec<((Span, String), bool)>) {
        let mut by_file: BTreeMap<PathBuf, Vec<Value>> = BTreeMap::new();
        for ((span, text), asks) in edits {
            let edit = json!(self.editor.edit(&span, &text));
            by_file.entry(span.file.path.clone()).or_default().push(annotated(edit, asks));
        }
        for (path, edits) in by_file {
            let version = self.editor.buffer(&path).map(|buffer| buffer.version);
            let document = json!({ "uri": self.editor.uri(&path), "version": version });
            self.operations.push(json!({ "textDocument": document, "edits": edits }));
        }
    }

    fn finish(self) -> Value {
        if !self.has_operations() && self.operations.iter().all(|operation| operation.get("kind").is_none()) {
            let of_file = |file: &Value| {
                Some((file["textDocument"]["uri"].as_str()?.to_owned(), file["edits"].clone()))
            };
            return json!({ "changes": self.operations.iter().filter_map(of_file).collect::<Value>() });
        }
        let mut edit = json!({ "documentChanges": self.operations });
        if let Some(label) = self.question {
            edit["changeAnnotations"] = json!({ REDIRECT: { "label": label, "needsConfirmation": true } });
        }
        edit
    }
}

fn annotated(mut change: Value, asks: bool) -> Value {
    if asks {
        change["annotationId"] = REDIRECT.into();
    }
    change
}
