//! The table of directives, and the way from a directive to a [`Call`].

mod blocks;
mod code;
mod conditions;
mod csv;
mod document;
mod include;
mod pictures;
mod tables;
mod toctree;

use super::ids::{id_of, label_anchor};
use super::objects;
use crate::components::{Argument, Call, Component, Host};
use crate::{Context, site_components};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use bindery_base::source::Expanded;
use bindery_model::{Attributes, Builder, Content, Kind};
pub use code::default_language;
pub use document::index_terms;
pub use include::LISTING;
pub use pictures::inline_image;

const TABLE: &[&[Row]] = &[
    code::ROWS,
    blocks::ROWS,
    conditions::ROWS,
    tables::ROWS,
    pictures::ROWS,
    document::ROWS,
    include::ROWS,
    toctree::ROWS,
    objects::ROWS,
];

/// A directive. One that other markups have too hands its call on to the component of that name.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub names: &'static [&'static str],
    pub argument: Argument,
    pub body: Body,
    /// Those that it takes besides `name` and `class`, with spaces between; `*` for any.
    pub options: &'static str,
    pub write: fn(Call, &mut Builder, &mut dyn Host),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    None,
    Blocks,
    Text,
}

/// One use of a directive, in either markup.
#[derive(Clone)]
pub struct Directive {
    pub name: String,
    pub argument: Expanded,
    pub options: Vec<(String, String)>,
    pub body: Expanded,
    /// Its first line.
    pub span: Span,
}

impl Directive {
    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        TABLE.iter().copied().flatten().flat_map(|row| row.names).copied()
    }

    pub fn is_known(name: &str, out: &Builder, config: &Config) -> bool {
        find(name, out, config).is_some()
    }

    /// Whether the text after this name is an argument, rather than the start of the body.
    pub fn takes_argument(name: &str, out: &Builder, config: &Config) -> bool {
        site_components::defines(config, name)
            || find(name, out, config).is_none_or(|(_, row)| row.argument != Argument::None)
    }

    pub fn write(self, out: &mut Builder, host: &mut dyn Host, context: Context) {
        if site_components::defines(context.config, &self.name) {
            let arguments =
                Vec::from_iter(Some(self.argument.text().trim().to_owned()).filter(|text| !text.is_empty()));
            let body = compiled(out, |out| host.blocks(&self.body, out));
            let call = Call {
                arguments,
                options: self.options,
                body,
                text: Some(self.body),
                ..Call::new(self.name, self.span)
            };
            return site_components::write(call, out, context);
        }
        let Some((name, row)) = find(&self.name, out, host.config()) else { return self.unknown(out, host) };
        let mut call = Call::new(name, self.span);
        for (name, value) in self.options {
            match name.as_str() {
                "name" => call.attributes.anchor = Some(label_anchor(&value, call.span.clone())),
                "class" => call.attributes.classes.extend(classes(&value)),
                _ if row.options.split(' ').any(|own| own == name || own == "*") => {
                    call.options.push((name, value))
                }
                _ => out.report(
                    malformed(&call, format!("`{}` has no option `{name}`", call.name))
                        .with_help(did_you_mean(&name, row.options.split(' '))),
                ),
            }
        }
        match (self.argument.text().trim(), row.argument) {
            ("", _) => {}
            (_, Argument::Title) => call.title = Some(compiled(out, |out| host.spans(&self.argument, out))),
            (argument, _) => call.arguments.push(argument.to_owned()),
        }
        let mut stray = None;
        match row.body {
            Body::Blocks => call.body = compiled(out, |out| host.blocks(&self.body, out)),
            Body::Text => call.text = Some(self.body),
            Body::None if self.body.text().trim().is_empty() => {}
            Body::None => {
                out.report(malformed(
                    &call,
                    format!("`{}` takes no content, so that is shown after it", call.name),
                ));
                stray = Some(self.body);
            }
        }
        (row.write)(call, out, host);
        stray.into_iter().for_each(|body| host.blocks(&body, out));
    }

    /// Reports it, and shows all its words.
    fn unknown(self, out: &mut Builder, host: &mut dyn Host) {
        let help = did_you_mean(&self.name, Directive::names()).unwrap_or_else(|| {
            "define it in site.toml: under `[components]`, or in `symbol-kinds` under `[sphinx]`".into()
        });
        let message = format!("unknown directive `{}`", self.name);
        out.report(Diagnostic::new(Code::UnknownMacro, self.span.clone(), message).with_help(help));
        let known_faults = out.diagnostics.len();
        out.open_at(Kind::Group, self.span);
        out.wrap(Kind::Paragraph, |out| {
            out.text_in(Kind::Fault, format!("{} {}", self.name, self.argument.text()).trim())
        });
        write_fields(&self.options, out);
        host.blocks(&self.body, out);
        out.close();
        // Its body may not be markup at all.
        let faults = out.diagnostics.split_off(known_faults);
        out.diagnostics.extend(faults.into_iter().filter(|fault| fault.code != Code::Syntax));
    }
}

