//! Listings as HTML.
#![cfg_attr(test, allow(clippy::disallowed_methods))]

mod language;
mod lexer;
mod markup;
mod site;
mod style;
#[cfg(test)]
mod tests;
mod token;

use std::ops::Range;

use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::guard::guarded;
use bindery_base::text::range_in;
use bindery_model::Listing;
use language::Grammar;
pub use language::canonical_language;
pub use site::Grammars;
use style::Style;
use token::{Token, tokens};

/// The language whose ops may have pages.
const MLIR: &str = "mlir";

/// Gives the URL of an op's page, if it has one.
pub type OpUrl<'a> = dyn Fn(&str) -> Option<String> + 'a;

impl Grammars {
    /// Appends `<pre>…</pre>`, with links on the ops that `link` knows and on the `linked` bytes of the code. If the
    /// highlighter fails, the code is written without colours, and the diagnostic is returned.
    pub fn write_listing(
        &self,
        listing: &Listing,
        link: Option<&OpUrl>,
        linked: &[(Range<usize>, String)],
        out: &mut String,
    ) -> Option<Diagnostic> {
        let grammar = self.find(&listing.language);
        let link = link.filter(|_| self.own_name(&listing.language) == Some(MLIR));
        let url = |token: Token| {
            let start = range_in(&listing.code, token.text).start;
            match linked.binary_search_by_key(&start, |(range, _)| range.start) {
                Ok(found) => Some(linked[found].1.clone()),
                Err(_) => link.filter(|_| token.style == Style::Op)?(token.text),
            }
        };
        let (tokens, diagnostic) = styled_or_plain(listing, grammar);
        let tokens = token::recut(tokens, &listing.code, linked.iter().map(|(range, _)| range));
        markup::write(listing, &tokens, url, out);
        diagnostic
    }

    /// Whether the listing is coloured, by a grammar or by the tokens of the manual's own tool.
    pub fn colours(&self, listing: &Listing) -> bool {
        !listing.tokens.is_empty() || self.find(&listing.language).is_some()
    }

    /// The diagnostic that [`Grammars::write_listing`] would return.
    pub fn failure(&self, listing: &Listing) -> Option<Diagnostic> {
        styled_or_plain(listing, self.find(&listing.language)).1
    }

    /// The code in pieces, each with the class of its style. A line break can only end a piece.
    pub fn classed_tokens<'a>(&self, listing: &'a Listing) -> Vec<(&'static str, &'a str)> {
        let (tokens, _) = styled_or_plain(listing, self.find(&listing.language));
        tokens.into_iter().map(|token| (token.style.class(), token.text)).collect()
    }

    /// The name of the grammar of a language, unless that is a stock one.
    pub fn own_name(&self, language: &str) -> Option<&str> {
        self.find_with(language, Grammar::find_own).map(Grammar::name)
    }

    /// The ops that [`Grammars::write_listing`] would offer to its `link`, in order.
    pub fn ops<'a>(&self, listing: &'a Listing) -> Vec<&'a str> {
        if self.own_name(&listing.language) != Some(MLIR) {
            return Vec::new();
        }
        // A failure is reported when the listing is written.
        let (tokens, _) = styled_or_plain(listing, self.find(&listing.language));
        tokens.into_iter().filter(|token| token.style == Style::Op).map(|token| token.text).collect()
    }
}

/// Whether Bindery has a grammar for this language built in.
pub fn has_grammar(language: &str) -> bool {
    Grammar::find(language).is_some()
}

/// Syntect panics on a pattern that does not compile, which a back-reference can bring about.
fn styled_or_plain<'a>(
    listing: &'a Listing,
    grammar: Option<Grammar>,
) -> (Vec<Token<'a>>, Option<Diagnostic>) {
    if !listing.tokens.is_empty() {
        let runs =
            listing.tokens.iter().map(|(end, scope)| (*end, Style::named(scope).unwrap_or(Style::Plain)));
        return (token::cut(&listing.code, runs), None);
    }
    let diagnostic = match guarded(&listing.span, || styled(&listing.code, grammar)) {
        Ok(Ok(tokens)) => return (tokens, None),
        Ok(Err(pattern)) => {
            let message = "the grammar takes too long on this listing, which is shown without colours";
            Diagnostic::new(Code::SlowGrammar, listing.span.clone(), message)
                .about(&listing.language)
                .with_note(format!("it was given up at the pattern at {pattern}"))
        }
        Err(diagnostic) => {
            let message = "the highlighter failed on this listing, which is shown without colours".into();
            Diagnostic { message, ..diagnostic }
        }
    };
    (token::cut(&listing.code, []), Some(diagnostic))
}

/// Authors label scripts and sessions alike as `sh` or `console`, so the prompts decide which it is.
fn styled<'a>(code: &'a str, grammar: Option<Grammar>) -> Result<Vec<Token<'a>>, Span> {
    let starts_with_prompt = || {
        let mut lines = code.lines().map(str::trim_start);
        lines
            .find(|line| !line.is_empty() && !line.starts_with('#'))
            .is_some_and(|line| line.starts_with("$ "))
    };
    match grammar.map(Grammar::name) {
        Some("shell") if starts_with_prompt() => tokens(code, Grammar::find_own("console")),
        Some("console" | "pycon") => {
            let mut tokens = tokens(code, grammar)?;
            // These lines may be commands, and as output they could not be copied.
            if !tokens.iter().any(|token| token.style == Style::Prompt) {
                for token in tokens.iter_mut().filter(|token| token.style == Style::Output) {
                    token.style = Style::Plain;
                }
            }
            Ok(tokens)
        }
        _ => tokens(code, grammar),
    }
}
