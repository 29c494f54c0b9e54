//! The order of fragments, and the headings of their packages and kinds.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::fragment::Fragment;
use bindery_base::config::Config;
use bindery_base::diagnostic::Span;
use bindery_base::text::capitalize;
use bindery_base::url;
use bindery_model::slug::heading_anchor;
use bindery_model::{Attributes, Builder, Content, Element, HeadingKind, Kind, SymbolForm, Target};

const PACKAGE_LEVEL: u8 = 4;

/// Kubernetes' headings in their order, each with the other names of its kind.
const KINDS: &[(&str, &[&str])] = &[
    ("Deprecation", &[]),
    ("API Change", &[]),
    ("Feature", &[]),
    ("Design", &[]),
    ("Documentation", &[]),
    ("Failing Test", &[]),
    ("Bug or Regression", &["bug", "regression"]),
    ("Other (Cleanup or Flake)", &["cleanup", "flake", "other"]),
];

/// Fragments by the place and heading of their kind.
type Kinds = BTreeMap<(usize, String), Vec<Fragment>>;

/// The fragments' content in the order of their paths. Those with a kind are gathered at the end of the
/// nearest folder that has a heading, one level below it.
pub fn in_order(fragments: Vec<Fragment>, config: &Config) -> Content {
    let mut levels: FxHashMap<String, u8> = FxHashMap::default();
    for fragment in fragments.iter().filter(|fragment| fragment.kind.is_none() && fragment.package.is_none())
    {
        if let Some(level) = levels_of(&fragment.document.body).next() {
            levels.entry(url::folder_of(&fragment.name).to_owned()).or_insert(level);
        }
    }
    // The page always has a title, written or not.
    levels.insert(String::new(), 1);

    let mut body = Builder::default();
    let mut plain = Vec::new();
    // The folders around the current fragment that have gathered kinds.
    let mut open: BTreeMap<String, Kinds> = BTreeMap::new();
    for next in fragments.into_iter().map(Some).chain([None]) {
        let holds_next = |folder: &str| next.as_ref().is_some_and(|f| folders(&f.name).any(|f| f == folder));
        while let Some(ended) = open.last_entry().filter(|last| !holds_next(last.key())) {
            append(&mut body, std::mem::take(&mut plain), 0, config);
            let level = (levels[ended.key()] + 1).min(6);
            for ((_, title), group) in ended.remove() {
                heading(&mut body, level, &title, title.as_str().into(), group[0].text.slice(0..0));
                append(&mut body, group, level, config);
            }
        }
        let Some(fragment) = next else { break };
        match fragment.kind.as_deref().map(kind_heading) {
            Some(kind) => {
                let folder =
                    folders(&fragment.name).find(|folder| levels.contains_key(*folder)).unwrap_or("");
                // Text after a package's heading would seem to be about that package.
                let group = open.entry(folder.to_owned()).or_default().entry(kind).or_default();
                let at = group.partition_point(|other| other.package.is_none() || fragment.package.is_some());
                group.insert(at, fragment);
            }
            None => plain.push(fragment),
        }
    }
    append(&mut body, plain, 0, config);
    body.finish().0
}

/// Appends fragments under a heading of level `above`. Those of one package stay together, although
/// `net/http/1.md` sorts between `net/1.md` and `net/notes.md`.
fn append(body: &mut Builder, fragments: Vec<Fragment>, above: u8, config: &Config) {
    let mut firsts = FxHashMap::default();
    let place = |(index, fragment): (usize, Fragment)| {
        let first = fragment.package.clone().map_or(index, |package| *firsts.entry(package).or_insert(index));
        (first, index, fragment)
    };
    let mut placed: Vec<_> = fragments.into_iter().enumerate().map(place).collect();
    placed.sort_by_key(|&(first, ..)| first);
    for (first, index, Fragment { package, text, mut document, .. }) in placed {
        let mut above = above;
        if let Some(package) = package {
            above = (above + 1).clamp(PACKAGE_LEVEL, 6);
            if first == index {
                let span = text.slice(0..0);
                heading(body, above, &package, package_link(&package, &span, config), span);
            }
        }
        let drop_by = levels_of(&document.body).min().map_or(0, |top| (above + 1).saturating_sub(top));
        for element in document.body.elements_mut() {
            if let Kind::Heading(heading) = &mut element.kind {
                heading.level = (heading.level + drop_by).min(6);
            }
        }
        body.append(document.body);
    }
}

/// A Go package is linked by its URL, since one with no exported names is in no API file.
fn package_link(package: &str, span: &Span, config: &Config) -> Content {
    let text = Builder::build(|out| out.text_in(Kind::Code, package));
    let sources = &config.site.symbols;
    let base =
        sources.iter().filter(|source| source.kind.get_ref() == "go-api").find_map(|go| go.url.as_ref());
    let target = match base {
        Some(base) => Target::Url(format!("{base}{}", url::encode_path(package))),
        None if sources.is_empty() => return text,
        None => Target::Symbol { name: package.to_owned(), scope: None, form: SymbolForm::Explicit },
    };
    Builder::build(|out| out.wrap(Kind::link(target, span.clone()), |out| out.append(text)))
}

fn heading(out: &mut Builder, level: u8, words: &str, text: Content, span: Span) {
    let attributes = Attributes::of_anchor(heading_anchor(words, span.clone()));
    out.open_with(Kind::heading(level, HeadingKind::Section), attributes, Some(span));
    out.append(text);
    out.close();
}

/// The place and heading of a kind. A site's own kinds follow the known ones.
fn kind_heading(written: &str) -> (usize, String) {
    let words = written.trim_start_matches("kind/").replace(['-', '_'], " ");
    let folded = words.to_lowercase();
    let is_it =
        |(title, names): &(&str, &[&str])| title.to_lowercase() == folded || names.contains(&&*folded);
    if let Some(place) = KINDS.iter().position(is_it) {
        return (place, KINDS[place].0.to_owned());
    }
    (KINDS.len(), capitalize(&words))
}

fn levels_of(body: &Content) -> impl Iterator<Item = u8> {
    body.elements().filter_map(Element::heading).map(|heading| heading.level)
}

/// The folders above a file, nearest first, and last the empty name of the fragment folder.
fn folders(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(url::folder_of(name)), |folder| {
        (!folder.is_empty()).then(|| url::folder_of(folder))
    })
}
