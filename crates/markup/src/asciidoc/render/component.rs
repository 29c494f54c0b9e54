//! Calls of a site's own components: as the style of a block, as a block macro, and as an inline macro.

use super::Renderer;
use super::frame::Frame;
use crate::asciidoc::attribute_list::AttributeList;
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::tree::{Block, Body, Chunk};
use crate::components::Call;
use crate::site_components;
use bindery_base::diagnostic::Span;

impl Renderer<'_> {
    pub(super) fn is_site_component(&self, name: &str) -> bool {
        site_components::defines(self.context.config, name) && !self.context.asciidoc.macros.defines(name)
    }

    /// Calls the component that a block's style names, with the block as its body.
    pub(super) fn styled_component(&mut self, chunk: &Chunk, block: &Block, mut frame: Frame) {
        let list = std::mem::take(&mut frame.list);
        let mut call = call(&list.style, String::new(), &list, frame.span.clone());
        call.body = self.capture(|this| match &block.body {
            Body::Blocks(blocks) => this.blocks(chunk, blocks),
            _ => this.block(chunk, block, Frame::bare(frame.span.clone())),
        });
        if let Body::Verbatim(inside) = &block.body {
            call.text = Some(chunk.at(inside).trim_end().to_expanded());
        }
        self.grouped(frame, |this| site_components::write(call, &mut this.out, this.context));
    }

    /// Calls the component that a macro names.
    pub(super) fn macro_component(&mut self, name: &str, target: Excerpt, list: &AttributeList, span: Span) {
        let call = call(name, self.substitute(target), list, span);
        site_components::write(call, &mut self.out, self.context);
    }
}

/// A macro's target is its first argument.
fn call(name: &str, target: String, list: &AttributeList, span: Span) -> Call {
    let target = Some(target).filter(|target| !target.is_empty());
    let arguments = target.into_iter().chain(list.positional.iter().map(|argument| argument.1.clone()));
    let flags = list.options.iter().map(|flag| (flag.clone(), String::new()));
    Call {
        arguments: arguments.collect(),
        options: list.named.iter().cloned().chain(flags).collect(),
        ..Call::new(name, span)
    }
}
