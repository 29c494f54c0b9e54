//! Bindery builds, checks and serves toolchain manuals. The `bindery` command is its interface, and
//! [`run`] is that command.

mod bytes;
mod check;
mod cli;
mod components;
mod config;
mod diagnostic;
mod diff;
mod draw;
mod emit;
mod guard;
mod html;
mod import;
mod link;
mod lsp;
mod markup;
mod model;
#[cfg(test)]
mod mutation;
mod order;
mod passes;
mod pipeline;
mod preprocess;
mod program;
mod release;
mod serve;
mod source;
mod symbols;
mod url;
mod words;

pub use cli::run;
