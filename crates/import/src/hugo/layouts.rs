//! Hugo's layouts are not run. Those that forward, or that add to their pages, are known by their source.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::{Match, Regex};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::settings::Modules;
use crate::Import;
use bindery_base::diagnostic::{Code, Diagnostic, SourceFile, Span};
use bindery_base::paths::{normalize, relative_path};
use bindery_base::tree::Node;
use bindery_base::url;
use bindery_markup::markdown::yields_to_template;

/// A tag that sends readers on to the URL in a parameter of the page. The group is the parameter's name.
static FORWARD: LazyLock<Regex> = LazyLock::new(|| {
    let tag = r#"(?i)<meta\s[^>]*?url=['"]?\{\{-?\s*\.Params\.(\w+)"#;
    Regex::new(tag).expect("a valid pattern")
});
/// A paragraph or heading that starts with a word of the layout's own, or a call that brings in a file's text.
static PROSE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<(p|h[1-6])(\s[^>]*)?>\s*\w\w|\b(?:readFile|os\.ReadFile) .content/")
        .expect("a valid pattern")
});
/// A value of the page's front matter as the text of an element. The group is its key.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<(?:p|h[1-6]|a|code|span|div|li|td)\b[^<>]*>[^<>{]*\{\{-?\s*\$?\.Params\.(\w+)")
        .expect("a valid pattern")
});
/// The words of a link or a button, which on a front page are content too.
static LABEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r">\s*[A-Za-z][A-Za-z ,'!.]{3,}</(a|button)>").expect("a valid pattern"));
/// A loop over data files or over the files of a bundle, or a call that reads data.
static GATHERS: LazyLock<Regex> = LazyLock::new(|| {
    let loops = r"\brange\b[^}]*((\.Site|site|hugo)\.Data|\.Resources)\b";
    Regex::new(&format!(
        r"{loops}|:= *\$?(\.Site|site|hugo)\.Data\b|\b(getJSON|getCSV|transform\.Unmarshal)\b"
    ))
    .expect("a valid pattern")
});
/// The call of a partial. The group is its name.
static PARTIAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\bpartial(?:Cached)?\s+"([\w/-]+)[\w.]*""#).expect("a valid pattern"));
/// Words in the names of the partials that make what lies around the content.
const SURROUNDINGS: [&str; 12] = [
    "nav", "sidebar", "menu", "toc", "head", "foot", "script", "search", "banner", "feedback", "meta",
    "version",
];
/// A page's own description as the first text of an element.
static LEAD: LazyLock<Regex> = LazyLock::new(|| {
    let description = r"\$?(\.Page)?\.(Params\.description|Description)\b";
    let element = r"<(div|p|blockquote)\b[^<>]*>\s*\{\{-?\s*";
    Regex::new(&format!(r"{element}{description}|with {description}\s*-?\}}\}}\s*{element}\.[ |}}]"))
        .expect("a valid pattern")
});

/// The layouts that are known to write no section.
const NOT_FOR_SECTIONS: [&str; 9] =
    ["single", "page", "baseof", "404", "index", "home", "taxonomy", "term", "terms"];

/// By name, without `.html`.
type Partials = FxHashMap<String, Arc<SourceFile>>;

