//! What the server offers, and which function answers each request about a file.

use std::path::Path;

use lsp_server::{ErrorCode, ResponseError};
use serde::Deserialize;
use serde_json::{Value, json};

use super::editor::Editor;
use super::project::Project;
use super::transport::{Answer, refusal};
use super::{completion, diagnostics, hover, names, navigate, outline, rename};
use bindery_base::diagnostic::Span;
use bindery_link::Site;

/// A request about one file of a site.
pub struct Question<'a> {
    pub project: &'a mut Project,
    pub path: &'a Path,
    pub params: &'a Value,
    pub editor: &'a Editor,
}

type Method = (&'static str, fn(Question) -> Answer);

pub const IN_A_FILE: &[Method] = &[
    ("textDocument/completion", |Question { project, path, params, editor }| {
        let position = parse(&params["position"])?;
        let (Some(site), Some(buffer)) = (project.site(), editor.buffer(path)) else {
            return Ok(Value::Null);
        };
        Ok(json!(completion::at(site, path, &buffer.text, position, editor.encoding)))
    }),
    ("textDocument/documentSymbol", |Question { project, path, editor, .. }| {
        Ok(project.site().map(|site| outline::of_file(site, path, editor)).into())
    }),
    ("textDocument/codeAction", |Question { project, path, params, editor }| {
        let mut actions = diagnostics::fixes(&project.diagnostics, path, parse(&params["range"])?, editor);
        actions.extend(rename::redirect_action(project, editor));
        Ok(actions.into())
    }),
    ("textDocument/definition", |question| {
        let found = question.cursor()?.and_then(|(site, point)| navigate::definition(site, &point));
        Ok(json!(found.map(|span| question.editor.location(&span))))
    }),
    ("textDocument/references", |question| {
        let with_definition = question.params["context"]["includeDeclaration"] == true;
        let Some((site, point)) = question.cursor()? else { return Ok(Value::Null) };
        let spans = navigate::references(site, &point, with_definition);
        Ok(spans.iter().map(|span| json!(question.editor.location(span))).collect())
    }),
    ("textDocument/hover", |question| {
        Ok(json!(question.cursor()?.and_then(|(site, point)| hover::at(site, &point, question.editor))))
    }),
    ("textDocument/prepareRename", |question| {
        let Some((_, point)) = question.cursor()? else { return Ok(Value::Null) };
        rename::prepare(question.project, &point, question.editor).map_err(failed)
    }),
    ("textDocument/rename", |question| {
        let name = parse(&question.params["newName"])?;
        let Some((_, point)) = question.cursor()? else { return Ok(Value::Null) };
        rename::at(question.project, &point, name, question.editor).map_err(failed)
    }),
];

impl Question<'_> {
    fn cursor(&self) -> Result<Option<(&Site, Span)>, ResponseError> {
        let position = parse(&self.params["position"])?;
        let point = |site| Some((site, self.editor.point(&names::read(site, self.path)?, position)));
        Ok(self.project.site().and_then(point))
    }
}

/// The refusal of a well-formed request that cannot be met. Editors show its message.
fn failed(message: String) -> ResponseError {
    refusal(ErrorCode::RequestFailed, message)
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
pub fn guarded(answer: impl FnOnce() -> Answer) -> Answer {
    bindery_base::guard::guarded(&Span::of_path("".as_ref()), answer).unwrap_or_else(|panic| {
        let cause = panic.note.unwrap_or_default();
        Err(refusal(ErrorCode::InternalError, format!("Bindery failed on this request: {cause}")))
    })
}

pub fn parse<'a, T: Deserialize<'a>>(params: &'a Value) -> Result<T, ResponseError> {
    T::deserialize(params).map_err(|error| refusal(ErrorCode::InvalidParams, error))
}
