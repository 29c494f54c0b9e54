//! What the frozen answers do to a site's pages, whatever their markup.

use std::borrow::Cow;

use crate::preprocess::realign;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::source::{ContentFile, ContentTree, Expanded};
use bindery_freeze::{Answers, Frozen, Question};
use bindery_highlight::Grammars;
use bindery_model::{Document, Kind};

/// Adds the files that the tool has generated. The walk misses those whose folder is not on the disk.
/// It also reports the pages that the tool has read and that are gone.
pub fn add_generated(content: &mut ContentTree, frozen: &Frozen, config: &Config) {
    let files = frozen
        .generated
        .iter()
        .map(|(name, _)| ContentFile { path: config.content.join(name), name: name.clone() });
    let is_new = |file: &ContentFile| {
        !config.is_private(&file.name)
            && !content.has_document(&file.name)
            && !content.assets.iter().any(|asset| asset.name == file.name)
    };
    let (documents, assets): (Vec<_>, Vec<_>) =
        files.filter(is_new).partition(|file| config.is_page(&file.path, &file.name));
    if !documents.is_empty() || !assets.is_empty() {
        content.documents.extend(documents);
        // Sphinx publishes only the files that a page refers to, and its pictures are stored only if one does.
        let is_published =
            |file: &ContentFile| config.site.sphinx.root_doc.is_none() || file.name.starts_with("_images/");
        content.assets.extend(assets.into_iter().filter(is_published));
        content.sort();
    }
    content.diagnostics.extend(frozen.removed_pages(&|name| content.has_document(name)));
}

/// The text of a page as the site's hooks leave it. With no answer the page is withheld, since a hook may drop any text.
pub fn rewritten(
    source: Span,
    answers: &Answers,
    frozen: &Frozen,
    config: &Config,
    diagnostics: &mut Vec<Diagnostic>,
) -> Span {
    if !answers.takes("page")
        && let Some(filled) = super::mkdocs::with_macros(&source, answers, frozen, config, diagnostics)
    {
        return filled;
    }
    let start = source.slice(0..0);
    match answers.rewrite(Question::new("page", "", &start), source.text(), diagnostics) {
        Some(Cow::Owned(text)) => {
            Span::whole(&realign::onto(&Expanded::of(&source), &text).into_file(&source.file.path))
        }
        Some(Cow::Borrowed(_)) => source,
        None => start,
    }
}

/// Gives the tool's tokens to each listing whose language has no grammar. The answer has a word for each token: its
/// scope and a colon if it has one, and its length in bytes.
pub fn colour_listings(document: &mut Document, answers: &Answers, config: &Config) {
    if !answers.takes("listing") {
        return;
    }
    let is_known = |language: &str| {
        Grammars::default().knows(language)
            || config.site.grammars.keys().any(|own| own.eq_ignore_ascii_case(language))
    };
    for element in document.body.elements_mut() {
        let Kind::Listing(listing) = &mut element.kind else { continue };
        if is_known(&listing.language) || listing.option("guessed").is_some() {
            continue;
        }
        let question = Question::new("listing", &*listing.language, &listing.span);
        let answer = answers
            .ask(Question { input: Some(listing.code.clone()), ..question }, &mut document.diagnostics);
        let words =
            answer.as_ref().and_then(|answer| answer.text.as_deref()).unwrap_or("").split_whitespace();
        let tokens = words.scan(0, |end: &mut usize, word| {
            let (scope, length) = word.rsplit_once(':').unwrap_or(("", word));
            *end = listing.code.floor_char_boundary(end.saturating_add(length.parse().ok()?));
            Some((*end, scope.to_owned()))
        });
        listing.tokens = tokens.collect();
    }
}
