//! Directives that describe an option, a term, a function or the like, and define it as a symbol.

mod cpp_id;
mod fields;
mod glossary;
mod signature;

use super::directives::{argument, body_text, compiled, malformed, write_fields};
use super::ids::{anchor, object_id};
use crate::components::{Argument, Body, Call, Component, Host, Output};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::html::squeeze;
use bindery_base::source::Expanded;
use bindery_base::text::capitalize;
use bindery_model::{Anchor, Attributes, Content, Definition, Domain, Kind, NameKind};
use signature::Signature;

const OBJECT: Component =
    Component { names: &[], argument: Argument::Text, body: Body::Text, options: "*", write: describe };
const SCOPE: Component = Component { body: Body::None, ..OBJECT };

/// A directive that `symbol-kinds` names.
pub(super) const SITE_KIND: Component = Component { write: site_symbol, ..OBJECT };
/// A directive that `target-kinds` names.
pub(super) const SITE_TARGET: Component = Component { write: site_target, ..SCOPE };

pub const ROWS: &[Component] = &[
    Component { names: &["option", "cmdoption"], write: option, ..OBJECT },
    Component { names: &["program"], write: program, ..SCOPE },
    Component { names: &["envvar", "confval", "describe", "object"], ..OBJECT },
    Component { names: &["glossary"], argument: Argument::None, write: glossary::glossary, ..OBJECT },
    Component { names: &["productionlist"], write: glossary::productions, ..OBJECT },
    Component {
        names: &[
            "c:member",
            "c:var",
            "c:function",
            "c:macro",
            "c:struct",
            "c:union",
            "c:enum",
            "c:enumerator",
            "c:type",
            "cpp:class",
            "cpp:struct",
            "cpp:union",
            "cpp:function",
            "cpp:member",
            "cpp:var",
            "cpp:type",
            "cpp:concept",
            "cpp:enum",
            "cpp:enum-struct",
            "cpp:enum-class",
            "cpp:enumerator",
            "py:function",
            "py:data",
            "py:class",
            "py:exception",
            "py:method",
            "py:classmethod",
            "py:staticmethod",
            "py:attribute",
            "py:property",
            "py:type",
            "py:decorator",
            "py:decoratormethod",
            "js:function",
            "js:method",
            "js:class",
            "js:data",
            "js:attribute",
        ],
        write: declare,
        ..OBJECT
    },
    Component { names: &["py:module", "js:module"], write: module, ..OBJECT },
    Component {
        names: &[
            "py:currentmodule",
            "c:namespace",
            "c:namespace-push",
            "c:namespace-pop",
            "cpp:namespace",
            "cpp:namespace-push",
            "cpp:namespace-pop",
        ],
        write: namespace,
        ..SCOPE
    },
];

/// The prefix of directives and roles that are written without one.
pub fn default_domain<'a>(out: &'a Output, config: &'a Config) -> &'a str {
    out.scope
        .default_domain
        .as_ref()
        .or(config.site.sphinx.primary_domain.as_ref())
        .map_or("py", String::as_str)
}

/// The kind of name by which a signature or a field refers to a type.
fn type_kind(domain: Domain) -> NameKind {
    if domain == Domain::Python { NameKind::PythonType } else { NameKind::Symbol(domain) }
}

/// One line of what is described, and the symbols that it defines.
struct Head {
    shown: Content,
    anchors: Vec<Anchor>,
}

fn code(text: &str) -> Content {
    Output::build(|out| out.text_in(Kind::Code, text))
}

fn symbol(id: String, name: String, kind: String, span: &Span) -> Anchor {
    Anchor { symbol: Some(Definition { name, kind }), ..anchor(id, "symbol", span.clone()) }
}

