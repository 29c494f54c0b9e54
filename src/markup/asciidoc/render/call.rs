//! Calls of the macros that the parser does not know.

use super::Renderer;
use super::table::symbol_anchor;
use crate::diagnostic::{Code, Span};
use crate::markup::asciidoc::attributes::{decode, is_character, references};
use crate::markup::asciidoc::legacy::{Anchor, Definition, Link, Piece, SymbolForm, Target};
use crate::markup::asciidoc::macros::Call;
use crate::markup::asciidoc::meta::SCOPE_ATTRIBUTES;
use crate::markup::asciidoc::preprocess::Line;
use crate::markup::asciidoc::{arguments, citations, parser};

impl Renderer<'_> {
    /// Writes what a token stands for.
    pub(super) fn call(&mut self, number: usize) {
        let Some(call) = self.calls.get(number) else { return };
        if let Some(html) = self.expansions.get(&call.written).filter(|_| self.mode.runs_macros) {
            return self.out.html(html);
        }
        // A call that comes from an attribute's value has been through `specialchars`.
        let written = if call.written.contains('&') { decode(&call.written) } else { call.written.clone() };
        match written.strip_prefix('\\') {
            _ if !self.mode.runs_macros => self.out.text(&call.written),
            Some(escaped) => self.out.text(escaped),
            None => self.run(&Call { written, span: call.span.clone() }),
        }
    }

    fn run(&mut self, call: &Call) {
        let span = call.span.clone().unwrap_or_else(|| self.view.content_span());
        let (name, target, list) = call.parts();
        let target = self.substitute(target, &span);
        let list = list.replace("\\]", "]").replace("\\|", "|").replace('\n', " ");
        match name {
            _ if self.mode.has_site_macros && self.context.asciidoc.macros.defines(name) => {
                self.site_macro(call, &target, &list, &span);
            }
            "sym" => self.symbol_link(target, &list, span),
            "defsym" => self.symbol_definition(&target, &list, span),
            _ => self.citation(name == "citenp", &target, &list, &span),
        }
    }

    /// The plain text of a target or argument. An escaped reference stays so, since it is parsed again.
    fn substitute(&mut self, text: &str, span: &Span) -> String {
        if !text.contains('{') {
            return text.to_owned();
        }
        let mut report =
            |name: &str| self.out.report(parser::undefined_attribute(name, span, &self.attributes));
        let parts: Vec<_> =
            text.split("\\{").map(|part| self.attributes.substitute(part, &mut report)).collect();
        decode(&parts.join("\\{"))
    }

    fn expand(&mut self, name: &str, target: &str, list: &str, span: &Span) -> Option<String> {
        let arguments: Vec<_> =
            arguments::split(list).iter().map(|item| self.substitute(item, span)).collect();
        let output = self.context.asciidoc.macros.expand(name, target, &arguments);
        output
            .map_err(|reason| {
                self.report(Code::BadMacro, span.clone(), format!("the macro `{name}` failed: {reason}"))
            })
            .ok()
    }

    fn site_macro(&mut self, call: &Call, target: &str, list: &str, span: &Span) {
        let faults = self.out.diagnostics.len();
        let Some(output) = self.expand(call.parts().0, target, list, span) else {
            self.out.html("<span class=\"fault\">");
            self.out.text(&call.written);
            return self.out.html("</span>");
        };
        self.mode.has_site_macros = false;
        let pieces = self.capture(|this| this.inline_text(output.trim_matches('\n'), span));
        self.mode.has_site_macros = true;
        let is_constant =
            |text: &str| references(text).all(|name| is_character(&name)) && !text.contains(":[");
        if let [Piece::Html(html)] = &pieces[..]
            && self.out.diagnostics.len() == faults
            && references(&call.written).next().is_none()
            && is_constant(&output)
        {
            self.expansions.insert(call.written.clone(), html.clone());
        }
        self.out.extend(pieces);
    }

    /// Writes `name::target[list]`, whose output may be any blocks.
    pub(super) fn block_call(&mut self, name: &str, target: &str, list: &str, span: &Span) {
        let target = self.substitute(target, span);
        let output = self.expand(name, &target, list, span).unwrap_or_else(|| span.text().to_owned());
        self.mode.has_site_macros = false;
        self.nested_blocks(output.lines().map(|line| Line::new(line, span)).collect());
        self.mode.has_site_macros = true;
    }

    fn symbol_link(&mut self, name: String, text: &str, span: Span) {
        let own_scope = SCOPE_ATTRIBUTES.iter().find_map(|name| self.attributes.get(name));
        let scope = own_scope.or(self.context.scope).map(Into::into);
        let text = self.capture(|this| this.inline_text(text, &span));
        self.link_around(
            Link::new(Target::Symbol { name, scope, form: SymbolForm::Explicit }, Vec::new(), span),
            text,
        );
    }

    fn symbol_definition(&mut self, name: &str, kind: &str, span: Span) {
        self.out.html("<code");
        if name.is_empty() {
            self.report(Code::Syntax, span, "`defsym:` needs a name, as in `defsym:NAME[kind]`");
        } else {
            let kind = Some(kind.trim()).filter(|kind| !kind.is_empty()).unwrap_or("symbol").to_owned();
            let symbol = Some(Definition { name: name.to_owned(), kind });
            self.out.anchor(Anchor { symbol, ..symbol_anchor(name, span) });
        }
        self.out.html(">");
        self.out.text(name);
        self.out.html("</code>");
    }

    /// `cite:lead[key(pages), key]`.
    fn citation(&mut self, is_narrative: bool, lead: &str, list: &str, span: &Span) {
        let [open, between, close] = if is_narrative {
            ["", ", ", ""]
        } else {
            citations::punctuation(citations::style(&self.attributes))
        };
        self.out.text(open);
        self.out.text(&if lead.is_empty() { String::new() } else { format!("{lead} ") });
        let mut is_in_pages = false;
        let list = self.substitute(list, span);
        let items = list.split(|c| {
            is_in_pages = c == '(' || is_in_pages && c != ')';
            c == ',' && !is_in_pages
        });
        for (index, item) in items.map(str::trim).enumerate() {
            let (key, pages) = item.split_once('(').unwrap_or((item, ""));
            self.out.text(if index > 0 { between } else { "" });
            self.out.link(citations::citation(key.trim(), is_narrative, span.clone()));
            match pages.trim_end_matches(')') {
                "" => {}
                pages if pages.contains(['-', '–', ',']) => self.out.text(&format!(", pp.\u{a0}{pages}")),
                page => self.out.text(&format!(", p.\u{a0}{page}")),
            }
        }
        self.out.text(close);
    }
}
