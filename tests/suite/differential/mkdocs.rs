//! Random sites for MkDocs.
