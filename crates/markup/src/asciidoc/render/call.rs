//! Block macros, and the inline macros that are Bindery's or the site's.

use super::Renderer;
use super::frame::Frame;
use crate::asciidoc::attribute_list::AttributeList;
use crate::asciidoc::attributes::{decode, encode};
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::inline::{Mark, Steps, entity_length};
use crate::asciidoc::meta::SCOPE_ATTRIBUTES;
use crate::asciidoc::parse::line;
use crate::asciidoc::{arguments, bibliography};
use crate::components::Output;
use bindery_base::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use bindery_base::source::Expanded;
use bindery_model::{Anchor, Attributes, Citation, Definition, Kind, SymbolForm, Target};
use bindery_passes::citations::punctuation;

const BLOCK_MACROS: [&str; 6] = ["audio", "bibliography", "image", "include", "toc", "video"];

impl Renderer<'_> {
    /// Writes `name::target[list]`. The frame has the attributes of that list.
    pub(super) fn block_macro(
        &mut self,
        line: Excerpt,
        (name, target, list): (&str, &str, &str),
        frame: Frame,
    ) {
        let target = line.part(target);
        match name {
            _ if self.is_site_component(name) => {
                let (list, span) = (frame.list.clone(), line.span());
                self.grouped(frame, |this| this.macro_component(name, target, &list, span));
            }
            "toc" => self.contents(frame),
            "image" | "video" | "audio" => {
                let path = self.substitute(target);
                self.media(name, &path, &line.through(target).span(), frame);
            }
            "bibliography" => {
                self.bibtex_file =
                    self.bibtex_file.take().or(Some(self.substitute(target)).filter(|file| !file.is_empty()));
                self.out.leaf_at(Kind::Bibliography, line.span());
            }
            _ if self.is_in_macro => self.paragraph(line, frame),
            _ => {
                let output = self.expand(name, target, line.part(list), line);
                self.framed(Kind::Group, frame, None, |this| match &output {
                    Some(output) => this.in_macro(|this| this.nested_blocks(Excerpt::whole(output))),
                    None => this.wrap(Kind::Paragraph, |this| this.out.text_in(Kind::Unrendered, line.text)),
                });
            }
        }
    }

    /// Reports a paragraph that is a block macro which nobody knows. It stays text.
    pub(super) fn report_unknown_macro(&mut self, paragraph: Excerpt) {
        let names = self.context.asciidoc.macros.names(true).iter().map(String::as_str).chain(BLOCK_MACROS);
        if let Some((name, ..)) = line::block_macro(paragraph.text).filter(|_| !paragraph.text.contains('\n'))
            && names.clone().all(|known| known != name)
        {
            let diagnostic = Diagnostic::new(
                Code::UnknownMacro,
                paragraph.span(),
                format!("`{name}` is not a block macro"),
            )
            .about(name);
            self.out.report(diagnostic.with_help(did_you_mean(name, names)));
        }
    }

    pub(super) fn call(&mut self, text: Excerpt, mark: &Mark) {
        let name = &text.text[mark.range.start..mark.target.start - 1];
        let [whole, target, list] =
            [&mark.range, &mark.target, &mark.content].map(|range| text.slice(range.clone()));
        if !self.is_in_macro && self.context.asciidoc.macros.defines(name) {
            return match self.expand(name, target, list, whole) {
                Some(output) => {
                    let output = Excerpt::whole(&output);
                    let output = output.part(output.text.trim_matches('\n'));
                    self.in_macro(|this| this.reread(output, |this| this.inline(output, Steps::NORMAL)));
                }
                None => self.out.text_in(Kind::Unrendered, whole.text),
            };
        }
        if self.is_site_component(name) {
            let list = AttributeList::of_macro(&self.substitute(list).replace("\\]", "]").replace('\n', " "));
            return self.macro_component(name, target, &list, whole.span());
        }
        let target = self.substitute(target);
        match name {
            "sym" => self.symbol_link(target, list, whole.span()),
            "defsym" => self.symbol_definition(target, list.text.trim(), whole.span()),
            _ => self.citation(name == "citenp", &target, list, &whole.span()),
        }
    }

    fn in_macro(&mut self, write: impl FnOnce(&mut Self)) {
        self.is_in_macro = true;
        write(self);
        self.is_in_macro = false;
    }

    /// The AsciiDoc that one of the site's macros yields.
    fn expand(&mut self, name: &str, target: Excerpt, list: Excerpt, whole: Excerpt) -> Option<Expanded> {
        self.undefined.extend(self.attributes.undefined_in(whole));
        // An escaped reference stays so, since the output is read again.
        let substitute = |text: &str| {
            let parts = text
                .split("\\{")
                .map(|part| for_template(&self.attributes.substitute(&encode(part), |_| {})));
            parts.collect::<Vec<_>>().join("\\{")
        };
        let list = arguments::split(&list.text.replace("\\]", "]").replace('\n', " "));
        let list: Vec<_> = list.iter().map(|item| substitute(item)).collect();
        match self.context.asciidoc.macros.expand(name, &substitute(target.text), &list, self.context.reader)
        {
            Ok(output) => Some(Expanded::generated(&output, &whole.span())),
            Err(reason) => {
                self.report(Code::BadMacro, whole.span(), format!("the macro `{name}` failed: {reason}"));
                None
            }
        }
    }

    fn symbol_link(&mut self, name: String, text: Excerpt, span: Span) {
        let own_scope = SCOPE_ATTRIBUTES.iter().find_map(|name| self.attributes.get(name));
        let scope = own_scope.or(self.context.scope).map(Into::into);
        self.out.open(Kind::link(Target::Symbol { name, scope, form: SymbolForm::Explicit }, span));
        self.reread(text, |this| this.inline(Excerpt::whole(&text.unescaped("\\]")), Steps::NORMAL));
        self.out.close();
    }

    fn symbol_definition(&mut self, name: String, kind: &str, span: Span) {
        if name.is_empty() {
            return self.report(Code::Syntax, span, "`defsym:` needs a name, as in `defsym:NAME[kind]`");
        }
        let symbol =
            Definition { name: name.clone(), kind: if kind.is_empty() { "symbol" } else { kind }.to_owned() };
        self.out.open_with(Kind::Code, Attributes::of_anchor(symbol_anchor(symbol, span)), None);
        self.out.text(&name);
        self.out.close();
    }

    /// `cite:lead[key(pages), key]`.
    fn citation(&mut self, is_narrative: bool, lead: &str, list: Excerpt, span: &Span) {
        let [open, between, close] =
            if is_narrative { ["", ", ", ""] } else { punctuation(bibliography::style(&self.attributes)) };
        self.out.text(open);
        self.out.text(&if lead.is_empty() { String::new() } else { format!("{lead} ") });
        let mut is_in_pages = false;
        let list = self.substitute(list);
        let items = list.split(|c| {
            is_in_pages = c == '(' || is_in_pages && c != ')';
            c == ',' && !is_in_pages
        });
        for (index, item) in items.map(str::trim).enumerate() {
            let (key, pages) = item.split_once('(').unwrap_or((item, ""));
            self.out.text(if index > 0 { between } else { "" });
            let citation = Citation { key: key.trim().to_owned(), is_narrative };
            self.out.leaf_at(Kind::Citation(Box::new(citation)), span.clone());
            match pages.trim_end_matches(')') {
                "" => {}
                pages if pages.contains(['-', '–', ',']) => self.out.text(&format!(", pp.\u{a0}{pages}")),
                page => self.out.text(&format!(", p.\u{a0}{page}")),
            }
        }
        self.out.text(close);
    }
}

/// HTML as the text that a macro's template gets. Punctuation that was written as a character reference stays one,
/// so that it is no markup in the output either.
fn for_template(html: &str) -> String {
    let mut text = String::with_capacity(html.len());
    let mut rest = html;
    while let Some((before, _)) = rest.split_once('&') {
        let (reference, after) =
            rest[before.len()..].split_at(entity_length(&rest.as_bytes()[before.len()..]).unwrap_or(1));
        text += before;
        text += &match decode(reference).into_bytes()[..] {
            [mark] if mark.is_ascii_punctuation() && reference.starts_with("&#") => format!("&#{mark};"),
            _ => decode(reference),
        };
        rest = after;
    }
    text + rest
}

/// The anchor of a symbol that its author gave no id.
pub fn symbol_anchor(symbol: Definition, span: Span) -> Anchor {
    let mut anchor = Anchor::new(symbol.name.replace(char::is_whitespace, "-"), span);
    anchor.label.reftext = Some(Box::new(Output::build(|out| out.text_in(Kind::Code, &symbol.name))));
    Anchor { symbol: Some(symbol), ..anchor }
}
