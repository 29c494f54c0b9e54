//! The linker.
mod number;
