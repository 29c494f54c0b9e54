//! Roles: text that a name marks as a style or a reference.

use std::sync::Arc;

use super::asked;
use crate::components::{Call, Output};
use crate::{Context, site_components};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use bindery_base::html::squeeze;
use bindery_base::source::Expanded;
use bindery_draw::Draw;
use bindery_model::raw_html::Surroundings;
use bindery_model::{
    Attributes, Domain, Kind, LabelStyle, Link, Name, NameKind, Node, Notation, Reference, Target, label_name,
};

/// One use of a role.
#[derive(Clone, Copy)]
pub struct Role<'a> {
    /// `None` for the default role.
    pub name: Option<&'a str>,
    pub text: &'a str,
    /// The text with the backslashes that its markup took as escapes.
    pub raw: &'a str,
    pub span: &'a Span,
}

type Write = fn(Role, &mut Output, &Config);

/// The most used come first.
const ROLES: &[(&[&str], Write)] = &[
    (&["ref"], reference),
    (&["keyword"], |role, out, _| {
        let (title, word) = role.parts();
        role.code_link(name(NameKind::Label, &label_name(word), None), title.unwrap_or(word), out)
    }),
    (&["numref", "eq", "math:numref"], |role, out, _| role.label(NameKind::Number, out)),
    (&["doc"], document),
    (&["any"], |role, out, config| match super::objects::default_domain(out, config) {
        // C++ has a role of this name, which comes first where that is the default language.
        "cpp" => role.symbol(Domain::Cpp, out),
        _ => role.link(name(NameKind::Any, role.parts().1, out.scope.for_search(Domain::Python)), out),
    }),
    (&["option"], |role, out, _| role.symbol(Domain::Option, out)),
    (&["envvar"], |role, out, _| role.symbol(Domain::Environment, out)),
    (&["confval"], |role, out, _| role.symbol(Domain::Setting, out)),
    (&["term"], |role, out, _| role.symbol(Domain::Term, out)),
    (&["token"], |role, out, _| role.symbol(Domain::Token, out)),
    (&["download"], download),
    (&["manpage"], manual_page),
    (&["pep", "pep-reference", "rfc", "rfc-reference", "cve", "cwe"], numbered_document),
    (&["index"], index),
    (super::citations::ROLES, super::citations::cite),
    (&["emphasis", "dfn", "mailheader", "mimetype", "newsgroup"], |role, out, _| {
        out.text_in(Kind::Emphasis, role.text)
    }),
    (&["strong", "command", "makevar", "program"], |role, out, _| out.text_in(Kind::Strong, role.text)),
    (&["literal", "regexp", "c:expr", "c:texpr", "cpp:expr", "cpp:texpr"], |role, out, _| {
        out.text_in(Kind::Code, role.text)
    }),
    // A backslash is an escape in Sphinx's version of this role, and not in that of docutils.
    (&["code"], |role, out, config| {
        out.text_in(Kind::Code, if config.site.sphinx.root_doc.is_some() { role.text } else { role.raw })
    }),
    (&["samp", "file"], sample),
    (&["sub", "subscript"], |role, out, _| out.text_in(Kind::Subscript, role.text)),
    (&["sup", "superscript"], |role, out, _| out.text_in(Kind::Superscript, role.text)),
    (&["title-reference", "title", "t"], |role, out, _| out.text_in(Kind::Work, role.text)),
    (&["kbd"], |role, out, _| out.text_in(Kind::Keyboard, role.text)),
    (&["guilabel", "menuselection"], control),
    (&["abbr", "abbreviation", "ab", "acronym", "ac"], abbreviation),
    (&["math"], |role, out, _| out.math(role.raw, Notation::Latex, false, role.span.clone())),
    // An icon of sphinx-design is decoration.
    (&["octicon", "fa", "fab", "fas", "far", "material-regular", "material-outlined"], |_, _, _| {}),
];

/// The roles of Sphinx's standard domain. Like those of a language, no document can replace them.
const STANDARD_ROLES: &[&str] =
    &["ref", "keyword", "numref", "doc", "option", "envvar", "confval", "term", "token"];

