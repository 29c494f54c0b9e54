//! From a language's name to its grammar.

use std::ffi::{c_int, c_ulong};
use std::sync::{LazyLock, Once};

use rustc_hash::FxHashMap;
use syntect::parsing::{SyntaxReference, SyntaxSet};

use super::lexer::{LANGUAGES, Language};
use super::site::Syntax;

/// The grammars of `grammars/`, by their names and aliases.
static OWN: LazyLock<FxHashMap<&str, &Language>> = LazyLock::new(|| {
    let aliases =
        LANGUAGES.iter().flat_map(|language| language.aliases.iter().map(move |&alias| (alias, language)));
    aliases.chain(LANGUAGES.iter().map(|language| (language.name, language))).collect()
});

/// Several times slower to start and to run, so loaded only for a listing that needs one.
static STOCK: LazyLock<SyntaxSet> = LazyLock::new(|| {
    limit_backtracking();
    two_face::syntax::extra_newlines()
});
/// In order, each with an index in [`STOCK`].
const STOCK_NAMES: &[(&str, usize)] = include!(concat!(env!("OUT_DIR"), "/stock_names.rs"));

/// How often one search may backtrack, after which it counts as no match.
pub const MOST_RETRIES: c_ulong = 1_000_000;

/// Names that ask for no colours.
const PLAIN: &[&str] = &["text", "txt", "plain", "plaintext", "none", "nohighlight", "output"];

/// Usual names for stock grammars that the grammars do not answer to themselves.
const STOCK_ALIASES: &[(&str, &str)] = &[
    ("batch", "bat"),
    ("csharp", "cs"),
    ("docker", "dockerfile"),
    ("fortran", "f90"),
    ("objc", "objective-c"),
    ("objcpp", "objective-c++"),
    ("fsharp", "f#"),
    ("jinja", "jinja2"),
    ("tera", "jinja2"),
];

/// The language that colours a name of `kin.txt`.
fn kin(name: &str) -> Option<&'static str> {
    static KIN: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let rows = include_str!("kin.txt").lines().filter_map(|line| line.split_once(": "));
        let rows = rows.filter(|(language, _)| !language.starts_with('#'));
        rows.flat_map(|(language, names)| names.split(' ').map(move |name| (name, language))).collect()
    });
    KIN.get(name).copied()
}

/// The index in [`STOCK`] for a name in lower case.
fn stock_index(name: &str) -> Option<usize> {
    let name = STOCK_ALIASES.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1);
    Some(STOCK_NAMES[STOCK_NAMES.binary_search_by_key(&name, |known| known.0).ok()?].1)
}

/// Whether a name in lower case has a built-in grammar, or asks for none. This loads no grammar.
pub fn is_built_in(name: &str) -> bool {
    name.is_empty()
        || PLAIN.contains(&name)
        || OWN.contains_key(name)
        || stock_index(name).is_some()
        || kin(name).is_some()
}

/// Whether a name in lower case is that of a stock grammar. This loads no grammar.
pub fn is_stock(name: &str) -> bool {
    let name = kin(name).unwrap_or(name);
    !PLAIN.contains(&name) && !OWN.contains_key(name) && stock_index(name).is_some()
}

/// The names to suggest for a misspelt one.
pub fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    let stock = STOCK_NAMES.iter().map(|known| known.0).chain(STOCK_ALIASES.iter().map(|alias| alias.0));
    OWN.keys()
        .chain(PLAIN)
        .copied()
        .chain(stock)
        .filter(|name| !name.contains([' ', '.']))
        .map(|name| -> &str { name })
}

/// Some patterns take time cubic in a line's length, and neither syntect nor the `onig` crate has a setting for this.
pub fn limit_backtracking() {
    static LIMITED: Once = Once::new();
    unsafe extern "C" {
        fn onig_set_retry_limit_in_search(limit: c_ulong) -> c_int;
    }
    // SAFETY: this sets one of Oniguruma's globals. No search is running, since each needs a grammar, and
    // loading one waits for this.
    LIMITED.call_once(|| _ = unsafe { onig_set_retry_limit_in_search(MOST_RETRIES) });
}

