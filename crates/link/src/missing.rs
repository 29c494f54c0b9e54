//! Why a reference could not be bound, and the nearest right name.

use rustc_hash::FxHashMap;

use super::{PageId, Site};
use bindery_base::config::Refusal;
use bindery_base::config::resources::{Family, Resource};
use bindery_base::diagnostic::{Code, Diagnostic, Help, Vocabulary, did_you_mean, nearest};
use bindery_base::source::Markup;
use bindery_base::url;
use bindery_model::{Reference, Target};

/// Cheap to make: rendering meets each diagnostic again, and only [`Site::explain`] looks for suggestions.
#[derive(Debug, PartialEq)]
pub enum Missing {
    /// There is no such page or file. It comes with the name in the site that was looked for.
    File {
        name: Option<String>,
    },
    /// The file exists, but is neither a page nor copied.
    Unpublished,
    Refused(Refusal),
    Anchor {
        page: PageId,
        id: String,
    },
    Symbol,
    Label,
}

/// The site's names, arranged for finding near ones.
pub struct Suggestions {
    /// The stems of each folder's files.
    folders: FxHashMap<String, Vocabulary>,
    /// Names by their last part, in lower case and without extension. Each list is sorted.
    by_stem: FxHashMap<String, Vec<String>>,
}

impl Suggestions {
    fn of(site: &Site) -> Self {
        let assets = site.content.assets.iter().map(|asset| asset.name.as_str());
        let mut names: Vec<&str> =
            site.directory.units.iter().map(|unit| &*unit.name).chain(assets).collect();
        names.sort_unstable();
        let mut folders: FxHashMap<&str, Vec<String>> = FxHashMap::default();
        let mut by_stem: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for name in names {
            folders.entry(url::folder_of(name)).or_default().push(stem(name).into());
            by_stem.entry(stem(name).to_lowercase()).or_default().push(name.into());
        }
        let folders =
            folders.into_iter().map(|(folder, stems)| (folder.into(), Vocabulary::new(stems))).collect();
        Suggestions { folders, by_stem }
    }

    /// A file of a like name in the same folder, or else of the same name in the nearest folder.
    fn nearest(&self, wrong: &str) -> Option<&str> {
        let folder = url::folder_of(wrong);
        let sibling = |like: &str| {
            self.with_stem(like, &url::join(folder, like)).find(|name| url::folder_of(name) == folder)
        };
        let shared_start = |name: &&str| name.bytes().zip(wrong.bytes()).take_while(|(a, b)| a == b).count();
        let elsewhere = self.with_stem(stem(wrong), wrong).filter(|name| kind(name) == kind(wrong));
        sibling(stem(wrong))
            .or_else(|| sibling(nearest(stem(wrong), self.folders.get(folder)?.around(stem(wrong)))?))
            .or_else(|| elsewhere.max_by_key(shared_start))
    }

    /// The names with this stem that sort nearest to `near`.
    fn with_stem<'a>(&'a self, stem: &str, near: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = self.by_stem.get(&stem.to_lowercase()).map_or(&[][..], Vec::as_slice);
        let at = names.partition_point(|name| name.as_str() < near);
        names[at.saturating_sub(50)..].iter().take(100).map(String::as_str)
    }
}

fn stem(name: &str) -> &str {
    let name = url::name_of(name);
    let is_extension = |extension: &str| extension.starts_with(|c: char| c.is_ascii_alphabetic());
    name.rsplit_once('.').filter(|(_, extension)| is_extension(extension)).map_or(name, |(stem, _)| stem)
}

/// The extension of a file, or nothing for any name that a page goes by.
fn kind(name: &str) -> &str {
    let extension = &url::name_of(name)[stem(name).len()..];
    if extension == ".html" || Markup::of(name.as_ref()).is_some() { "" } else { extension }
}

