//! Pages that show other pages: a front page that repeats the first, and one that holds them all, to print.

use std::sync::Arc;

use super::{PageId, Published, Role, Site, Unit};
use bindery_base::diagnostic::Span;
use bindery_model::{Content, Document, Meta, Summary};

impl Site {
    /// The pages whose content stands on `page`, in order.
    pub fn shown_on(&self, page: PageId) -> Vec<PageId> {
        match self.directory.shown_as_front {
            _ if Some(page) == self.directory.print_page => self.navigation.order.clone(),
            Some(first) if page == self.home() => vec![first],
            _ if self.page(page).role == Role::Print => {
                (0..self.unit(page).pages.len()).map(|index| page.sibling(index)).collect()
            }
            _ => vec![page],
        }
    }

    pub(super) fn add_repeating_pages(&mut self, summary: Option<&Summary>) {
        let config = self.config.clone();
        let mut listed = summary.iter().flat_map(|summary| &summary.entries);
        let first = listed.find_map(|entry| self.page_named(&self.content.name_of(&entry.file()?)?));
        let named = config.site.navigation.front_page.as_ref().and_then(|name| self.page_named(name));
        let Some(first) = named.or(first.filter(|_| config.site.files.listed_only)) else {
            return;
        };
        if self.add_empty_page("index.html", &self.page(first).title.clone(), Role::Article).is_some() {
            // Links to the front page may name the ids of the page that it shows.
            self.directory.names.insert("index.html".into(), Published::Page(first));
            self.directory.shown_as_front = Some(first);
        }
        if config.site.navigation.print_page {
            let title = self.title().to_owned();
            self.directory.print_page = self.add_empty_page("print.html", &title, Role::Print);
        }
    }

    /// `None` if an author has written a page there.
    fn add_empty_page(&mut self, path: &str, title: &str, role: Role) -> Option<PageId> {
        if self.directory.files.contains_key(path)
            || self.content.assets.iter().any(|asset| asset.name == path)
        {
            return None;
        }
        let document = Document {
            meta: Meta { title: Some(title.to_owned()), ..Meta::default() },
            ..Document::default()
        };
        let mut unit =
            Unit::generated(path.into(), document, Span::new(&self.config.file, 0..0), &self.config);
        let page = &mut unit.pages[0];
        (page.role, page.body) = (role, Content::default());
        let file = page.address.file.clone();
        self.add(Arc::new(unit));
        self.page_in_file(&file)
    }
}
