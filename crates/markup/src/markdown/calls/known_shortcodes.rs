//! The shortcodes of Hugo, of Docsy and of other common themes, each as a spelling of a component or as text.

use super::{paired, shortcodes};
use crate::components::{Call, Component};
use crate::markdown::scan::Meaning;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::{Expanded, Markup};
use bindery_base::text::capitalize;
use bindery_base::url;
use bindery_model::{Anchor, Attributes, Repeats, front_matter};

type Adapter = fn(Call, &Config) -> Meaning;

/// A shortcode that is not here goes to the component of its own name.
const SHORTCODES: &[(&[&str], Adapter)] = &[
    (&["ref", "relref"], reference),
    (&["param", "_param"], parameter),
    (&["comment", "blocks/link-down"], |_, _| Meaning::Text(String::new())),
    (&["toc"], |call, _| group(call, "\n[TOC]\n", "")),
    (&["highlight"], highlight),
    (&["mermaid"], |call, _| fenced(call, "mermaid").into()),
    (&["figure"], figure),
    (&["gist", "x", "twitter", "tweet", "instagram"], post_elsewhere),
    (&["alert", "pageinfo", "notice", "hint", "callout"], admonition),
    (&["details", "expand"], folded),
    (&["tabpane"], tab_pane),
    (&["tabs"], tab_set),
    (&["tab"], tab),
    (&["card", "hextra/feature-card"], card),
    (&["steps"], |call, _| group(call, "", "")),
    (&["columns"], columns),
    (&["cardpane", "cards", "hextra/feature-grid"], |call, _| {
        group(Call { attributes: Attributes::of_class("grid"), ..call }, "", "")
    }),
    (&["blocks/cover", "blocks/lead", "blocks/section", "blocks/feature"], page_block),
    (&["conditional-text"], conditional),
];

/// With a body, a shortcode of such a name is some theme's own.
const WITHOUT_BODY: &[&str] =
    &["ref", "relref", "param", "_param", "gist", "x", "twitter", "tweet", "instagram"];

pub fn adapter(call: &Call) -> Option<Adapter> {
    let (_, adapt) = SHORTCODES.iter().find(|(names, _)| names.contains(&&*call.name))?;
    Some(*adapt).filter(|_| call.text.is_none() || !WITHOUT_BODY.contains(&&*call.name))
}

/// Whether Bindery has a shortcode or a component of this name, in whose place a frozen site uses its own template.
pub fn yields_to_template(name: &str) -> bool {
    /// A theme shows these with a script of its own, so Bindery's always stand in.
    const SCRIPTED: &[&str] = &["tab", "tabs", "tabpane", "mermaid", "toc"];
    let is_ours =
        SHORTCODES.iter().any(|(names, _)| names.contains(&name)) || Component::named(name).is_some();
    is_ours && !SCRIPTED.contains(&name)
}

pub fn meaning(mut call: Call, config: &Config) -> Meaning {
    match adapter(&call) {
        Some(adapt) if !call.is_withheld(config) => {
            // These templates render their bodies as Markdown.
            call.form.keeps_html = Some(false);
            adapt(call, config)
        }
        _ => call.into(),
    }
}

impl Call {
    /// An option that is not empty, whatever the case of its name.
    pub fn value(&self, name: &str) -> Option<&str> {
        let found =
            self.options.iter().find(|(own, value)| own.eq_ignore_ascii_case(name) && !value.is_empty());
        found.map(|(_, value)| &**value)
    }

    /// An argument, by one of its names or by its place.
    fn argument(&self, names: &[&str], place: usize) -> Option<&str> {
        names.iter().find_map(|name| self.value(name)).or(self.arguments.get(place).map(|text| &**text))
    }

    /// Text that is reported at the call.
    fn generated(&self, text: &str) -> Expanded {
        Expanded::generated(text, &self.span)
    }

    pub(super) fn reported(&self, code: Code, message: String) -> Meaning {
        Meaning::Diagnostic(Diagnostic::new(code, self.span.clone(), message))
    }

    fn surround_body(&mut self, before: &str, after: &str) {
        let mut body = self.generated(before);
        self.text.iter().for_each(|inside| body.push_from(inside, 0..inside.text().len()));
        body.push_generated(after, &self.span);
        self.text = Some(body);
    }

