//! The diagnostics of the files that are copied as they are.

use std::collections::BTreeMap;
use std::path::Path;

use html5gum::{DefaultEmitter, Token, Tokenizer};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use bindery_base::diagnostic::{Code, Diagnostic, Span, Vocabulary, did_you_mean};
use bindery_link::Site;

/// The extensions of markups that other generators make pages of.
const FOREIGN_MARKUPS: &[(&str, &str, &str)] = &[
    ("rst", "reStructuredText", "add its suffix to `suffixes.rst` under `[files]` in site.toml to build it"),
    ("mdx", "MDX", "convert it"),
    ("qmd", "Quarto's Markdown", "convert it"),
    ("rmd", "R Markdown", "convert it"),
];

pub fn diagnostics(site: &Site) -> Vec<Diagnostic> {
    let mut diagnostics = undefined_anchors(site);
    diagnostics.extend(foreign_documents(site));
    diagnostics
}

/// Documents that readers would get as source text. One that a page includes is an example, and one in a
/// `static` folder is meant to be copied.
fn foreign_documents(site: &Site) -> impl Iterator<Item = Diagnostic> {
    let included = std::cell::LazyCell::new(|| {
        let documents = site.pages().filter(|&page| page == page.sibling(0));
        documents.flat_map(|page| &site.unit(page).includes).collect::<FxHashSet<_>>()
    });
    let static_roots = &site.content.roots[1 + site.config.site.mount.len()..];
    let is_static = |path: &Path| static_roots.iter().any(|root| path.starts_with(&root.path));
    site.content.assets.iter().filter_map(move |file| {
        let extension = file.path.extension()?;
        let (_, markup, remedy) =
            FOREIGN_MARKUPS.iter().find(|(known, ..)| extension.eq_ignore_ascii_case(known))?;
        let message = format!("`{}` is {markup}, and is copied without becoming a page", file.name);
        let diagnostic = Diagnostic::new(Code::ForeignSyntax, Span::of_path(&file.path), message);
        (!is_static(&file.path) && !included.contains(&file.path))
            .then(|| diagnostic.with_help(format!("{remedy}, or list it in `exclude`")))
    })
}

fn undefined_anchors(site: &Site) -> Vec<Diagnostic> {
    let mut by_file: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
    for anchor in &site.report().file_anchors {
        by_file.entry(&anchor.path).or_default().push(anchor);
    }
    let of_files = by_file.into_par_iter().flat_map_iter(|(path, anchors)| {
        // A page in another encoding still has its ASCII ids. One that cannot be read is reported as that.
        let Ok(html) = site.sources.reader().read_bytes(path) else { return Vec::new() };
        let ids = ids_in(&html);
        let vocabulary = std::cell::LazyCell::new(|| Vocabulary::new(ids.iter().cloned()));
        let diagnostics = anchors.into_iter().filter_map(|anchor| {
            let (name, written, span) = (&anchor.name, &anchor.id, &anchor.span);
            let id = bindery_base::url::decode(written);
            let is_found = ids.contains(written) || ids.contains(&*id) || id.eq_ignore_ascii_case("top");
            (!is_found).then(|| {
                Diagnostic::new(Code::UndefinedAnchor, span.clone(), format!("`{name}` has no id `{id}`"))
                    .about(format!("{name}#{id}"))
                    .with_help(did_you_mean(&id, vocabulary.around(&id)))
            })
        });
        diagnostics.collect()
    });
    of_files.collect()
}

/// What a browser can scroll to: any `id`, and the `name` of an `<a>`.
fn ids_in(html: &[u8]) -> FxHashSet<String> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut ids = FxHashSet::default();
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        if let Token::StartTag(tag) = token {
            let name = tag.attributes.get(&b"name"[..]).filter(|_| &tag.name[..] == b"a");
            let values = tag.attributes.get(&b"id"[..]).into_iter().chain(name);
            ids.extend(values.map(|value| String::from_utf8_lossy(value).into_owned()));
        }
    }
    ids
}
