//! Tabs, which are written as a list of terms or as a run of samples.

use super::Renderer;
use super::frame::Frame;
use crate::asciidoc::inline::Steps;
use crate::asciidoc::tree::{Block, Body, Chunk, ListKind};
use crate::components::Call;
use bindery_base::diagnostic::Span;
use bindery_base::text::capitalize;
use bindery_model::{Content, Kind};

/// Adjacent blocks with Gradle's role `multi-language-sample`, which have yet to be written.
#[derive(Default)]
pub struct Samples(Vec<Sample>);

struct Sample {
    label: String,
    content: Content,
    span: Span,
}

impl Renderer<'_> {
    /// `[tabs]`: each term of the lists among some blocks labels a tab. Other blocks follow the tabs.
    pub(super) fn term_tabs(&mut self, chunk: &Chunk, blocks: &[Block], frame: Frame) {
        let mut others = Content::default();
        self.below_title(Kind::Tabs, "", frame, |this| {
            for block in blocks {
                match &block.body {
                    Body::List(ListKind::Terms, items) => {
                        for item in items {
                            let term = item.term.as_ref().map(|term| chunk.at(term));
                            let label = this.capture(|this| {
                                term.into_iter().for_each(|term| this.inline(term, Steps::NORMAL))
                            });
                            let body = this.capture(|this| this.blocks(chunk, &item.blocks));
                            this.tab(label, body, chunk.at(&item.lines).span());
                        }
                    }
                    _ if !block.is_shown() => this.unseen(chunk, block),
                    _ => others.append(this.capture(|this| this.blocks(chunk, std::slice::from_ref(block)))),
                }
            }
        });
        self.out.append(others);
    }

    /// Takes a sample, which is labelled by the language of its first listing. A language that comes again
    /// starts the next set of tabs.
    pub(super) fn add_sample(&mut self, samples: &mut Samples, span: Span, write: impl FnOnce(&mut Self)) {
        self.first_language = None;
        let content = self.capture(write);
        let language = self.first_language.as_deref();
        let label = language.map_or_else(|| format!("Sample {}", samples.0.len() + 1), capitalize);
        if samples.0.first().is_some_and(|first| first.label == label) {
            self.write_samples(samples);
        }
        samples.0.push(Sample { label, content, span });
    }

    /// Writes something that shows nothing, and so does not end a run of samples.
    pub(super) fn among_samples(&mut self, samples: &mut Samples, write: impl FnOnce(&mut Self)) {
        match samples.0.last_mut() {
            Some(last) => last.content.append(self.capture(write)),
            None => write(self),
        }
    }

    pub(super) fn write_samples(&mut self, samples: &mut Samples) {
        if samples.0.len() < 2 {
            return samples.0.drain(..).for_each(|sample| self.out.append(sample.content));
        }
        self.out.open_at(Kind::Tabs, samples.0[0].span.clone());
        for Sample { label, content, span } in samples.0.drain(..) {
            self.tab(Content::of_text(label), content, span);
        }
        self.out.close();
    }

    fn tab(&mut self, label: Content, body: Content, span: Span) {
        self.component(Call { title: Some(label), body, ..Call::new("tab", span) });
    }
}