/// The rules that colour one language.
#[derive(Clone, Copy)]
pub enum Grammar<'a> {
    Own(&'static Language),
    Stock(&'static SyntaxSet, &'static SyntaxReference),
    Site(&'a Syntax),
}

impl<'a> Grammar<'a> {
    /// The built-in grammar for a name in any case, or none for plain text.
    pub fn find(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        Grammar::of_language(&name).or_else(|| Grammar::of_language(kin(&name)?))
    }

    /// The grammar of the very language that has this name in lower case, and not of its kin.
    fn of_language(name: &str) -> Option<Self> {
        if name.is_empty() || PLAIN.contains(&name) {
            return None;
        }
        Grammar::find_own(name).or_else(|| {
            let index = stock_index(name)?;
            let stock = Grammar::Stock(&STOCK, &STOCK.syntaxes()[index]);
            // A rare extension of a language that we have ourselves.
            Grammar::find_own(stock.name()).or(Some(stock))
        })
    }

    /// Like [`Grammar::find`], but never loads the stock grammars.
    pub fn find_own(name: &str) -> Option<Self> {
        OWN.get(&*name.to_lowercase()).copied().map(Grammar::Own)
    }

    /// For our own grammars, the language's canonical name.
    pub fn name(self) -> &'a str {
        match self {
            Grammar::Own(language) => language.name,
            Grammar::Stock(_, syntax) => &syntax.name,
            Grammar::Site(syntax) => &syntax.name,
        }
    }
}

/// One name for all the aliases of a language, in lower case. An unknown language keeps its own.
pub fn canonical_language(name: &str) -> String {
    let name = name.to_lowercase();
    if PLAIN.contains(&name.as_str()) {
        return PLAIN[0].to_owned();
    }
    match Grammar::of_language(&name) {
        // Some stock names are phrases, such as "Fortran (Modern)", which no listing could give.
        Some(Grammar::Stock(_, syntax)) if syntax.name.contains(' ') => {
            syntax.file_extensions.first().unwrap_or(&syntax.name).to_lowercase()
        }
        Some(grammar) => grammar.name().to_lowercase(),
        None => name,
    }
}

/// The canonical names of the languages that have a grammar of ours.
#[cfg(test)]
pub fn own_languages() -> impl Iterator<Item = &'static str> {
    LANGUAGES.iter().map(|language| language.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aliases_share_one_name_in_any_case() {
        let names = ["C++", "TD", "Bash", "RV64", "TXT", "rb", "CSharp", "Mermaid", ""];
        let canonical = ["cpp", "tablegen", "shell", "riscv", "text", "ruby", "c#", "mermaid", ""];
        assert_eq!(names.map(canonical_language), canonical);
    }

    #[test]
    fn a_search_that_backtracks_without_end_is_given_up() {
        LazyLock::force(&STOCK);
        let pattern = syntect::parsing::Regex::new(r"[ab]*[ac]*[ad]*[ae]*[xy]|\z".into());
        let finds_the_end = |length| pattern.search(&"a".repeat(length), 0, length, None);
        assert_eq!([10, 100].map(finds_the_end), [true, false]);
    }

    #[test]
    fn no_alias_is_claimed_twice_or_leads_nowhere() {
        for language in LANGUAGES {
            for alias in language.aliases {
                assert_eq!(canonical_language(alias), language.name);
            }
        }
        for (alias, _) in STOCK_ALIASES {
            assert!(Grammar::find(alias).is_some(), "{alias}");
        }
        for line in include_str!("kin.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            let (language, names) = line.split_once(": ").unwrap();
            assert_eq!(Grammar::of_language(language).is_some(), language != "text", "{language}");
            for name in names.split(' ') {
                assert!(Grammar::of_language(name).is_none() && kin(name) == Some(language), "{name}");
            }
        }
    }
}
