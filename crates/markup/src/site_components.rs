//! The components that a site defines in `[components]`. Each is a template that yields Markdown, which may
//! hold HTML, whatever the markup that calls it.

use std::cell::RefCell;
use std::io::{self, Write};

use rustc_hash::FxHashMap;
use tera::Tera;

use super::markdown::Nested;
use super::{Context, bounded};
use crate::components::{Call, Output};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Fatal};
use bindery_base::metering;
use bindery_base::source::Expanded;
use bindery_model::{Content, Element, Kind};

/// What a template writes for its `body`, until the compiled body takes that place.
const BODY: &str = "<!--body of the call-->";
/// A template may call other components, but not without end.
const DEEPEST: u8 = 4;
/// The most calls that one call may lead to.
const MAX_CALLS: usize = 10_000;
/// What a byte of output counts towards the work of a document, since it has yet to be compiled.
const OUTPUT_WORK: usize = 8;
const TEMPLATE_NAME: &str = "component.html";

/// What a call on a page has come to so far, with the calls that its template makes.
#[derive(Default)]
struct Expansion {
    depth: u8,
    calls: usize,
    bytes: usize,
    /// The limit that it has exceeded.
    excess: Option<String>,
}

thread_local!(
    static EXPANSION: RefCell<Expansion> = RefCell::default();
    /// Each template that this thread has parsed, by its text.
    static PARSED: RefCell<FxHashMap<String, Tera>> = RefCell::default();
);

/// Counts a call as open until it is dropped, which a panic does too.
struct OpenCall;

impl OpenCall {
    fn new() -> Self {
        EXPANSION.with_borrow_mut(|expansion| {
            expansion.depth += 1;
            expansion.calls += 1;
        });
        OpenCall
    }

    /// Counts output, and fails once this call or any that belongs with it has exceeded a limit.
    fn add(&self, bytes: usize, context: Context) -> Result<(), String> {
        EXPANSION.with_borrow_mut(|expansion| {
            expansion.bytes += bytes;
            if expansion.excess.is_none() {
                context.reader.add_work(bytes.min(bounded::MAX_OUTPUT_BYTES) * OUTPUT_WORK);
                expansion.excess = if expansion.depth > DEEPEST {
                    Some(format!(
                        "it exceeds the limit of {DEEPEST} components within each other's templates"
                    ))
                } else if expansion.calls > MAX_CALLS {
                    Some("it exceeds the limit of 10,000 calls from templates".into())
                } else {
                    (expansion.bytes > bounded::MAX_OUTPUT_BYTES).then(|| bounded::TOO_MUCH_OUTPUT.into())
                };
            }
            expansion.excess.clone().map_or(Ok(()), Err)
        })
    }
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        EXPANSION.with_borrow_mut(|expansion| match expansion.depth {
            1 => *expansion = Expansion::default(),
            _ => expansion.depth -= 1,
        });
    }
}

pub fn defines(config: &Config, name: &str) -> bool {
    config.site.components.contains_key(name)
}

/// Refuses a template that does not parse.
pub fn check(config: &Config) -> Result<(), Fatal> {
    for (name, template) in &config.site.components {
        if let Err(reason) = parse(template.get_ref()) {
            return Err(config
                .diagnostic(template, format!("the component `{name}` is not a valid template: {reason}"))
                .into());
        }
    }
    Ok(())
}

/// Writes a call whose body was compiled as blocks.
pub fn write(call: Call, out: &mut Output, context: Context) {
    let written = match expand(&call, out, context) {
        Ok(written) => written,
        Err(reason) => {
            // The call on the page reports a limit for all that it led to.
            if EXPANSION.with_borrow(|expansion| expansion.excess.is_none()) {
                let message = format!("the component `{}` failed: {reason}", call.name);
                out.report(Diagnostic::new(Code::BadMacro, call.span, message).about(call.name));
            }
            return out.append(call.body);
        }
    };
    call.attributes.anchor.into_iter().for_each(|anchor| out.anchor(anchor));
    let is_in_text = out.open_kinds().next().is_some_and(|kind| {
        !kind.is_block() || matches!(kind, Kind::Paragraph | Kind::Heading(_) | Kind::Cell(_))
    });
    out.append(as_spans(&written).filter(|_| is_in_text).unwrap_or(written));
}

/// Compiles what the template yields, with the call's body in it. Only diagnostics are left in `out`.
fn expand(call: &Call, out: &mut Output, context: Context) -> Result<Content, String> {
    let open = OpenCall::new();
    open.add(0, context)?;
    let output = render(call, context)?;
    let repeats = output.matches(BODY).count().saturating_sub(1);
    open.add(output.len() + if repeats > 0 { repeats * weight(&call.body) } else { 0 }, context)?;
    out.open(Kind::Group);
    Nested::outermost(context).write(&Expanded::generated(&output, &call.span), out);
    let mut written = out.take_children();
    open.add(0, context)?;
    if !output.contains(BODY)
        && !call.body.is_empty()
        && !output.is_empty()
        && !uses_text(call, context.config)
    {
        let message = format!("the component `{}` does not show its body", call.name);
        out.report(Diagnostic::new(Code::Syntax, call.span.clone(), message).about(&call.name));
    }
    let inline = as_spans(&call.body);
    let in_paragraphs: Vec<_> =
        (written.elements().filter(|element| matches!(element.kind(), Kind::Paragraph | Kind::Heading(_))))
            .flat_map(|block| block.children().descendants().map(|element| element.place()))
            .collect();
    written.replace(|element| match element.kind() {
        Kind::Comment(comment) if BODY == format!("<!--{}-->", comment.text) => {
            let is_inline = in_paragraphs.binary_search(&element.place()).is_ok();
            Some(inline.as_ref().filter(|_| is_inline).unwrap_or(&call.body).clone())
        }
        _ => None,
    });
    Ok(written)
}

/// About as many bytes as it would take to write some content out.
fn weight(content: &Content) -> usize {
    // An element's debug form is about four times that long, and has details such as a listing's code.
    let details = |element: Element| format!("{:?}{:?}", element.kind(), element.attributes()).len() / 4;
    content.nodes().text().len() + content.elements().map(details).sum::<usize>()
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

fn render(call: &Call, context: Context) -> Result<String, String> {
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
    let template = context.config.site.components[&call.name].get_ref();
    PARSED.with_borrow_mut(|parsed| {
        if !parsed.contains_key(template) {
            parsed.insert(template.clone(), parse(template)?);
        }
        bounded::render(&parsed[template], TEMPLATE_NAME, &values, context.reader)
    })
}

fn parse(template: &str) -> Result<Tera, String> {
    let mut templates = metering::templates();
    templates.set_escape_fn(escape);
    bounded::add(&mut templates, TEMPLATE_NAME, template)?;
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
