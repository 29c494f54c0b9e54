//! Calls in the syntax of a dialect. The scan lifts each out of the text, and its body is compiled by itself when the
//! writer reaches its placeholder.

pub mod answered;
pub mod known_shortcodes;
pub mod paired;
pub mod respelled;
pub mod shortcodes;

use super::nested::Nested;
use crate::components::{Argument, Body, Call, Component, Host, Output};
use crate::site_components;
use bindery_base::diagnostic::{Code, Diagnostic, did_you_mean};
use bindery_model::Kind;

/// Compiles what the call's component takes, and hands it over.
pub fn write(mut call: Call, host: &Nested, out: &mut Output) {
    if let Some(html) = &call.form.html {
        return answered::write_html(html, &call, out);
    }
    if call.name == answered::DOCSTRING {
        return answered::docstring(&call, host, out);
    }
    let config = host.context.config;
    let host = &mut { *host };
    host.keeps_html = config.site.markdown.raw_html || call.form.keeps_html.unwrap_or(host.keeps_html);
    host.is_quoted = call.form.is_quote;
    let is_own = site_components::defines(config, &call.name);
    if let Some(warning) = call.withheld(config).filter(|_| !is_own) {
        return out.report(warning);
    }
    let component = Component::named(&call.name).filter(|_| !is_own);
    match &call.head {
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
        for body in call.text.iter().filter(|body| !body.text().trim().is_empty()) {
            if call.form.is_block || body.text().contains('\n') {
                host.blocks(body, out)
            } else {
                host.spans(body, out)
            }
        }
        call.form.parts.drain(..).for_each(|part| write(part, host, out));
        call.body = out.take_children();
    }
    if let Some(component) = component {
        (component.write)(call, out, host);
    } else if is_own {
        site_components::write(call, out, host.context);
    } else {
        let (name, span) = (&call.name, &call.span);
        let known = Component::names().chain(config.site.components.keys().map(String::as_str));
        let help = did_you_mean(name, known).unwrap_or_else(|| match call.span.text().starts_with("{{") {
            true => "run `bindery freeze`, or define it under `[components]` in site.toml".into(),
            false => "define it under `[components]` in site.toml".into(),
        });
        let message = format!("no component is named `{name}`, so only its body is shown");
        out.report(Diagnostic::new(Code::UnknownMacro, span.clone(), message).about(name).with_help(help));
        // Without a body, this argument most often holds the words that the sentence needs.
        out.text(call.value("text").filter(|_| call.text.is_none()).unwrap_or(""));
        out.append(call.body);
    }
}
