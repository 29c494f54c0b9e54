//! Listings as HTML.

mod language;
mod markup;
mod style;
#[cfg(test)]
mod tests;
mod token;
mod word;

use language::Grammar;
pub use language::canonical_language;
use style::Style;
use token::{Token, tokens};
use word::Vocabulary;
pub use word::Word;

use crate::model::Listing;

/// Gives the URL of a word's page, if it has one.
pub type WordUrl<'a> = dyn Fn(Word) -> Option<String> + 'a;

/// Appends `<pre>…</pre>`, with links on the words that `link` knows.
pub fn write_listing(listing: &Listing, link: Option<&WordUrl>, out: &mut String) {
    let grammar = Grammar::find(&listing.language);
    let vocabulary = link.and(grammar).and_then(|grammar| Vocabulary::of(grammar, &listing.code));
    let url = |token: Token| link?(vocabulary?.word(token)?);
    markup::write(listing, &styled(&listing.code, grammar), url, out);
}

/// The code in pieces, each with the class of its style. A line break can only end a piece.
pub fn classed_tokens(listing: &Listing) -> Vec<(&'static str, &str)> {
    let tokens = styled(&listing.code, Grammar::find(&listing.language));
    tokens.into_iter().map(|token| (token.style.class(), token.text)).collect()
}

/// Visits, in order, the words that [`write_listing`] would offer to its `link`.
pub fn words(listing: &Listing, visit: &mut dyn FnMut(Word)) {
    let grammar = Grammar::find_own(&listing.language);
    if let Some(vocabulary) = grammar.and_then(|grammar| Vocabulary::of(grammar, &listing.code)) {
        tokens(&listing.code, grammar).into_iter().filter_map(|token| vocabulary.word(token)).for_each(visit);
    }
}

/// Authors label scripts and sessions alike as `sh` or `console`, so the prompts decide which it is.
fn styled(code: &str, grammar: Option<Grammar>) -> Vec<Token<'_>> {
    let starts_with_prompt = || {
        let mut lines = code.lines().map(str::trim_start);
        lines
            .find(|line| !line.is_empty() && !line.starts_with('#'))
            .is_some_and(|line| line.starts_with("$ "))
    };
    match grammar.map(Grammar::name) {
        Some("shell") if starts_with_prompt() => tokens(code, Grammar::find_own("console")),
        Some("console") => {
            let mut tokens = tokens(code, grammar);
            // These lines may be commands, and as output they could not be copied.
            if !tokens.iter().any(|token| token.style == Style::Prompt) {
                for token in tokens.iter_mut().filter(|token| token.style == Style::Output) {
                    token.style = Style::Plain;
                }
            }
            tokens
        }
        _ => tokens(code, grammar),
    }
}