/// The directive that a name stands for, with the name in full.
fn find(written: &str, out: &Builder, config: &Config) -> Option<(String, Row)> {
    let name = written.to_lowercase();
    if config.site.sphinx.symbol_kinds.contains(&name) {
        return Some((name, objects::SITE_KIND));
    }
    let row = |name: &str| TABLE.iter().copied().flatten().find(|row| row.names.contains(&name)).copied();
    // Where no language is chosen, `class` is docutils' directive and not Python's.
    let has_language = out.scope.default_domain.is_some() || config.site.sphinx.primary_domain.is_some();
    let in_language = format!("{}:{name}", objects::default_domain(out, config));
    if let Some(row) = row(&in_language).filter(|_| has_language || name != "class") {
        return Some((in_language, row));
    }
    let name = name.strip_prefix("std:").unwrap_or(&name);
    let shared = || {
        let Component { argument, body, write, .. } = *Component::named(name)?;
        let body = if body == crate::components::Body::Text { Body::Text } else { Body::Blocks };
        Some(Row { names: &[], argument, body, options: "*", write })
    };
    Some((name.to_owned(), row(name).or_else(shared)?))
}

/// Hands a call on to the component of its name.
fn shared(call: Call, out: &mut Builder, host: &mut dyn Host) {
    call.write(out, host);
}

/// What `write` writes, taken back out of the document.
pub fn compiled(out: &mut Builder, write: impl FnOnce(&mut Builder)) -> Content {
    out.open(Kind::Group);
    write(out);
    out.take_children()
}

/// The option of this name, compiled as a title.
pub(super) fn compiled_option(
    call: &Call,
    name: &str,
    out: &mut Builder,
    host: &mut dyn Host,
) -> Option<Content> {
    let value = call.option(name).filter(|value| !value.is_empty())?;
    Some(compiled(out, |out| host.spans(&Expanded::generated(value, &call.span), out)))
}

/// Lists names with their values.
pub(super) fn write_fields(fields: &[(String, String)], out: &mut Builder) {
    if fields.is_empty() {
        return;
    }
    out.open_with(Kind::Terms, Attributes::of_class("fields"), None);
    for (name, value) in fields {
        out.text_in(Kind::Term, name);
        out.text_in(Kind::Description, value);
    }
    out.close();
}

pub(super) fn argument(call: &Call) -> &str {
    call.arguments.first().map_or("", String::as_str)
}

/// The body of a call that takes it as text.
pub(super) fn body_text(call: &mut Call) -> Expanded {
    call.text.take().unwrap_or_else(|| Expanded::generated("", &call.span))
}

pub(super) fn malformed(call: &Call, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Syntax, call.span.clone(), message)
}

/// The value of an option that is a number. Any other value is reported.
fn number(call: &Call, name: &str, out: &mut Builder) -> Option<usize> {
    let value = call.option(name).filter(|value| !value.is_empty())?;
    value
        .parse()
        .inspect_err(|_| out.report(malformed(call, format!("`{name}` must be a number, not `{value}`"))))
        .ok()
}

fn classes(written: &str) -> impl Iterator<Item = String> {
    written.split_whitespace().map(id_of).filter(|class| !class.is_empty())
}
