//! Material's tags plugin: the list of pages by their `tags`.

use std::collections::BTreeMap;

use super::blog::link;
use super::files::{Source, slug};
use crate::publishing::{as_markdown, texts};
use bindery_base::diagnostic::Diagnostic;
use bindery_base::source::{ContentTree, Expanded};
use bindery_base::tree::Node;

pub struct Tags {
    /// The page that gets the list even if it has no marker.
    file: Option<String>,
}

impl Tags {
    pub fn new(options: &Node) -> Result<Tags, Diagnostic> {
        Ok(Tags { file: options.text_at("tags_file")?.map(String::from) })
    }

    pub fn add_lists(&self, sources: &[Source], content: &mut ContentTree) {
        let mut list = None;
        for source in sources {
            let (whole, is_named) = (&source.whole, self.file.as_ref() == Some(&source.name));
            if !is_named && !whole.text().contains("<!-- material/tags") {
                continue;
            }
            let is_marker = |line: &str| {
                line == "[TAGS]" || line.starts_with("<!-- material/tags") && line.ends_with("-->")
            };
            let marker = whole.lines().find(|line| is_marker(line.text().trim_end()));
            let end = whole.slice(whole.text().len()..usize::MAX);
            let Some(marker) = marker.or(is_named.then_some(end)) else { continue };
            let mut text = Expanded::of(&whole.slice(0..marker.range().start));
            text.push_generated(list.get_or_insert_with(|| by_tag(sources)), &marker);
            text.push_source(&whole.slice(marker.range().end..usize::MAX));
            content.rewrite(&whole.file.path, text);
        }
    }
}

fn by_tag(sources: &[Source]) -> String {
    let mut pages: BTreeMap<String, (String, Vec<String>)> = BTreeMap::new();
    for source in sources {
        for tag in texts(&source.meta, "tags") {
            pages.entry(slug(&tag)).or_insert((tag, Vec::new())).1.push(link(&source.title(), &source.name));
        }
    }
    let section = |(id, (tag, mut links)): (String, (String, Vec<String>))| {
        links.sort();
        format!("\n\n## {} {{#tag:{id}}}\n\n- {}\n\n", as_markdown(&tag), links.join("\n- "))
    };
    pages.into_iter().map(section).collect()
}
