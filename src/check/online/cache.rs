//! The links that were lately found alive. Nothing else is kept, so a mended link is seen at once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::{Value, json};

const HEADER: &str = "bindery-link-cache";
const VERSION: u32 = 1;
const LIFE_SECONDS: u64 = 24 * 60 * 60;

#[derive(Default)]
pub struct Cache {
    /// When each was found alive, in seconds since 1970.
    alive: BTreeMap<String, u64>,
}

impl Cache {
    /// The cache's usual file, in the user's cache folder.
    pub fn default_path() -> Option<PathBuf> {
        let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let folder = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
        Some(folder.or_else(|| Some(variable("HOME")?.join(".cache")))?.join("bindery/links.json"))
    }

    /// Whether the text is a cache of any format, even a damaged one.
    pub fn is_replaceable(text: &str) -> bool {
        text.contains(&format!("\"{HEADER}\""))
    }

    /// The entries that are still fresh. `None` if the text is no cache of this format.
    pub fn parse(text: &str) -> Option<Cache> {
        let mut stored =
            serde_json::from_str::<Value>(text).ok().filter(|stored| stored[HEADER] == VERSION)?;
        let mut cache = Cache { alive: serde_json::from_value(stored["alive"].take()).ok()? };
        let now = now();
        cache.alive.retain(|_, found| now.checked_sub(*found).is_some_and(|age| age < LIFE_SECONDS));
        Some(cache)
    }

    pub fn render(&self) -> String {
        format!("{:#}\n", json!({ HEADER: VERSION, "alive": self.alive }))
    }

    pub(super) fn is_alive(&self, link: &str) -> bool {
        self.alive.contains_key(link)
    }

    pub(super) fn insert(&mut self, link: &str) {
        self.alive.insert(link.to_owned(), now());
    }
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |age| age.as_secs())
}
