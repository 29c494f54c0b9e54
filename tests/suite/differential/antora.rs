//! Random sites for Antora.
