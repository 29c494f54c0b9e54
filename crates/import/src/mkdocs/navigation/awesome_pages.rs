//! The `awesome-pages` plugin: a `.pages` file orders, names and hides what its folder holds.

use regex::Regex;
use rustc_hash::FxHashSet;

use super::folders::{Folders, folder_title, glob};
use super::{Item, links, of_list};
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_base::tree::Node;
use bindery_base::url;

struct Plugin<'a> {
    folders: &'a Folders<'a>,
    options: &'a Node,
    file_name: &'a str,
}

type Matcher = Box<dyn Fn(&str) -> bool>;

/// An item `...`, which stands for what is listed nowhere else. It may have a pattern, as in `... | regex=^a`.
struct Rest {
    written: String,
    is_flat: bool,
    pattern: Option<Matcher>,
}

pub fn items(folders: &Folders, options: &Node, written: Option<Vec<Item>>) -> Result<Vec<Item>, Diagnostic> {
    let plugin = Plugin { folders, options, file_name: options.text_at("filename")?.unwrap_or(".pages") };
    let all = || {
        let collapses = options.flag_at("collapse_single_pages")? == Some(true);
        plugin.folder("", &folders.settings("", plugin.file_name)?, collapses)
    };
    let Some(written) = written else { return all() };
    let rests = rests(&written)?;
    let (all, listed) =
        (if rests.is_empty() { Vec::new() } else { all()? }, FxHashSet::from_iter(links(&written)));
    Ok(expand(written, &mut |item| {
        let rest = rests.iter().find(|rest| item.link.as_ref() == Some(&rest.written))?;
        let is_its = |name: &str| !listed.contains(name) && owner(&rests, name) == Some(&rest.written);
        Some(only(&all, &is_its, rest.is_flat))
    }))
}

impl Plugin<'_> {
    /// `collapses` says that a folder with one item is shown as that item, unless it says otherwise.
    fn folder(&self, folder: &str, own: &Node, collapses: bool) -> Result<Vec<Item>, Diagnostic> {
        // What the folder holds, by its last name. A hidden or empty folder has no item.
        let mut held: Vec<(&str, Option<Item>)> = Vec::new();
        for name in self.folders.within(folder) {
            let item = match self.folders.is_folder(name) {
                true => self.section(name, collapses)?,
                false => Some(Item::page(name, &self.folders.span)),
            };
            held.push((url::name_of(name), item));
        }
        self.sort(&mut held, own)?;
        let Some(list) = own.get("nav").or(own.get("arrange")) else {
            return Ok(held.into_iter().filter_map(|(_, item)| item).collect());
        };
        let mut written = of_list(list);
        if own.get("nav").is_none() && rests(&written)?.is_empty() {
            written.push(Item::page("...", &list.span));
        }
        let (rests, listed) = (rests(&written)?, FxHashSet::from_iter(links(&written)));
        let by_name: rustc_hash::FxHashMap<&str, &Option<Item>> =
            held.iter().map(|(name, item)| (*name, item)).collect();
        Ok(expand(written, &mut |item| {
            let link = item.link.as_ref()?;
            if let Some(found) = by_name.get(&**link) {
                return Some(found.iter().map(|found| found.clone().titled(&item.title)).collect());
            }
            if !link.starts_with("...") {
                // A link with a title starts from the top of the content, and one without is a name in this folder.
                return item.title.is_empty().then(|| vec![Item::page(&url::join(folder, link), &item.span)]);
            }
            let rest =
                held.iter().filter(|(name, _)| !listed.contains(*name) && owner(&rests, name) == Some(link));
            Some(rest.filter_map(|(_, item)| item.clone()).collect())
        }))
    }

    fn section(&self, folder: &str, collapses: bool) -> Result<Option<Item>, Diagnostic> {
        let own = self.folders.settings(folder, self.file_name)?;
        let collapses = own.flag_at("collapse_single_pages")?.unwrap_or(collapses);
        let mut items = self.folder(folder, &own, collapses)?;
        if items.is_empty() || own.flag_at("hide")? == Some(true) {
            return Ok(None);
        }
        if items.len() == 1 && own.flag_at("collapse")?.unwrap_or(collapses) {
            return Ok(items.pop());
        }
        let title = own.text_at("title")?.map_or(folder_title(folder), String::from);
        Ok(Some(Item::section(&title, items, &own.span)))
    }

    fn sort(&self, held: &mut Vec<(&str, Option<Item>)>, own: &Node) -> Result<(), Diagnostic> {
        let setting = |key| Ok::<_, Diagnostic>(own.text_at(key)?.or(self.options.text_at(key)?));
        let (order, kind, by) = (setting("order")?, setting("sort_type")?, setting("order_by")?);
        if order.or(kind).or(by).is_none() {
            return Ok(());
        }
        let ignores_case =
            [own.flag_at("ignore_case")?, self.options.flag_at("ignore_case")?].contains(&Some(true));
        let key = |(name, item): &(&str, Option<Item>)| {
            let title = item.as_ref().filter(|_| by == Some("title")).and_then(|item| match &item.link {
                Some(page) => Some(self.folders.source(page)?.title()),
                None => Some(item.title.clone()),
            });
            let key = title.unwrap_or(name.to_string());
            let key = if ignores_case { key.to_lowercase() } else { key };
            if kind.is_some() { with_padded_numbers(&key) } else { key.into_bytes() }
        };
        let mut keyed: Vec<_> = held.drain(..).map(|pair| (key(&pair), pair)).collect();
        keyed.sort_by(|(a, _), (b, _)| if order == Some("desc") { b.cmp(a) } else { a.cmp(b) });
        held.extend(keyed.into_iter().map(|(_, pair)| pair));
        Ok(())
    }
}