/// The anchors of an object whose id is `prefix` and its `own` name. Where that id is taken or says nothing, Sphinx
/// gives the object a number instead, which old links use.
fn numbered_symbol(
    prefix: &str,
    own: &str,
    symbol: Definition,
    call: &Call,
    out: &mut Output,
) -> Vec<Anchor> {
    let (id, scope) = (object_id(&format!("{prefix}-{own}")), &mut out.scope);
    let needs_number = is_indexed(call) && (id == prefix || !scope.object_ids.insert(id.clone()));
    let numbered = needs_number.then(|| {
        let count = scope.repeated_ids.entry(prefix.to_owned()).or_default();
        let id = format!("{prefix}-{}", std::mem::replace(count, *count + 1));
        Anchor { internal: true, ..anchor(id, "", call.span.clone()) }
    });
    [self::symbol(id, symbol.name, symbol.kind, &call.span)].into_iter().chain(numbered).collect()
}

fn is_indexed(call: &Call) -> bool {
    ["no-index", "noindex"].iter().all(|flag| call.option(flag).is_none())
}

/// Has the lists of pages show an object by this name, under its section.
fn list_in_contents(anchor: &mut Anchor, name: &str, call: &Call, config: &Config) {
    let is_wanted = ["no-contents-entry", "nocontentsentry"].iter().all(|flag| call.option(flag).is_none());
    if is_wanted && config.site.sphinx.object_entries == Some(true) {
        anchor.label.reftext = Some(Box::new(name.into()));
    }
}

/// A directive has one on each line, unless a backslash continues the line.
fn signatures(call: &Call) -> Vec<String> {
    argument(call).replace("\\\n", "").lines().map(squeeze).collect()
}

/// Writes the heads as terms, and the body as their description.
fn write(mut call: Call, heads: Vec<Head>, out: &mut Output, host: &mut dyn Host) {
    if heads.is_empty() {
        out.report(malformed(&call, format!("`{}` needs the name of what it describes", call.name)));
    }
    let defines = is_indexed(&call);
    let domain = call.name.contains(':').then(|| language(&call).0);
    let text = body_text(&mut call);
    call.attributes.classes.push("object".into());
    out.open_with(Kind::Terms, std::mem::take(&mut call.attributes), Some(call.span.clone()));
    for Head { shown, anchors } in heads {
        let mut anchors = anchors.into_iter().filter(|_| defines);
        out.open_with(
            Kind::Term,
            Attributes { anchor: anchors.next(), ..Attributes::default() },
            Some(call.span.clone()),
        );
        anchors.for_each(|anchor| out.anchor(anchor));
        out.append(shown);
        out.close();
    }
    out.open(Kind::Description);
    let is_in_signature =
        |name: &str| domain == Some(Domain::Python) && matches!(name, "type" | "value" | "annotation");
    call.options.retain(|(name, value)| {
        !value.is_empty() && !matches!(name.as_str(), "module" | "canonical") && !is_in_signature(name)
    });
    match call.name.as_str() {
        "confval" => write_marked_up_fields(&call, out, host),
        _ => write_fields(&call.options, out),
    }
    let body = compiled(out, |out| host.blocks(&text, out));
    fields::append_grouped(body, domain, out);
    out.close();
    out.close();
}

/// Lists the options of a setting, such as its type and its default.
fn write_marked_up_fields(call: &Call, out: &mut Output, host: &mut dyn Host) {
    if !call.options.is_empty() {
        out.open_with(Kind::Terms, Attributes::of_class("fields"), None);
        for (name, value) in &call.options {
            out.text_in(Kind::Term, &capitalize(name));
            out.wrap(Kind::Description, |out| host.spans(&Expanded::generated(value, &call.span), out));
        }
        out.close();
    }
}

fn program(call: Call, out: &mut Output, _: &mut dyn Host) {
    let name = squeeze(argument(&call)).replace(' ', "-");
    out.scope.enclosing.insert(Domain::Option, Vec::from_iter((name != "None").then(|| name.into())));
}