/// Returns whether Hugo writes the pages of sections, which it does only if it finds a layout for them.
pub fn read(import: &mut Import, settings: &Node, modules: &Modules) -> Result<bool, Diagnostic> {
    let own = settings.text_at("layoutdir")?.unwrap_or("layouts").to_owned();
    let of_modules = modules.found.iter().map(|module| format!("{}/layouts", module.folder));
    let (mut seen, mut has_front_page) = (FxHashSet::default(), false);
    let (mut partials, mut of_content) = (Partials::default(), Vec::new());
    let (mut writes_pages, mut may_write_sections) =
        (false, modules.moves_layouts || !modules.missing.is_empty());
    let mut has_lead = modules.missing.iter().any(|path| path.contains("docsy"));
    for (number, folder) in [own].into_iter().chain(of_modules).enumerate() {
        let folder = normalize(&import.folder.join(folder));
        // A theme that is meant for other sites too describes itself.
        let is_described = |name| import.find(folder.with_file_name(name)).is_some();
        let is_sites_own = number == 0 || !["theme.toml", "go.mod"].into_iter().any(is_described);
        for path in import.reader.files_under(&folder) {
            let name = relative_path(&folder, &path);
            let within = url::folder_of(&name);
            // The first layout of a name hides the others.
            if within.contains("markup") || !name.ends_with(".html") || !seen.insert(name.clone()) {
                continue;
            }
            let Ok(file) = import.reader.read_configured(&path) else { continue };
            if let Some((_, call)) =
                name.split_once("shortcodes/").filter(|(above, _)| !above.contains("partials"))
            {
                let call = call.split('.').next().unwrap_or(call);
                if super::shortcodes::may_hide(call, &file.text) {
                    import.push("files.private-calls", &settings.span, call);
                } else if number == 0
                    && yields_to_template(call)
                    && !import.frozen.index.asks.contains_key("shortcode")
                {
                    let message =
                        format!("this template is not run, and Bindery's own `{call}` stands in for it");
                    let warning =
                        Diagnostic::new(Code::Unsupported, Span::new(&file, 0..0), message).about(call);
                    import
                        .diagnostics
                        .push(warning.with_help("run `bindery freeze`, or delete it if that will do"));
                }
                continue;
            }
            let is_general = matches!(within, "" | "_default" | "docs") || within.contains("partials");
            // In a loop it is another page's.
            has_lead |= is_general
                && LEAD.find(&file.text).is_some_and(|found| !file.text[..found.start()].contains("range "));
            if let Some((_, partial)) = name.split_once("partials/") {
                partials.entry(partial.trim_end_matches(".html").to_owned()).or_insert(file);
                continue;
            }
            let stem = url::name_of(&name).split('.').next().unwrap_or("");
            writes_pages |= matches!(stem, "single" | "page");
            may_write_sections |= !NOT_FOR_SECTIONS.contains(&stem) || stem == within;
            let page = page_of_layout(&name);
            let is_front = page == Some("") && !std::mem::replace(&mut has_front_page, true);
            if let Some(found) = FORWARD.captures(&file.text).filter(|_| !file.text.contains(".Content")) {
                let kind = Some(within).filter(|kind| !matches!(*kind, "" | "_default"));
                let layout = Some(url::stem_of(&name)).filter(|layout| !matches!(*layout, "single" | "page"));
                let mut rule = json!({ "key": found[1].to_lowercase() });
                kind.into_iter().for_each(|kind| rule["type"] = kind.into());
                layout.into_iter().for_each(|layout| rule["layout"] = layout.into());
                import.push("pages.forwards", &settings.span, rule);
            } else if is_front
                || is_sites_own && name != "404.html"
                || page.is_some_and(|page| has_page(import, page))
            {
                // A theme's other layouts have words of the theme's, such as a footer's.
                of_content.push((file, is_front));
            }
        }
    }
    for (layout, is_front) in of_content {
        if let Some(addition) = addition(&layout.text, is_front, &partials, &mut FxHashSet::default()) {
            let message =
                "this layout is not run, so its pages lack the text that it adds; move that into them";
            import.warn(&Span::new(&layout, addition), message);
        }
    }
    import.set("markdown.lead", &settings.span, has_lead.then_some(true));
    // A site with no layout for its pages either leaves all of them to Bindery's theme.
    Ok(may_write_sections || !writes_pages)
}

/// The name of the page or section that a layout is for, as `plugins` is for `plugins/list.html` and for
/// `_default/plugins.html`. That of the front page is empty.
pub fn page_of_layout(layout: &str) -> Option<&str> {
    let folder = url::name_of(url::folder_of(layout));
    match url::stem_of(layout) {
        "index" | "home" if matches!(folder, "" | "layouts" | "_default") => Some(""),
        "list" | "section" => Some(folder).filter(|folder| !matches!(*folder, "" | "layouts" | "_default")),
        stem => Some(stem).filter(|stem| !NOT_FOR_SECTIONS.contains(stem)),
    }
}

/// Whether the top of the content has a page or a section of this name.
fn has_page(import: &Import, name: &str) -> bool {
    let exists = |name: &str| import.find(import.content().join(name)).is_some();
    !name.is_empty() && (exists(name) || exists(&format!("{name}.md")))
}

/// Where a layout adds text to its pages, or calls a partial that does.
fn addition<'a>(
    layout: &'a str,
    is_front: bool,
    partials: &'a Partials,
    followed: &mut FxHashSet<&'a str>,
) -> Option<Range<usize>> {
    let is_unshown = |key: &Match| !matches!(&*key.as_str().to_lowercase(), "title" | "description");
    let value = || VALUE.captures_iter(layout).filter_map(|found| found.get(1)).find(is_unshown);
    let own = PROSE.find(layout).or_else(|| GATHERS.find(layout)).or_else(value);
    let found = own.or_else(|| LABEL.find(layout).filter(|_| is_front)).or_else(|| {
        PARTIAL.captures_iter(layout).filter_map(|call| call.get(1)).find(|name| {
            let name = name.as_str();
            !SURROUNDINGS.iter().any(|word| name.contains(word))
                && followed.insert(name)
                && partials
                    .get(name)
                    .is_some_and(|it| addition(&it.text, is_front, partials, followed).is_some())
        })
    });
    found.map(|found| found.range())
}
