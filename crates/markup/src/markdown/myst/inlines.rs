//! MyST's spans: roles, substitutions and attributes.

use std::ops::Range;

use pulldown_cmark::Event;

use crate::components::Host;
use crate::components::sphinx::{self, Role};
use crate::markdown::attributes;
use crate::markdown::writer::Writer;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_model::Kind;

/// No role, substitution or list of attributes is longer.
const LONGEST: usize = 200;

impl<'a> Writer<'a> {
    /// Writes the text that was just taken, if one of MyST's spans starts in it.
    pub(super) fn myst_text(&mut self, text: &str, range: &Range<usize>) -> Option<()> {
        let source = self.source.text();
        if source[range.clone()] != *text || range.end > self.cut {
            return None;
        }
        let mut braces = memchr::memchr_iter(b'{', text.as_bytes()).map(|at| range.start + at);
        let (start, end) = braces.find_map(|at| Some((at, self.end_of_braces(at, range)?)))?;
        if start > range.start {
            self.prose(source[range.start..start].into(), range.start..start);
        }
        self.ahead.push_front((Event::Text(source[start..range.end].into()), start..range.end));
        self.skip_text_to(end);
        let inside = &source[start + 1..end - 1];
        if inside.starts_with('{') {
            self.substitute(inside[1..inside.len() - 1].trim(), self.span(start..end), false);
        } else if !super::is_name(inside) {
            self.add_attributes(start..end);
        } else if let Some((Event::Code(text), at)) = self.peek(0).cloned() {
            self.next();
            let role = Role { name: Some(inside), text: &text, raw: &text, span: &self.span(start..at.end) };
            match inside {
                "sub-ref" => self.substitute(&text, role.span.clone(), false),
                _ => role.write(&mut self.out, self.nested.context),
            }
        } else {
            self.out.text(&source[start..end]);
        }
        Some(())
    }

    /// Where the braces that open at `at` in the text `range` end, if they hold a role's name, a substitution or
    /// the attributes of the span before them.
    fn end_of_braces(&self, at: usize, range: &Range<usize>) -> Option<usize> {
        let (source, settings) = (self.source.text(), &self.nested.context.config.site.sphinx);
        let window = &source[at..source.floor_char_boundary(at + LONGEST)];
        let (inside, after) =
            window[1..].split_once('}').filter(|(inside, _)| !inside.contains(['\n', '`', '*', '[', '<']))?;
        let end = at + inside.len() + 2;
        if source[..at].ends_with('\\') {
            None
        } else if let Some(expression) = inside.strip_prefix('{') {
            let is_expression = expression.trim_start().starts_with(char::is_alphabetic);
            (is_expression && after.starts_with('}') && settings.has_myst_extension("substitution"))
                .then_some(end + 1)
        } else if super::is_name(inside) {
            after.starts_with('`').then_some(end)
        } else {
            let follows_span = at == range.start && source[..at].ends_with([')', '`', '>']);
            (follows_span
                && settings.has_myst_extension("attrs_inline")
                && attributes::trailing(&format!(" {{{inside}}}")).is_some())
            .then_some(end)
        }
    }

    /// Takes the text events up to `end`, and leaves what runs past it.
    fn skip_text_to(&mut self, end: usize) {
        while let Some((Event::Text(_), at)) = self.peek(0).filter(|(_, at)| at.start < end).cloned() {
            self.next();
            if at.end > end {
                return self
                    .ahead
                    .push_front((Event::Text(self.source.text()[end..at.end].into()), end..at.end));
            }
        }
    }

    fn add_attributes(&mut self, range: Range<usize>) {
        let (written, span) = (format!(" {}", &self.source.text()[range.clone()]), self.span(range));
        let Some(((_, found), element)) = attributes::trailing(&written).zip(self.out.just_closed()) else {
            return self.out.text(&written[1..]);
        };
        let own = element.attributes_mut();
        own.classes.extend(found.classes);
        own.anchor = found.id.map(|id| sphinx::label_anchor(&id, span)).or(own.anchor.take());
        for (name, value) in found.named {
            match name.as_str() {
                "w" | "width" => own.set("width", value.trim_end_matches("px")),
                "h" | "height" => own.set("height", value.trim_end_matches("px")),
                _ => {}
            }
        }
    }

    /// A paragraph that is one substitution may stand for any blocks.
    pub(super) fn block_substitution(&mut self, written: &str, range: &Range<usize>) -> Option<()> {
        self.end_of_braces(range.start, range).filter(|end| *end == range.start + written.len())?;
        self.skip_children();
        self.substitute(written.trim_matches(['{', '}']).trim(), self.span(range.clone()), true);
        Some(())
    }

    /// A name from the front matter or the settings. Jinja's expressions are not evaluated.
    fn substitute(&mut self, name: &str, span: Span, is_block: bool) {
        let config = self.nested.context.config;
        let own = self.out.scope.substitutions.values.get(name).map(String::as_str);
        let of_site =
            || config.site.sphinx.myst_substitutions.get(name).map(|value| value.get_ref().as_str());
        let value = own
            .or_else(of_site)
            .or_else(|| config.predefined_substitution(name.trim_start_matches("env.config.")));
        let Some(value) = value.map(|value| sphinx::generated(value, &span)) else {
            let fault = Diagnostic::new(
                Code::UndefinedAttribute,
                span,
                format!("the substitution `{name}` is not defined"),
            );
            self.out.report(fault.with_help(
                "a substitution is a name from `myst_substitutions` or the front matter".to_owned(),
            ));
            return self.out.text_in(Kind::Fault, &format!("{{{{ {name} }}}}"));
        };
        if let Err(fault) = self.out.scope.substitutions.enter(name, value.text().len(), &span) {
            self.out.diagnostics.extend(fault);
            return self.out.text_in(Kind::Fault, name);
        }
        self.with_host(|host, out| if is_block { host.blocks(&value, out) } else { host.spans(&value, out) });
        self.out.scope.substitutions.leave();
    }
}