/// The labels of the pages that Sphinx generates, each with the words of a link to it.
const GENERATED_PAGES: &[(&str, &str)] = &[
    ("genindex", "Index"),
    ("modindex", "Module Index"),
    ("py-modindex", "Python Module Index"),
    ("search", "Search Page"),
];

/// The roles of each language. Which of them is used does not narrow the search.
const LANGUAGE_ROLES: &[(Domain, &[&str])] = &[
    (Domain::C, &["member", "data", "var", "func", "macro", "struct", "union", "enum", "enumerator", "type"]),
    (
        Domain::Cpp,
        &[
            "any",
            "class",
            "struct",
            "union",
            "func",
            "member",
            "var",
            "type",
            "concept",
            "enum",
            "enumerator",
        ],
    ),
    (
        Domain::Python,
        &["data", "exc", "func", "deco", "class", "const", "attr", "type", "meth", "mod", "obj"],
    ),
    (Domain::JavaScript, &["func", "meth", "class", "data", "attr", "mod"]),
];

impl Role<'_> {
    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        ROLES.iter().flat_map(|(names, _)| names.iter().copied())
    }

    pub fn write(self, out: &mut Output, context: Context) {
        let (config, settings) = (context.config, &context.config.site.sphinx);
        if let Some(name) = self.name.filter(|name| site_components::defines(config, name)) {
            return self.site_component(name, out, context);
        }
        let default = || out.scope.default_role.as_ref().or(settings.default_role.as_ref()).cloned();
        let name =
            self.name.map(str::to_lowercase).or_else(default).unwrap_or_else(|| "title-reference".into());
        let is_fixed = || {
            let language = Domain::of_language(super::objects::default_domain(out, config));
            let of_language = LANGUAGE_ROLES.iter().filter(|(domain, _)| Some(*domain) == language);
            let mut fixed = of_language.flat_map(|(_, names)| *names).chain(STANDARD_ROLES);
            settings.root_doc.is_some() && fixed.any(|fixed| *fixed == name)
        };
        let Some(derived) = out.scope.roles.get(&name).filter(|_| !is_fixed()).cloned() else {
            return Role { name: Some(settings.roles.get(&name).unwrap_or(&name)), ..self }
                .write_named(out, context);
        };
        if derived.base.as_deref() == Some("raw") {
            let around = Surroundings {
                target: Target::DocumentUrl,
                span: &|_| self.span.clone(),
                is_placeholder: &|_| false,
            };
            return out.raw_html(if derived.is_html { self.raw } else { "" }, &around);
        }
        out.open_with(Kind::Span, Attributes { classes: derived.classes, ..Attributes::default() }, None);
        match derived.base.as_deref() {
            None => out.text(self.text),
            name => Role { name, ..self }.write_named(out, context),
        }
        out.close();
    }

    /// The text is both its body and its argument. What it yields stands within the paragraph.
    fn site_component(self, name: &str, out: &mut Output, context: Context) {
        let (arguments, text) = (vec![self.text.to_owned()], Some(Expanded::generated(self.text, self.span)));
        let call = Call { arguments, text, body: self.text.into(), ..Call::new(name, self.span.clone()) };
        for node in super::compiled(out, |out| site_components::write(call, out, context)).nodes() {
            match node {
                Node::Element(block) if matches!(block.kind(), Kind::Paragraph) => out.copy(block.children()),
                Node::Element(element) => out.copy(element.alone()),
                Node::Text(text) => out.text(text),
            }
        }
    }

    fn write_named(self, out: &mut Output, context: Context) {
        let config = context.config;
        let (written, settings) = (self.name.unwrap_or(""), &config.site.sphinx);
        if asked::is_defined("role", written, out, context) {
            return asked::role(self, out, context);
        }
        if let Some(link) = settings.extlinks.get(written) {
            return self.external_link(link, out);
        }
        if settings.symbol_kinds.iter().chain(&settings.target_kinds).any(|kind| kind == written) {
            let (title, target) = self.parts();
            return self.code_link(
                name(NameKind::SiteSymbol, target, Some(written.into())),
                title.unwrap_or(target),
                out,
            );
        }
        if let Some((inventory, own)) = written.strip_prefix("external").and_then(|rest| rest.split_once(':'))
            && !own.starts_with("external")
        {
            let inventory = inventory.strip_prefix('+').unwrap_or(Name::ANY_INVENTORY);
            return Role { name: Some(own), ..self }.write_external(inventory, out, context);
        }
        let own = written.strip_prefix("std:").unwrap_or(written);
        let role = Role { name: Some(own), ..self };
        if let Some((_, write)) = ROLES.iter().find(|(names, _)| names.contains(&own)) {
            return write(role, out, config);
        }
        let (prefix, sort) =
            own.split_once(':').unwrap_or((super::objects::default_domain(out, config), own));
        let language = Domain::of_language(prefix);
        match LANGUAGE_ROLES.iter().find(|(domain, sorts)| Some(*domain) == language && sorts.contains(&sort))
        {
            Some(&(domain, _)) => Role { name: Some(sort), ..self }.symbol(domain, out),
            None if matches!(sort, "expr" | "texpr") => out.text_in(Kind::Code, self.text),
            None if own.starts_with("bdg") => out.text_in(Kind::Marked, self.parts().0.unwrap_or(self.text)),
            None if asked::is_frozen(context) => asked::role(self, out, context),
            None => self.unknown(written, out, config),
        }
    }

    /// Writes the role with its target in another site's inventory.
    fn write_external(self, inventory: &str, out: &mut Output, context: Context) {
        let mut content = super::compiled(out, |out| self.write_named(out, context));
        for element in content.elements_mut() {
            let Kind::Link(link) = &mut element.kind else { continue };
            match &mut link.reference.target {
                Target::Name(name) => name.text = format!("{inventory}:{}", name.text),
                target @ Target::Document { .. } => {
                    *target = foreign_document(&format!("{inventory}:{}", target.written()))
                }
                _ => {}
            }
        }
        out.append(content);
    }

    fn unknown(self, name: &str, out: &mut Output, config: &Config) {
        let own = "define it under `[sphinx]` in site.toml: in `symbol-kinds`, `extlinks` or `roles`";
        let help = asked::advice(did_you_mean(name, Role::names()), own, config);
        let diagnostic =
            Diagnostic::new(Code::UnknownMacro, self.span.clone(), format!("unknown role `{name}`"))
                .about(name);
        out.report(diagnostic.with_help(help));
        out.text_in(Kind::Code, self.text);
    }

    /// Its title, if it has one, and its target. The first `<` that is not escaped parts them.
    fn parts(&self) -> (Option<&str>, &str) {
        let is_escaped = self.raw.match_indices('<').map(|(at, _)| self.raw[..at].ends_with('\\'));
        let mut brackets = self.text.match_indices('<').map(|(at, _)| at).zip(is_escaped);
        match (brackets.find(|&(at, is_escaped)| at > 0 && !is_escaped), self.text.strip_suffix('>')) {
            (Some((at, _)), Some(text)) => (Some(text[..at].trim_end()), &text[at + 1..]),
            _ => (None, self.text),
        }
    }

    /// A link that shows its target's title, unless it has its own.
    fn link(self, target: Target, out: &mut Output) {
        match self.text.strip_prefix('!') {
            Some(text) => out.text(text),
            None => out.text_in(Kind::link(target, self.span.clone()), self.parts().0.unwrap_or("")),
        }
    }

    fn label(self, kind: NameKind, out: &mut Output) {
        self.link(Target::Name(Name { kind, text: label_name(self.parts().1), scope: None }), out);
    }

    fn code_link(self, target: Target, shown: &str, out: &mut Output) {
        match self.text.starts_with('!') {
            true => out.text_in(Kind::Code, shown.trim_start_matches('!')),
            false => out.wrap(Kind::link(target, self.span.clone()), |out| out.text_in(Kind::Code, shown)),
        }
    }

    fn symbol(self, domain: Domain, out: &mut Output) {
        let (title, written) = self.parts();
        let bare = written.trim_start_matches('!');
        let full = bare.strip_prefix('~').filter(|_| domain.is_language() || domain == Domain::Token);
        let wanted = full.unwrap_or(bare);
        let without_call =
            wanted.strip_suffix("()").filter(|it| domain.is_language() && !it.ends_with("operator"));
        let wanted = without_call.unwrap_or(wanted);
        let target = (out.scope.parameter(domain, wanted))
            .unwrap_or_else(|| name(NameKind::Symbol(domain), wanted, out.scope.for_search(domain)));
        let shown = match domain {
            Domain::Term if self.text.starts_with('!') => return out.text(bare),
            Domain::Term => {
                return out.text_in(Kind::link(target, self.span.clone()), title.unwrap_or(wanted));
            }
            _ if full.is_some() => wanted.rsplit(domain.separator()).next().unwrap_or(wanted),
            Domain::Python | Domain::JavaScript => wanted.trim_start_matches('.'),
            _ => wanted,
        };
        if title.is_none() && matches!(self.name, None | Some("any")) && bare == written {
            let link =
                Link { reference: Reference { target, span: self.span.clone() }, style: LabelStyle::Call };
            return out.wrap(Kind::Link(Box::new(link)), |out| out.text_in(Kind::Code, shown));
        }
        let is_call = matches!(self.name, Some("func" | "meth"));
        let (before, after) =
            (if self.name == Some("deco") { "@" } else { "" }, if is_call { "()" } else { "" });
        self.code_link(target, title.unwrap_or(&[before, shown, after].concat()), out);
    }

    /// `link` is a URL and perhaps a caption.
    fn external_link(self, link: &[String], out: &mut Output) {
        let (title, part) = self.parts();
        let fill = |pattern: &String| {
            pattern.split("%%").map(|run| run.replace("%s", part)).collect::<Vec<_>>().join("%")
        };
        let url = link.first().map(fill).unwrap_or_default();
        let shown = title.map(String::from).or_else(|| link.get(1).map(fill)).unwrap_or_else(|| url.clone());
        out.text_in(Kind::link(Target::DocumentUrl(url), self.span.clone()), &shown);
    }
}