impl Site {
    /// The diagnostic of a reference on the page `from` that [`Site::resolve`] could not bind.
    pub fn explain(&self, from: PageId, reference: &Reference, missing: Missing) -> Diagnostic {
        let (written, scope) = match &reference.target {
            Target::Name(name) => return self.undefined_name(name, &reference.span),
            Target::Url(url) | Target::DocumentUrl(url) | Target::Download(url) => (url::split(url).0, None),
            Target::Id(name) | Target::Document { path: name, .. } => (name.as_str(), None),
            Target::Symbol { name, scope, .. } => (name.as_str(), scope.as_deref()),
        };
        let resource_id = self.resource_id(reference).filter(|_| written.starts_with('/'));
        let written = resource_id.unwrap_or(written);
        let diagnostic =
            |code, message| Diagnostic::new(code, reference.span.clone(), message).about(written);
        match missing {
            Missing::File { name } if resource_id.is_some() => {
                diagnostic(Code::UndefinedLink, format!("there is no page or file `{written}`"))
                    .with_help(name.and_then(|name| self.resource_help(from, reference, &name)))
            }
            Missing::File { name } => {
                diagnostic(Code::UndefinedLink, format!("there is no page or file `{written}`"))
                    .with_help(self.file_help(from, reference, written, name))
            }
            Missing::Unpublished => {
                let help = "set `repository` in site.toml to link to it in the source browser, or mount or move it to publish it";
                diagnostic(Code::UndefinedLink, format!("`{written}` exists, but is not part of the site"))
                    .with_help(help)
            }
            Missing::Refused(refusal) => refusal.diagnostic(written, &reference.span),
            Missing::Anchor { page, id } => {
                let ids = self.unit(page).vocabulary().around(&id);
                let is_own = written.is_empty() || matches!(reference.target, Target::Id(_));
                let place = if is_own { "this document".into() } else { format!("`{written}`") };
                let help = did_you_mean(&id, ids.clone()).or_else(|| reworded(&id, ids));
                diagnostic(Code::UndefinedAnchor, format!("{place} has no id `{id}`"))
                    .about(format!("{}#{id}", if is_own { "" } else { written }))
                    .with_help(help)
            }
            Missing::Symbol => self.symbols.explain(written, scope, &reference.span),
            Missing::Label => {
                diagnostic(Code::UndefinedLabel, format!("the link label `{written}` is not defined"))
                    .with_help(format!("add a line `[{written}]: URL`, or write `\\[` for a plain bracket"))
            }
        }
    }

    /// The resource id that a reference was written with. The front end has made a path of it.
    fn resource_id<'a>(&self, reference: &'a Reference) -> Option<&'a str> {
        Resource::of(&reference.span.file.path, &self.config.site.collection)?;
        let written = reference.span.text();
        let rest =
            ["xref:", "<<", "image::", "image:"].iter().find_map(|start| written.strip_prefix(start))?;
        rest.split(['[', '#', ',', '>']).next()
    }

    /// Suggests a resource whose name is like `wanted`, and whose file is of the same kind.
    fn resource_help(&self, from: PageId, reference: &Reference, wanted: &str) -> Option<Help> {
        let collections = &self.config.site.collection;
        let found = self.derived.suggestions.get_or_init(|| Suggestions::of(self)).nearest(wanted)?;
        let file =
            self.asset_named(found).or_else(|| self.unit(self.page_named(found)?).source.as_deref())?;
        let found = Resource::of(file, collections)
            .filter(|found| (found.family == Some(Family::Page)) == wanted.ends_with(".adoc"))?;
        // An id in a navigation file starts from that file, and one in a partial from the page.
        let written_in = Resource::of(&reference.span.file.path, collections)?;
        let page = self.unit(from).source.as_ref().filter(|_| written_in.family.is_some());
        let start = page.and_then(|page| Resource::of(page, collections)).unwrap_or(written_in);
        let usual = if reference.span.text().starts_with("image:") { Family::Image } else { Family::Page };
        Some(Help::replace(self.resource_id(reference)?, &found.id_in(&start, usual)?))
    }

    fn file_help(
        &self,
        from: PageId,
        reference: &Reference,
        written: &str,
        name: Option<String>,
    ) -> Option<Help> {
        let suggestions = self.derived.suggestions.get_or_init(|| Suggestions::of(self));
        let wanted = name.unwrap_or_else(|| url::decode(written).into_owned());
        if suggestions.folders.contains_key(&wanted) {
            return Some("that folder has no `index` or `README` page".into());
        }
        let beyond = self.place_from_root(from, written, Some(&reference.span.file.path));
        let sibling = beyond.filter(|place| place.starts_with("../")).map(|place| {
            let site = super::siblings::site_of(&place);
            format!("if a site is published beside this one, add `{site}` to `external-paths` in site.toml")
        });
        let Some(found) = suggestions.nearest(&wanted) else {
            let help = "if another site serves this path, add it to `external-paths` in site.toml";
            return sibling.or(written.starts_with('/').then(|| help.into())).map(Help::from);
        };
        let writer = self
            .content
            .name_of(&reference.span.file.path)
            .filter(|_| matches!(reference.target, Target::Url(_)));
        let start = writer.as_deref().unwrap_or(&self.unit(from).name);
        let path = if written.starts_with('/') { format!("/{found}") } else { url::relative(start, found) };
        let help = Help::replace(written, &path);
        Some(Help { text: sibling.map(|other| format!("{help} Or, {other}")).or(help.text), ..help })
    }
}

/// An id that gained or lost words at its end, as when a heading is reworded.
fn reworded<'a>(wrong: &str, ids: impl Iterator<Item = &'a str>) -> Option<Help> {
    let is_like =
        |id: &&str| id.len().min(wrong.len()) >= 6 && (id.starts_with(wrong) || wrong.starts_with(id));
    let like = ids.filter(is_like).min_by_key(|id| (id.len().abs_diff(wrong.len()), *id));
    like.map(|id| Help::replace(wrong, id))
}