    fn fence_body(&mut self, info: &str) {
        let code = self.text.as_ref().map_or("", Expanded::text);
        let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
        let line_end = if code.ends_with('\n') { "" } else { "\n" };
        self.surround_body(
            &format!("{fence}{}\n", info.replace(['`', '\n'], " ")),
            &format!("{line_end}{fence}\n"),
        );
    }

    /// The fence's words for the options `lang` and `highlight`, which `outer` may give too.
    fn code_options(&self, outer: &Call) -> String {
        let [language, options] = ["lang", "highlight"].map(|name| self.value(name).or(outer.value(name)));
        let header = self
            .head
            .as_ref()
            .map(Expanded::text)
            .filter(|_| outer.value("langEqualsHeader") == Some("true"));
        format!(
            "{} {}",
            self.value("lang").or(header).or(language).unwrap_or("text").replace(' ', "-"),
            options.unwrap_or("")
        )
    }
}

/// The body alone, with some Markdown around it.
fn group(mut call: Call, before: &str, after: &str) -> Meaning {
    call.surround_body(before, after);
    Call { name: "group".into(), ..call }.into()
}

/// The columns one below the other, without the marks that part them.
fn columns(mut call: Call, _: &Config) -> Meaning {
    call.text = call.text.map(|body| {
        let marks =
            body.text().match_indices("<--->").map(|(at, mark)| (at..at + mark.len(), "\n".to_owned()));
        body.spliced(marks).into_owned()
    });
    group(call, "", "")
}

fn fenced(mut call: Call, info: &str) -> Call {
    call.fence_body(info);
    Call { name: "group".into(), ..call }
}

fn titled(call: Call, names: &[&str]) -> Call {
    Call { head: call.argument(names, 0).map(|title| call.generated(title)), ..call }
}

/// A link that names a source file, which the linker then finds as Hugo does.
fn reference(call: Call, _: &Config) -> Meaning {
    let Some(written) = call.argument(&["path"], 0) else {
        return call.reported(Code::Syntax, format!("this `{}` names no page", call.name));
    };
    if is_stray_reference(&call) {
        let message = format!("this `{}` stands in no link, and is shown as it is written", call.name);
        let warning = Diagnostic::new(Code::Unsupported, call.span, message);
        return Meaning::Diagnostic(warning.with_help("put it in a link, or run `bindery freeze`"));
    }
    let (path, ..) = url::split(written);
    let ending = match url::name_of(path) {
        _ if path.is_empty() || Markup::of(path.as_ref()).is_some() => "",
        "" => "_index.md",
        "." | ".." => "/_index.md",
        _ => ".md",
    };
    // In a leaf bundle, a name without an ending starts from the folder that holds the bundle.
    let is_in_bundle =
        call.span.file.path.file_stem().is_some_and(|name| url::stem_of(&name.to_string_lossy()) == "index");
    let up = if is_in_bundle && !ending.is_empty() && path.starts_with('.') { "../" } else { "" };
    Meaning::Text(
        format!("{up}{path}{ending}{}", &written[path.len()..])
            .replace(' ', "%20")
            .replace('(', "%28")
            .replace(')', "%29"),
    )
}

/// Whether a call is a `ref` that stands in no link, link definition or attribute, so that its URL would be shown.
pub fn is_stray_reference(call: &Call) -> bool {
    const OPENINGS: [&str; 7] = ["](", "]:", "=", "\"", "<", "link:", "image:"];
    let before = call.span.file.text[..call.span.range().start].trim_end();
    let word = before.rsplit(char::is_whitespace).next().unwrap_or("");
    matches!(&*call.name, "ref" | "relref") && !OPENINGS.iter().any(|opening| word.contains(opening))
}

