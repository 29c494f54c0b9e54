//! The language server.
//!
//! This thread reads messages and keeps the text of each buffer. A second one, the [`Server`], links the sites
//! again and answers in order. Only a completion may overtake it, so that typing never waits for a build.

mod completion;
mod diagnostics;
mod editor;
mod hover;
mod includes;
mod names;
mod navigate;
mod outline;
mod position;
mod project;
mod rename;
mod requests;
mod server;
mod spelling;
mod transport;
mod uri;

use std::io;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidChangeWorkspaceFoldersParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, DidSaveTextDocumentParams, LogMessageParams,
    MessageType, Range, TextDocumentContentChangeEvent as Change, TextDocumentItem,
    TextDocumentPositionParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{from_value, json};

use bindery_base::config::Options;
use bindery_base::diagnostic::Fatal;
use bindery_base::guard;
use editor::{Buffer, Editor};
use position::Encoding;
use server::{Event, Latest, Server, Task};
use transport::{Answer, refusal, respond};

/// Serves on standard input and output until the editor says to exit, or goes. With `is_fixed`, the site is the one
/// that `options` name; otherwise sites are found around the files that are opened.
pub fn run(options: Options, is_fixed: bool) -> Result<ExitCode, Fatal> {
    let mut input = io::stdin().lock();
    let mut session: Option<Session> = None;
    let mut is_shut_down = false;
    let end = loop {
        let message = match transport::read(&mut input) {
            Ok(Some(message)) => message,
            // After a message that cannot be read, nothing tells where the next one starts.
            end => break end,
        };
        match (message, &mut session) {
            (Message::Notification(notice), _) if notice.method == "exit" => break Ok(None),
            (Message::Request(Request { id, .. }), _) if is_shut_down => {
                respond(id, Err(refusal(ErrorCode::InvalidRequest, "the server has shut down")))
            }
            (Message::Request(request), None) if request.method == "initialize" => {
                let editor = Editor::new(&request.params);
                respond(request.id, Ok(requests::capabilities(&editor)));
                session = Some(Session::start(editor, options.clone(), is_fixed)?);
            }
            (Message::Request(Request { id, .. }), None) => {
                respond(id, Err(refusal(ErrorCode::ServerNotInitialized, "send `initialize` first")))
            }
            (Message::Request(request), Some(session)) => {
                is_shut_down = request.method == "shutdown";
                session.request(request);
            }
            (Message::Notification(notice), Some(session)) => {
                let method = notice.method.clone();
                if let Err(error) = session.notification(notice) {
                    let message = format!("ignored a malformed `{method}`: {error}");
                    transport::notify(
                        "window/logMessage",
                        LogMessageParams::new(MessageType::Warning, message),
                    );
                }
            }
            _ => {}
        }
    };
    if let Some(Session { tasks, server, .. }) = session {
        drop(tasks);
        let _ = server.join();
    }
    end.map_err(Fatal::io("read", "standard input".as_ref()))?;
    Ok(ExitCode::from(u8::from(!is_shut_down)))
}

struct Session {
    encoding: Encoding,
    texts: FxHashMap<Uri, Arc<str>>,
    /// It counts the notifications that may have changed a site.
    revision: u64,
    typing: Option<Typing>,
    latest: Arc<Mutex<Latest>>,
    tasks: mpsc::Sender<Task>,
    server: std::thread::JoinHandle<()>,
}

/// The latest changes, where they all lie within one line. They define nothing that a completion there needs.
struct Typing {
    uri: Uri,
    line: usize,
    /// The revision before the first of them.
    since: u64,
}

impl Session {
    fn start(editor: Editor, options: Options, is_fixed: bool) -> Result<Session, Fatal> {
        let (tasks, received) = mpsc::channel();
        let (encoding, latest) = (editor.encoding, Arc::<Mutex<Latest>>::default());
        let shared = latest.clone();
        let thread = std::thread::Builder::new().stack_size(guard::STACK_BYTES);
        let server = thread.spawn(move || Server::new(editor, options, is_fixed, shared).serve(&received));
        let server = server.map_err(Fatal::io("start", "the server's thread".as_ref()))?;
        let texts = FxHashMap::default();
        Ok(Session { encoding, texts, revision: 0, typing: None, latest, tasks, server })
    }

    fn request(&self, request: Request) {
        match self.complete_at_once(&request) {
            Some(answer) => respond(request.id, answer),
            None => drop(self.tasks.send(Task::Request(request))),
        }
    }

    /// Answers a completion from the last linked site, if that knows all but the line being typed.
    fn complete_at_once(&self, request: &Request) -> Option<Answer> {
        let params = (request.method == "textDocument/completion").then_some(&request.params)?;
        let TextDocumentPositionParams { text_document, position } = Deserialize::deserialize(params).ok()?;
        let uri = text_document.uri;
        let typing = self.typing_at(&uri, position.line as usize);
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if latest.revision < typing.map_or(self.revision, |typing| typing.since) {
            return None;
        }
        let (emitter, path) = latest.sites.get(&uri)?.clone();
        drop(latest);
        let text = self.texts.get(&uri)?;
        Some(requests::guarded(|| {
            Ok(json!(completion::at(&emitter.site, &path, text, position, self.encoding)))
        }))
    }

    fn typing_at(&self, uri: &Uri, line: usize) -> Option<&Typing> {
        self.typing.as_ref().filter(|typing| typing.uri == *uri && typing.line == line)
    }

    fn notification(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        let mut typing = None;
        let event = match &*method {
            "textDocument/didOpen" => {
                let opened: DidOpenTextDocumentParams = from_value(params)?;
                let TextDocumentItem { uri, version, text, .. } = opened.text_document;
                let text = Arc::<str>::from(text);
                self.texts.insert(uri.clone(), text.clone());
                Event::Edited(Buffer { uri, version, text })
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } = from_value(params)?;
                let (uri, version) = (text_document.text_document_identifier.uri, text_document.version);
                let Some(old) = self.texts.get(&uri) else { return Ok(()) };
                let text = Arc::<str>::from(applied(old, content_changes, self.encoding));
                typing = only_changed_line(old, &text).map(|line| {
                    let since = self.typing_at(&uri, line).map_or(self.revision, |earlier| earlier.since);
                    Typing { uri: uri.clone(), line, since }
                });
                self.texts.insert(uri.clone(), text.clone());
                Event::Edited(Buffer { uri, version, text })
            }
            "textDocument/didClose" => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.texts.remove(&uri);
                Event::Closed(uri)
            }
            "initialized" => Event::Initialized,
            "textDocument/didSave" => {
                Event::Saved(from_value::<DidSaveTextDocumentParams>(params)?.text_document.uri)
            }
            "workspace/didRenameFiles" => Event::FilesRenamed,
            "workspace/didChangeWatchedFiles" => {
                Event::FilesChanged(from_value::<DidChangeWatchedFilesParams>(params)?.changes)
            }
            "workspace/didChangeWorkspaceFolders" => {
                Event::FoldersChanged(from_value::<DidChangeWorkspaceFoldersParams>(params)?.event)
            }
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
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => text = whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let Range { start, end } = part.range;
                let range = encoding.offset(&text, start.min(end))..encoding.offset(&text, end.max(start));
                text.replace_range(range, &part.text);
            }
        }
    }
    text
}

fn only_changed_line(old: &str, new: &str) -> Option<usize> {
    let (mut old, mut new) = (old.split('\n'), new.split('\n'));
    let line =
        (0..).map_while(|line| Some((line, old.next()? == new.next()?))).find(|(_, is_same)| !is_same)?.0;
    old.eq(new).then_some(line)
}
