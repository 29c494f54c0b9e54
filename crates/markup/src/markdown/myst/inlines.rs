//! MyST's spans: roles, substitutions and attributes.

use std::ops::Range;

use pulldown_cmark::Event;

use crate::components::sphinx::{self, Role};
use crate::components::{Host, Output};
use crate::markdown::attributes;
use crate::markdown::writer::Writer;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::Expanded;
use bindery_model::Kind;

/// No role, substitution or list of attributes is longer.
const LONGEST: usize = 200;

impl Writer<'_> {
    /// Writes the text that was just taken, if one of MyST's spans starts in it.
    pub(super) fn myst_text(&mut self, text: &str, range: &Range<usize>) -> Option<()> {
        let source = self.source.text();
        if source[range.clone()] != *text || range.end > self.prose.cut {
            return None;
        }
        let mut braces = memchr::memchr_iter(b'{', text.as_bytes()).map(|at| range.start + at);
        let (start, end) = braces.find_map(|at| Some((at, self.end_of_braces(at, range)?)))?;
        if start > range.start {
            self.prose(source[range.start..start].into(), range.start..start);
        }
        self.events.put_back(end..range.end);
        self.events.skip_to(end);
        let inside = &source[start + 1..end - 1];
        if inside.starts_with('{') {
            self.substitute(inside[1..inside.len() - 1].trim(), self.span(start..end), false);
        } else if !super::is_name(inside) {
            self.add_attributes(start..end);
        } else if let Some((Event::Code(text), at)) = self.events.peek(0).cloned() {
            self.events.next();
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
        if source[..at].ends_with('\\') {
            return None;
        } else if let Some(rest) = window.strip_prefix("{{") {
            let (expression, _) =
                rest.split_once("}}").filter(|(expression, _)| !expression.contains('\n'))?;
            let is_expression =
                expression.trim_start().starts_with(|c: char| c.is_alphabetic() || "'\"".contains(c));
            return (is_expression && settings.has_myst_extension("substitution"))
                .then_some(at + expression.len() + 4);
        }
        let (inside, after) =
            window[1..].split_once('}').filter(|(inside, _)| !inside.contains(['\n', '`', '*', '[', '<']))?;
        let end = at + inside.len() + 2;
        if super::is_name(inside) {
            after.starts_with('`').then_some(end)
        } else {
            let follows_span = at == range.start && source[..at].ends_with([')', '`', '>']);
            (follows_span
                && settings.has_myst_extension("attrs_inline")
                && attributes::trailing(&format!(" {{{inside}}}")).is_some())
            .then_some(end)
        }
    }

    fn add_attributes(&mut self, range: Range<usize>) {
        let (written, span) = (format!(" {}", self.written(&range)), self.span(range));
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
        self.substitute(written[2..written.len() - 2].trim(), self.span(range.clone()), true);
        Some(())
    }

    /// A name from the front matter or the settings. Jinja's expressions are not evaluated.
    fn substitute(&mut self, name: &str, span: Span, is_block: bool) {
        let (config, name) = (self.nested.context.config, &*self.lifted.restore(name));
        let own = self.out.scope.substitutions.values.get(name).map(String::as_str);
        let of_site =
            || config.site.sphinx.myst_substitutions.get(name).map(|value| value.get_ref().as_str());
        let value = own
            .or_else(of_site)
            .or_else(|| config.predefined_substitution(name.trim_start_matches("env.config.")));
        let Some(value) = value.map(|value| Expanded::generated(value, &span)) else {
            let diagnostic = Diagnostic::new(
                Code::UndefinedAttribute,
                span,
                format!("the substitution `{name}` is not defined"),
            )
            .about(name);
            self.out.report(diagnostic.with_help(
                "a substitution is a name from `myst_substitutions` or the front matter".to_owned(),
            ));
            let shown = |out: &mut Output| out.text_in(Kind::Unrendered, &format!("{{{{ {name} }}}}"));
            return if is_block { self.out.wrap(Kind::Paragraph, shown) } else { shown(&mut self.out) };
        };
        if let Err(diagnostic) = self.out.scope.substitutions.enter(name, value.text().len(), &span) {
            self.out.diagnostics.extend(diagnostic);
            return self.out.text_in(Kind::Unrendered, name);
        }
        self.with_host(|host, out| if is_block { host.blocks(&value, out) } else { host.spans(&value, out) });
        self.out.scope.substitutions.leave();
    }
}
