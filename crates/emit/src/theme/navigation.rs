//! The tree of pages as HTML. What one page shows of it is bounded, however large the site.

use std::fmt::Write;
use std::ops::Range;

use crate::href;
use bindery_base::html::{escape, push_escaped};
use bindery_base::url;
use bindery_base::words::Words;
use bindery_link::{Navigation, Node, NodeId, PageId, Role, Site};
use bindery_model::Kind;

/// The page that lists every page.
pub const ALL_PAGES: &str = "_bindery/pages.html";
/// A longer list is shown through a window.
const LONGEST_LIST: usize = 150;
const WINDOW: usize = 50;

/// Which branches show their children.
enum Open<'a> {
    /// The page's own node and those above it.
    Around { path: &'a [NodeId], current: Option<NodeId> },
    /// Those within so many levels.
    Levels(usize),
    /// All, and no list is cut.
    All,
}

struct Tree<'a> {
    site: &'a Site,
    words: &'a Words,
    /// The URL of the page that shows the tree.
    from: &'a str,
    open: Open<'a>,
    out: String,
}

/// The top level, and the branches that are open around `page`.
pub fn sidebar(site: &Site, words: &Words, from: &str, page: Option<PageId>) -> String {
    let navigation = &site.navigation;
    // A print page is not in the tree; its book is.
    let node = page.and_then(|page| navigation.node_of(page).or(navigation.node_of(page.sibling(0))));
    let around = node.into_iter().flat_map(|node| [node].into_iter().chain(navigation.ancestors(node)));
    let path: Vec<NodeId> = around.chain(only_entry(site)).collect();
    Tree::render(site, words, from, Open::Around { path: &path, current: node }, Navigation::ROOT)
}

/// What the top level holds, if that is one thing, such as a book. It is always open.
fn only_entry(site: &Site) -> Option<NodeId> {
    let nodes = &site.navigation.nodes;
    let mut shown = nodes[Navigation::ROOT].children.iter().filter(|&&id| !is_hidden(site, &nodes[id]));
    shown.next().copied().filter(|_| shown.next().is_none())
}

/// A generated front page only repeats the tree, and the site's title leads to it.
fn is_hidden(site: &Site, node: &Node) -> bool {
    let is_generated_home = |page| site.unit(page).source.is_none() && page == site.home();
    node.parent == Some(Navigation::ROOT)
        && node.children.is_empty()
        && node.page.is_some_and(is_generated_home)
}

/// The pages below `page`, unless its content is a list of them already.
pub fn children(site: &Site, words: &Words, id: PageId) -> String {
    let page = site.page(id);
    let is_generated = site.unit(id).source.is_none();
    let has_contents = || page.body.elements().any(|element| matches!(element.kind(), Kind::Contents { .. }));
    let (node, levels) = match site.navigation.node_of(id) {
        _ if is_generated && (page.body.nodes().nth(1).is_some() || site.shown_on(id) != [id]) => {
            return String::new();
        }
        _ if is_generated && id == site.home() => {
            (Navigation::ROOT, 2 + usize::from(only_entry(site).is_some()))
        }
        Some(node) if page.role != Role::Front => (node, 1),
        Some(node) if !has_contents() => (node, 2),
        _ => return String::new(),
    };
    Tree::render(site, words, &page.address.url, Open::Levels(levels), node)
}

/// The whole tree, for [`ALL_PAGES`].
pub fn all_pages(site: &Site, words: &Words) -> String {
    Tree::render(site, words, ALL_PAGES, Open::All, Navigation::ROOT)
}

/// The nodes above `page`, from the top down, after the part that they stand under.
pub fn trail(site: &Site, page: PageId) -> Vec<&Node> {
    let Navigation { nodes, .. } = &site.navigation;
    let Some(own) = site.navigation.node_of(page) else { return Vec::new() };
    let mut trail: Vec<&Node> = site.navigation.ancestors(own).map(|id| &nodes[id]).collect();
    let top = trail.last().copied().unwrap_or(&nodes[own]);
    // Bounded as the sidebar is, or a long flat list would cost its square.
    let before = nodes[Navigation::ROOT].children[..=top.position].iter().rev().take(LONGEST_LIST);
    let opening = before.map(|&id| &nodes[id]).find(|node| node.is_part || node.is_separated);
    trail.extend(opening.filter(|node| node.is_part && node.position < top.position));
    trail.reverse();
    trail
}

/// Where a node leads, from the page at `from`.
pub fn href_of(from: &str, node: &Node) -> Option<String> {
    if node.page.is_some() {
        let href = href::between(from, &node.page_url);
        return Some(match &node.id {
            Some(id) => format!("{href}#{}", url::encode_fragment(id)),
            None => href,
        });
    }
    node.url.as_ref().map(|target| from_root(from, target))
}

