//! Hugo's layouts are not run. Those that forward, or that hold text, are known by their source.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use super::settings::Modules;
use crate::Import;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::{normalize, relative_path};
use bindery_base::tree::Node;
use bindery_base::url;
use bindery_markup::markdown::yields_to_template;

/// A tag that sends readers on to the URL in a parameter of the page. The group is the parameter's name.
static FORWARD: LazyLock<Regex> = LazyLock::new(|| {
    let tag = r#"(?i)<meta\s[^>]*?url=['"]?\{\{-?\s*\.Params\.(\w+)"#;
    Regex::new(tag).expect("a valid pattern")
});
/// A paragraph or heading that starts with words of the layout's own, or a call that brings in a file's.
static PROSE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<(p|h[1-6])(\s[^>]*)?>\s*[\w,']+ [\w,']+ \w|\b(?:readFile|os\.ReadFile) .content/")
        .expect("a valid pattern")
});
/// The words of a link or a button, which on a front page are content too.
static LABEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r">\s*[A-Za-z][A-Za-z ,'!.]{3,}</(a|button)>").expect("a valid pattern"));
/// A page's own description as the first text of an element.
static LEAD: LazyLock<Regex> = LazyLock::new(|| {
    let description = r"\$?(\.Page)?\.(Params\.description|Description)\b";
    let element = r"<(div|p|blockquote)\b[^<>]*>\s*\{\{-?\s*";
    Regex::new(&format!(r"{element}{description}|with {description}\s*-?\}}\}}\s*{element}\.[ |}}]"))
        .expect("a valid pattern")
});
const FRONT_PAGES: [&str; 4] = ["index.html", "home.html", "_default/index.html", "_default/home.html"];

/// The layouts that are known to write no section.
const NOT_FOR_SECTIONS: [&str; 9] =
    ["single", "page", "baseof", "404", "index", "home", "taxonomy", "term", "terms"];

/// Returns whether Hugo writes the pages of sections, which it does only if it finds a layout for them.
pub fn read(import: &mut Import, settings: &Node, modules: &Modules) -> Result<bool, Diagnostic> {
    let own = settings.text_at("layoutdir")?.unwrap_or("layouts").to_owned();
    let of_modules = modules.found.iter().map(|module| format!("{}/layouts", module.folder));
    let (mut seen, mut has_front_page) = (rustc_hash::FxHashSet::default(), false);
    let (mut writes_pages, mut may_write_sections) =
        (false, modules.moves_layouts || !modules.missing.is_empty());
    let mut has_lead = modules.missing.iter().any(|path| path.contains("docsy"));
    for (number, folder) in [own].into_iter().chain(of_modules).enumerate() {
        let folder = normalize(&import.folder.join(folder));
        for path in import.reader.files_under(&folder) {
            let name = relative_path(&folder, &path);
            let within = url::folder_of(&name);
            // The first layout of a name hides the others.
            if within.contains("markup") || !name.ends_with(".html") || !seen.insert(name.clone()) {
                continue;
            }
            let Ok(file) = import.reader.read_configured(&path) else { continue };
            if let Some((_, call)) = name.split_once("shortcodes/") {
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
            if within.contains("partials") {
                continue;
            }
            let stem = url::name_of(&name).split('.').next().unwrap_or("");
            writes_pages |= matches!(stem, "single" | "page");
            may_write_sections |= !NOT_FOR_SECTIONS.contains(&stem) || stem == within;
            let is_front = FRONT_PAGES.contains(&&*name) && !std::mem::replace(&mut has_front_page, true);
            if let Some(found) = FORWARD.captures(&file.text).filter(|_| !file.text.contains(".Content")) {
                let kind = Some(within).filter(|kind| !matches!(*kind, "" | "_default"));
                let layout = Some(url::stem_of(&name)).filter(|layout| !matches!(*layout, "single" | "page"));
                let mut rule = json!({ "key": found[1].to_lowercase() });
                kind.into_iter().for_each(|kind| rule["type"] = kind.into());
                layout.into_iter().for_each(|layout| rule["layout"] = layout.into());
                import.push("pages.forwards", &settings.span, rule);
            } else if (is_front || number == 0 && name != "404.html")
                && let Some(prose) =
                    PROSE.find(&file.text).or_else(|| LABEL.find(&file.text).filter(|_| is_front))
            {
                // A theme's other layouts have words of the theme's, such as a footer's.
                let message = "this layout is not run, so its pages lack its text; move that into them";
                import.warn(&Span::new(&file, prose.range()), message);
            }
        }
    }
    import.set("markdown.lead", &settings.span, has_lead.then_some(true));
    // A site with no layout for its pages either leaves all of them to Bindery's theme.
    Ok(may_write_sections || !writes_pages)
}
