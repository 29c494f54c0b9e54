//! What the server knows of its client, and the way between the client's places and ours.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{Location, Position, Range, TextEdit, Uri, WorkspaceFolder};
use serde::Deserialize;
use serde_json::Value;

use super::position::Encoding;
use super::uri;
use bindery_base::diagnostic::{SourceFile, Span};
use bindery_base::paths::resolve_links;

#[derive(Default)]
pub struct Editor {
    pub encoding: Encoding,
    /// The open files, each by its path with its links resolved.
    pub buffers: BTreeMap<PathBuf, Buffer>,
    /// The folders of its workspace: with their links resolved, and as it spells them.
    pub folders: BTreeMap<PathBuf, PathBuf>,
    capabilities: Value,
}

pub struct Buffer {
    pub uri: Uri,
    pub version: i32,
    /// The text has the line ends and byte-order mark that the editor sent.
    pub text: Arc<str>,
}

impl Editor {
    /// Reads the parameters of `initialize`.
    pub fn new(params: &Value) -> Editor {
        let capabilities = params["capabilities"].clone();
        let mut offered = capabilities["general"]["positionEncodings"].as_array().into_iter().flatten();
        let encoding = offered.find_map(|name| Encoding::deserialize(name).ok()).unwrap_or_default();
        let mut editor = Editor { encoding, capabilities, ..Editor::default() };
        editor.add_folders(&Vec::deserialize(&params["workspaceFolders"]).unwrap_or_default());
        if let (true, Some(root)) = (editor.folders.is_empty(), params["rootUri"].as_str()) {
            editor.add_folders(&[WorkspaceFolder::new(root.into(), String::new())]);
        }
        editor
    }

    pub fn add_folders(&mut self, folders: &[WorkspaceFolder]) {
        let paths = folders.iter().filter_map(|folder| uri::to_path(&folder.uri));
        self.folders.extend(paths.map(|path| (resolve_links(&path), path)));
    }

    /// One of the client's capabilities, by its JSON pointer.
    pub fn capability(&self, pointer: &str) -> &Value {
        self.capabilities.pointer(pointer).unwrap_or(&Value::Null)
    }

    /// Whether the capability is a list that holds `name`.
    pub fn lists(&self, pointer: &str, name: &str) -> bool {
        self.capability(pointer).as_array().is_some_and(|names| names.iter().any(|own| own == name))
    }

    pub fn buffer(&self, path: &Path) -> Option<&Buffer> {
        self.buffers.get(&resolve_links(path))
    }

    /// The URI by which the editor knows a file.
    pub fn uri(&self, path: &Path) -> Uri {
        let spelled =
            |(real, spelled): (&PathBuf, &PathBuf)| Some(spelled.join(path.strip_prefix(real).ok()?));
        match self.buffer(path) {
            Some(buffer) => buffer.uri.clone(),
            None => uri::of_path(&self.folders.iter().rev().find_map(spelled).unwrap_or(path.to_owned())),
        }
    }

    pub fn range(&self, span: &Span) -> Range {
        let position = |offset: usize| {
            let point = Span::new(&span.file, offset..offset);
            let line = point.line() as u32 - 1;
            let before = &span.file.text[point.line_start()..offset];
            Position { line, character: self.mark_width(&span.file, line) + self.encoding.width(before) }
        };
        Range { start: position(span.range().start), end: position(span.range().end) }
    }

    pub fn location(&self, span: &Span) -> Location {
        Location::new(self.uri(&span.file.path), self.range(span))
    }

    pub fn edit(&self, span: &Span, text: &str) -> TextEdit {
        TextEdit::new(self.range(span), text.into())
    }

    pub fn point(&self, file: &Arc<SourceFile>, Position { line, character }: Position) -> Span {
        let character = character.saturating_sub(self.mark_width(file, line));
        let offset = self.encoding.offset(&file.text, Position { line, character });
        Span::new(file, offset..offset)
    }

    /// A source has no byte-order mark, but some editors keep it as a character of the first line.
    fn mark_width(&self, file: &SourceFile, line: u32) -> u32 {
        const MARK: &str = "\u{feff}";
        let has_mark =
            line == 0 && self.buffer(&file.path).is_some_and(|buffer| buffer.text.starts_with(MARK));
        if has_mark { self.encoding.width(MARK) } else { 0 }
    }
}
