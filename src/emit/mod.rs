//! The last stage.
pub mod highlight;
