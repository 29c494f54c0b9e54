//! Finding the name and the types in a signature, which is shown as it was written.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::components::sphinx::Scope;
use crate::components::{Call, Output};
use bindery_model::{Content, Domain, Kind, Name, Target};

pub const LONGEST_NAME: usize = 1024;

/// Words that stand before a parenthesis, and are not the function's name.
const NOT_NAMES: &[&str] =
    &["__attribute__", "__declspec", "alignas", "decltype", "typeof", "sizeof", "explicit"];

/// Words of C and C++ that stand before a type.
const KEYWORDS: &[&str] = &["const", "volatile", "static", "struct", "union", "enum", "class", "typename"];

pub struct Signature<'a> {
    text: &'a str,
    domain: Domain,
    sort: &'a str,
    name: Range<usize>,
}

impl<'a> Signature<'a> {
    /// `sort` is the directive's name without its language.
    pub fn read(text: &'a str, domain: Domain, sort: &'a str) -> Option<Self> {
        let name = match (domain, sort) {
            (Domain::C | Domain::Cpp, "function" | "macro" | "member" | "var" | "type") => declarator(text),
            (Domain::C | Domain::Cpp, _) => words(text).find(|word| text[word.clone()] != *"template"),
            _ => Some(0..text.find(['(', '[', ' ', ':', '=']).unwrap_or(text.len())),
        };
        Some(Signature {
            text,
            domain,
            sort,
            name: name.filter(|name| (1..=LONGEST_NAME).contains(&name.len()))?,
        })
    }

    /// Its name from the top, when it is declared within `scope`, which ends in the Python `class` if there is one.
    pub fn full_name(&self, scope: &str, class: &str) -> String {
        let name = &self.text[self.name.clone()];
        // Within a class, a name may start with that class again.
        let repeated = Some(class).filter(|class| self.domain == Domain::Python && !class.is_empty());
        let name = repeated.and_then(|class| name.strip_prefix(class)?.strip_prefix('.')).unwrap_or(name);
        name.strip_prefix("::").map_or_else(|| self.domain.qualified(scope, name), String::from)
    }

    /// The signature with its keywords, its name in bold, and its types as links. `module` is shown before a Python name.
    pub fn shown(&self, call: &Call, state: &Scope, scope: &str, module: &str) -> Content {
        /// Sphinx shows any other signature of Python just as it was written.
        static PYTHON: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^[^ (\[:=]+ *(\[.*\])?(\(.*\)( *->.*)?)?$").expect("a valid pattern")
        });
        if self.domain == Domain::Python && !PYTHON.is_match(self.text) {
            return super::code(self.text);
        }
        let keyword = match (self.domain, self.sort) {
            (
                _,
                "class" | "exception" | "struct" | "union" | "enum" | "enumerator" | "concept" | "property"
                | "classmethod",
            ) => self.sort,
            (_, "enum-class" | "enum-struct") => "enum class",
            (_, "staticmethod") => "static",
            (Domain::C | Domain::Cpp, "type") if self.name.start > 0 && !self.text.contains('=') => "typedef",
            (Domain::Cpp, "type") if self.text.contains('=') => "using",
            (_, "type") => "type",
            _ => "",
        };
        let flags = ["final", "abstractmethod", "async", "classmethod", "staticmethod"]
            .into_iter()
            .filter(|flag| call.option(flag).is_some());
        let (before, after) = (&self.text[..self.name.start], &self.text[self.name.end..]);
        let (template, before) = if before.starts_with("template") && before.trim_end().ends_with('>') {
            (before, "")
        } else {
            ("", before)
        };
        // A type is a link if the site describes it, and else mere text.
        let write_with_links = |part: &str, out: &mut Output| {
            let mut written = 0;
            for word in types(part, self.domain).filter(|_| self.sort != "macro") {
                let (kind, text) = (super::type_kind(self.domain), &part[word.clone()]);
                let name = || Target::Name(Name { kind, text: text.to_owned(), scope: Some(scope.into()) });
                out.text(&part[written..word.start]);
                out.text_in(
                    Kind::link(state.parameter(self.domain, text).unwrap_or_else(name), call.span.clone()),
                    text,
                );
                written = word.end;
            }
            out.text(&part[written..]);
        };
        Output::build(|out| {
            out.open(Kind::Code);
            write_with_links(template, out);
            flags
                .chain([keyword])
                .filter(|word| !word.is_empty())
                .for_each(|word| out.text(&format!("{word} ")));
            write_with_links(if self.sort.starts_with("decorator") { "@" } else { before }, out);
            if !self.text[self.name.clone()].contains('.') {
                out.text(&self.domain.qualified(module, ""));
            }
            out.text_in(Kind::Strong, &self.text[self.name.clone()]);
            let is_callable = self.sort == "function" || self.sort.ends_with("method");
            let after = match after {
                "" if is_callable => "()",
                "()" if self.domain == Domain::Python && !is_callable => "",
                _ => after,
            };
            write_with_links(after, out);
            for (option, mark) in [("type", ": "), ("value", " = "), ("annotation", " ")] {
                if let Some(text) = call.option(option).filter(|_| self.domain == Domain::Python) {
                    write_with_links(&format!("{mark}{text}"), out);
                }
            }
        })
    }
}

