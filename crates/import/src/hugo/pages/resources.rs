//! The files that go with a page, which Hugo calls its resources: whether each is published, and where.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::page_tree::PageTree;
use super::permalinks::folder_for_files;
use super::{Kind, Page, field, folders_above, key_of, value};
use bindery_base::diagnostic::Span;
use bindery_base::paths::site_path;
use bindery_base::source::ContentFile;
use bindery_base::url;

/// A page that may have files below it. Its document is read only if it has some.
struct Holder<'a> {
    page: Page<'a>,
    document: &'a ContentFile,
    handling: OnceCell<Handling>,
}

/// What a page does with the files below it.
#[derive(Default)]
struct Handling {
    /// The page is not built, and takes even the files of the pages below with it.
    is_dropped: bool,
    /// Where the files in the page's language go, if they are published.
    folder: Option<String>,
    publishes_all: bool,
    /// The text of the page, if it is rendered. It publishes the files that it uses.
    text: Option<Span>,
}

impl PageTree<'_> {
    /// Each file belongs to the nearest page above it in the file's language, and that page gives it its place.
    /// A translation that lacks the file shares it, and so publishes it there even if its owner does not.
    pub fn move_files(&mut self, generated: &FxHashMap<String, bool>) {
        let (pages, assets) = (self.pages, std::mem::take(&mut self.content.assets));
        let mut holders: FxHashMap<String, Vec<Holder>> = FxHashMap::default();
        for document in self.content.documents.iter().filter(|_| !assets.is_empty()) {
            let page = pages.page(&document.name);
            holders.entry(page.key()).or_default().push(Holder { page, document, handling: OnceCell::new() });
        }
        // Each file that has an owner, by the logical path that its versions in all languages share.
        let mut owned = Vec::new();
        let mut versions: FxHashMap<String, usize> = FxHashMap::default();
        for file in &assets {
            let (rules, _, name) = pages.split(&file.name);
            let named = pages.named_language(&file.name);
            let (rules, key) =
                named.map_or_else(|| (rules, key_of(name)), |(rules, name)| (rules, key_of(&name)));
            let is_own = |holder: &&Holder| holder.page.rules.language == rules.language;
            let mut above =
                folders_above(name).filter_map(|folder| Some((folder, holders.get(&key_of(folder))?)));
            let Some((folder, translations)) = above.next() else { continue };
            let has_files = |holder: &&Holder| generated.get(&holder.document.name) != Some(&false);
            let Some(owner) = translations.iter().find(is_own).filter(has_files) else { continue };
            let Some(target) = &self.handling(owner).folder else { continue };
            let mut above = above.filter_map(|(_, translations)| translations.iter().find(is_own));
            if !above.any(|holder| self.handling(holder).is_dropped) {
                *versions.entry(key.clone()).or_default() += 1;
                owned.push((
                    file,
                    key,
                    owner,
                    translations,
                    target,
                    name[folder.len()..].trim_start_matches('/'),
                ));
            }
        }
        let published = owned.into_iter().filter_map(|(file, key, owner, translations, target, within)| {
            let publishes = |holder: &Holder| {
                let Handling { publishes_all, text, .. } = self.handling(holder);
                *publishes_all
                    || text
                        .as_ref()
                        .is_some_and(|text| uses(text.text(), within, holder.page.rules.link_hooks))
            };
            let is_published = publishes(owner) || versions[&key] == 1 && translations.iter().any(publishes);
            is_published.then(|| ContentFile { path: file.path.clone(), name: url::join(target, within) })
        });
        self.content.assets = published.collect();
    }

    fn handling<'h>(&self, holder: &'h Holder) -> &'h Handling {
        holder.handling.get_or_init(|| {
            let page = holder.page;
            let front =
                self.read(holder.document).map(|(_, front)| front).filter(|front| !front.is_malformed);
            // `sites` may keep the page from this site.
            let front = front.filter(|front| {
                value(&front.meta, "sites").is_none_or(|sites| field(sites, "matrix").is_none())
            });
            let status = front.as_ref().and_then(|front| page.status(&front.meta).ok());
            // Hugo keeps the other kinds for the site's structure, even where it does not build them.
            let is_dropped = matches!(page.kind, Kind::Page | Kind::Term)
                && !status.as_ref().is_some_and(|status| status.is_built);
            let Some((front, status)) = front.zip(status).filter(|_| !is_dropped) else {
                return Handling { is_dropped, ..Handling::default() };
            };
            let url = page.url(&front.meta, &status, self.config.site.url_style);
            Handling {
                is_dropped,
                folder: site_path("", &url::decode(folder_for_files(&url))),
                publishes_all: status.publishes_files,
                text: status.is_rendered.then_some(front.rest),
            }
        })
    }
}

/// Whether a page's text has Hugo publish its file `name`: in a shortcode, or in a link that a hook looks up.
fn uses(text: &str, name: &str, has_link_hooks: bool) -> bool {
    let calls = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
    // `{{</* a */>}}` only shows a call.
    let mut calls = calls.filter(|call| !call.trim_start_matches(['<', '%']).starts_with("/*"));
    let is_linked = || ["](", "](./", "]: "].iter().any(|start| text.contains(&format!("{start}{name}")));
    calls.any(|call| call.split(['"', ' ', '=', '\n']).any(|word| word.trim_start_matches("./") == name))
        || has_link_hooks && is_linked()
}
