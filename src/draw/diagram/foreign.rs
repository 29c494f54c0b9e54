//! An SVG document from a library or program, made fit to stand within a page.
//!
//! Its text comes from an author, so only what draws is kept: no script, no HTML, and nothing that loads a file.

use std::fmt::Write;

use quick_xml::events::{BytesStart, Event};

use crate::html::{escape, push_escaped};

const ELEMENTS: &str = "svg g a defs use symbol marker path rect circle ellipse line polyline polygon text tspan \
    textPath title desc style clipPath linearGradient radialGradient stop pattern filter feDropShadow";

/// How the picture is to be shown.
pub(super) struct Look<'a> {
    /// Starts each id, which must differ from those of other pictures on the page.
    pub id: &'a str,
    /// What a screen reader calls a picture that has no title of its own.
    pub name: &'a str,
    /// The pixels to a unit of the picture.
    pub scale: f64,
}

/// The `<svg>` element, or `None` if the document is malformed.
pub(super) fn inline(document: &str, look: &Look) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(document);
    reader.config_mut().expand_empty_elements = true;
    let mut svg = String::with_capacity(document.len() / 2);
    let mut open: Vec<&str> = Vec::new();
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => {
                let known = ELEMENTS.split(' ').find(|name| *name == tag.name().as_ref());
                // Within these two a browser reads HTML.
                let Some(name) = known.filter(|_| !matches!(open.last(), Some(&"title" | &"desc"))) else {
                    reader.read_to_end(tag.name()).ok()?;
                    continue;
                };
                svg.extend(["<", name]);
                if open.is_empty() {
                    root_attributes(&tag, look, &mut svg)?;
                } else {
                    attributes(&tag, look, &mut svg)?;
                }
                svg.push('>');
                open.push(name);
                if name == "style" {
                    let rules = reader.read_text(tag.name()).ok()?;
                    let rules = rules.trim_start_matches("<![CDATA[").trim_end_matches("]]>");
                    push_escaped(&mut svg, &used_rules(&html_escape::decode_html_entities(rules), document));
                    svg.extend(["</", open.pop()?, ">"]);
                }
            }
            Event::End(_) => svg.extend(["</", open.pop()?, ">"]),
            Event::Text(text) if holds_words(&open) => push_escaped(&mut svg, &text),
            Event::GeneralRef(name) if holds_words(&open) => {
                push_escaped(&mut svg, &html_escape::decode_html_entities(&format!("&{};", &*name)));
            }
            Event::Eof => return (open.is_empty() && svg.starts_with("<svg")).then_some(svg),
            _ => {}
        }
    }
}

fn holds_words(open: &[&str]) -> bool {
    open.iter().any(|name| matches!(*name, "text" | "title" | "desc"))
}

fn pairs(tag: &BytesStart) -> Option<Vec<(String, String)>> {
    let pair = |attribute: quick_xml::events::attributes::Attribute| {
        (attribute.key.as_ref().to_owned(), html_escape::decode_html_entities(&attribute.value).into_owned())
    };
    tag.attributes().map(|attribute| attribute.ok().map(pair)).collect()
}

fn root_attributes(tag: &BytesStart, look: &Look, svg: &mut String) -> Option<()> {
    let pairs = pairs(tag)?;
    let get = |name: &str| pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1.as_str());
    let view: Vec<f64> =
        get("viewBox")?.split_whitespace().map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let [left, top, width, height] = view[..] else { return None };
    let _ = write!(svg, " id=\"{}\" class=\"graph\" role=\"img\"", look.id);
    let _ = write!(svg, " viewBox=\"{}\"", rounded(&format!("{left} {top} {width} {height}")));
    let _ = write!(
        svg,
        " width=\"{:.0}\" height=\"{:.0}\"",
        (width * look.scale).ceil(),
        (height * look.scale).ceil()
    );
    if get("aria-labelledby").is_none() {
        let _ = write!(svg, " aria-label=\"{}\"", escape(look.name));
    }
    Some(())
}

