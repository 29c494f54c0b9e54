//! Turns `grammars` into the tables of `src/lexer.rs`, so that no run pays for parsing
//! and linking them. It also lists the names of the stock grammars, so that no run loads those to find one absent.
#![allow(clippy::disallowed_methods)]

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;

use syntect::dumps::dump_to_uncompressed_file;
use syntect::parsing::syntax_definition::{Context, ContextReference, MatchOperation, MatchPattern, Pattern};
use syntect::parsing::{Scope, SyntaxDefinition, SyntaxSetBuilder};

const GRAMMARS: &str = "grammars";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={GRAMMARS}");
    let mut builder = SyntaxSetBuilder::new();
    builder.add_from_folder(GRAMMARS, true)?;
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    std::fs::write(out.join("grammars.rs"), Contexts::of(builder.syntaxes()).tables()?)?;
    std::fs::write(out.join("stock_names.rs"), stock_names())?;
    // The tests compare our lexer with syntect's.
    Ok(dump_to_uncompressed_file(&builder.build(), out.join("grammars.dump"))?)
}

/// Names and file extensions in lower case and in order, each with its grammar's index in the set.
fn stock_names() -> String {
    let set = two_face::syntax::extra_newlines();
    let visible = || set.syntaxes().iter().enumerate().filter(|(_, syntax)| !syntax.hidden);
    let extensions =
        visible().flat_map(|(index, syntax)| syntax.file_extensions.iter().map(move |name| (name, index)));
    // Names come last, to win over extensions.
    let mut names = BTreeMap::new();
    for (name, index) in extensions.chain(visible().map(|(index, syntax)| (&syntax.name, index))) {
        names.insert(name.to_lowercase(), index);
    }
    format!("&{:?}", Vec::from_iter(names))
}

/// Every context of every grammar, with its grammar and name. Its place here is its number.
struct Contexts<'a>(Vec<(&'a SyntaxDefinition, &'a str, &'a Context)>);

impl<'a> Contexts<'a> {
    fn of(grammars: &'a [SyntaxDefinition]) -> Self {
        let of_grammar = |grammar: &'a SyntaxDefinition| {
            let sorted: BTreeMap<_, _> =
                grammar.contexts.iter().filter(|(name, _)| !name.starts_with("__")).collect();
            sorted.into_iter().map(move |(name, context)| (grammar, name.as_str(), context))
        };
        Contexts(grammars.iter().flat_map(of_grammar).collect())
    }

    fn tables(&self) -> Result<String> {
        let (mut languages, mut contexts, mut rules) = (String::new(), String::new(), String::new());
        let mut numbered: Vec<&MatchPattern> = Vec::new();
        for (number, &(grammar, name, context)) in self.0.iter().enumerate() {
            if name == "prototype" || context.clear_scopes.is_some() {
                return Err(format!("{}: the lexer has no prototypes or `clear_scopes`", grammar.name).into());
            }
            if name == "main" && !grammar.hidden {
                let (name, aliases) = (&grammar.name, &grammar.file_extensions);
                writeln!(languages, "Language {{ name: {name:?}, aliases: &{aliases:?}, main: {number} }},")?;
            }
            let mut own = Vec::new();
            for (grammar, rule) in self.rules(number)? {
                let known = numbered.iter().position(|known| std::ptr::eq(*known, rule));
                own.push(known.unwrap_or(numbered.len()));
                if known.is_none() {
                    numbered.push(rule);
                    writeln!(rules, "{},", self.rule(grammar, rule)?)?;
                }
            }
            let (scopes, inner) = (names(&context.meta_scope), names(&context.meta_content_scope));
            writeln!(
                contexts,
                "Context {{ scopes: {scopes:?}, inner_scopes: {inner:?}, rules: &{own:?} }},"
            )?;
        }
        Ok(format!(
            "pub static LANGUAGES: &[Language] = &[{languages}];\n\
             static CONTEXTS: &[Context] = &[{contexts}];\nstatic RULES: &[Rule] = &[{rules}];\n"
        ))
    }

    /// The rules of a context with those that it includes, each with its own grammar.
    fn rules(&self, number: usize) -> Result<Vec<(&'a SyntaxDefinition, &'a MatchPattern)>> {
        let (grammar, _, context) = self.0[number];
        let mut rules = Vec::new();
        for pattern in &context.patterns {
            match pattern {
                Pattern::Match(rule) => rules.push((grammar, rule)),
                Pattern::Include(other) => rules.extend(self.rules(self.number(grammar, other)?)?),
            }
        }
        Ok(rules)
    }

    fn rule(&self, grammar: &SyntaxDefinition, rule: &MatchPattern) -> Result<String> {
        let numbers = |contexts: &[ContextReference]| -> Result<Vec<usize>> {
            contexts.iter().map(|context| self.number(grammar, context)).collect()
        };
        let step = match &rule.operation {
            _ if rule.with_prototype.is_some() => {
                return Err(format!("{}: the lexer has no `embed`", grammar.name).into());
            }
            MatchOperation::None => "Stay".to_owned(),
            MatchOperation::Pop => "Pop".to_owned(),
            MatchOperation::Push(contexts) => format!("Push(&{:?})", numbers(contexts)?),
            MatchOperation::Set(contexts) => format!("Set(&{:?})", numbers(contexts)?),
        };
        let groups = rule.captures.iter().flatten().map(|(group, scopes)| (*group, names(scopes)));
        let mut scopes: Vec<_> = [(0, names(&rule.scope))].into_iter().chain(groups).collect();
        scopes.sort_by_key(|(group, _)| *group);
        let (pattern, refers_back) = (rule.regex.regex_str(), rule.has_captures);
        Ok(format!(
            "Rule {{ pattern: {pattern:?}, refers_back: {refers_back}, scopes: &{scopes:?}, step: Step::{step} }}"
        ))
    }

    fn number(&self, from: &SyntaxDefinition, reference: &ContextReference) -> Result<usize> {
        let (scope, name) = match reference {
            ContextReference::Named { 0: name, .. } | ContextReference::Inline { 0: name, .. } => {
                (from.scope, name.as_str())
            }
            ContextReference::ByScope { scope, sub_context, .. } => {
                (*scope, sub_context.as_deref().unwrap_or("main"))
            }
            _ => (from.scope, ""),
        };
        let found = self.0.iter().position(|context| context.0.scope == scope && context.1 == name);
        Ok(found.ok_or_else(|| format!("{}: there is no context {reference:?}", from.name))?)
    }
}

fn names(scopes: &[Scope]) -> String {
    Vec::from_iter(scopes.iter().map(|scope| scope.build_string())).join(" ")
}
