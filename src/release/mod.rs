//! Release notes, merged from fragments.

mod api;
mod arrange;
mod fragment;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use bindery_base::config::{Config, Release};
use bindery_base::diagnostic::Fatal;
use bindery_markup::Context;
use bindery_model::{Builder, Content, Document, Element, HeadingKind, Kind, Meta, Node};
use fragment::Fragment;

/// Merges the fragments of one `[[release]]` into a document.
pub fn merge(release: &Release, context: Context) -> Result<Document, Fatal> {
    let folder = context.config.existing_folder(&release.fragments)?;
    let files = context.reader.files_under(&folder);
    let (mut fragments, mut diagnostics) = fragment::compile_all(&folder, &files, context);
    diagnostics.extend(fragments.iter().filter_map(api::unfinished));
    if let Some(globs) = &release.api {
        let notes = api::Notes { folder: &folder, files: &files, fragments: &fragments };
        diagnostics.extend(notes.missing(globs, context)?);
    }

    let meta = page_meta(release, &mut fragments, context.config);
    separate_footnotes(&mut fragments);
    let mut includes = BTreeSet::new();
    for fragment in &mut fragments {
        show_title(&mut fragment.document);
        diagnostics.append(&mut fragment.document.diagnostics);
        includes.insert(fragment.text.file.path.clone());
        includes.extend(fragment.document.includes.drain(..));
    }
    let body = without_empty_sections(arrange::in_order(fragments, context.config));
    Ok(Document { meta, body, includes: includes.into_iter().collect(), diagnostics })
}

/// The front matter of an introduction speaks for the page, and `[[release]]` wins over it.
fn page_meta(release: &Release, fragments: &mut [Fragment], config: &Config) -> Meta {
    let introduction = fragments.iter_mut().find(|fragment| fragment.kind.is_none());
    let mut meta = introduction
        .filter(|fragment| fragment.package.is_none())
        .map_or_else(Meta::default, |fragment| std::mem::take(&mut fragment.document.meta));
    meta.is_book = false;
    meta.title = release.title.clone().or(meta.title);
    let date = release.date.as_ref().map(|date| config.span(date).text().trim_matches(['"', '\'']).into());
    for (key, value) in [("version", release.version.clone()), ("date", date)] {
        meta.values.extend(value.map(|value| (key.to_owned(), value.into())));
    }
    meta
}

/// A title in the front matter of any other fragment leads its text.
fn show_title(document: &mut Document) {
    let has_title =
        document.body.elements().filter_map(Element::heading).any(|it| it.kind == HeadingKind::Title);
    if let Some(title) = document.meta.title.take().filter(|_| !has_title) {
        document.body = Builder::build(|out| {
            out.wrap(Kind::Paragraph, |out| out.text_in(Kind::Strong, &title));
            out.append(std::mem::take(&mut document.body));
        });
    }
}

/// Every author starts at `[^1]`, so a name that an earlier fragment took is made unique.
fn separate_footnotes(fragments: &mut [Fragment]) {
    let mut taken = FxHashSet::default();
    for Fragment { document, name: file, .. } in fragments {
        let mut own = FxHashSet::default();
        for element in document.body.elements() {
            if let Kind::Footnote(footnote) = element.kind() {
                own.extend(footnote.name.clone());
            }
        }
        for element in document.body.elements_mut() {
            let (Kind::FootnoteMark(footnote) | Kind::Footnote(footnote)) = &mut element.kind else {
                continue;
            };
            if let Some(name) =
                footnote.name.as_mut().filter(|name| own.contains(*name) && taken.contains(*name))
            {
                *name = format!("{name} in {file}");
            }
        }
        taken.extend(own);
    }
}

/// Drops each heading with nothing under it before the next of its level or higher. The title stays.
fn without_empty_sections(mut body: Content) -> Content {
    let first_heading = body.elements().find(|element| element.heading().is_some()).map(Element::place);
    // Whether a heading of each level would have content, were it to stand here.
    let mut has_content = [false; 7];
    let mut empty = FxHashSet::default();
    for node in Vec::from_iter(body.nodes()).into_iter().rev() {
        match node {
            Node::Text(text) if text.trim().is_empty() => {}
            Node::Element(element) => match element.kind() {
                Kind::Heading(heading) if heading.kind != HeadingKind::Discrete => {
                    let level = usize::from(heading.level.min(6));
                    let stays = has_content[level] || level == 1 && Some(element.place()) == first_heading;
                    has_content[level..].fill(false);
                    empty.extend((!stays).then_some(element.place()));
                }
                Kind::Comment(_) | Kind::Setting(_) | Kind::Footnote(_) => {}
                _ => has_content.fill(true),
            },
            Node::Text(_) => has_content.fill(true),
        }
    }
    body.replace(|element| empty.contains(&element.place()).then(Content::default));
    body
}
