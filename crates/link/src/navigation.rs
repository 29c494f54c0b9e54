//! The tree of pages: from `SUMMARY.md`, or else from folders, weights and natural order.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::{Destination, PageId, Role, Site};
use bindery_base::config::{Config, NavigationItem};
use bindery_base::diagnostic::Diagnostic;
use bindery_base::order::natural;
use bindery_base::text::capitalize;
use bindery_base::url;
use bindery_model::{Reference, Summary, SummaryEntry, Target};

/// An index into [`Navigation::nodes`].
pub type NodeId = usize;

#[derive(Debug, Default)]
pub struct Node {
    /// Plain text. While the tree is being built, `None` stands for the page's own title.
    title: Option<String>,
    /// Such as `2.1.`, in a site that numbers its chapters.
    pub number: Option<String>,
    pub page: Option<PageId>,
    /// That page's URL. Every page shows many nodes, so each holds what is shown of it.
    pub page_url: String,
    /// An id on that page.
    pub id: Option<String>,
    /// A link out of the site, for a node with no page.
    pub url: Option<String>,
    /// A heading of `SUMMARY.md`. It has no children: it stands over the siblings that follow.
    pub is_part: bool,
    /// It follows a `---` of `SUMMARY.md`, which ends the part before it.
    pub is_separated: bool,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    /// Its place among its parent's children.
    pub position: usize,
}

impl Node {
    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or("")
    }
}

#[derive(Default)]
pub struct Navigation {
    /// The first is the root, which is not shown.
    pub nodes: Vec<Node>,
    /// The pages in reading order.
    pub order: Vec<PageId>,
    /// For each page in the tree: its first node, and its place in `order`.
    places: FxHashMap<PageId, (NodeId, usize)>,
    /// The front page, if an author wrote it. Reading starts there even if the tree lacks it.
    start: Option<PageId>,
}

impl Site {
    /// The description that an author gave to the page of a node, as plain text.
    pub fn summary_of(&self, node: &Node) -> Option<String> {
        let page = node.page.filter(|page| page.page == 0 && node.id.is_none())?;
        let unit = self.unit(page);
        if unit.meta.summary.is_some() {
            return unit.meta.summary.clone();
        }
        let description = unit.meta.description.as_ref().filter(|_| unit.source.is_some())?;
        // Where it is Markdown, it leads the page.
        let lead = self.page(page).body.nodes().elements().take(3).find(|it| it.has_class("lead"));
        Some(lead.map_or(description.clone(), |lead| lead.children().plain_text()))
    }
}

impl Navigation {
    pub const ROOT: NodeId = 0;

    pub(super) fn build(site: &Site, summary: Option<&Summary>) -> (Navigation, Vec<Diagnostic>) {
        let mut navigation = Navigation { nodes: vec![Node::default()], ..Navigation::default() };
        let mut diagnostics = Vec::new();
        let documents = site.listed_pages().filter(|&page| {
            page.page == 0 && &*site.page(page).path != "404.html" && Some(page) != site.print_page()
        });
        match summary {
            None => navigation.add_folders(site, documents),
            Some(summary) => {
                let listed = navigation.add_summary(site, summary, &mut diagnostics);
                // An author cannot be asked to list the pages that are generated.
                let generated = |page: &PageId| site.unit(*page).source.is_none() && *page != site.home();
                navigation.add_folders_under(
                    site,
                    documents.filter(generated).filter(|page| !listed.contains_key(page)),
                    &listed,
                );
            }
        }
        navigation.settle();
        for node in &mut navigation.nodes {
            let Some(page) = node.page.map(|page| site.page(page)) else { continue };
            node.title.get_or_insert_with(|| page.title.clone());
            node.page_url = page.address.url.to_string();
        }
        if let Some(&place) = site.directory.shown_as_front.and_then(|page| navigation.places.get(&page)) {
            navigation.places.insert(site.home(), place);
        }
        navigation.start = site.unit(site.home()).source.is_some().then(|| site.home());
        (navigation, diagnostics)
    }

    pub fn node_of(&self, page: PageId) -> Option<NodeId> {
        self.places.get(&page).map(|place| place.0)
    }

    pub fn previous(&self, page: PageId) -> Option<PageId> {
        self.order.get(self.places.get(&page)?.1.checked_sub(1)?).copied()
    }

