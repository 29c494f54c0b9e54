//! Which pages the PDF holds, in what order, and how their headings rank.

use rustc_hash::FxHashSet;

use bindery_base::diagnostic::Fatal;
use bindery_link::{Navigation, NodeId, PageId, Role, Site};

#[derive(Default)]
pub struct Order {
    pub steps: Vec<Step>,
    pub pages: FxHashSet<PageId>,
    /// The page that is exported alone, with its chapters. `None` for a whole site.
    pub subject: Option<PageId>,
}

pub enum Step {
    /// An entry of the navigation that has no page.
    Heading {
        title: String,
        placement: Placement,
    },
    Page {
        page: PageId,
        placement: Placement,
    },
}

/// How a page's headings stand in the whole.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    /// The depth of its title in the navigation: 0 for a part, and 1 for a chapter.
    pub depth: usize,
    /// Its title is on the title page, and so is not repeated.
    pub is_subject: bool,
    /// It belongs to a book, whose levels 1 and 2 are parts and chapters.
    pub is_book: bool,
}

impl Order {
    pub fn of(site: &Site, page: Option<PageId>) -> Result<Order, Fatal> {
        let mut order = Order { subject: subject(site, page)?, ..Order::default() };
        match order.subject {
            Some(page) => {
                order.add_document(site, page, Placement { depth: 1, is_subject: true, is_book: false })
            }
            None => order.add_children(site, Navigation::ROOT, 1),
        }
        Ok(order)
    }

    fn add_children(&mut self, site: &Site, parent: NodeId, depth: usize) {
        for &id in &site.navigation.nodes[parent].children {
            let node = &site.navigation.nodes[id];
            let placement = Placement { depth: if node.is_part { 0 } else { depth }, ..Placement::default() };
            match node.page {
                Some(page) if is_bare_front_page(site, page) => {}
                Some(page) => self.add_document(site, page, placement),
                None if node.is_part || !node.children.is_empty() => {
                    self.steps.push(Step::Heading { title: node.title().to_owned(), placement });
                }
                None => {}
            }
            self.add_children(site, id, depth + 1);
        }
    }

    /// Adds a page, and the pages of a book that stand under it.
    fn add_document(&mut self, site: &Site, first: PageId, placement: Placement) {
        let unit = site.unit(first);
        let level = |page: PageId| match site.page(page).role {
            Role::Chapter { level } => level,
            _ => 0,
        };
        let pages = (0..unit.pages.len()).map(|index| first.sibling(index));
        let within = pages.filter(|&page| page > first).take_while(|&page| level(page) > level(first));
        for page in [first].into_iter().chain(within) {
            if self.pages.insert(page) {
                self.steps.push(Step::Page {
                    page,
                    placement: Placement { is_book: unit.meta.is_book, ..placement },
                });
            }
        }
    }
}

/// The page that was asked for, or else the site's only document.
pub fn subject(site: &Site, asked: Option<PageId>) -> Result<Option<PageId>, Fatal> {
    let page = match (asked, &site.config.site.pdf.page) {
        (Some(page), _) => Some(page),
        (None, Some(name)) => {
            let missing =
                || site.config.diagnostic(name, format!("there is no page `{name}` in the content"));
            Some(site.page_named(name.get_ref()).ok_or_else(missing)?)
        }
        (None, None) => {
            let pages = site.navigation.order.iter().filter(|&&page| !is_bare_front_page(site, page));
            let mut documents = pages.map(|page| page.sibling(0));
            documents.next().filter(|&first| documents.all(|other| other == first))
        }
    };
    Ok(page.map(|page| if site.page(page).role == Role::Print { page.sibling(0) } else { page }))
}

/// The front page that a site is given when it has none: a title and nothing else.
fn is_bare_front_page(site: &Site, page: PageId) -> bool {
    page == site.home() && site.unit(page).source.is_none()
}