fn name(kind: NameKind, text: &str, scope: Option<Arc<str>>) -> Target {
    Target::Name(Name { kind, text: squeeze(text), scope })
}

fn reference(role: Role, out: &mut Output, _: &Config) {
    match GENERATED_PAGES.iter().find(|(label, _)| *label == role.text) {
        Some((label, words)) => {
            out.text_in(Kind::link(name(NameKind::Label, label, None), role.span.clone()), words)
        }
        None => role.label(NameKind::Label, out),
    }
}

/// `inventory:document`
fn foreign_document(text: &str) -> Target {
    name(NameKind::SiteSymbol, text, Some("doc".into()))
}

/// As in Sphinx, a path that climbs above the top stays at the top.
fn document(role: Role, out: &mut Output, config: &Config) {
    if role.parts().1.split_once(':').is_some_and(|(inventory, _)| config.has_inventory(inventory)) {
        return role.link(foreign_document(role.parts().1), out);
    }
    let document = role.span.include_chain().last().unwrap_or(role.span);
    let depth =
        document.file.path.strip_prefix(&config.content).map_or(usize::MAX, |path| path.iter().count());
    let mut path = role.parts().1;
    while path.split('/').take_while(|name| *name == "..").count() >= depth.max(1) {
        path = path.split_once('/').map_or("", |(_, rest)| rest);
    }
    role.link(Target::Document { path: squeeze(path), id: None }, out);
}

