//! Renaming an id or a heading. The site is linked with the new name, and shows which ids that changes: no rule
//! for making ids is repeated here, and a namesake that loses its number is followed too.

use rustc_hash::FxHashMap;

use super::{Plan, linked};
use crate::diagnostic::Span;
use crate::link::{PageId, Site, Unit};
use crate::lsp::editor::Editor;
use crate::lsp::names::{self, Name, Use, locate};
use crate::lsp::project::Project;
use crate::lsp::transport::Refusal;
use crate::model::{Element, Target};
use crate::url;

/// What has become of an element with an id.
struct Renamed {
    id: String,
    /// Its old and new titles, if they differ.
    titles: Option<(String, String)>,
}

pub fn rename_id(project: &mut Project, mark: &Span, name: &str, editor: &Editor) -> Result<Plan, Refusal> {
    let site = linked(project)?;
    if name.contains(|c: char| !c.is_alphanumeric() && !"-_:.".contains(c) && !mark.text().contains(c)) {
        return Err(Refusal::failed("an id may hold letters, digits, `-`, `_`, `:` and `.`"));
    }
    if name != mark.text() && holders(site, mark).any(|document| site.unit(document).ids.contains_key(name)) {
        return Err(Refusal::failed(format!("the document has an id `{name}` already")));
    }
    rename(project, vec![(mark.clone(), name.to_owned())], editor)
}

pub fn rename_heading(
    project: &mut Project,
    title: &Span,
    name: &str,
    editor: &Editor,
) -> Result<Plan, Refusal> {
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

/// `edits` are those of the definition: in one file, in order.
fn rename(project: &mut Project, edits: Vec<(Span, String)>, editor: &Editor) -> Result<Plan, Refusal> {
    let definition = edits[0].0.clone();
    let mut text = definition.file.text.clone();
    edits.iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
    let trial = project.trial(vec![(definition.file.path.clone(), text)], editor);
    let (old, new) = (linked(project)?, &trial.map_err(|fault| Refusal::failed(fault.message))?.site);

    let mut plan = Plan { edits, ..Plan::default() };
    let mut renamed: FxHashMap<(PageId, &str), Renamed> = FxHashMap::default();
    let mut moved_pages: FxHashMap<PageId, (&str, &str)> = FxHashMap::default();
    for document in holders(old, &definition) {
        let was = old.unit(document);
        let is =
            new.page_named(&was.name).map(|page| new.unit(page)).filter(|is| is.ids.len() == was.ids.len());
        let is = is.ok_or(Refusal::failed("the markup would not read the new name as a name"))?;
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
        for (before, after) in in_order(was).into_iter().zip(in_order(is)) {
            let title = |unit: &Unit, id: &str| {
                unit.element(id).and_then(Element::title).map(|title| title.plain_text())
            };
            let titles = title(was, before).zip(title(is, after)).filter(|(old, new)| old != new);
            if before != after || titles.is_some() {
                renamed.insert((document, before), Renamed { id: after.to_owned(), titles });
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

fn in_order(unit: &Unit) -> Vec<&str> {
    let mut ids: Vec<_> = unit.ids.iter().collect();
    ids.sort_by_key(|(_, place)| place.order);
    ids.into_iter().map(|(id, _)| id.as_str()).collect()
}

/// Rewrites the id or title by which a reference names the element that had the id `old`.
fn mend(used: &Use, old: &str, renamed: &Renamed, plan: &mut Plan) {
    let written = match &used.reference.target {
        Target::Url(url) | Target::DocumentUrl(url) => url::split(url).2,
        Target::Document { id, .. } => id.as_deref().unwrap_or(""),
        other => other.written(),
    };
    let new = match &renamed.titles {
        _ if url::decode(written) == old => &renamed.id,
        Some((before, after)) if names::folded(before) == names::folded(written) => after,
        // It gets there by a redirect, or by the file that the heading opens.
        _ => return,
    };
    if *new != url::decode(written) {
        match locate(&used.reference.span, written) {
            Some(span) => plan.edits.push((span, new.clone())),
            None => plan.unmended.push(used.reference.span.clone()),
        }
    }
}
