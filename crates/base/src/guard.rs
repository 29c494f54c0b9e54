//! Turning a panic, ours or a library's, into an error of the one file that caused it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crate::diagnostic::{Code, Diagnostic, Span};

/// Room for parsers to recurse to the limit on nesting. Only the pages that are used take memory.
pub const STACK_BYTES: usize = 64 << 20;

thread_local!(static GUARDED: Cell<bool> = const { Cell::new(false) });

/// Keeps guarded panics from being printed, since they are reported as diagnostics.
pub fn install_hook() {
    let default = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !GUARDED.get() {
            default(info);
        }
    }));
}

/// Does `work` on this thread, and returns its panic without printing it.
pub fn quietly<T>(work: impl FnOnce() -> T) -> std::thread::Result<T> {
    let outer = GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(outer);
    result
}

/// Does `work`, which is about the file at `span`.
pub fn guarded<T>(span: &Span, work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    quietly(work).map_err(|payload| {
        let reason = payload
            .downcast_ref::<String>()
            .cloned()
            .or(payload.downcast_ref::<&str>().map(|text| text.to_string()));
        Diagnostic::new(Code::Internal, span.clone(), "Bindery failed on this file").with_note(reason)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_of_its_file() {
        let diagnostic =
            guarded(&Span::of_path("/a.md".as_ref()), || panic!("index {} is out of range", 7)).unwrap_err();
        assert_eq!(
            (diagnostic.code, diagnostic.note.as_deref()),
            (Code::Internal, Some("index 7 is out of range"))
        );
        assert!(diagnostic.span.file.path.ends_with("a.md"));
    }
}