fn download(role: Role, out: &mut Output, _: &Config) {
    let (title, path) = role.parts();
    let url =
        if bindery_base::url::is_absolute(path) { path.into() } else { bindery_base::url::encode_path(path) };
    role.code_link(Target::Download(url.into_owned()), title.unwrap_or(path), out);
}

/// `ld(1)` or `ld.1`
fn manual_page(role: Role, out: &mut Output, config: &Config) {
    let (title, path) = role.parts();
    let shown = title.unwrap_or(path).trim_start_matches('!');
    let has_section = |(_, section): &(&str, &str)| section.starts_with(|c: char| c.is_ascii_digit());
    let (page, section) =
        path.trim_end_matches(')').rsplit_once(['(', '.']).filter(has_section).unwrap_or((path, ""));
    out.open(Kind::Emphasis);
    match config.site.sphinx.manpages_url.as_ref().filter(|_| !role.text.starts_with('!')) {
        Some(pattern) => {
            let url = pattern.replace("{page}", page).replace("{section}", section).replace("{path}", path);
            out.text_in(Kind::link(Target::DocumentUrl(url), role.span.clone()), shown);
        }
        None => out.text(shown),
    }
    out.close();
}

/// A PEP, RFC, CVE or CWE, perhaps with `#` and a part of it.
fn numbered_document(role: Role, out: &mut Output, _: &Config) {
    let (title, target) = role.parts();
    let (number, fragment) = target.split_at(target.find('#').unwrap_or(target.len()));
    let series = &role.name.unwrap_or("rfc")[..3];
    let url = match series {
        "pep" => format!("https://peps.python.org/pep-{number:0>4}/{fragment}"),
        "cve" => format!("https://www.cve.org/CVERecord?id=CVE-{number}{fragment}"),
        "cwe" => format!("https://cwe.mitre.org/data/definitions/{number}.html{fragment}"),
        _ => format!("https://datatracker.ietf.org/doc/html/rfc{number}.html{fragment}"),
    };
    let part = fragment
        .strip_prefix("#section-")
        .map_or(fragment.to_owned(), |section| format!(" Section {section}"));
    let shown = title.map_or_else(|| format!("{} {number}{part}", series.to_uppercase()), String::from);
    out.text_in(Kind::link(Target::Url(url), role.span.clone()), &shown);
}

