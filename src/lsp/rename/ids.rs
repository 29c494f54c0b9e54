//! Renaming an id or a heading. The site is linked with the new name, and shows which ids that changes: no rule
//! for making ids is repeated here, and a namesake that loses its number is followed too.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Plan, linked};
use crate::lsp::editor::Editor;
use crate::lsp::names::{self, Name, Use, locate};
use crate::lsp::project::Project;
use bindery_base::diagnostic::Span;
use bindery_base::source::Markup;
use bindery_base::url;
use bindery_link::{PageId, Site, Unit};
use bindery_model::{Element, Reference, Target, label_name};

const UNREADABLE: &str = "the markup would not read the new name as a name";

/// What has become of an element with an id.
struct Renamed {
    id: String,
    /// The title and the label, each as it was and as it is, if those differ.
    title: Option<(String, String)>,
    label: Option<(String, String)>,
}

pub fn id(project: &mut Project, mark: &Span, name: &str, editor: &Editor) -> Result<Plan, String> {
    let site = linked(project)?;
    if name.contains(|c: char| !c.is_alphanumeric() && !"-_:.".contains(c) && !mark.text().contains(c)) {
        return Err("an id may hold letters, digits, `-`, `_`, `:` and `.`".into());
    }
    if name != mark.text() && holders(site, mark).any(|document| site.unit(document).ids.contains_key(name)) {
        return Err(format!("the document has an id `{name}` already"));
    }
    if site.labels().iter().any(|label| label.0 == label_name(name) && label.0 != label_name(mark.text())) {
        return Err(format!("the site has a label `{name}` already"));
    }
    rename(project, vec![(mark.clone(), name.to_owned())], editor)
}

pub fn heading(project: &mut Project, title: &Span, name: &str, editor: &Editor) -> Result<Plan, String> {
    let (file, line) = (&title.file, names::whole_lines(title).range());
    let neighbour = |at: usize| names::whole_lines(&Span::new(file, at..at));
    let is_rule = |rule: &Span| {
        let first = rule.text().chars().next().filter(char::is_ascii_punctuation);
        rule.text().len() > 1 && rule.text().trim_end().chars().all(|c| Some(c) == first)
    };
    // A heading that has no mark before it is underlined, and perhaps overlined, to the width of its words.
    let below = Some(neighbour(line.end + 1))
        .filter(is_rule)
        .filter(|_| file.text[line.start..title.range().start].trim().is_empty());
    let above = line
        .start
        .checked_sub(1)
        .map(neighbour)
        .filter(|above| below.as_ref().is_some_and(|below| below.text() == above.text()));
    let width = name.chars().map(|c| if c < '\u{1100}' { 1 } else { 2 }).sum::<usize>()
        + 2 * (title.range().start - line.start);
    let redrawn = |rule: Span| (rule.clone(), rule.text()[..1].repeat(width.max(3)));
    let edits =
        above.map(redrawn).into_iter().chain([(title.clone(), name.to_owned())]).chain(below.map(redrawn));
    rename(project, edits.collect(), editor)
}

/// The documents that hold the file of `span`.
fn holders<'a>(site: &'a Site, span: &'a Span) -> impl Iterator<Item = PageId> {
    let holds = |unit: &Unit| unit.source.iter().chain(&unit.includes).any(|path| *path == span.file.path);
    names::documents(site)
        .filter(move |&document| holds(site.unit(document)) || site.unit(document).source.is_none())
}