/// `-o FILE, --output=FILE`
fn option(call: Call, out: &mut Output, host: &mut dyn Host) {
    let program = out.scope.current(Domain::Option).unwrap_or_default();
    let mut define = |spelling: &str| {
        let name = spelling.trim().split([' ', '=']).next().filter(|name| !name.is_empty())?;
        // The bracket of `-O[=level]` belongs to the argument.
        let name = name.strip_suffix('[').filter(|name| !name.is_empty()).unwrap_or(name);
        let prefix = object_id(&format!(
            "cmdoption-{program}-{}",
            if name.starts_with(['-', '/']) { "" } else { "arg" }
        ));
        let symbol =
            Definition { name: Domain::Option.qualified(&program, name), kind: Domain::Option.kind("") };
        Some(numbered_symbol(&prefix, name, symbol, &call, out))
    };
    let head = |line: String| Head {
        anchors: line.split(", ").filter_map(&mut define).flatten().collect(),
        shown: code(&line),
    };
    let heads = signatures(&call).into_iter().map(head).collect();
    write(call, heads, out, host);
}

/// An object whose signature is its name. `describe` defines nothing.
fn describe(call: Call, out: &mut Output, host: &mut dyn Host) {
    let domain = match call.name.as_str() {
        "envvar" => Some(Domain::Environment),
        "confval" => Some(Domain::Setting),
        _ => None,
    };
    let head = |line: String| {
        let symbol = domain.map(|domain| Definition { name: line.clone(), kind: domain.kind("") });
        let mut anchors =
            symbol.map(|symbol| numbered_symbol(&call.name, &line, symbol, &call, out)).unwrap_or_default();
        if domain == Some(Domain::Setting) {
            list_in_contents(&mut anchors[0], &line, &call, host.config());
        }
        Head { anchors, shown: code(&line) }
    };
    let heads = signatures(&call).into_iter().map(head).collect();
    write(call, heads, out, host);
}

/// A flag is named without its argument, and each of several spellings is a symbol.
fn site_symbol(call: Call, out: &mut Output, host: &mut dyn Host) {
    let mut define = |name: &str| {
        numbered_symbol(
            &call.name,
            name,
            Definition { name: name.into(), kind: call.name.clone() },
            &call,
            out,
        )
    };
    let head = |line: String| {
        let flags = line.split(", ").filter_map(|flag| flag.split([' ', '=', '[']).next());
        let anchors =
            if line.starts_with('-') { flags.flat_map(&mut define).collect() } else { define(&line) };
        Head { anchors, shown: code(&line) }
    };
    let heads = signatures(&call).into_iter().map(head).collect();
    write(call, heads, out, host);
}

fn site_target(call: Call, out: &mut Output, _: &mut dyn Host) {
    let name = squeeze(argument(&call));
    out.anchor(symbol(object_id(&format!("std-{}-{name}", call.name)), name, call.name.clone(), &call.span));
}

/// The language of a directive such as `cpp:class`, and the rest of its name.
fn language(call: &Call) -> (Domain, &str) {
    let (prefix, sort) = call.name.split_once(':').unwrap_or(("py", &call.name));
    (Domain::of_language(prefix).unwrap_or(Domain::Python), sort)
}

