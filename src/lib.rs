//! Bindery builds, checks and serves toolchain manuals. The `bindery` command is its interface, and
//! [`run`] is that command.

mod check;
mod cli;
mod compile;
mod config;
mod diagnostic;
mod emit;
mod guard;
mod html;
mod link;
mod order;
mod pipeline;
mod serve;
mod source;
mod symbols;
mod url;

pub use cli::run;
