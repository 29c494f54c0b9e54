//! Calls in the syntax of a dialect. The scan lifts each out of the text, and its body is compiled by itself when the
//! writer reaches its placeholder.

mod known_shortcodes;
pub mod paired;
pub mod shortcodes;

use super::nested::Nested;
use crate::components::{Argument, Body, Call, Component, Host};
use crate::site_components;
use bindery_base::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use bindery_base::source::Expanded;
use bindery_model::{Anchor, Builder, Kind, Repeats};

/// A call as it was written.
pub struct Written {
    pub name: String,
    pub arguments: Vec<String>,
    pub options: Vec<(String, String)>,
    pub id: Option<String>,
    pub classes: Vec<String>,
    pub title: Option<Expanded>,
    pub body: Option<Expanded>,
    /// Calls that make up its body, as the tabs of a set do.
    pub parts: Vec<Written>,
    /// It stands on lines of its own.
    pub is_block: bool,
    /// Whether HTML in its body is kept on a site that leaves HTML out. By default it is as around the call.
    pub keeps_html: Option<bool>,
    /// Its body is a quote, in which no paragraph is a callout.
    pub is_quote: bool,
    /// How many shortcodes stand before it in its text.
    pub ordinal: usize,
    /// Its first line.
    pub span: Span,
}

impl Written {
    pub fn new(name: &str, is_block: bool, span: Span) -> Self {
        Written {
            name: name.to_owned(),
            arguments: Vec::new(),
            options: Vec::new(),
            id: None,
            classes: Vec::new(),
            title: None,
            body: None,
            parts: Vec::new(),
            is_block,
            keeps_html: None,
            is_quote: false,
            ordinal: 0,
            span,
        }
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        self.options
            .iter()
            .find(|(own, value)| own.eq_ignore_ascii_case(name) && !value.is_empty())
            .map(|(_, value)| &**value)
    }
}

/// Compiles what the call's component takes, and hands it over.
pub fn write(written: &Written, host: &Nested, out: &mut Builder) {
    let Written { name, span, .. } = written;
    let config = host.context.config;
    let host = &mut { *host };
    host.keeps_html = config.site.markdown.raw_html || written.keeps_html.unwrap_or(host.keeps_html);
    host.is_quoted = written.is_quote;
    let is_own = site_components::defines(config, name);
    let component = Component::named(name).filter(|_| !is_own);
    let mut call = Call::new(name, span.clone());
    (call.arguments, call.options) = (written.arguments.clone(), written.options.clone());
    call.attributes.anchor =
        written.id.as_ref().map(|id| Anchor::generated(id.clone(), Repeats::GITHUB, span.clone()));
    call.attributes.classes = written.classes.clone();
    call.text = written.body.clone();
    match &written.title {
        Some(title) if component.is_some_and(|component| component.argument == Argument::Text) => {
            call.arguments.insert(0, title.text().to_owned())
        }
        Some(title) => {
            out.open(Kind::Span);
            host.spans(title, out);
            call.title = Some(out.take_children());
        }
        None => {}
    }
    if component.is_none_or(|component| component.body == Body::Blocks) {
        out.open(Kind::Group);
        for body in written.body.iter().filter(|body| !body.text().trim().is_empty()) {
            if written.is_block || body.text().contains('\n') {
                host.blocks(body, out)
            } else {
                host.spans(body, out)
            }
        }
        written.parts.iter().for_each(|part| write(part, host, out));
        call.body = out.take_children();
    }
    if let Some(component) = component {
        (component.write)(call, out, host);
    } else if is_own {
        site_components::write(call, out, host.context);
    } else {
        let known = Component::names().chain(config.site.components.keys().map(String::as_str));
        let help =
            did_you_mean(name, known).unwrap_or_else(|| "define it under `[components]` in site.toml".into());
        let message = format!("no component is named `{name}`, so only its body is shown");
        out.report(Diagnostic::new(Code::UnknownMacro, span.clone(), message).about(name).with_help(help));
        // Without a body, this argument most often holds the words that the sentence needs.
        out.text(written.option("text").filter(|_| written.body.is_none()).unwrap_or(""));
        out.append(call.body);
    }
}