    pub fn next(&self, page: PageId) -> Option<PageId> {
        let next =
            self.places.get(&page).map(|place| place.1 + 1).or((self.start == Some(page)).then_some(0));
        self.order.get(next?).copied()
    }

    /// The nodes above `node`, nearest first, without the root.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.nodes[node].parent, |&node| self.nodes[node].parent)
            .filter(|&node| node != Self::ROOT)
    }

    fn add(&mut self, parent: NodeId, node: Node) -> NodeId {
        let id = self.nodes.len();
        self.nodes.push(Node { parent: Some(parent), ..node });
        self.nodes[parent].children.push(id);
        id
    }

    /// Puts the parts and chapters of a book under the node of its front page.
    fn add_chapters(&mut self, site: &Site, front: PageId, node: NodeId) {
        let mut open = vec![(0, node)];
        for (index, page) in site.unit(front).pages.iter().enumerate() {
            let Role::Chapter { level } = page.role else { continue };
            open.retain(|&(above, _)| above < level);
            let parent = open.last().map_or(node, |&(_, parent)| parent);
            open.push((
                level,
                self.add(parent, Node { page: Some(front.sibling(index)), ..Node::default() }),
            ));
        }
    }

    /// Returns the node of each page listed.
    fn add_summary(
        &mut self,
        site: &Site,
        summary: &Summary,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> FxHashMap<PageId, NodeId> {
        diagnostics.extend(summary.diagnostics.iter().cloned());
        let mut listed = FxHashMap::default();
        let mut open = vec![Self::ROOT];
        // How many items each open list has had.
        let mut counts: Vec<usize> = Vec::new();
        for entry in &summary.entries {
            let title = Some(entry.title.clone()).filter(|title| !title.is_empty());
            let mut node = Node { title, is_part: entry.is_part && entry.link.is_none(), ..Node::default() };
            node.is_separated = entry.is_separated;
            if entry.is_item && site.config.site.navigation.numbered {
                counts.resize(entry.depth + 1, 0);
                counts[entry.depth] += 1;
                node.number = Some(counts.iter().map(|count| format!("{count}.")).collect());
            }
            if let Some(link) = &entry.link {
                match site.resolve(site.home(), link, false) {
                    Ok(Destination::Page { page, id, .. }) => {
                        let short_title = || site.unit(page).meta.text("navtitle").map(String::from);
                        node.title = node.title.or_else(short_title);
                        (node.page, node.id) = (Some(page), id.map(String::from))
                    }
                    Ok(Destination::Outside(url)) => node.url = Some(url.into_owned()),
                    Ok(Destination::Sibling(url)) => node.url = Some(url),
                    Ok(Destination::File { name, .. }) => {
                        node.url = Some(url::encode_path(&name).into_owned())
                    }
                    Ok(Destination::Symbol(_) | Destination::Text) => {}
                    Err(missing) => diagnostics.push(site.explain(site.home(), link, missing)),
                }
            }
            open.truncate(entry.depth + 1);
            let page = node.page;
            let id = self.add(open[open.len() - 1], node);
            open.push(id);
            if let Some(page) = page.filter(|page| *listed.entry(*page).or_insert(id) == id && page.page == 0)
            {
                self.add_chapters(site, page, id);
            }
        }
        listed
    }

    fn add_folders(&mut self, site: &Site, documents: impl Iterator<Item = PageId>) {
        self.add_folders_under(site, documents, &FxHashMap::default());
    }

    /// Adds documents by their folders. A folder whose own page is `listed` already grows there.
    fn add_folders_under(
        &mut self,
        site: &Site,
        documents: impl Iterator<Item = PageId>,
        listed: &FxHashMap<PageId, NodeId>,
    ) {
        let first_new = self.nodes.len();
        let mut folders = FxHashMap::from_iter([("", Self::ROOT)]);
        let mut keys = FxHashMap::default();
        let mut books = Vec::new();
        for page in documents {
            let path = &*site.page(page).path;
            let (folder, name) = (url::folder_of(path), url::name_of(path).trim_end_matches(".html"));
            let parent = self.folder_node(site, folder, &mut folders, &mut keys, listed);
            let node = if name == "index" && parent != Self::ROOT {
                parent
            } else {
                self.add(parent, Node::default())
            };
            let mut values = site.unit(page).meta.values.iter();
            let short_title = values
                .find(|(key, _)| key.eq_ignore_ascii_case("linkTitle"))
                .and_then(|(_, title)| title.as_str());
            (self.nodes[node].page, self.nodes[node].title) =
                (Some(page), short_title.filter(|title| !title.is_empty()).map(String::from));
            let weight =
                if page == site.home() { Some(f64::NEG_INFINITY) } else { site.unit(page).meta.weight };
            keys.entry(node).or_insert((None, name)).0 = weight;
            books.extend(site.unit(page).meta.is_book.then_some((page, node)));
        }
        let compare = |a: &NodeId, b: &NodeId| match (keys.get(a), keys.get(b)) {
            (Some(a), Some(b)) => by_weight(a.0, b.0).then_with(|| natural(a.1, b.1)),
            // What `SUMMARY.md` lists keeps its order, and comes first.
            _ => (*a >= first_new).cmp(&(*b >= first_new)),
        };
        for &folder in folders.values() {
            self.nodes[folder].children.sort_by(compare);
        }
        books.into_iter().for_each(|(page, node)| self.add_chapters(site, page, node));
    }

    fn folder_node<'a>(
        &mut self,
        site: &Site,
        folder: &'a str,
        folders: &mut FxHashMap<&'a str, NodeId>,
        keys: &mut FxHashMap<NodeId, (Option<f64>, &'a str)>,
        listed: &FxHashMap<PageId, NodeId>,
    ) -> NodeId {
        if let Some(&node) = folders.get(folder) {
            return node;
        }
        let own_page = site.page_named(&url::join(folder, "index.html"));
        let node = own_page.and_then(|page| listed.get(&page).copied()).unwrap_or_else(|| {
            let parent = self.folder_node(site, url::folder_of(folder), folders, keys, listed);
            let name = url::name_of(folder);
            let title = if is_within_reference(site, folder) { name.to_owned() } else { folder_title(name) };
            let node = self.add(parent, Node { title: Some(title), ..Node::default() });
            keys.insert(node, (None, name));
            node
        });
        folders.insert(folder, node);
        node
    }

    /// Records positions and the reading order.
    fn settle(&mut self) {
        let mut pending = vec![(Self::ROOT, 0)];
        while let Some((id, position)) = pending.pop() {
            let node = &mut self.nodes[id];
            node.position = position;
            if let Some(page) = node.page.filter(|page| !self.places.contains_key(page)) {
                self.places.insert(page, (id, self.order.len()));
                self.order.push(page);
            }
            pending
                .extend(node.children.iter().enumerate().rev().map(|(position, &child)| (child, position)));
        }
    }
}