/// A value from the page's front matter, or else from the site's `params`.
fn parameter(call: Call, config: &Config) -> Meaning {
    let name = call.argument(&["name"], 0).unwrap_or("");
    // Docsy's `_param` also draws icons.
    if call.name == "_param" && name.starts_with("FA") {
        return Meaning::Text(String::new());
    }
    let page = call.span.include_chain().last().unwrap_or(&call.span);
    let front =
        serde_json::Value::Object(front_matter::split_page(&Span::whole(&page.file), config).meta.values);
    let follow = |start| {
        name.split('.').try_fold(start, |table: &serde_json::Value, key| {
            Some(table.as_object()?.iter().find(|entry| entry.0.eq_ignore_ascii_case(key))?.1)
        })
    };
    let own = follow(&front["params"])
        .or(follow(&front))
        .map(|value| value.as_str().map_or_else(|| value.to_string(), String::from));
    let is_docsys = call.name == "_param";
    let value =
        (own.or_else(|| config.site.markdown.parameters.get(&name.to_lowercase()).cloned())).or_else(|| {
            (is_docsys && name == "baseURL")
                .then(|| config.base_url.as_deref().unwrap_or("").trim_end_matches('/').to_owned())
        });
    match value {
        // Docsy's puts its arguments in the place of `{1}`, `{2}` and so on.
        Some(value) if is_docsys => Meaning::Text(with_arguments(&value, &call.arguments)),
        Some(value) => Meaning::Text(value),
        None => call.reported(Code::UndefinedAttribute, format!("the parameter `{name}` has no value")),
    }
}

fn with_arguments(value: &str, arguments: &[String]) -> String {
    let mut parts = value.split('{');
    let mut text = parts.next().unwrap_or("").to_owned();
    for part in parts {
        let argument =
            |(number, rest): (&str, _)| Some([arguments.get(number.parse::<usize>().ok()?)?.as_str(), rest]);
        text.extend(part.split_once('}').and_then(argument).unwrap_or(["{", part]));
    }
    text
}

fn highlight(call: Call, _: &Config) -> Meaning {
    let info = call.arguments.join(" ");
    if info.to_lowercase().contains("hl_inline=true") {
        return group(call, "`` ", " ``");
    }
    fenced(call, &info).into()
}

fn figure(mut call: Call, _: &Config) -> Meaning {
    let credit = call
        .value("attr")
        .map(|who| call.value("attrlink").map_or(who.to_owned(), |url| format!("[{who}](<{url}>)")));
    let title = call.value("title").map(|title| format!("**{}**", title.trim()));
    let caption: Vec<String> =
        title.into_iter().chain(call.value("caption").map(String::from)).chain(credit).collect();
    call.arguments.splice(0..0, call.value("src").map(String::from));
    call.options.extend(call.value("link").map(|url| ("target".to_owned(), url.to_owned())));
    call.options.push(("number".into(), String::new()));
    // The paragraph below a picture is its caption.
    call.surround_body(&(caption.join(" ") + "\n\n"), "");
    call.into()
}

/// These embed another site's script. A link to the same place needs none.
fn post_elsewhere(call: Call, _: &Config) -> Meaning {
    let url = match (&*call.name, call.argument(&["user"], 0), call.argument(&["id"], 1)) {
        ("gist", Some(user), Some(id)) => format!("gist.github.com/{user}/{id}"),
        ("instagram", first, id) => format!("www.instagram.com/p/{}/", first.or(id).unwrap_or("")),
        (_, Some(user), Some(id)) => format!("x.com/{user}/status/{id}"),
        (_, first, id) => format!("x.com/i/status/{}", first.or(id).unwrap_or("")),
    };
    Meaning::Text(format!("<https://{}>", url::encode_path(&url)))
}

fn admonition(mut call: Call, _: &Config) -> Meaning {
    let colour =
        call.argument(&["color", "type", "style"], 0).and_then(|words| words.split_whitespace().next());
    let kind = match colour.unwrap_or("note") {
        "success" | "tip" => "tip",
        "danger" | "error" => "danger",
        "warning" => "warning",
        "caution" => "caution",
        "important" => "important",
        _ => "note",
    };
    match call.argument(&["title"], 1).map(|title| call.generated(title)) {
        Some(title) => call.head = Some(title),
        None => call.options.push(("label".into(), capitalize(kind))),
    }
    call.options.insert(0, ("kind".into(), kind.into()));
    Call { name: "admonition".into(), ..call }.into()
}

fn folded(mut call: Call, _: &Config) -> Meaning {
    call.options.extend(
        call.arguments.iter().skip(1).any(|word| word == "open").then(|| ("open".to_owned(), String::new())),
    );
    Call { name: "details".into(), ..titled(call, &["summary", "title"]) }.into()
}

fn tab(mut call: Call, _: &Config) -> Meaning {
    if let Some(language) = call.value("codelang").map(String::from) {
        call.fence_body(&language);
    }
    titled(call, &["header", "name", "title"]).into()
}

