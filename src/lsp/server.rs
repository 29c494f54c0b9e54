//! The thread that keeps the sites linked, and answers requests from them.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::editor::{self, Buffer, Cursor, Document, Editor};
use super::faults::{self, Published};
use super::position::Range;
use super::project::Project;
use super::transport::{self, Refusal};
use super::{completion, hover, names, navigate, outline, rename};
use bindery_base::config::Options;
use bindery_base::diagnostic::Span;
use bindery_base::paths::resolve_links;
use bindery_base::source::Markup;
use bindery_emit::Emitter;
use bindery_import::{has_settings, site_around};
use bindery_link::Site;

pub enum Task {
    /// With the revision that it leads to.
    Event(u64, Event),
    Request {
        id: Value,
        method: String,
        params: Value,
    },
}

pub enum Event {
    Initialized,
    Opened(Buffer),
    Changed(Buffer),
    Closed(String),
    Saved(String),
    FilesRenamed,
    FilesChanged(Vec<Document>),
    FoldersChanged(Value),
}

/// What the reading thread completes from.
#[derive(Default)]
pub struct Latest {
    pub revision: u64,
    /// By each buffer's URI: its site, and its path there.
    pub sites: FxHashMap<String, (Arc<Emitter>, PathBuf)>,
}

pub struct Server {
    editor: Editor,
    options: Options,
    is_fixed: bool,
    projects: Vec<Project>,
    published: Published,
    revision: u64,
    latest: Arc<Mutex<Latest>>,
}

pub fn capabilities(editor: &Editor) -> Value {
    let every_file = json!({ "filters": [{ "scheme": "file", "pattern": { "glob": "**/*" } }] });
    let prepares = editor.capability("/textDocument/rename/prepareSupport") == true;
    json!({
        "serverInfo": { "name": "bindery", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": editor.encoding,
            "textDocumentSync": { "openClose": true, "change": 2, "save": true },
            "completionProvider": { "triggerCharacters": completion::TRIGGERS },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "definitionProvider": true,
            "referencesProvider": true,
            "hoverProvider": true,
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "renameProvider": if prepares { json!({ "prepareProvider": true }) } else { json!(true) },
            "workspace": {
                "workspaceFolders": { "supported": true, "changeNotifications": true },
                "fileOperations": { "willRename": every_file, "didRename": every_file },
            },
        },
    })
}

/// Answers a request, even if that panics.
pub fn guarded(answer: impl FnOnce() -> Result<Value, Refusal>) -> Result<Value, Refusal> {
    bindery_base::guard::guarded(&Span::of_path("".as_ref()), answer).unwrap_or_else(|fault| {
        let cause = fault.note.unwrap_or_default();
        Err(Refusal::new(Refusal::INTERNAL_ERROR, format!("Bindery failed on this request: {cause}")))
    })
}

impl Server {
    pub fn new(editor: Editor, options: Options, is_fixed: bool, latest: Arc<Mutex<Latest>>) -> Server {
        Server {
            editor,
            options,
            is_fixed,
            projects: Vec::new(),
            published: Published::default(),
            revision: 0,
            latest,
        }
    }

