//! The book as the protocol spells it: a list of chapters and titles of parts, with chapters within chapters.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::Chapters;
use bindery_base::diagnostic::Span;
use bindery_base::paths::site_path;
use bindery_base::source::ContentTree;
use bindery_base::url;
use bindery_model::{Reference, Summary, SummaryEntry, Target};

/// The chapters in the order of `SUMMARY.md`, and then those that it does not list. Their texts are left empty.
pub fn items(content: &ContentTree, summary: Option<&Summary>, chapters: &Chapters) -> Value {
    let name_of =
        |entry: &SummaryEntry| content.name_of(&entry.file()?).filter(|name| chapters.contains_key(name));
    let entries = summary.map_or(&[][..], |summary| &summary.entries);
    let mut items = nested(entries, &name_of, &[], &[]);
    let listed: FxHashSet<String> = entries.iter().filter_map(name_of).collect();
    let unlisted = chapters.keys().filter(|name| !listed.contains(*name));
    items.extend(unlisted.map(|name| chapter(name, Some(name), None, &[], Vec::new())));
    items.into()
}

/// `entries` starts with one of the outermost.
fn nested(
    entries: &[SummaryEntry],
    name_of: &dyn Fn(&SummaryEntry) -> Option<String>,
    above: &[usize],
    parents: &[&str],
) -> Vec<Value> {
    let (mut items, mut rest, mut count) = (Vec::new(), entries, 0);
    while let [entry, after @ ..] = rest {
        let (within, later) =
            after.split_at(after.iter().take_while(|next| next.depth > entry.depth).count());
        rest = later;
        if entry.is_part && entry.link.is_none() {
            items.push(json!({ "PartTitle": entry.title }));
            continue;
        }
        count += usize::from(entry.is_item);
        let number = [above, &[count]].concat();
        let children = nested(within, name_of, &number, &[parents, &[&entry.title]].concat());
        items.push(chapter(
            &entry.title,
            name_of(entry).as_deref(),
            entry.is_item.then_some(&number),
            parents,
            children,
        ));
    }
    items
}

fn chapter(
    title: &str,
    name: Option<&str>,
    number: Option<&[usize]>,
    parents: &[&str],
    children: Vec<Value>,
) -> Value {
    let is_readme = |name: &&str| url::name_of(name).eq_ignore_ascii_case("readme.md");
    let path = name.filter(is_readme).map(|name| url::join(url::folder_of(name), "index.md"));
    json!({ "Chapter": {
        "name": title, "content": "", "number": number, "sub_items": children,
        "path": path.as_deref().or(name), "source_path": name, "parent_names": parents,
    } })
}

/// A chapter's name in the site. A draft has none, and nor has one whose path leads out of the site.
fn name_of(chapter: &Value) -> Option<String> {
    site_path("", chapter["source_path"].as_str().or(chapter["path"].as_str())?)
        .filter(|name| !name.is_empty())
}

pub fn for_each_chapter(items: &mut Value, visit: &mut impl FnMut(&str, &mut Value)) {
    for chapter in items.as_array_mut().into_iter().flatten().filter_map(|item| item.get_mut("Chapter")) {
        if let Some(name) = name_of(chapter) {
            visit(&name, chapter);
        }
        chapter.get_mut("sub_items").into_iter().for_each(|children| for_each_chapter(children, visit));
    }
}

#[derive(PartialEq)]
pub struct Line<'a> {
    title: &'a str,
    name: Option<String>,
    is_part: bool,
    is_separated: bool,
    depth: usize,
}

/// What the navigation shows of the book.
pub fn outline(items: &Value) -> Vec<Line<'_>> {
    fn add<'a>(items: &'a Value, depth: usize, lines: &mut Vec<Line<'a>>) {
        let mut follows_separator = false;
        for item in items.as_array().into_iter().flatten() {
            let is_separated = std::mem::replace(&mut follows_separator, item == "Separator");
            let (chapter, part) = (&item["Chapter"], item["PartTitle"].as_str());
            let title = part.or(chapter["name"].as_str());
            let line = title.map(|title| Line {
                title,
                name: name_of(chapter),
                is_part: part.is_some(),
                is_separated,
                depth,
            });
            lines.extend(line.filter(|line| line.name.as_deref() != Some("404.md")));
            add(&chapter["sub_items"], depth + 1, lines);
        }
    }
    let mut lines = Vec::new();
    add(items, 0, &mut lines);
    lines
}

/// Diagnostics of its links are reported at `span`.
pub fn summary(items: &Value, span: &Span) -> Summary {
    let link = |name: String| Reference {
        target: Target::Url(format!("/{}", url::encode_path(&name))),
        span: span.clone(),
    };
    let entry = |Line { title, name, is_part, is_separated, depth }| SummaryEntry {
        title: title.to_owned(),
        link: name.map(link),
        is_part,
        is_separated,
        is_item: !is_part,
        depth,
    };
    Summary { entries: outline(items).into_iter().map(entry).collect(), ..Summary::default() }
}
