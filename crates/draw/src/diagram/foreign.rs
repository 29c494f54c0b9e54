//! An SVG document from another program, made fit to stand within a page.
//!
//! Its text comes from an author, so only what draws is kept: no script, no HTML, and nothing that loads a file.

use std::fmt::Write;

use quick_xml::events::{BytesStart, Event};

use bindery_base::html::{escape, push_escaped};

const ELEMENTS: &str =
    "svg g a defs path ellipse polyline polygon text tspan textPath title linearGradient radialGradient stop";

/// The `<svg>` element, or `None` if the document is malformed. `id` starts each id within it.
pub(super) fn inline(document: &str, id: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(document);
    reader.config_mut().expand_empty_elements = true;
    let mut svg = String::with_capacity(document.len() / 2);
    let mut open: Vec<&str> = Vec::new();
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => {
                let known = ELEMENTS.split(' ').find(|name| *name == tag.name().as_ref());
                // Within a title a browser reads HTML.
                let Some(name) = known.filter(|_| !matches!(open.last(), Some(&"title"))) else {
                    reader.read_to_end(tag.name()).ok()?;
                    continue;
                };
                svg.extend(["<", name]);
                if open.is_empty() {
                    root_attributes(&tag, &mut svg)?;
                } else {
                    attributes(&tag, id, &mut svg)?;
                }
                svg.push('>');
                open.push(name);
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
    open.iter().any(|name| matches!(*name, "text" | "title"))
}

fn pairs(tag: &BytesStart) -> Option<Vec<(String, String)>> {
    let pair = |attribute: quick_xml::events::attributes::Attribute| {
        (attribute.key.as_ref().to_owned(), html_escape::decode_html_entities(&attribute.value).into_owned())
    };
    tag.attributes().map(|attribute| attribute.ok().map(pair)).collect()
}

/// A point of the picture becomes a pixel, which gives its text the size of that in other diagrams.
fn root_attributes(tag: &BytesStart, svg: &mut String) -> Option<()> {
    let (_, view) = pairs(tag)?.into_iter().find(|pair| pair.0 == "viewBox")?;
    let numbers: Vec<f64> =
        view.split_whitespace().map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let [left, top, width, height] = numbers[..] else { return None };
    let _ = write!(
        svg,
        " class=\"graph\" role=\"img\" aria-label=\"Graph\" viewBox=\"{left} {top} {width} {height}\""
    );
    write!(svg, " width=\"{}\" height=\"{}\"", width.ceil(), height.ceil()).ok()
}

fn attributes(tag: &BytesStart, id: &str, svg: &mut String) -> Option<()> {
    let own_id = |name: &str| format!("{id}-{name}");
    let pairs = pairs(tag)?;
    for (name, value) in &pairs {
        let name = name.strip_prefix("xlink:").unwrap_or(name);
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let value = match name {
            _ if !is_plain || name.to_ascii_lowercase().starts_with("on") => continue,
            "id" => own_id(value),
            "href" if tag.name().as_ref() == "a" && is_safe_link(value) => value.clone(),
            "href" if value.starts_with('#') => format!("#{}", own_id(&value[1..])),
            "href" => continue,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_draws_is_kept() {
        let svg = inline(
            r##"<?xml version="1.0"?><svg viewBox="0 0 10.126 20" onload="x()"><script>x()</script>
            <style>body{display:none}</style>
            <a xlink:href="javascript:x()"><text id="t" class="a" x="1.23456" onclick="x()">a&lt;b&#45;&gt;</text></a>
            <image href="a.png"/><path fill="url(#t)" style="fill:url(a.png)"/></svg>"##,
            "d1",
        );
        assert_eq!(
            svg.unwrap(),
            "<svg class=\"graph\" role=\"img\" aria-label=\"Graph\" viewBox=\"0 0 10.126 20\" width=\"11\" height=\"20\">\
             <a><text id=\"d1-t\" class=\"a\" x=\"1.23456\">a&lt;b-&gt;</text></a><path fill=\"url(#d1-t)\"></path></svg>"
        );
    }

    #[test]
    fn a_malformed_document_is_refused() {
        assert_eq!(inline("<svg viewBox=\"0 0 1 1\"><g></svg>", "d1"), None);
    }
}
