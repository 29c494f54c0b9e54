//! The language server.
//!
//! This thread reads messages and keeps the text of each buffer. A second one, the [`Server`], links the sites
//! again and answers in order. Only a completion may overtake it, so that typing never waits for a build.

mod completion;
mod editor;
mod faults;
mod hover;
mod includes;
mod names;
mod navigate;
mod outline;
mod position;
mod project;
mod rename;
mod server;
mod spelling;
mod transport;
mod uri;

use std::io;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use bindery_base::config::Options;
use bindery_base::diagnostic::Fatal;
use bindery_base::guard;
use editor::{Buffer, Cursor, Document, Editor};
use position::{Encoding, Range};
use server::{Event, Latest, Server, Task};
use transport::{Message, Refusal};

/// Serves on standard input and output until the editor says to exit, or goes. With `is_fixed`, the site is the one
/// that `options` name; otherwise sites are found around the files that are opened.
pub fn run(options: Options, is_fixed: bool) -> Result<ExitCode, Fatal> {
    let mut input = io::stdin().lock();
    let mut session: Option<Session> = None;
    let mut is_shut_down = false;
    while let Some(message) =
        transport::read(&mut input).map_err(Fatal::io("read", "standard input".as_ref()))?
    {
        let refuse = |id, code, why: &str| transport::respond(id, Err(Refusal::new(code, why)));
        match (message, &mut session) {
            (Message::Malformed { id, refusal }, _) => transport::respond(id, Err(refusal)),
            (Message::Notification { method, .. }, _) if method == "exit" => break,
            (Message::Request { id, .. }, _) if is_shut_down => {
                refuse(id, Refusal::INVALID_REQUEST, "the server has shut down")
            }
            (Message::Request { id, method, params }, None) if method == "initialize" => {
                let editor = Editor::new(&params);
                transport::respond(id, Ok(server::capabilities(&editor)));
                session = Some(Session::start(editor, options.clone(), is_fixed)?);
            }
            (Message::Request { id, .. }, None) => {
                refuse(id, Refusal::NOT_INITIALIZED, "send `initialize` first")
            }
            (Message::Request { id, method, params }, Some(session)) => {
                is_shut_down = method == "shutdown";
                session.request(id, method, params);
            }
            (Message::Notification { method, params }, Some(session)) => {
                if let Err(error) = session.notification(&method, params) {
                    transport::log(&format!("ignored a malformed `{method}`: {error}"));
                }
            }
            (Message::Notification { .. } | Message::Response, _) => {}
        }
    }
    if let Some(Session { tasks, server, .. }) = session {
        drop(tasks);
        let _ = server.join();
    }
    Ok(ExitCode::from(u8::from(!is_shut_down)))
}

struct Session {
    encoding: Encoding,
    /// By URI.
    texts: FxHashMap<String, Arc<str>>,
    /// Counts the notifications that may have changed a site.
    revision: u64,
    typing: Option<Typing>,
    latest: Arc<Mutex<Latest>>,
    tasks: mpsc::Sender<Task>,
    server: std::thread::JoinHandle<()>,
}

/// The latest changes, where they all lie within one line. They define nothing that a completion there needs.
struct Typing {
    uri: String,
    line: usize,
    /// The revision before the first of them.
    since: u64,
}

#[derive(Deserialize)]
struct Change {
    range: Option<Range>,
    text: String,
}

impl Session {
    fn start(editor: Editor, options: Options, is_fixed: bool) -> Result<Session, Fatal> {
        let (tasks, received) = mpsc::channel();
        let (encoding, latest) = (editor.encoding, Arc::<Mutex<Latest>>::default());
        let shared = latest.clone();
        let thread = std::thread::Builder::new().stack_size(guard::STACK_BYTES);
        let server = thread.spawn(move || Server::new(editor, options, is_fixed, shared).serve(&received));
        let server = server.map_err(Fatal::io("start", "the server's thread".as_ref()))?;
        Ok(Session {
            encoding,
            texts: FxHashMap::default(),
            revision: 0,
            typing: None,
            latest,
            tasks,
            server,
        })
    }

