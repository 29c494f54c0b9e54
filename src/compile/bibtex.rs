//! BibTeX entries as citations and bibliography items.
