//! What every stage needs: positions and diagnostics, settings, reading and writing files, and helpers for text and
//! paths.
#![cfg_attr(test, allow(clippy::disallowed_methods))]

pub mod bytes;
pub mod config;
pub mod diagnostic;
pub mod disk;
pub mod guard;
pub mod html;
pub mod metering;
pub mod order;
pub mod paths;
pub mod program;
pub mod python;
pub mod source;
pub mod text;
pub mod tree;
pub mod url;
pub mod words;
