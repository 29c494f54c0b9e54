//! Sphinx's ids for C++, which are mangled names.
//!
//! They agree with Sphinx's unless the declaration has templates, operators, arrays or pointers to functions.

use super::signature::Signature;

const FUNDAMENTAL: &[(&str, &str)] = &[
    ("void", "v"),
    ("bool", "b"),
    ("char", "c"),
    ("signed char", "a"),
    ("unsigned char", "h"),
    ("wchar_t", "w"),
    ("short", "s"),
    ("unsigned short", "t"),
    ("int", "i"),
    ("unsigned", "j"),
    ("long", "l"),
    ("unsigned long", "m"),
    ("long long", "x"),
    ("unsigned long long", "y"),
    ("float", "f"),
    ("double", "d"),
    ("long double", "e"),
    ("auto", "Da"),
    ("...", "z"),
];

pub fn of(name: &str, signature: &Signature) -> String {
    let Some((parameters, after)) = signature.parameters().and_then(|rest| rest[1..].rsplit_once(')')) else {
        return format!("_CPPv4{}", nested(name, ""));
    };
    let types: String = parameters.split(',').map(parameter).collect();
    let is_const = after.split_whitespace().next() == Some("const");
    format!(
        "_CPPv4{}{}",
        nested(name, if is_const { "K" } else { "" }),
        if types.is_empty() { "v" } else { &types }
    )
}

fn nested(name: &str, qualifier: &str) -> String {
    let part = |part: &str| match part {
        "std" => "St".to_owned(),
        _ if part.starts_with('~') => "D0".to_owned(),
        _ => format!("{}{}", part.len(), part.replace(|c: char| !c.is_alphanumeric() && c != '_', "-")),
    };
    let parts: String = name.split("::").map(part).collect();
    if name.contains("::") || !qualifier.is_empty() { format!("N{qualifier}{parts}E") } else { parts }
}

/// The type in `const Name &name = value`.
fn parameter(text: &str) -> String {
    let text = text.split('=').next().unwrap_or(text);
    let (base, pointers) = text.split_at(text.find(['*', '&']).unwrap_or(text.len()));
    let mut words: Vec<&str> =
        base.split_whitespace().filter(|word| !matches!(*word, "const" | "struct" | "enum")).collect();
    let is_fundamental = |word: &str| word == "signed" || FUNDAMENTAL.iter().any(|(name, _)| *name == word);
    if words.len() > 1 {
        words.retain(|word| {
            *word != "int" || base.split_whitespace().filter(|word| is_fundamental(word)).count() == 1
        });
    }
    let length = words.iter().take_while(|word| is_fundamental(word)).count().max(1).min(words.len());
    let name = words[..length].join(" ");
    let known = FUNDAMENTAL.iter().find(|(own, _)| *own == name).map(|(_, code)| (*code).to_owned());
    let indirections = pointers.chars().rev().filter(|c| matches!(c, '*' | '&'));
    let indirections: String = indirections.map(|c| if c == '*' { 'P' } else { 'R' }).collect();
    let constant = if base.split_whitespace().any(|word| word == "const") { "K" } else { "" };
    if name.is_empty() { name } else { indirections + constant + &known.unwrap_or_else(|| nested(&name, "")) }
}
