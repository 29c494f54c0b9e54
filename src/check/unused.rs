//! Pages that nothing leads to, and images that nothing uses. Both checks are off unless a site asks.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::ContentFile;
use bindery_base::url;
use bindery_link::releases::is_written;
use bindery_link::{Destination, Moved, PageId, Site};
use bindery_model::{Html, HtmlValue, Kind, Target};
use bindery_symbols::Location;

/// Browsers ask for these without being told to.
const WELL_KNOWN: &[&str] = &["favicon.ico", "apple-touch-icon.png"];

pub fn diagnostics(site: &Site) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    if site.config.severity(Code::OrphanPage).is_some() {
        diagnostics.extend(orphan_pages(site));
    }
    if site.config.severity(Code::UnusedImage).is_some() {
        diagnostics.extend(unused_images(site));
    }
    diagnostics
}

fn orphan_pages(site: &Site) -> Vec<Diagnostic> {
    let mut reached: FxHashSet<PageId> = site.report().linked.iter().map(|page| page.sibling(0)).collect();
    reached.insert(site.home());
    // Without `SUMMARY.md` the navigation lists every page, and so says nothing of any.
    if site.content.summary.is_some() {
        reached.extend(site.navigation.order.iter().map(|page| page.sibling(0)));
    }
    for from in site.pages().filter(|&page| is_written(site, page)) {
        site.page(from).references(&mut |link, _| {
            if matches!(link.target, Target::Symbol { .. } | Target::Name(_))
                && let Ok(Destination::Symbol(symbol)) = site.resolve(from, link, false)
                && let Location::Page { path, .. } = site.symbols.get(symbol).location
            {
                let page = site.page_named(path).filter(|page| !page.shares_document_with(from));
                reached.extend(page.map(|page| page.sibling(0)));
            }
        });
    }
    let reader = site.sources.reader();
    let diagnostic = |page: PageId| {
        let unit = site.unit(page);
        // With its text, so that a comment in it can allow this.
        let span =
            reader.read(unit.source.as_ref()?).map_or(unit.span.clone(), |file| Span::new(&file, 0..0));
        Some(Diagnostic::new(Code::OrphanPage, span, format!("no other page links to `{}`", unit.name)))
    };
    let is_orphan = |page: &PageId| {
        *page == page.sibling(0) && !reached.contains(page) && &*site.page(*page).path != "404.html"
    };
    site.pages().filter(is_orphan).filter_map(diagnostic).collect()
}

fn unused_images(site: &Site) -> Vec<Diagnostic> {
    let media_type = |name: &str| mime_guess::from_path(name).first_or_octet_stream();
    let mut unused: Vec<_> = (site.content.assets.iter())
        .filter(|file| media_type(&file.name).type_() == "image" && !WELL_KNOWN.contains(&&*file.name))
        .filter(|file| !site.report().files.contains_key(&file.name))
        .collect();
    if !unused.is_empty() {
        let named = names_outside_links(site);
        unused.retain(|file| !named.contains(url::name_of(&file.name)));
    }
    let diagnostic = |file: &ContentFile| {
        Diagnostic::new(Code::UnusedImage, Span::of_path(&file.path), format!("nothing uses `{}`", file.name))
    };
    unused.into_iter().map(diagnostic).collect()
}

/// The file names in what the linker does not read: settings, front matter, templates, style sheets,
/// scripts and copied pages. Their paths cannot all be followed, so the last name decides.
fn names_outside_links(site: &Site) -> FxHashSet<String> {
    let (config, reader) = (&site.config, site.sources.reader());
    let mut names = FxHashSet::default();
    let mut add = |text: &str| {
        // A name with a space in it is whole between quotes.
        let words = text.split(|c: char| c.is_whitespace() || "\"'`()<>=,;?#\\".contains(c));
        let paths = words.chain(text.split(['"', '\'', '\n'])).filter(|word| word.contains('.'));
        names.extend(paths.map(|path| url::decode(url::name_of(path)).into_owned()));
    };
    let theme = &config.site.theme;
    let chosen = [&theme.logo, &theme.favicon, &theme.social_image].into_iter().flatten();
    chosen.for_each(|path| add(path.get_ref()));
    add(&theme.extra.to_string());
    site.navigation.nodes.iter().filter_map(|node| node.url.as_deref()).for_each(&mut add);
    for (_, moved) in site.redirects.pages.values() {
        if let Moved::File { name, .. } = moved {
            add(name);
        }
    }
    for page in site.pages().filter(|page| *page == page.sibling(0)) {
        add(&serde_json::json!(site.unit(page).meta.values).to_string());
        for element in site.page(page).body.elements() {
            let Kind::Html(html) = element.kind() else { continue };
            let mut add_style = |style: &str| style.contains("url(").then(|| add(style));
            match &**html {
                Html::Verbatim(text) => drop(add_style(text)),
                Html::Start { attributes, .. } => {
                    for (_, value) in attributes {
                        if let HtmlValue::Text(text) = value {
                            add_style(text);
                        }
                    }
                }
                Html::End { .. } => {}
            }
        }
    }
    let can_name = |path: &PathBuf| {
        let kinds = ["css", "js", "mjs", "html", "htm", "svg", "json", "webmanifest", "tera"];
        path.extension()
            .is_some_and(|extension| kinds.iter().any(|kind| extension.eq_ignore_ascii_case(kind)))
    };
    let files = (site.content.assets.iter().map(|file| file.path.clone()))
        .chain(reader.files_under(&config.themes()))
        .chain(theme.css.iter().chain(&theme.scripts).map(|path| config.path(path.get_ref())));
    for path in files.filter(can_name) {
        // An SVG file often holds its own name.
        let own = path.file_name().and_then(|name| name.to_str()).unwrap_or("");
        reader.read_configured(&path).into_iter().for_each(|file| add(&file.text.replace(own, "")));
    }
    names
}
