//! The components that a site defines in `[components]`. Each is a template that yields Markdown, which may
//! hold HTML, whatever the markup that calls it.

use std::cell::Cell;
use std::io::{self, Write};

use super::markdown::Nested;
use super::{Context, bounded};
use crate::components::Call;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Fatal};
use bindery_base::source::Expanded;
use bindery_model::{Builder, Content, Kind};

/// What a template writes for its `body`, until the compiled body takes that place.
const BODY: &str = "<!--body of the call-->";
/// A template may call other components, but not without end.
const DEEPEST: u8 = 4;

thread_local!(static DEPTH: Cell<u8> = const { Cell::new(0) });

pub fn defines(config: &Config, name: &str) -> bool {
    config.site.components.contains_key(name)
}

/// Refuses a template that does not parse.
pub fn check(config: &Config) -> Result<(), Fatal> {
    for (name, template) in &config.site.components {
        if let Err(reason) = parse(template.get_ref()) {
            return Err(config
                .fault(template, format!("the component `{name}` is not a valid template: {reason}"))
                .into());
        }
    }
    Ok(())
}

/// Writes a call whose body was compiled as blocks.
pub fn write(call: Call, out: &mut Builder, context: Context) {
    let output = match render(&call, context.config) {
        Ok(output) => output,
        Err(reason) => {
            let message = format!("the component `{}` failed: {reason}", call.name);
            out.report(Diagnostic::new(Code::BadMacro, call.span, message));
            return out.append(call.body);
        }
    };
    let mut text = Expanded::default();
    text.push_generated(&output, &call.span);
    out.open(Kind::Group);
    DEPTH.set(DEPTH.get() + 1);
    Nested::outermost(context).write(&text, out);
    DEPTH.set(DEPTH.get() - 1);
    let mut written = out.take_children();
    if !output.contains(BODY)
        && !call.body.is_empty()
        && !output.is_empty()
        && !uses_text(&call, context.config)
    {
        let message = format!("the component `{}` does not show its body", call.name);
        out.report(Diagnostic::new(Code::Syntax, call.span.clone(), message));
    }
    let inline = as_spans(&call.body);
    let in_paragraphs: Vec<_> =
        (written.elements().filter(|element| matches!(element.kind(), Kind::Paragraph | Kind::Heading(_))))
            .flat_map(|block| block.children().descendants().map(|element| element.place()))
            .collect();
    written.replace(|element| match element.kind() {
        Kind::Comment(comment) if BODY.contains(&format!("<!--{}-->", comment.text)) => {
            let is_inline = in_paragraphs.binary_search(&element.place()).is_ok();
            Some(inline.as_ref().filter(|_| is_inline).unwrap_or(&call.body).clone())
        }
        _ => None,
    });
    call.attributes.anchor.into_iter().for_each(|anchor| out.anchor(anchor));
    let is_in_text = out.open_kinds().next().is_some_and(|kind| {
        !kind.is_block() || matches!(kind, Kind::Paragraph | Kind::Heading(_) | Kind::Cell(_))
    });
    out.append(as_spans(&written).filter(|_| is_in_text).unwrap_or(written));
}

/// The inside of content that is one paragraph.
fn as_spans(content: &Content) -> Option<Content> {
    let mut nodes = content.nodes();
    let only = nodes.next()?.element().filter(|only| matches!(only.kind(), Kind::Paragraph))?;
    nodes.next().is_none().then(|| only.children().to_content())
}

fn uses_text(call: &Call, config: &Config) -> bool {
    let template = config.site.components[&call.name].get_ref();
    template
        .split("{{")
        .skip(1)
        .any(|expression| expression.trim_start_matches(['-', ' ']).starts_with("text"))
}

fn render(call: &Call, config: &Config) -> Result<String, String> {
    if DEPTH.get() >= DEEPEST {
        return Err(format!("it exceeds the limit of {DEEPEST} components within each other's templates"));
    }
    let mut values = tera::Context::new();
    for (name, value) in &call.options {
        values.insert(name.replace('-', "_"), value);
    }
    let title = call.title.as_ref().map(Content::plain_text);
    values.insert("args", &title.iter().chain(&call.arguments).collect::<Vec<_>>());
    values.insert(
        "text",
        &call.text.as_ref().map_or_else(|| call.body.nodes().words(), |text| text.text().to_owned()),
    );
    values.insert_value("body", tera::Value::safe_string(if call.body.is_empty() { "" } else { BODY }));
    bounded::render(&parse(config.site.components[&call.name].get_ref())?, "component.html", &values)
}

fn parse(template: &str) -> Result<tera::Tera, String> {
    let mut templates = bounded::templates();
    templates.set_escape_fn(escape);
    templates.add_raw_template("component.html", template).map_err(|error| bounded::reason(&error))?;
    Ok(templates)
}

/// Keeps an argument text both in HTML and in Markdown.
fn escape(text: &str, out: &mut dyn Write) -> io::Result<()> {
    for c in text.chars() {
        if c.is_ascii_punctuation() || c == '\n' {
            write!(out, "&#{};", c as u32)?
        } else {
            write!(out, "{c}")?
        }
    }
    Ok(())
}
