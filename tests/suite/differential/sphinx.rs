//! Random sites for Sphinx.
