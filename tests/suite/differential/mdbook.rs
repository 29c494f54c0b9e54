//! Random sites for mdBook.
