//! Reading a page that another generator wrote.

use std::convert::Infallible;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::LazyLock;

use html5gum::Tokenizer;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use regex::Regex;
use rustc_hash::FxBuildHasher;

use super::reading::{Link, Reading, Recorder};
use super::tags::{OpenTags, Tag, refresh_url};
use bindery_highlight::has_grammar;

/// The ids that generators make for their own links and layout.
static GENERATED_ID: LazyLock<Regex> = LazyLock::new(|| {
    let numbered = "id|index-|cb|hl-|line-|L-?|tab-?set-?|tabs?-|panel-|sd-tab-item-|_tabs_|_indexterm_|CO";
    let prefixes = "__|fn:|fnref|fr-|footnote-|_footnote|wavedrom";
    let whole = "header|content|preamble|footnotes|author|email|revnumber|revdate|revremark";
    Regex::new(&format!("^(({numbered})[0-9]|{prefixes}|({whole})$)")).expect("it is valid")
});

#[derive(Default)]
pub struct OldPage {
    pub reading: Reading,
    /// The URL of the next page.
    pub next: Option<String>,
    /// The URL that the page sends its readers on to, if it does.
    pub forwards_to: Option<String>,
    pub containers: Vec<Container>,
    /// It has teasers of other pages, which each generator words in its own way.
    pub lists_posts: bool,
}

/// An element that may hold the page's content and nothing else, with the numbers of what lies within it.
#[derive(Clone)]
pub struct Container {
    /// A hash of its name, id, classes and depth, which a theme keeps from page to page.
    pub kind: u64,
    role: Role,
    pub passages: Range<usize>,
    pub ids: Range<usize>,
    pub links: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Main,
    Article,
    Other,
}

#[derive(Default)]
struct Reader {
    page: OldPage,
    out: Recorder,
    open: OpenTags,
    containers: Vec<Container>,
    /// The number of each open container, and how many elements lie around it.
    open_containers: Vec<(usize, usize)>,
    /// The passages that are top-level headings.
    titles: Vec<usize>,
    /// The look of the first coloured word of the current listing.
    first_colour: Option<String>,
    /// The last tag was that of a callout's icon, after which Asciidoctor repeats the number.
    follows_callout: bool,
    /// The URL that the page names as its proper one.
    canonical: Option<String>,
}

