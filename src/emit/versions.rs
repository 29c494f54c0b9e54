//! Several versions of one manual, side by side.

use super::Generator;
use crate::link::Site;

pub fn files(_site: &Site) -> Vec<(String, Generator)> {
    Vec::new()
}