/// Plans a rename. `edits` are those of the definition: in one file, in order.
fn rename(project: &mut Project, edits: Vec<(Span, String)>, editor: &Editor) -> Result<Plan, String> {
    let definition = edits[0].0.clone();
    let mut text = definition.file.text.clone();
    edits.iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
    let trial = project.trial(vec![(definition.file.path.clone(), text)], editor);
    let (old, new) = (linked(project)?, &trial.map_err(|failure| failure.message)?.site);

    let mut plan = Plan { edits, ..Plan::default() };
    let mut renamed: FxHashMap<(PageId, &str), Renamed> = FxHashMap::default();
    let mut moved_pages: FxHashMap<PageId, (&str, &str)> = FxHashMap::default();
    for document in holders(old, &definition) {
        let was = old.unit(document);
        let is = new.page_named(&was.name).map(|page| new.unit(page)).ok_or(UNREADABLE)?;
        if std::ptr::eq(was, is) {
            continue;
        }
        let address = |unit: &Unit, page: usize| url::relative("", &unit.pages[page].address.url);
        for (index, (before, after)) in was.pages.iter().zip(&is.pages).enumerate() {
            if before.address != after.address && new.page_in_file(&before.address.file).is_none() {
                moved_pages
                    .insert(document.sibling(index), (url::name_of(&before.path), url::name_of(&after.path)));
                plan.redirects.push((address(was, index), address(is, index)));
            }
        }
        for (before, after) in counterparts(was, is).ok_or(UNREADABLE)? {
            let change = |read: fn(Element) -> Option<String>| {
                let (old, new) = (read(was.element(before)?)?, read(is.element(after)?)?);
                (old != new).then_some((old, new))
            };
            let title = change(|element| Some(element.title()?.plain_text()));
            let label = change(|element| element.anchor()?.label.name.clone());
            if before != after || title.is_some() || label.is_some() {
                renamed.insert((document, before), Renamed { id: after.to_owned(), title, label });
            }
            if !is.ids.contains_key(before) && !was.ids[before].internal {
                let place = |unit: &Unit, id| {
                    format!("{}#{}", address(unit, unit.ids[id].page), url::encode_fragment(id))
                };
                plan.redirects.push((place(was, before), place(is, after)));
            }
        }
    }
    for used in names::uses(old) {
        let (page, id) = match used.name(old) {
            Some(Name::Id(document, id)) => {
                (old.unit(document).ids.get(&id).map(|place| document.sibling(place.page)), Some(id))
            }
            Some(Name::Page(page)) => (Some(page), None),
            _ => continue,
        };
        let Some(page) = page else { continue };
        if let Some((before, after)) = moved_pages.get(&page) {
            plan.edits.extend(locate(&used.reference.span, before).map(|span| (span, after.to_string())));
        }
        if let Some((id, renamed)) =
            id.as_deref().and_then(|id| Some((id, renamed.get(&(page.sibling(0), id))?)))
        {
            mend(&used, id, renamed, &mut plan);
        }
    }
    Ok(plan)
}

/// Each id before the rename, and what it has become. They are paired by their lines, which a rename leaves alone.
/// The count may change: in a Sphinx site, ids that come out alike are merged.
fn counterparts<'a>(was: &'a Unit, is: &'a Unit) -> Option<Vec<(&'a str, &'a str)>> {
    let by_line = |unit: &'a Unit| {
        let mut ids: Vec<_> = unit.ids.iter().collect();
        ids.sort_by_key(|(_, place)| place.order);
        let line = |id: &'a String| {
            let span = &unit.element(id)?.anchor()?.span;
            Some(((&span.file.path, span.line()), id.as_str()))
        };
        ids.into_iter().filter_map(|(id, _)| line(id)).collect::<Vec<_>>()
    };
    let mut lines: FxHashMap<_, VecDeque<&str>> = FxHashMap::default();
    by_line(is).into_iter().for_each(|(line, id)| lines.entry(line).or_default().push_back(id));
    let mut pairs: Vec<(&str, &str)> = Vec::new();
    for (line, before) in by_line(was) {
        let is_label =
            |id: &&str| is.element(id).and_then(Element::anchor).is_some_and(|own| own.label.name.is_some());
        let previous = pairs.last().map(|pair| pair.1);
        let after = match lines.get_mut(&line) {
            Some(rest) => rest.pop_front().or(previous),
            None => previous.filter(is_label),
        };
        pairs.push((before, after?));
    }
    Some(pairs)
}

/// Rewrites the id, label or title by which a reference names the element that had the id `old`.
fn mend(used: &Use, old: &str, renamed: &Renamed, plan: &mut Plan) {
    let Reference { target, span } = &*used.reference;
    let written = match target {
        Target::Url(url) | Target::DocumentUrl(url) => url.split_once('#').map_or(url.as_str(), |(_, id)| id),
        Target::Document { id, .. } => id.as_deref().unwrap_or(""),
        other => other.written(),
    };
    let (name, is_rst) = (url::decode(written), Markup::of(&span.file.path) == Some(Markup::Rst));
    let by = |change: &Option<(String, String)>| {
        change
            .clone()
            .filter(|(before, _)| names::folded(before) == names::folded(&name))
            .map(|(_, after)| after)
    };
    let by_id = (name == old).then(|| renamed.id.clone());
    let new = match target {
        Target::Name(_) => by(&renamed.label),
        Target::Id(_) if is_rst => by(&renamed.title),
        Target::Id(_) => by_id.or_else(|| by(&renamed.title)),
        _ => by_id.or_else(|| by(&renamed.label)),
    };
    // Otherwise it gets there by a redirect, or by the file that the heading opens.
    let Some(new) = new.filter(|new| *new != name) else { return };
    let Some(place) = locate(span, written) else { return plan.unmended.push(span.clone()) };
    let is_bare_word = is_rst && place.file.text[place.range().end..].starts_with('_');
    let needs_quotes = is_bare_word && new.contains(|c: char| !c.is_alphanumeric() && !"-_.".contains(c));
    plan.edits.push((place, if needs_quotes { format!("`{new}`") } else { new }));
}
