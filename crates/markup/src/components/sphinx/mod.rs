//! The directives and roles of docutils and Sphinx. reStructuredText and MyST both spell them, and call these.

mod directives;
mod finish;
mod ids;
mod objects;
mod roles;
mod text;
mod translations;

pub use directives::{Directive, LISTING, compiled, default_language, inline_image};
pub use finish::finish;
pub use ids::{label_anchor, restyle_slugs, section_anchor};
pub use roles::Role;
pub use text::{Line, joined, lines, titled, without_tabs};
pub use translations::load_translations;
