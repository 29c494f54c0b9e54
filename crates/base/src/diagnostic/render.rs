//! A diagnostic as rustc would show it.

use std::borrow::Cow;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity};
use crate::paths::display_path;

/// A longer source line is not quoted.
const LONGEST_LINE: usize = 10_000;

impl Diagnostic {
    /// The message, the source line, the include chain and the help.
    pub fn render(&self, coloured: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let span = &self.span;
        let path = printable(&display_path(&span.file.path)).into_owned();
        let start = span.line_start();
        let text = &span.file.text;
        let line =
            text[start..text.ceil_char_boundary(start + LONGEST_LINE + 1)].lines().next().unwrap_or("");
        let group = Group::with_title(level.primary_title(&self.message).id(self.code.name()));
        let group = if line.is_empty() || line.len() > LONGEST_LINE {
            group.element(Origin::path(path).line(span.line()).char_column(span.column()))
        } else {
            let within = |offset: usize| (offset - start).min(line.len());
            let mark = AnnotationKind::Primary.span(within(span.range().start)..within(span.range().end));
            group.element(Snippet::source(line).line_start(span.line()).path(path).annotation(mark))
        };
        let chain = span.include_chain().map(|at| format!("included from {at}"));
        let notes =
            chain.chain(self.note.clone()).map(|note| Level::NOTE.message(printable(&note).into_owned()));
        let help = self.help.iter().map(|help| Level::HELP.message(printable(help)));
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.elements(notes.chain(help))])
    }
}

/// Text that cannot steer a terminal or break a page. NUL becomes U+FFFD, as CommonMark asks, and each other
/// ASCII control character but white space its picture, such as `␛`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_control = |byte: u8| (byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\x0c')) | (byte == 0x7f);
    // Every source comes through here. With no early exit, the compiler tests many bytes at once.
    if !text.bytes().fold(false, |any, byte| any | is_control(byte)) {
        return text.into();
    }
    let shown = |c: char| match u8::try_from(c) {
        Ok(0) => char::REPLACEMENT_CHARACTER,
        Ok(0x7f) => '␡',
        Ok(byte) if is_control(byte) => char::from_u32(u32::from('␀') + u32::from(byte)).unwrap_or(c),
        _ => c,
    };
    text.chars().map(shown).collect()
}