/// The labels may stand in the set, as `items="a,b"`.
fn tab_set(mut set: Call, config: &Config) -> Meaning {
    let Some(items) = set.value("items").map(String::from) else { return set.into() };
    let mut labels = items.split(',');
    with_tabs(&mut set, config, |_, mut tab| {
        tab.head = labels.next().map(|label| tab.generated(label.trim())).or(tab.head);
        Some(tab)
    });
    set.into()
}

/// Moves the tabs of a set from its body to its parts, each as `adapt` leaves it.
fn with_tabs(set: &mut Call, config: &Config, mut adapt: impl FnMut(&Call, Call) -> Option<Call>) {
    let Some(body) = set.text.take() else { return };
    let (tags, mut taken) = (shortcodes::tags(body.text()), Vec::new());
    // A set within a set is found when its tab is compiled, where the depth of calls is bounded.
    for (_, range, tab) in
        paired::calls(&body, &tags).filter(|it| it.0.name == "tab" && it.0.form != paired::Form::End)
    {
        taken.push((range, String::new()));
        if let Meaning::Call(tab) = meaning(tab, config) {
            let tab = adapt(set, *tab);
            set.form.parts.extend(tab);
        }
    }
    set.text = Some(body.spliced(taken).into_owned());
}

/// In Docsy, a tab holds code unless it or its pane says `text=true`.
fn tab_pane(mut pane: Call, config: &Config) -> Meaning {
    if pane.text.is_none() {
        return Meaning::Text(String::new());
    }
    with_tabs(&mut pane, config, |pane, mut tab| {
        let flag = |name| tab.value(name).or(pane.value(name));
        let is_text = flag("text") == Some("true") || flag("code") == Some("false");
        match tab.text.as_ref().map_or("", |body| body.text().trim()) {
            "" if flag("disabled") == Some("true") => return None,
            code if is_text || code.is_empty() || code.starts_with("```") => {}
            _ => tab.fence_body(&tab.code_options(pane)),
        }
        Some(tab)
    });
    Call { name: "tabs".into(), ..pane }.into()
}

fn card(mut call: Call, _: &Config) -> Meaning {
    if call.value("code") == Some("true") {
        call.fence_body(&call.code_options(&call));
    }
    let paragraph = |name| match (call.value(name), call.value("link").or(call.value("href"))) {
        (Some(text), Some(url)) if name == "title" => format!("\n\n[{text}](<{url}>)\n\n"),
        (Some(text), _) => format!("\n\n{text}\n\n"),
        (None, _) => String::new(),
    };
    let picture = call.value("image").map(|url| format!("![](<{url}>)")).unwrap_or_default();
    let before = picture + &["header", "title", "subtitle", "tag"].map(paragraph).concat();
    let after = paragraph("footer");
    group(Call { attributes: Attributes::of_class("card"), ..call }, &before, &after)
}

/// The bands of a Docsy landing page, as plain sections.
fn page_block(mut call: Call, _: &Config) -> Meaning {
    let id = match &*call.name {
        "blocks/cover" => Some(format!("td-cover-block-{}", call.form.ordinal)),
        "blocks/feature" => None,
        _ => Some(format!("td-block-{}", call.form.ordinal)),
    };
    call.attributes.anchor = id.map(|id| Anchor::generated(id, Repeats::GITHUB, call.span.clone()));
    let marks = if call.name == "blocks/cover" { "#" } else { "###" };
    let mut before = call.value("title").map(|title| format!("{marks} {title}\n\n")).unwrap_or_default();
    before.extend(call.value("subtitle").map(|subtitle| format!("{subtitle}\n\n")));
    let mut after: String = call.value("byline").map(|byline| format!("\n\n{byline}\n")).unwrap_or_default();
    after.extend(
        call.value("url")
            .map(|url| format!("\n\n[{}](<{url}>)\n", call.value("url_text").unwrap_or("Read more"))),
    );
    group(call, &before, &after)
}

fn conditional(call: Call, config: &Config) -> Meaning {
    let condition = config.site.markdown.parameters.get("buildcondition");
    let holds =
        |name| call.value(name).map(|value| condition.is_some_and(|own| own.eq_ignore_ascii_case(value)));
    let is_shown =
        condition.is_none() || holds("exclude-if") != Some(true) && holds("include-if") != Some(false);
    if is_shown { group(call, "", "") } else { Meaning::Text(String::new()) }
}
