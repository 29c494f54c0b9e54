//! The languages that a site adds in `[grammars]`.

mod json;
mod machine;
mod plist;
mod scopes;
mod search;
mod selector;
mod sublime;
mod syntax;
#[cfg(test)]
mod tests;
mod textmate;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::language::{Grammar, built_in_names, is_built_in, is_stock, limit_backtracking};
use crate::style::Style;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Diagnostic, Help, SourceFile, Span, did_you_mean};
use bindery_base::source::Reader;
use bindery_base::tree::{Node, parse_yaml};
pub use syntax::Syntax;

/// The grammars of a site: its own by their names in lower case, and then the built-in ones.
#[derive(Default)]
pub struct Grammars(BTreeMap<String, Meaning>);

#[derive(Clone)]
enum Meaning {
    Own(Arc<Syntax>),
    /// Another name for a built-in language.
    BuiltIn(String),
}

impl Grammars {
    pub fn load(config: &Config, reader: &Reader) -> Result<Grammars, Diagnostic> {
        let table: BTreeMap<_, _> =
            config.site.grammars.iter().map(|(name, value)| (name.to_lowercase(), value)).collect();
        let (mut files, mut aliases) = (Vec::new(), Vec::new());
        for (name, &value) in &table {
            let (written, other) = (value.get_ref(), value.get_ref().to_lowercase());
            if table.contains_key(&other) && other != *name || is_built_in(&other) {
                aliases.push((name, value));
            } else if written.contains(['.', '/']) {
                let file = reader.read_configured(&config.path(written));
                files.push((
                    name,
                    parse(&file.map_err(|error| error.diagnostic(written, &config.span(value)))?)?,
                ));
            } else if Arc::ptr_eq(&config.span(value).file, &config.file) {
                // Another generator's settings may name a language that only it has.
                let help = suggest(written, table.keys().filter(|key| *key != name));
                let message = format!("`{written}` is neither a language nor the file of a grammar");
                return Err(config.diagnostic(value, message).with_help(help));
            }
        }
        let all: Vec<&Node> = files.iter().map(|file| &file.1).collect();
        let mut grammars = Grammars::default();
        for (name, root) in &files {
            let syntax = Syntax { name: name.to_string(), ..load(root, &all)? };
            grammars.0.insert(name.to_string(), Meaning::Own(Arc::new(syntax)));
        }
        for (name, value) in aliases {
            let next =
                |name: &String| Some(table.get(name)?.get_ref().to_lowercase()).filter(|next| next != name);
            let chain: Vec<String> =
                std::iter::successors(Some(name.clone()), next).take(table.len() + 2).collect();
            let meaning = match (chain.iter().find_map(|name| grammars.0.get(name)), chain.last()) {
                (Some(meaning), _) => meaning.clone(),
                (None, Some(last)) if next(last).is_none() => Meaning::BuiltIn(last.clone()),
                _ => return Err(config.diagnostic(value, "these names stand for each other in a circle")),
            };
            grammars.0.insert(name.clone(), meaning);
        }
        Ok(grammars)
    }

    /// Whether a language has a grammar, or is one that asks for no colours.
    pub fn knows(&self, language: &str) -> bool {
        let name = language.to_lowercase();
        self.0.contains_key(&name) || is_built_in(&name)
    }

    /// Whether the language is coloured by a grammar that is not ours. Those are slow to start, and may fail.
    pub fn is_foreign(&self, language: &str) -> bool {
        let name = language.to_lowercase();
        match self.0.get(&name) {
            Some(Meaning::Own(_)) => true,
            Some(Meaning::BuiltIn(name)) => is_stock(name),
            None => is_stock(&name),
        }
    }

    /// The help for an unknown language, if its name is near a known one.
    pub fn suggestion(&self, language: &str) -> Option<Help> {
        suggest(language, self.0.keys())
    }

    pub(crate) fn find(&self, language: &str) -> Option<Grammar<'_>> {
        self.find_with(language, Grammar::find)
    }

    /// Like [`Grammars::find`], with another way to look among the built-in grammars.
    pub(crate) fn find_with<'a>(
        &'a self,
        language: &str,
        built_in: fn(&str) -> Option<Grammar<'a>>,
    ) -> Option<Grammar<'a>> {
        match self.0.get(&language.to_lowercase()) {
            Some(Meaning::Own(syntax)) => Some(Grammar::Site(syntax)),
            Some(Meaning::BuiltIn(name)) => built_in(name),
            None => built_in(language),
        }
    }
}

/// A name of the site's `own` is the likeliest, and then one from which a letter was left out.
fn suggest<'a>(wrong: &str, own: impl Iterator<Item = &'a String>) -> Option<Help> {
    did_you_mean(wrong, own.map(String::as_str))
        .or_else(|| did_you_mean(wrong, built_in_names().filter(|name| name.len() > wrong.len())))
        .or_else(|| did_you_mean(wrong, built_in_names()))
}

/// Reads a grammar's file, which may be a property list, JSON or YAML.
fn parse(file: &Arc<SourceFile>) -> Result<Node, Diagnostic> {
    let source = Span::whole(file);
    match file.text.trim_start().chars().next() {
        Some('<') => plist::parse(&source),
        Some('{') => json::parse(&source),
        _ => parse_yaml(&source),
    }
}

/// `all` are the site's grammars, of which it may include those in its own format.
fn load(root: &Node, all: &[&Node]) -> Result<Syntax, Diagnostic> {
    limit_backtracking();
    if root.get("contexts").is_some() {
        sublime::load(root, all)
    } else if root.get("patterns").is_some() {
        textmate::load(root, all)
    } else {
        Err(root.diagnostic(
            "this is no grammar: it has neither TextMate's `patterns` nor Sublime Text's `contexts`",
        ))
    }
}

/// Where each run of the code ends, and its style. The error is the pattern that ran away.
pub fn styles(syntax: &Syntax, code: &str) -> Result<Vec<(usize, Style)>, Span> {
    let lines = format!("{}\n", code.strip_suffix('\n').unwrap_or(code));
    let scopes =
        machine::run(syntax, &lines).map_err(|runaway| syntax.rules[runaway.0].pattern.span.clone())?;
    Ok(scopes.runs.iter().map(|&(end, nest)| (end, scopes.style(nest))).collect())
}
