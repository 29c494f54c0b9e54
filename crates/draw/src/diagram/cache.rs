//! Drawings that were slow to make, kept so that a preview need not make them again at each save.

use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{DiagramKind, Drawing};

/// The size at which the cache is emptied.
const MAX_BYTES: usize = 32 << 20;

#[derive(Default)]
struct Cache {
    /// The drawings, by their kind and description.
    drawings: FxHashMap<(&'static str, String), Drawing>,
    bytes: usize,
}

static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

/// A failure is not kept, since its cause may be a program that is about to be installed.
pub(super) fn get_or_draw(kind: DiagramKind, source: &str, draw: impl FnOnce() -> Drawing) -> Drawing {
    let lock = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (kind.name, source.to_owned());
    if let Some(drawing) = lock().drawings.get(&key) {
        return drawing.clone();
    }
    let drawing = draw();
    if let Some(svg) = &drawing.svg {
        let mut cache = lock();
        if cache.bytes > MAX_BYTES {
            *cache = Cache::default();
        }
        cache.bytes += source.len() + svg.len();
        cache.drawings.insert(key, drawing.clone());
    }
    drawing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_drawn_once_and_a_failure_again() {
        let kind = DiagramKind::named("graphviz").unwrap();
        let picture = |svg: &str| Drawing { svg: Some(svg.into()), diagnostics: Vec::new() };
        assert_eq!(get_or_draw(kind, "cached", Drawing::default).svg, None);
        assert_eq!(get_or_draw(kind, "cached", || picture("first")).svg.unwrap(), "first");
        assert_eq!(get_or_draw(kind, "cached", || picture("second")).svg.unwrap(), "first");
    }
}