    /// All the edits that came during one build go into the next.
    pub fn serve(mut self, tasks: &Receiver<Task>) {
        while let Ok(first) = tasks.recv() {
            for task in std::iter::once(first).chain(tasks.try_iter()) {
                match task {
                    Task::Event(revision, event) => {
                        self.revision = revision;
                        self.apply(event);
                    }
                    Task::Request { id, method, params } => {
                        transport::respond(id, guarded(|| self.answer(&method, &params)))
                    }
                }
            }
            self.refresh();
        }
        // The process is about to end, which frees the sites faster.
        std::mem::forget(self);
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Initialized => {
                if self.editor.capability("/workspace/didChangeWatchedFiles/dynamicRegistration") == true {
                    let watch = json!({
                        "id": "files",
                        "method": "workspace/didChangeWatchedFiles",
                        "registerOptions": { "watchers": [{ "globPattern": "**/*" }] },
                    });
                    transport::request("client/registerCapability", json!({ "registrations": [watch] }));
                }
                self.find_workspace_sites();
            }
            Event::Opened(buffer) => {
                editor::real_path(&buffer.uri).into_iter().for_each(|path| self.find_site_of(&path));
                self.apply(Event::Changed(buffer));
            }
            Event::Changed(buffer) => {
                let Some(path) = editor::real_path(&buffer.uri) else { return };
                self.published.renew(&path);
                self.editor.buffers.insert(path.clone(), buffer);
                self.follow(&path);
            }
            Event::Closed(uri) => {
                let Some(path) = editor::real_path(&uri) else { return };
                self.editor.buffers.remove(&path);
                self.follow(&path);
            }
            Event::Saved(uri) => {
                // A program such as `llvm-tblgen` reads the disk, and sees the new text only now.
                editor::real_path(&uri).into_iter().for_each(|path| self.follow(&path));
                self.outdate_all();
            }
            Event::FilesRenamed => self.outdate_all(),
            Event::FilesChanged(files) => files
                .iter()
                .filter_map(|file| editor::real_path(&file.uri))
                .for_each(|path| self.outdate(&path)),
            Event::FoldersChanged(params) => {
                for folder in
                    editor::folder_paths(&params["event"]["removed"]).map(|path| resolve_links(&path))
                {
                    self.editor.folders.remove(&folder);
                    self.projects.retain(|project| !project.root.starts_with(&folder));
                }
                self.editor.add_folders(&params["event"]["added"]);
                self.find_workspace_sites();
                self.published.send(&self.projects, &self.editor);
            }
        }
    }

    fn follow(&mut self, path: &Path) {
        self.projects.iter_mut().for_each(|project| project.follow(path, &self.editor));
        self.outdate(path);
    }

    fn outdate(&mut self, path: &Path) {
        for project in &mut self.projects {
            project.is_stale = project.is_stale || project.depends_on(path) || project.holds(path).is_some();
        }
    }

    fn outdate_all(&mut self) {
        self.projects.iter_mut().for_each(|project| project.is_stale = true);
    }

    fn find_workspace_sites(&mut self) {
        if self.is_fixed {
            let root = std::path::absolute(&self.options.root).unwrap_or_default();
            return self.open(resolve_links(&root));
        }
        let roots = self.editor.folders.keys().filter_map(|folder| site_around(folder));
        roots.collect::<Vec<_>>().into_iter().for_each(|root| self.open(root));
    }

    /// The nearest folder with settings. A workspace with no such site is one itself, as it is for `check`.
    fn find_site_of(&mut self, file: &Path) {
        if self.is_fixed {
            return self.find_workspace_sites();
        }
        let is_bare = |folder: &&Path| {
            self.editor.folders.contains_key(*folder)
                && Markup::of(file).is_some()
                && !self.projects.iter().any(|project| project.root.starts_with(folder))
        };
        let folders = file.ancestors().skip(1);
        if let Some(root) =
            folders.clone().find(|folder| has_settings(folder)).or(folders.clone().find(is_bare))
        {
            self.open(root.to_owned());
        }
    }

    fn open(&mut self, root: PathBuf) {
        if !self.projects.iter().any(|project| project.root == root) {
            self.projects.push(Project::new(Options { root, ..self.options.clone() }, &self.editor));
            // A site within another comes first.
            self.projects.sort_by(|a, b| b.root.cmp(&a.root));
        }
    }

    /// Links the sites that are stale, and publishes their faults.
    fn refresh(&mut self) {
        let stale: Vec<usize> = (0..self.projects.len()).filter(|&at| self.projects[at].is_stale).collect();
        let _former: Vec<_> = stale.iter().map(|&at| self.projects[at].link(&self.editor)).collect();
        let sites = self.editor.buffers.iter().filter_map(|(real, buffer)| {
            let (project, path) = self.project_of(real)?;
            Some((buffer.uri.clone(), (self.projects[project].emitter.clone()?, path)))
        });
        let latest = Latest { revision: self.revision, sites: sites.collect() };
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = latest;
        stale.iter().for_each(|&at| self.projects[at].check());
        self.published.send(&self.projects, &self.editor);
    }

    /// The site that a file belongs to, and its path there.
    fn project_of(&self, real: &Path) -> Option<(usize, PathBuf)> {
        let mut projects = self.projects.iter().enumerate();
        let holder = projects.clone().find_map(|(at, project)| Some((at, project.holds(real)?)));
        holder.or_else(|| {
            projects.find(|(_, project)| project.depends_on(real)).map(|(at, _)| (at, real.into()))
        })
    }

    fn answer(&mut self, method: &str, params: &Value) -> Result<Value, Refusal> {
        // An edit must fit the files as they are, whether or not the editor watches them.
        if matches!(method, "textDocument/rename" | "workspace/willRenameFiles") {
            self.outdate_all();
        }
        self.refresh();
        let editor = &self.editor;
        let sites = || self.projects.iter().filter_map(|project| Some(&project.emitter.as_ref()?.site));
        match method {
            "initialize" => Err(Refusal::new(Refusal::INVALID_REQUEST, "the server is initialized already")),
            "shutdown" => Ok(Value::Null),
            "textDocument/completion" => {
                let position = Cursor::deserialize(params)?.position;
                self.in_file(params, |site, path| {
                    let buffer = editor.buffer(path)?;
                    Some(completion::at(site, path, &buffer.text, position, editor.encoding))
                })
            }
            "textDocument/definition" => {
                self.at_cursor(params, |site, point| navigate::definition(site, point, editor))
            }
            "textDocument/references" => self.at_cursor(params, |site, point| {
                navigate::references(site, point, params["context"]["includeDeclaration"] == true, editor)
            }),
            "textDocument/hover" => self.at_cursor(params, |site, point| hover::at(site, point, editor)),
            "textDocument/documentSymbol" => {
                self.in_file(params, |site, path| Some(outline::of_file(site, path, editor)))
            }
            "workspace/symbol" => {
                Ok(outline::search(sites(), <&str>::deserialize(&params["query"])?, editor))
            }
            "textDocument/codeAction" => {
                let range = Range::deserialize(&params["range"])?;
                let Some((project, path)) = self.file(params)? else { return Ok(Value::Null) };
                let project = &self.projects[project];
                let redirects = rename::redirect_action(project, editor);
                Ok(faults::fixes(&project.faults, &path, range, editor)
                    .into_iter()
                    .chain(redirects)
                    .collect())
            }
            "textDocument/prepareRename" => {
                let Some((project, point)) = self.cursor(params)? else { return Ok(Value::Null) };
                rename::prepare(&self.projects[project], &point, editor)
            }
            "textDocument/rename" => {
                let name = <&str>::deserialize(&params["newName"])?;
                let Some((project, point)) = self.cursor(params)? else { return Ok(Value::Null) };
                rename::at(&mut self.projects[project], &point, name, &self.editor)
            }
            "workspace/willRenameFiles" => rename::files(&mut self.projects, params, &self.editor),
            _ => Err(Refusal::new(Refusal::METHOD_NOT_FOUND, format!("the server has no method `{method}`"))),
        }
    }

    fn file(&self, params: &Value) -> Result<Option<(usize, PathBuf)>, Refusal> {
        let Document { uri } = Document::deserialize(&params["textDocument"])?;
        Ok(editor::real_path(&uri).and_then(|real| self.project_of(&real)))
    }

    fn cursor(&self, params: &Value) -> Result<Option<(usize, Span)>, Refusal> {
        let position = Cursor::deserialize(params)?.position;
        Ok(self.file(params)?.and_then(|(project, path)| {
            let file = names::read(self.site(project)?, &path)?;
            Some((project, self.editor.point(&file, position)))
        }))
    }

    fn site(&self, project: usize) -> Option<&Site> {
        Some(&self.projects[project].emitter.as_ref()?.site)
    }

    fn in_file(
        &self,
        params: &Value,
        answer: impl FnOnce(&Site, &Path) -> Option<Value>,
    ) -> Result<Value, Refusal> {
        Ok(self.file(params)?.and_then(|(project, path)| answer(self.site(project)?, &path)).into())
    }

    fn at_cursor(
        &self,
        params: &Value,
        answer: impl FnOnce(&Site, &Span) -> Option<Value>,
    ) -> Result<Value, Refusal> {
        Ok(self.cursor(params)?.and_then(|(project, point)| answer(self.site(project)?, &point)).into())
    }
}