fn index(role: Role, out: &mut Output, _: &Config) {
    let (title, entry) = role.parts();
    let entry = if title.is_some() { entry.to_owned() } else { format!("single: {entry}") };
    super::directives::index_terms(&entry, role.span, out);
    out.text(title.unwrap_or(role.text.trim_start_matches('!')));
}

/// Code in which `{words}` stand for what the reader puts there.
fn sample(role: Role, out: &mut Output, _: &Config) {
    let plain = |text: &str| text.replace("\\{", "{").replace("\\}", "}").replace("\\\\", "\\");
    let mut rest = role.text;
    out.open(Kind::Code);
    while let Some((before, inner)) = rest.split_once('{')
        && let Some((variable, after)) = inner.split_once('}')
    {
        if variable.is_empty() || before.ends_with('\\') {
            out.text(&plain(&rest[..rest.len() - after.len()]));
        } else {
            out.text(&plain(before));
            out.text_in(Kind::Emphasis, variable);
        }
        rest = after;
    }
    out.text(&plain(rest));
    out.close();
}

/// An `&` marks the key that chooses it.
fn control(role: Role, out: &mut Output, _: &Config) {
    let text = role.text.replace("-->", "‣").replace("& ", "&& ");
    out.text_in(
        Kind::Control,
        &text.split("&&").map(|run| run.replace('&', "")).collect::<Vec<_>>().join("&"),
    );
}

/// `ABI (application binary interface)`
fn abbreviation(role: Role, out: &mut Output, _: &Config) {
    let parts = role.text.strip_suffix(')').and_then(|rest| rest.split_once('('));
    let mut attributes = Attributes::default();
    parts.into_iter().for_each(|(_, meaning)| attributes.set("title", squeeze(meaning)));
    out.open_with(Kind::Abbreviation, attributes, None);
    out.text(parts.map_or(role.text, |(short, _)| short.trim_end()));
    out.close();
}
