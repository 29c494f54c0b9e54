//! asciidoc
