//! Bindery builds, checks and serves toolchain manuals. The `bindery` command is its interface.

mod compile;
mod config;
mod diagnostic;
mod emit;
mod html;
mod link;
mod source;
mod symbols;
mod url;