/// The words of a part of a signature that may name a type, as those of parameters and of strings do not.
fn types(part: &str, domain: Domain) -> impl Iterator<Item = Range<usize>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""[^"]*"|'[^']*'|->|(?:[A-Za-z0-9_.]|::)+|[^ ]"#).expect("a valid pattern")
    });
    let is_word = |token: &str| token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    // Python's types follow a colon or an arrow, and last to the end of their parameter.
    let (mut is_annotation, mut brackets, mut last) = (false, 0usize, "");
    TOKEN.find_iter(part).filter_map(move |found| {
        let (token, before) = (found.as_str(), std::mem::replace(&mut last, found.as_str()));
        match token {
            ":" | "->" => is_annotation = true,
            "[" => brackets += usize::from(is_annotation),
            "]" => brackets = brackets.saturating_sub(1),
            "," | "=" | ")" => is_annotation &= brackets > 0,
            _ => {}
        }
        let ends_parameter = part[found.end()..].trim_start().starts_with([',', ')', '[', '=']);
        let follows_type =
            is_word(before) && !KEYWORDS.contains(&before) || matches!(before, "*" | "&" | ">");
        let is_type = match domain {
            Domain::C | Domain::Cpp => !(ends_parameter && follows_type || KEYWORDS.contains(&token)),
            _ => domain == Domain::Python && is_annotation,
        };
        (is_word(token) && is_type).then(|| found.range())
    })
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '@' | '~' | '.')
}

/// The names that stand in no brackets of any kind, each with its qualifiers.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut at, mut depth) = (0, 0usize);
    std::iter::from_fn(move || {
        loop {
            let start = at;
            while let Some(rest) = text[at..].strip_prefix(is_name_part).or(text[at..].strip_prefix("::")) {
                at = text.len() - rest.len();
            }
            if at > start && depth == 0 {
                return Some(start..at);
            }
            let c = text[at..].chars().next()?;
            at += c.len_utf8();
            match c {
                '(' | '[' | '<' | '{' => depth += 1,
                ')' | ']' | '>' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    })
}

/// The name that a C or C++ declaration declares: the last word before its parameters, bounds or value.
fn declarator(text: &str) -> Option<Range<usize>> {
    let mut last = None;
    for word in words(text) {
        let (name, rest) = (&text[word.clone()], text[word.end..].trim_start());
        if name == "operator" || name.ends_with("::operator") {
            let symbol = if rest.starts_with("()") { 2 } else { rest.find('(').unwrap_or(rest.len()) };
            return Some(word.start..text[..text.len() - rest.len() + symbol].trim_end().len());
        }
        if NOT_NAMES.contains(&name) {
            continue;
        }
        // In `void *(*handler)(int)` the name is within the first parentheses.
        let group = rest.trim_start_matches(['*', '&', ' ']).strip_prefix('(');
        if let Some(inner) = group.filter(|inner| inner.trim_start().starts_with(['*', '&', '^'])) {
            let start = text.len() - inner.len();
            let name = words(inner).find(|word| inner[word.clone()] != *"const")?;
            return Some(start + name.start..start + name.end);
        }
        if rest.starts_with(['(', '=', '{', ':']) || rest.starts_with('[') && !rest.starts_with("[[") {
            return Some(word);
        }
        last = Some(word);
    }
    last
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_are_told_from_parameters() {
        for (domain, part, expected) in [
            (Domain::C, "(const struct file *f, size_t n[2], enum mode)", "file size_t mode"),
            (Domain::Cpp, "(const ld::Map<Key> &map, Flags flags = 0) const", "ld::Map Key Flags"),
            (
                Domain::Python,
                "(a, b: dict[str, ld.File] = c, d: Literal['x']) -> Out",
                "dict str ld.File Literal Out",
            ),
        ] {
            assert_eq!(Vec::from_iter(types(part, domain).map(|word| &part[word])).join(" "), expected);
        }
    }

    #[test]
    fn the_name_is_found_in_each_kind_of_signature() {
        for (domain, sort, text, name) in [
            (Domain::C, "function", "static const struct a *find(int (*f)(void), char b[])", "n.find"),
            (Domain::C, "type", "void *(*const handler)(int)", "n.handler"),
            (Domain::C, "member", "unsigned long flags[4] = {0}", "n.flags"),
            (Domain::Cpp, "function", "template<class T = int> std::map<T, T> A::get(T) const", "n::A::get"),
            (Domain::Cpp, "function", "bool operator<(const A &a)", "n::operator<"),
            (Domain::Cpp, "class", "template<class T> ::Vec : public Base<T>", "Vec"),
            (Domain::Python, "function", "run[T](a: int = 1) -> T", "n.run"),
        ] {
            assert_eq!(Signature::read(text, domain, sort).unwrap().full_name("n", ""), name);
        }
    }
}