/// The summary that `[navigation]` gives, if it has items.
pub(super) fn summary_of_settings(config: &Config) -> Option<Summary> {
    let navigation = &config.site.navigation;
    let entry = |(depth, item): (usize, &NavigationItem)| SummaryEntry {
        title: item.title.clone(),
        link: (item.link.as_ref()).map(|link| Reference {
            target: Target::DocumentUrl(link.get_ref().clone()),
            span: config.span(link),
        }),
        is_part: false,
        is_separated: false,
        is_item: true,
        depth,
    };
    let entries = navigation.all_items().into_iter().map(entry).collect();
    navigation.items.is_some().then(|| Summary { entries, ..Summary::default() })
}

/// Weighted pages come first.
fn by_weight(a: Option<f64>, b: Option<f64>) -> Ordering {
    a.unwrap_or(f64::INFINITY).total_cmp(&b.unwrap_or(f64::INFINITY))
}

/// Whether a symbol source made the folder, whose name is then part of a symbol's, as in `text/template`.
fn is_within_reference(site: &Site, folder: &str) -> bool {
    let tops = site.config.site.symbols.iter().filter_map(|source| source.pages.as_ref());
    tops.filter_map(|top| site.config.site_path(top).ok()).any(|top| folder.starts_with(&format!("{top}/")))
}

/// `code-gen` is shown as "Code gen".
fn folder_title(name: &str) -> String {
    capitalize(&name.replace(['-', '_'], " "))
}