/// An escaped URL that is absolute or starts from the site's root, as the page at `from` writes it.
pub fn from_root(from: &str, target: &str) -> String {
    if url::is_absolute(target) || target.starts_with('/') {
        return target.to_owned();
    }
    "../".repeat(from.matches('/').count()) + target
}

impl<'a> Tree<'a> {
    fn render(site: &'a Site, words: &'a Words, from: &'a str, open: Open<'a>, parent: NodeId) -> String {
        let mut tree = Tree { site, words, from, open, out: String::new() };
        tree.list(parent, 1);
        tree.out
    }

    fn node(&self, id: NodeId) -> &'a Node {
        &self.site.navigation.nodes[id]
    }

    fn list(&mut self, parent: NodeId, level: usize) {
        let children = &self.node(parent).children;
        if children.is_empty() {
            return;
        }
        let shown = self.window(parent);
        self.out.reserve(100 * shown.len());
        self.out += "<ul>";
        self.rest(children[..shown.start].last(), shown.start, "earlier-pages");
        for &child in &children[shown.clone()] {
            self.item(child, level, children.len() > LONGEST_LIST);
        }
        self.rest(children.get(shown.end), children.len() - shown.end, "more-pages");
        self.out += "</ul>";
    }

    fn window(&self, parent: NodeId) -> Range<usize> {
        let count = self.node(parent).children.len();
        let centre = match self.open {
            _ if count <= LONGEST_LIST => return 0..count,
            Open::All => return 0..count,
            Open::Levels(_) => 0,
            Open::Around { path, .. } => (path.iter().map(|&id| self.node(id)))
                .find(|node| node.parent == Some(parent))
                .map_or(0, |node| node.position),
        };
        let start = centre.saturating_sub(WINDOW / 2).min(count - WINDOW);
        start..start + WINDOW
    }

    /// Stands for the `count` entries beyond one end of a window, and leads to the `nearest` of them.
    fn rest(&mut self, nearest: Option<&NodeId>, count: usize, key: &str) {
        let Some(nearest) = nearest else { return };
        let page = href::between(self.from, ALL_PAGES);
        let text = self.words.html(key, &[("count", &count.to_string())]);
        let _ = write!(self.out, "<li class=\"rest\"><a href=\"{page}#n:{nearest}\">{text}</a></li>");
    }

    fn item(&mut self, id: NodeId, level: usize, is_in_long_list: bool) {
        let node = self.node(id);
        if is_hidden(self.site, node) {
            return;
        }
        let (is_open, is_current) = match self.open {
            Open::Around { path, current } => (path.contains(&id), current == Some(id)),
            Open::Levels(levels) => (level < levels, false),
            Open::All => (true, false),
        };
        // A closed folder with no page of its own is entered by its first page; one with none stays open.
        let target = if is_open || node.url.is_some() { Some(node) } else { self.first_page(id) };
        self.out += match node {
            Node { is_part: true, .. } => "<li class=\"part\"",
            Node { is_separated: true, children, .. } if children.is_empty() => "<li class=\"separated\"",
            Node { is_separated: true, .. } => "<li class=\"branch separated\"",
            Node { children, .. } if children.is_empty() => "<li",
            _ => "<li class=\"branch\"",
        };
        if is_in_long_list && matches!(self.open, Open::All) {
            let _ = write!(self.out, " id=\"n:{id}\"");
        }
        let is_link = target.is_some_and(|target| target.page.is_some() || target.url.is_some());
        if let Some(target) = target.filter(|_| is_link) {
            self.out += "><a href=\"";
            self.href(target);
            self.out += if is_current { "\" aria-current=\"page\">" } else { "\">" };
        } else {
            self.out += "><span>";
        }
        if let (Some(number), Open::Around { .. }) = (&node.number, &self.open) {
            let _ = write!(self.out, "<span class=\"chapter-number\">{number}</span> ");
        }
        push_escaped(&mut self.out, node.title());
        self.out += if is_link { "</a>" } else { "</span>" };
        if matches!(self.open, Open::Levels(_))
            && level == 1
            && let Some(summary) = self.site.summary_of(node)
        {
            let _ = write!(self.out, "<p>{}</p>", escape(&summary));
        }
        if is_open || target.is_none_or(|target| target.page.is_none()) {
            self.list(id, level + 1);
        }
        self.out += "</li>";
    }

    /// Every page shows many entries, so the usual one is written in place.
    fn href(&mut self, node: &Node) {
        let page = node.page.filter(|_| node.id.is_none()).map(|_| &node.page_url);
        match page.filter(|url| !url.contains('&')) {
            Some(url) => url::push_relative(&mut self.out, self.from, url),
            None => push_escaped(&mut self.out, &href_of(self.from, node).unwrap_or_default()),
        }
    }

    fn first_page(&self, id: NodeId) -> Option<&'a Node> {
        let node = self.node(id);
        node.page.map(|_| node).or_else(|| node.children.iter().find_map(|&child| self.first_page(child)))
    }
}