pub fn read(html: &[u8]) -> OldPage {
    let (mut reader, mut tag) = (Reader::default(), Tag::default());
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: html5gum::Span<()>| {
        let text = String::from_utf8_lossy;
        match event {
            CallbackEvent::OpenStartTag { name } => tag = Tag { name: text(name).into(), ..Tag::default() },
            CallbackEvent::AttributeName { name } => tag.attributes.push((text(name).into(), String::new())),
            CallbackEvent::AttributeValue { value } => tag.attributes.last_mut()?.1 += &text(value),
            CallbackEvent::CloseStartTag { self_closing } => {
                reader.start(Tag { is_self_closing: self_closing, ..std::mem::take(&mut tag) })
            }
            CallbackEvent::EndTag { name } => reader.end(&text(name)),
            CallbackEvent::String { value } if !reader.out.setting.is_unseen => reader.text(&text(value)),
            _ => {}
        }
        None::<Infallible>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
    let canonical = reader.canonical.take();
    let mut page = reader.finish();
    // A page that shows nothing may forward by a script.
    if page.reading.passages.is_empty() && memchr::memmem::find(html, b"location").is_some() {
        page.forwards_to = page.forwards_to.or(canonical);
    }
    page
}

impl Reader {
    fn counts(&self) -> [usize; 3] {
        let reading = &self.out.reading;
        [reading.passages.len(), reading.public_ids.len(), reading.links.len()]
    }

    fn is_in_block(&self) -> bool {
        self.open.enclosing().any(|open| open.name == "div")
    }

    fn start(&mut self, tag: Tag) {
        self.open.make_way(&tag, &mut self.out);
        self.note_navigation(&tag);
        self.note_colour(&tag);
        let around = self.out.setting;
        if let Some(id) = tag.get("id").or(tag.get("name").filter(|_| tag.name == "a")) {
            let is_section = matches!(&*tag.name, "section" | "h2" | "h3" | "h4" | "h5" | "h6" | "h7");
            let is_note = tag.has_class("footnote-definition") || tag.has_class("footnote");
            let is_generated = (!is_section || id.starts_with("index-")) && GENERATED_ID.is_match(id)
                || id.contains("hahahugoshortcode");
            let is_control = tag.name == "input" || matches!(tag.get("role"), Some("tab" | "tabpanel"));
            // Beside the id of a C++ declaration, Sphinx keeps those that it gave before version 2.
            let is_former = tag.name == "span"
                && !id.starts_with("_CPPv4")
                && self.open.enclosing().next().is_some_and(|it| it.name == "dt" && it.has_class("cpp"));
            let is_own = is_control || is_note || is_generated || is_former;
            let within = tag.setting(around);
            self.out.id(id, !is_own && !within.is_unseen && !within.is_supplied && !id.is_empty());
        }
        let role = match &*tag.name {
            "article" => Some(Role::Article),
            name if name == "main" || tag.get("role") == Some("main") => Some(Role::Main),
            name => (name == "div").then_some(Role::Other),
        };
        if let Some(role) = role {
            let kind =
                FxBuildHasher.hash_one((&tag.name, tag.get("id"), tag.get("class"), self.open.depth()));
            let [passages, ids, links] = self.counts().map(|at| at..usize::MAX);
            self.open_containers.push((self.containers.len(), self.open.depth()));
            self.containers.push(Container { kind, role, passages, ids, links });
        }
        self.titles.extend((tag.name == "h1").then(|| self.out.position()));
        let is_display_math = tag.name == "div" && (tag.has_class("math") || tag.has_class("arithmatex"));
        self.out.current.has_drawn_formula |= is_display_math || tag.name == "math" || tag.has_class("katex");
        self.out.current.has_icon |= tag.name == "span" && tag.has_class("twemoji");

        let is_in_note = || self.open.enclosing().next().is_some_and(|parent| parent.has_class("footnote"));
        let leads_back = |href: &str| href.starts_with("#_footnoteref_") || href.starts_with("#fr-");
        let is_unseen = match &*tag.name {
            "b" => self.follows_callout,
            "sup" => tag.has_class("footnote") || tag.has_class("footnoteref"),
            "span" => tag.has_class("label") && is_in_note(),
            // A sidebar repeats every page's title on every page.
            "a" => around.is_supplied || tag.get("href").is_some_and(leads_back),
            _ => false,
        };
        self.follows_callout = tag.name == "i" && tag.has_class("conum");
        self.open.start(tag, is_unseen, &mut self.out);
    }

    fn text(&mut self, text: &str) {
        // The tokenizer gives what `<noscript>` holds as text, and a redirect may have its `<meta>` tag there.
        if self.open.enclosing().next().is_some_and(|tag| tag.name == "noscript")
            && !self.is_in_block()
            && let Some(end) = text.find('>')
        {
            self.page.forwards_to =
                self.page.forwards_to.take().or(read(&text.as_bytes()[..=end]).forwards_to);
        }
        // Asciidoctor writes a checkbox as a character, and adds to the title of a man page.
        let is_in = |class| self.open.enclosing().any(|tag| tag.has_class(class));
        let text = text.strip_prefix(['✓', '❏']).filter(|_| is_in("checklist")).unwrap_or(text);
        let text = text
            .strip_suffix(" Manual Page")
            .filter(|_| self.out.setting.is_heading && is_in("manpage"))
            .unwrap_or(text);
        self.out.text(text);
    }

    fn end(&mut self, name: &str) {
        self.open.end(name, &mut self.out);
        let (depth, counts) = (self.open.depth(), self.counts());
        while let Some((number, _)) = self.open_containers.pop_if(|(_, around)| *around >= depth) {
            let container = &mut self.containers[number];
            [container.passages.end, container.ids.end, container.links.end] = counts;
        }
    }

    fn note_navigation(&mut self, tag: &Tag) {
        let is_in_next = || self.open.enclosing().next().is_some_and(|parent| parent.has_class("next"));
        match &*tag.name {
            "link" if tag.get("rel") == Some("canonical") => {
                self.canonical = tag.get("href").map(String::from)
            }
            "a" | "link" if self.page.next.is_none() => {
                let is_next = tag.words("rel").any(|word| word == "next") || is_in_next();
                self.page.next = tag.get("href").filter(|_| is_next).map(String::from);
            }
            // Within a block it is an author's own, and part of the page's content.
            "meta"
                if !self.is_in_block()
                    && tag.get("http-equiv").is_some_and(|name| name.eq_ignore_ascii_case("refresh")) =>
            {
                self.page.forwards_to = tag.get("content").and_then(refresh_url).map(String::from);
            }
            _ => {}
        }
    }

    /// A listing is highlighted if its words have several looks, or if a script will colour it by its language.
    fn note_colour(&mut self, tag: &Tag) {
        if tag.name == "pre" {
            self.first_colour = None;
        } else if !self.out.setting.is_code || self.out.current.is_highlighted {
        } else if tag.name == "code" {
            let language = tag.words("class").find_map(|class| class.strip_prefix("language-"));
            self.out.current.is_highlighted = language.is_some_and(has_grammar);
        } else if let Some(look) = tag.get("class").or(tag.get("style")).filter(|_| tag.name == "span")
            && !matches!(look, "w" | "n" | "err" | "go" | "line" | "cl" | "ln" | "hll" | "boring" | "linenos")
            && !look.contains("display:")
            && self.first_colour.get_or_insert_with(|| look.to_owned()) != look
        {
            // Sphinx guesses that a listing with no language is Python.
            self.out.current.is_highlighted =
                !self.open.enclosing().any(|it| it.has_class("highlight-default"));
        }
    }

    /// Takes all that lies outside the page's content as the theme's.
    fn finish(mut self) -> OldPage {
        self.out.end_passage();
        let all = || 0..usize::MAX;
        let mut content = &Container { kind: 0, role: Role::Main, passages: all(), ids: all(), links: all() };
        let (mut reading, mut containers) = (self.out.reading, self.containers);
        let articles = containers.iter().filter(|container| container.role == Role::Article).count();
        let mut teasers = Vec::new();
        for container in containers.iter().filter(|it| it.role != Role::Other && !it.passages.is_empty()) {
            // An article without the title may be one of a list, or an author's own.
            let mut titles = self.titles.iter().filter(|title| content.passages.contains(title)).peekable();
            // A theme may repeat the title above the article, for print.
            let key = |at: &usize| reading.passages.get(*at).map(|passage| &passage.key);
            let is_whole = match titles.peek().copied() {
                Some(first) => {
                    titles.any(|title| container.passages.contains(title) && key(title) == key(first))
                }
                None => articles == 1,
            };
            let mut links = reading.links.iter().take(container.links.end).skip(container.links.start);
            let is_in_heading = |link: &Link| {
                reading
                    .passages
                    .get(link.passage)
                    .is_some_and(|it| it.setting.is_heading && !link.stands_alone)
            };
            if !is_whole && container.role == Role::Article {
                teasers.extend(links.any(is_in_heading).then(|| container.clone()));
            } else if content.passages.contains(&container.passages.start) {
                content = container;
            }
        }
        let Container { passages, ids, links, .. } = content.clone();
        for (number, passage) in reading.passages.iter_mut().enumerate() {
            passage.setting.is_supplied |= !passages.contains(&number);
        }
        // Material for MkDocs titles a folder's page so if that has no heading.
        let first_title = self.titles.iter().find(|title| passages.contains(title));
        if let Some(title) = first_title.and_then(|&title| reading.passages.get_mut(title)) {
            title.setting.is_supplied |= matches!(&*title.key, "Index" | "Home");
        }
        // A theme may put the page's title above a heading that has the same words.
        for &title in &self.titles {
            if let Some([title, next]) = reading.passages.get_mut(title..title + 2) {
                title.setting.is_supplied |=
                    next.setting.is_heading && !next.setting.is_supplied && title.key == next.key;
            }
        }
        reading.public_ids.truncate(ids.end);
        reading.public_ids.drain(..ids.start);
        reading.links.truncate(links.end);
        reading.links.drain(..links.start);
        let within = |range: &Range<usize>, outer: &Range<usize>, length: usize| {
            let shift = |at: usize| at.saturating_sub(outer.start).min(length);
            shift(range.start)..shift(range.end)
        };
        for container in containers.iter_mut().chain(&mut teasers) {
            container.ids = within(&container.ids, &ids, reading.public_ids.len());
            container.links = within(&container.links, &links, reading.links.len());
        }
        let lists_posts = !teasers.is_empty();
        if lists_posts {
            containers.clear();
        }
        for teaser in teasers.into_iter().rev() {
            reading
                .passages
                .iter_mut()
                .take(teaser.passages.end)
                .skip(teaser.passages.start)
                .for_each(|it| it.setting.is_supplied = true);
            reading.links.drain(within(&teaser.links, &all(), reading.links.len()));
            reading.public_ids.drain(within(&teaser.ids, &all(), reading.public_ids.len()));
        }
        OldPage { reading, containers, lists_posts, ..self.page }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_mutation::mutate;

    #[test]
    fn damaged_html_is_read_and_every_place_is_a_passage_or_the_end() {
        let mut random = fastrand::Rng::with_seed(23);
        let sample = "<nav><a href=a>x</a></nav><main id=m><article><h1 id=t>é</h1><p>a<a href=#t>b</a><li>c\
                      <pre><span class=k>d</span></pre></article><article><img src=i></article></main><p id=z>e";
        for _ in 0..3000 {
            let Reading { passages, ids, public_ids, links } =
                read(mutate(&mut random, sample).as_bytes()).reading;
            assert!(public_ids.iter().all(|id| ids[id] <= passages.len()));
            assert!(links.iter().all(|link| link.passage <= passages.len()));
        }
    }
}
