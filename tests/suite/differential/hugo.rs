//! Random sites for Hugo.
