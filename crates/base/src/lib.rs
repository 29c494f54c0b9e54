//! What every stage needs: positions and diagnostics, settings, reading files, and helpers for text and paths.

pub mod bytes;
pub mod config;
pub mod diagnostic;
pub mod guard;
pub mod html;
pub mod order;
pub mod paths;
pub mod program;
pub mod source;
pub mod text;
pub mod tree;
pub mod url;
pub mod words;