    fn request(&self, id: Value, method: String, params: Value) {
        match (method == "textDocument/completion").then(|| self.complete_at_once(&params)).flatten() {
            Some(result) => transport::respond(id, result),
            None => drop(self.tasks.send(Task::Request { id, method, params })),
        }
    }

    /// Answers from the last linked site, if that knows all but the line being typed.
    fn complete_at_once(&self, params: &Value) -> Option<Result<Value, Refusal>> {
        let Cursor { text_document: Document { uri }, position } = Cursor::deserialize(params).ok()?;
        let typing = self.typing.as_ref().filter(|typing| typing.uri == uri && typing.line == position.line);
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if latest.revision < typing.map_or(self.revision, |typing| typing.since) {
            return None;
        }
        let (emitter, path) = latest.sites.get(&uri)?.clone();
        drop(latest);
        let text = self.texts.get(&uri)?;
        Some(server::guarded(|| Ok(completion::at(&emitter.site, &path, text, position, self.encoding))))
    }

    fn notification(&mut self, method: &str, mut params: Value) -> serde_json::Result<()> {
        let uri = || Document::deserialize(&params["textDocument"]).map(|document| document.uri);
        let version = params["textDocument"]["version"].as_i64();
        let mut typing = None;
        let event = match method {
            "textDocument/didOpen" => {
                let (uri, text) = (uri()?, Arc::<str>::deserialize(&params["textDocument"]["text"])?);
                self.texts.insert(uri.clone(), text.clone());
                Event::Opened(Buffer { uri, version, text })
            }
            "textDocument/didChange" => {
                let uri = uri()?;
                let changes: Vec<Change> = serde_json::from_value(params["contentChanges"].take())?;
                let Some(text) = self.texts.get_mut(&uri) else { return Ok(()) };
                let old = text.clone();
                *text = applied(&old, changes, self.encoding).into();
                typing = only_changed_line(&old, text).map(|line| {
                    let earlier =
                        self.typing.as_ref().filter(|typing| typing.uri == uri && typing.line == line);
                    Typing {
                        uri: uri.clone(),
                        line,
                        since: earlier.map_or(self.revision, |typing| typing.since),
                    }
                });
                Event::Changed(Buffer { uri, version, text: text.clone() })
            }
            "textDocument/didClose" => {
                let uri = uri()?;
                self.texts.remove(&uri);
                Event::Closed(uri)
            }
            "initialized" => Event::Initialized,
            "textDocument/didSave" => Event::Saved(uri()?),
            "workspace/didRenameFiles" => Event::FilesRenamed,
            "workspace/didChangeWatchedFiles" => Event::FilesChanged(serde_json::from_value(
                params.get_mut("changes").map_or(Value::Null, Value::take),
            )?),
            "workspace/didChangeWorkspaceFolders" => Event::FoldersChanged(params),
            _ => return Ok(()),
        };
        self.revision += 1;
        self.typing = typing;
        let _ = self.tasks.send(Task::Event(self.revision, event));
        Ok(())
    }
}

fn applied(text: &str, changes: Vec<Change>, encoding: Encoding) -> String {
    let mut text = text.to_owned();
    for change in changes {
        let range = change.range.map_or(0..text.len(), |Range { start, end }| {
            encoding.offset(&text, start.min(end))..encoding.offset(&text, end.max(start))
        });
        text.replace_range(range, &change.text);
    }
    text
}

fn only_changed_line(old: &str, new: &str) -> Option<usize> {
    let (mut old, mut new) = (old.split('\n'), new.split('\n'));
    let line =
        (0..).map_while(|line| Some((line, old.next()? == new.next()?))).find(|(_, is_same)| !is_same)?.0;
    old.eq(new).then_some(line)
}