fn attributes(tag: &BytesStart, look: &Look, svg: &mut String) -> Option<()> {
    let own_id = |id: &str| if id.starts_with(look.id) { id.to_owned() } else { format!("{}-{id}", look.id) };
    let pairs = pairs(tag)?;
    for (name, value) in &pairs {
        let name = name.strip_prefix("xlink:").unwrap_or(name);
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let is_needless = matches!(name, "data-points" | "data-id" | "data-et" | "data-edge" | "target");
        let value = match name {
            _ if !is_plain || is_needless || name.to_ascii_lowercase().starts_with("on") => continue,
            "id" => own_id(value),
            "href" if tag.name().as_ref() == "a" && is_safe_link(value) => value.clone(),
            "href" if value.starts_with('#') => format!("#{}", own_id(&value[1..])),
            "href" => continue,
            "d" | "points" | "transform" | "x" | "y" | "width" | "height" => rounded(value),
            _ if loads_a_file(value) => continue,
            _ => match value.strip_prefix("url(#") {
                Some(id) => format!("url(#{}", own_id(id)),
                None => value.clone(),
            },
        };
        let _ = write!(svg, " {name}=\"{}\"", escape(&value));
    }
    Some(())
}

fn is_safe_link(url: &str) -> bool {
    ["https://", "http://", "mailto:"].iter().any(|scheme| url.starts_with(scheme)) || !url.contains(':')
}

/// Whether CSS could fetch something. A backslash may spell any name.
fn loads_a_file(css: &str) -> bool {
    let css = css.to_ascii_lowercase().replace("url(#", "");
    ["url(", "image-set(", "src(", "@import", "\\"].iter().any(|start| css.contains(start))
}

/// The rules of a style sheet that apply within the picture, to classes that it has.
fn used_rules(sheet: &str, document: &str) -> String {
    let lists = document.split(" class=\"").skip(1).filter_map(|rest| rest.split('"').next());
    let classes: rustc_hash::FxHashSet<&str> = lists.flat_map(str::split_whitespace).collect();
    let root = sheet.trim_start().split(['{', ' ']).next().unwrap_or("");
    let applies = |selector: &&str| {
        let name = |rest: &'_ str| {
            rest.find(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').unwrap_or(rest.len())
        };
        let required = selector.split(":not(").next().unwrap_or("");
        let is_within =
            selector.strip_prefix(root).is_some_and(|rest| !rest.trim_start().starts_with(['~', '+']));
        root.starts_with('#')
            && is_within
            && !selector.contains("data-look=\"neo\"")
            && required.split('.').skip(1).all(|rest| classes.contains(&rest[..name(rest)]))
    };
    let mut kept = String::new();
    for (selectors, body) in sheet.split('}').filter_map(|rule| rule.split_once('{')) {
        let selectors: Vec<&str> = selectors.split(',').map(str::trim).filter(applies).collect();
        if !selectors.is_empty() && !loads_a_file(body) && !body.contains('{') {
            let _ = write!(kept, "{}{{{body}}}", selectors.join(","));
        }
    }
    kept
}

/// Cuts each number to two decimals.
fn rounded(numbers: &str) -> String {
    let mut decimals = None;
    let keep = |c: &char| {
        decimals =
            if *c == '.' { Some(0) } else { decimals.filter(|_| c.is_ascii_digit()).map(|count| count + 1) };
        decimals.is_none_or(|count| count <= 2)
    };
    numbers.chars().filter(keep).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOOK: Look = Look { id: "d1", name: "Graph", scale: 2.0 };

    #[test]
    fn only_what_draws_is_kept() {
        let svg = inline(
            r##"<?xml version="1.0"?><svg viewBox="0 0 10.126 20" onload="x()"><script>x()</script>
            <style>#d1 .a{fill:red}#d1 .unused{fill:blue}body{display:none}#d1 .a{fill:url(a.png)}</style>
            <a xlink:href="javascript:x()"><text id="t" class="a" x="1.23456" onclick="x()">a&lt;b&#45;&gt;</text></a>
            <image href="a.png"/><path fill="url(#t)" style="fill:url(a.png)"/></svg>"##,
            &LOOK,
        );
        assert_eq!(
            svg.unwrap(),
            "<svg id=\"d1\" class=\"graph\" role=\"img\" viewBox=\"0 0 10.12 20\" width=\"21\" height=\"40\" \
             aria-label=\"Graph\"><style>#d1 .a{fill:red}</style><a><text id=\"d1-t\" class=\"a\" x=\"1.23\">\
             a&lt;b-&gt;</text></a><path fill=\"url(#d1-t)\"></path></svg>"
        );
    }

    #[test]
    fn a_malformed_document_is_refused() {
        assert_eq!(inline("<svg viewBox=\"0 0 1 1\"><g></svg>", &LOOK), None);
    }
}