/// A function, class or other thing of a language. What its body declares lies within it, unless it is a function.
fn declare(call: Call, out: &mut Output, host: &mut dyn Host) {
    let (domain, sort) = language(&call);
    let scope =
        call.option("module").map(Into::into).or_else(|| out.scope.current(domain)).unwrap_or_default();
    let listed = match sort {
        "var" => "member",
        "struct" if domain == Domain::Cpp => "class",
        "enum-struct" | "enum-class" => "enum",
        "classmethod" | "staticmethod" | "decoratormethod" => "method",
        "decorator" => "function",
        sort => sort,
    };
    let outer_parameters = out.scope.parameters.len();
    let (mut heads, mut inner, mut previous) = (Vec::new(), scope.clone(), String::new());
    for line in signatures(&call) {
        let Some(signature) = Signature::read(&line, domain, sort) else {
            out.report(malformed(&call, format!("no name can be found in the signature `{line}`")));
            heads.push(Head { shown: code(&line), anchors: Vec::new() });
            continue;
        };
        let name = signature.full_name(&scope, out.scope.module_and_class().1);
        let (mangled, parameters) = if domain == Domain::Cpp {
            cpp_id::of(&line, &scope, sort == "function")
        } else {
            (None, Vec::new())
        };
        let id = match domain {
            Domain::C => format!("c.{name}"),
            Domain::Cpp => mangled.unwrap_or_else(|| {
                if host.config().site.sphinx.root_doc.is_some() {
                    let message =
                        format!("`{name}` gets another id than Sphinx's, so links from other sites miss it");
                    out.report(Diagnostic::new(Code::Unsupported, call.span.clone(), message).about(&name));
                }
                object_id(&name)
            }),
            _ => object_id(&name),
        };
        if is_indexed(&call) {
            out.scope.parameters.extend(parameters.into_iter().map(|name| (name.to_owned(), id.clone())));
        }
        let holder = if matches!(
            listed,
            "function" | "method" | "attribute" | "property" | "data" | "member" | "macro"
        ) {
            name.rsplit_once(domain.separator()).map_or("", |(holder, _)| holder)
        } else {
            &name
        };
        inner = holder.into();
        // Further lines with the same name are overloads, which only in C++ have ids of their own.
        let mut anchors = match name != previous {
            true => Some(symbol(id, name.clone(), domain.kind(listed), &call.span)),
            false => (domain == Domain::Cpp).then(|| anchor(id, "symbol", call.span.clone())),
        };
        // In the contents a name lacks its module or namespace, and one of C lacks its struct too.
        let outermost = out.scope.enclosing.get(&domain).and_then(|scopes| scopes.first());
        let short = match (domain, call.option("module").or(outermost.map(|top| &**top))) {
            (Domain::C, _) => name.rsplit('.').next(),
            (_, top) => top.and_then(|top| name.strip_prefix(top)?.strip_prefix(domain.separator())),
        };
        let is_call = matches!(listed, "function" | "method") || sort == "macro" && line.contains('(');
        let entry = [short.unwrap_or(&name), if is_call { "()" } else { "" }].concat();
        anchors.iter_mut().for_each(|anchor| list_in_contents(anchor, &entry, &call, host.config()));
        let is_outermost = out.scope.enclosing.get(&domain).is_none_or(|scopes| scopes.len() < 2);
        let module = if domain == Domain::Python && is_outermost { &*scope } else { "" };
        heads.push(Head {
            shown: signature.shown(&call, &out.scope, &scope, module),
            anchors: anchors.into_iter().collect(),
        });
        previous = name;
    }
    let scopes = out.scope.enclosing.entry(domain).or_default();
    let outer = scopes.clone();
    scopes.extend([scope, inner]);
    write(call, heads, out, host);
    out.scope.enclosing.insert(domain, outer);
    out.scope.parameters.truncate(outer_parameters);
}

fn module(mut call: Call, out: &mut Output, host: &mut dyn Host) {
    let (domain, name) = (language(&call).0, argument(&call).to_owned());
    out.scope.enclosing.insert(domain, vec![name.as_str().into()]);
    if is_indexed(&call) {
        out.anchor(symbol(object_id(&format!("module-{name}")), name, domain.kind("module"), &call.span));
    }
    host.blocks(&body_text(&mut call), out);
}

fn namespace(call: Call, out: &mut Output, _: &mut dyn Host) {
    let (domain, sort) = language(&call);
    let name = Some(argument(&call))
        .filter(|name| !matches!(*name, "None" | "NULL" | "0" | "nullptr"))
        .unwrap_or("");
    let within = domain.qualified(&out.scope.current(domain).unwrap_or_default(), name);
    let scopes = out.scope.enclosing.entry(domain).or_default();
    match sort {
        "namespace-push" if within.len() <= signature::LONGEST_NAME => scopes.push(within.into()),
        "namespace-push" => {
            out.report(malformed(&call, "this namespace exceeds the limit of 1,024 bytes for a name"))
        }
        "namespace-pop" => drop(scopes.pop()),
        _ => *scopes = vec![name.into()],
    }
}
