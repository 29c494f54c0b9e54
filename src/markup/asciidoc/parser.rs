//! Setting up asciidoc-parser, and what its warnings mean to us.

use std::borrow::Cow;
use std::sync::LazyLock;

use asciidoc_parser::Parser;
use asciidoc_parser::content::{SubstitutionGroup, SubstitutionStep};
use asciidoc_parser::parser::ModificationContext::{Anywhere, ApiOnly};
use asciidoc_parser::warnings::WarningType;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::attributes::{Attributes, is_character, references};
use super::chunk::GUARD;
use super::styles;
use crate::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use crate::source::MAX_NESTING;

/// The attributes that change how text is parsed.
const STEERING: &[&str] = &["experimental", "hardbreaks-option", "hide-uri-scheme", "stem", "compat-mode"];

/// A parser for `text`. It copies all its attributes for each that it is given, so it gets only those that
/// the text needs. `mask` hides our own macros in a value.
pub fn for_text(text: &str, attributes: &Attributes, mut mask: impl FnMut(&str) -> String) -> Parser {
    let missing = attributes.get("attribute-missing").filter(|policy| policy.starts_with("drop"));
    let mut parser = Parser::default()
        .with_intrinsic_attribute("attribute-missing", missing.unwrap_or("warn"), Anywhere)
        .with_intrinsic_attribute("max-block-nesting", (2 * MAX_NESTING + 2).to_string(), ApiOnly)
        .with_intrinsic_attribute_bool("sectids", false, ApiOnly);
    let mut names: FxHashSet<_> = references(text).filter(|name| !is_character(name)).collect();
    names.extend(STEERING.iter().filter(|name| attributes.has(name)).map(|&name| name.to_owned()));
    for name in names {
        parser = match attributes.get(&name) {
            // The parser takes a final `@` for a modifier.
            Some(value) if value.ends_with('@') => parser.with_intrinsic_attribute(
                name,
                format!("{}{GUARD}", mask(&with_xref_macros(value))),
                Anywhere,
            ),
            Some(value) => parser.with_intrinsic_attribute(name, mask(&with_xref_macros(value)), Anywhere),
            None if parser.has_attribute(&name) => {
                parser.with_intrinsic_attribute_bool(name, false, Anywhere)
            }
            None => parser,
        };
    }
    parser
}

/// The entry that gives an attribute exactly this value in the parser.
pub fn entry(name: &str, value: Option<&str>) -> String {
    match value {
        None => format!(":{name}!:\n"),
        Some("skip") if name == "attribute-missing" => format!(":{name}: warn\n"),
        Some(value) => format!(":{name}: pass:[{}]\n", with_xref_macros(value).replace('\n', " \\\n")),
    }
}

/// The parser finds no `<<id>>` in an attribute's value, but does find `xref:id[]`.
fn with_xref_macros(value: &str) -> Cow<'_, str> {
    static XREF: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"&lt;&lt;([\w#/.:][^,]*?)(?:, *(.*?))?&gt;&gt;").expect("a valid pattern")
    });
    if value.contains("&lt;&lt;") { XREF.replace_all(value, "xref:${1}[$2]") } else { value.into() }
}

const STEPS: [(&str, SubstitutionStep); 6] = [
    ("specialchars", SubstitutionStep::SpecialCharacters),
    ("quotes", SubstitutionStep::Quotes),
    ("attributes", SubstitutionStep::AttributeReferences),
    ("replacements", SubstitutionStep::CharacterReplacements),
    ("macros", SubstitutionStep::Macros),
    ("post_replacements", SubstitutionStep::PostReplacement),
];

/// The value of `pass:steps[text]` in an attribute entry. Macros are left for where the value is used, so
/// that their references are checked.
pub fn substitute(text: &str, steps: &str, attributes: &Attributes) -> String {
    let is_named = |name: &str, step: &str| match name {
        "n" | "normal" => true,
        "c" | "v" | "verbatim" | "specialcharacters" => step == "specialchars",
        _ => !name.is_empty() && step.starts_with(name),
    };
    let named = steps.split(',').flat_map(|name| STEPS.iter().filter(move |step| is_named(name, step.0)));
    let group =
        SubstitutionGroup::Custom(named.filter(|step| step.0 != "macros").map(|step| step.1).collect());
    for_text(text, attributes, str::to_owned).apply_substitutions(text, &group)
}

/// A group of substitutions as a `subs` attribute lists them.
pub fn step_names(group: &SubstitutionGroup) -> String {
    let name = |step| STEPS.iter().find(|named| named.1 == step).map(|named| named.0);
    group.steps().iter().copied().filter_map(name).collect::<Vec<_>>().join(",")
}

/// The fault of a reference to `name` within `span`.
pub fn undefined_attribute(name: &str, span: &Span, attributes: &Attributes) -> Diagnostic {
    let reference = format!("{{{name}}}");
    let span = span.text().find(&reference).map_or(span.clone(), |at| span.slice(at..at + reference.len()));
    let moment = name.strip_prefix("doc").or(name.strip_prefix("local"));
    let help = match moment {
        Some("date" | "time" | "datetime" | "year") => {
            Some(format!("a build reads no clock, so that two builds agree: pass `-a {name}=…`"))
        }
        _ => did_you_mean(name, attributes.names()),
    };
    Diagnostic::new(Code::UndefinedAttribute, span, format!("the attribute `{name}` has no value"))
        .with_help(help)
}

/// The code and message of a warning. `None` for what only a whole document can tell, or is no fault.
pub fn fault(warning: &WarningType) -> Option<(Code, String)> {
    Some(match warning {
        WarningType::UnknownBlockStyle(_, style) if styles::is_known(style) => return None,
        WarningType::UnknownBlockStyle(_, style) => {
            (Code::UnknownStyle, format!("`{style}` is not a block style"))
        }
        WarningType::MaxBlockNestingExceeded(_) => {
            (Code::Limit, "this passes the limit of 256 nested blocks".into())
        }
        WarningType::DuplicateId(_)
        | WarningType::InvalidFootnoteReference(_)
        | WarningType::PossibleInvalidReference(_)
        | WarningType::AttributeValueIsLocked(_)
        | WarningType::EmptyAttributeValue
        | WarningType::EmptyShorthandName
        | WarningType::DeprecatedFootnoterefMacro(_)
        | WarningType::SpecialSectionCannotHaveNestedSections(_) => return None,
        other => (Code::Syntax, other.to_string()),
    })
}
