//! The Atom feed of release notes.

use super::Generator;
use crate::link::Site;

pub fn files(_site: &Site) -> Vec<(String, Generator)> {
    Vec::new()
}
