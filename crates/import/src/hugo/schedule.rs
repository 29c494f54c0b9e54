//! The dates between which a page is published.

use crate::publishing::text;
use bindery_base::diagnostic::Diagnostic;
use bindery_base::tree::Node;
use bindery_model::{Date, Meta};

/// The keys of front matter that give each date, in the order that they are tried. With none, it is not heeded.
pub struct Schedule {
    start: Vec<String>,
    end: Vec<String>,
}

impl Schedule {
    pub fn read(settings: &Node) -> Result<Schedule, Diagnostic> {
        let keys = |ignored_by: &str, usual: &[&str]| {
            let mut keys = Vec::new();
            let chosen = settings.items_at(&format!("frontmatter.{}", usual[0]));
            for key in chosen {
                match key.text()? {
                    ":default" => keys.extend(usual),
                    key => keys.push(key),
                }
            }
            let is_ignored = settings.flag_at(ignored_by)? == Some(true);
            let keys = if chosen.is_empty() { usual } else { &keys };
            Ok::<_, Diagnostic>(keys.iter().filter(|_| !is_ignored).map(|key| key.to_string()).collect())
        };
        Ok(Schedule {
            start: keys("buildfuture", &["publishdate", "pubdate", "published", "date"])?,
            end: keys("buildexpired", &["expirydate", "unpublishdate"])?,
        })
    }

    /// Whether the page's time has not come yet, or is over.
    pub fn excludes(&self, meta: &Meta) -> bool {
        let time = |keys: &[String]| {
            let mut written = keys.iter().filter_map(|key| text(meta, key));
            // Hugo knows many ways to write a time after the day.
            written.find_map(|text| Date::parse(&text).or_else(|| Date::parse(text.get(..10)?)))
        };
        let now = jiff::Timestamp::now();
        time(&self.start).is_some_and(|start| start.instant > now)
            || time(&self.end).is_some_and(|end| end.instant < now)
    }
}
