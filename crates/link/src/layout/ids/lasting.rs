//! Ids that stay with a release.
//!
//! In a changelog, `#bug-fixes` is the first heading of that name, so each new release takes it over. Each heading
//! under a version therefore has a second id, such as `v141-bug-fixes`.

use rustc_hash::{FxHashMap, FxHashSet};

use bindery_model::{Anchor, Builder, Content, Element, ElementId};

/// The headings under one version, each with the id that it would like.
type Release = Vec<(ElementId, String)>;

/// Finds the headings, while their ids are still the words that they were made from.
pub fn wanted(body: &Content) -> Vec<Release> {
    let mut releases: Vec<Release> = Vec::new();
    let mut open: Option<(u8, &str)> = None;
    for (element, heading) in body.elements().filter_map(|element| Some((element, element.heading()?))) {
        let title = element.children().text();
        open.take_if(|(level, _)| heading.level <= *level);
        if let Some(version) = version_named(title) {
            open = Some((heading.level, version));
            releases.push(Release::new());
        } else if let (Some((_, version)), Some(release)) = (open, releases.last_mut())
            && !title.contains(version)
        {
            release.extend(id_under(version, element).map(|id| (element.place(), id)));
        }
    }
    releases
}

/// An id that an author chose lasts already.
fn id_under(version: &str, heading: Element) -> Option<String> {
    let anchor = heading.anchor().filter(|anchor| !anchor.id.is_empty())?;
    let separator = anchor.repeats?.separator.unwrap_or('-');
    let version: String = version.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-').collect();
    Some(format!("v{}{separator}{}", version.to_ascii_lowercase(), anchor.id.trim_start_matches(separator)))
}

/// Gives the headings their second ids, once all others are settled.
pub fn add(body: &mut Content, releases: Vec<Release>) {
    if releases.iter().all(Vec::is_empty) {
        return;
    }
    let mut taken: FxHashSet<String> = body.elements().filter_map(Element::id).map(String::from).collect();
    let (mut repeats, mut ids) = (FxHashMap::<String, u32>::default(), FxHashMap::default());
    // The oldest release chooses first, since `1.2.10` and `1.21.0` want the same ids.
    for (heading, stem) in releases.into_iter().rev().flatten() {
        let mut id = stem.clone();
        while !taken.insert(id.clone()) {
            let repeat = repeats.entry(stem.clone()).or_default();
            *repeat += 1;
            id = format!("{stem}-{repeat}");
        }
        ids.insert(heading, id);
    }
    body.replace(|heading| {
        let id = ids.remove(&heading.place())?;
        let mut attributes = heading.attributes().clone();
        let anchor = attributes.anchor.as_mut()?;
        anchor.lasting = Some(id.clone());
        let second = Anchor::new(id, anchor.span.clone());
        Some(Builder::build(|out| {
            out.open_with(heading.kind().clone(), attributes, heading.span().cloned());
            out.anchor(second);
            out.copy(heading.children());
            out.close();
        }))
    });
}

/// The version that a heading is the title of: "v1.4.1", "[1.4.1] - 2025-02-11" or "Acme 1.4 (March 2025)".
/// "1.4 Overview" is a numbered section.
fn version_named(title: &str) -> Option<&str> {
    let start = title.find(|c: char| c.is_ascii_digit())?;
    let (before, rest) = title.split_at(start);
    let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c)).unwrap_or(rest.len());
    let (version, after) = (&rest[..length], rest[length..].trim_start_matches([']', ' ']));
    let mut numbers = version.split('.');
    let is_dotted = numbers.next()?.bytes().all(|byte| byte.is_ascii_digit())
        && numbers.next()?.starts_with(|c: char| c.is_ascii_digit());
    let lead = before.trim_matches([' ', '[']);
    let says_version = ["v", "version", "release"].iter().any(|word| lead.eq_ignore_ascii_case(word));
    let has_only_date = after.is_empty()
        || after.starts_with(['(', '-', '–', '—', ',', '/']) && after.contains(|c: char| c.is_ascii_digit());
    let is_in_word = before.trim_end_matches(['v', 'V']).ends_with(char::is_alphabetic);
    let has_only_name = !is_in_word && !lead.trim_end_matches(" v").contains(' ');
    (is_dotted && (says_version || has_only_date && has_only_name)).then(|| version.trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numbered_section_is_no_version() {
        for title in
            ["v1.4.1", "[1.4.1] - 2025-02-11", "Acme v1.4.1 (March 2025)", "Version 1.4.1: Spring", "1.4.1"]
        {
            assert_eq!(version_named(title), Some("1.4.1"), "{title}");
        }
        for title in
            ["1.4 Overview", "1.4. Overview", "Changes since v1.4.1", "Version 2", "x86.64 (2 ways)", ""]
        {
            assert_eq!(version_named(title), None, "{title}");
        }
    }
}