/// A key by which numbers sort by their value, and capitals before small letters.
fn with_padded_numbers(name: &str) -> Vec<u8> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padding = |run: &[u8]| if run[0].is_ascii_digit() { 20usize.saturating_sub(run.len()) } else { 0 };
    runs.flat_map(|run| std::iter::repeat_n(b'0', padding(run)).chain(run.iter().copied())).collect()
}

/// The items `...` of a list at any depth. Those with a pattern come first.
fn rests(items: &[Item]) -> Result<Vec<Rest>, Diagnostic> {
    let mut found = Vec::new();
    for item in items {
        found.extend(rests(&item.items)?);
        let Some(written) = item.link.as_ref().filter(|link| link.starts_with("...")) else { continue };
        let options = written[3..].trim_start_matches([' ', '|']);
        let after_flat =
            options.strip_prefix("flat").filter(|rest| rest.is_empty() || rest.starts_with([' ', '|']));
        let text = after_flat.unwrap_or(options).trim_start_matches([' ', '|']);
        let pattern: Option<Matcher> = if let Some(expression) = text.strip_prefix("regex=") {
            let malformed =
                |error: regex::Error| Diagnostic::new(Code::Config, item.span.clone(), error.to_string());
            let regex = Regex::new(expression).map_err(malformed)?;
            Some(Box::new(move |name| regex.is_match(name)))
        } else if text.is_empty() {
            None
        } else {
            let matcher = glob(text.trim_start_matches("glob="), &item.span)?;
            Some(Box::new(move |name| matcher.is_match(name)))
        };
        found.push(Rest { written: written.clone(), is_flat: after_flat.is_some(), pattern });
    }
    found.sort_by_key(|rest| rest.pattern.is_none());
    Ok(found)
}

/// The first of the items `...` that takes a name, as it is written.
fn owner<'a>(rests: &'a [Rest], name: &str) -> Option<&'a String> {
    rests
        .iter()
        .find(|rest| rest.pattern.as_ref().is_none_or(|matches| matches(name)))
        .map(|rest| &rest.written)
}

/// The list with what `replace` gives in the place of each item for which it gives any.
fn expand(items: Vec<Item>, replace: &mut dyn FnMut(&Item) -> Option<Vec<Item>>) -> Vec<Item> {
    let expanded = |item: Item| {
        replace(&item).unwrap_or_else(|| vec![Item { items: expand(item.items, replace), ..item }])
    };
    items.into_iter().flat_map(expanded).collect()
}

/// The pages that are `wanted`, in their sections unless the list `is_flat`.
fn only(items: &[Item], wanted: &dyn Fn(&str) -> bool, is_flat: bool) -> Vec<Item> {
    let kept = |item: &Item| match (&item.link, only(&item.items, wanted, is_flat)) {
        (Some(link), _) => Vec::from_iter(wanted(link).then(|| item.clone())),
        (None, within) if is_flat || within.is_empty() => within,
        (None, within) => vec![Item::section(&item.title, within, &item.span)],
    };
    items.iter().flat_map(kept).collect()
}
