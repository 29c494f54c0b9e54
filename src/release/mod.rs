//! Release notes, merged from fragments.

mod api;
mod arrange;
mod fragment;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

pub use api::Additions;

use crate::config::{Config, Release};
use crate::diagnostic::Fatal;
use crate::html::escape;
use crate::markup::Context;
use crate::model::{Document, HeadingKind, Meta, Piece, walk_mut};
use fragment::Fragment;

/// Merges the fragments of one `[[release]]` into a document. `additions` reads its `api` files.
pub fn merge(release: &Release, context: Context, additions: Additions) -> Result<Document, Fatal> {
    let folder = context.config.existing_folder(&release.fragments)?;
    let files = context.reader.files_under(&folder);
    let (mut fragments, mut diagnostics) = fragment::compile_all(&folder, &files, context);
    diagnostics.extend(fragments.iter().filter_map(api::unfinished));
    if let Some(globs) = &release.api {
        let notes = api::Notes { folder: &folder, files: &files, fragments: &fragments };
        diagnostics.extend(notes.missing(globs, additions, context)?);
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
    let is_title = |piece: &Piece| matches!(piece, Piece::Heading(h) if h.kind == HeadingKind::Title);
    if let Some(title) = document.meta.title.take().filter(|_| !document.body.iter().any(is_title)) {
        document.body.insert(0, Piece::Html(format!("<p><strong>{}</strong></p>\n", escape(&title))));
    }
}

/// Every author starts at `[^1]`, so a name that an earlier fragment took is made unique.
fn separate_footnotes(fragments: &mut [Fragment]) {
    let mut taken = FxHashSet::default();
    for Fragment { document, name: file, .. } in fragments {
        let mut own = FxHashSet::default();
        crate::model::walk(&document.body, &mut |piece| {
            if let Piece::FootnoteText(footnote) = piece {
                own.extend(footnote.name.clone());
            }
        });
        walk_mut(&mut document.body, &mut |piece| {
            let name = match piece {
                Piece::FootnoteMark(mark) => &mut mark.name,
                Piece::FootnoteText(footnote) => &mut footnote.name,
                _ => return,
            };
            if let Some(name) = name.as_mut().filter(|name| own.contains(*name) && taken.contains(*name)) {
                *name = format!("{name} in {file}");
            }
        });
        taken.extend(own);
    }
}

/// Drops each heading with nothing under it before the next of its level or higher. The title stays.
fn without_empty_sections(body: Vec<Piece>) -> Vec<Piece> {
    let first_heading = body.iter().position(|piece| matches!(piece, Piece::Heading(_)));
    // Whether a heading of each level would have content, were it to stand here.
    let mut has_content = [false; 7];
    let mut kept = Vec::with_capacity(body.len());
    for (index, piece) in body.into_iter().enumerate().rev() {
        match &piece {
            Piece::Heading(heading) if heading.kind != HeadingKind::Discrete => {
                let level = usize::from(heading.level.min(6));
                let stays = has_content[level] || level == 1 && Some(index) == first_heading;
                has_content[level..].fill(false);
                if !stays {
                    continue;
                }
            }
            Piece::Html(html) if is_blank(html) => {}
            Piece::Setting(_) | Piece::FootnoteText(_) => {}
            _ => has_content.fill(true),
        }
        kept.push(piece);
    }
    kept.reverse();
    kept
}

/// Whether HTML is only white space and comments.
fn is_blank(mut html: &str) -> bool {
    while let Some((_, rest)) = html.trim_start().strip_prefix("<!--").and_then(|rest| rest.split_once("-->"))
    {
        html = rest;
    }
    html.trim().is_empty()
}
