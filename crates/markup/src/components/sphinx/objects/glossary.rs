//! `glossary` and `productionlist`: lists in which each entry defines a name.

use super::symbol;
use crate::components::sphinx::directives::{argument, body_text, compiled};
use crate::components::sphinx::ids::object_id;
use crate::components::sphinx::text::{self, Line};
use crate::components::{Call, Host, Output};
use bindery_model::{Attributes, Domain, Kind, Name, NameKind, Target};

/// Terms start at the margin, and their definition is indented. In MyST it may start with `: ` instead.
pub fn glossary(mut call: Call, out: &mut Output, host: &mut dyn Host) {
    let text = body_text(&mut call);
    let is_term = |line: &Line| line.indent() == 0 && !line.is_blank() && !line.text.starts_with(": ");
    let lines = text::lines(&text);
    let mut entries: Vec<&[Line]> = lines
        .chunk_by(|line, next| !is_term(next) || is_term(line) && !line.text.starts_with(".. "))
        .collect();
    if call.option("sorted").is_some() {
        entries.sort_by_cached_key(|entry| entry[0].text.to_lowercase());
    }
    call.attributes.classes.push("glossary".into());
    out.open_with(Kind::Terms, call.attributes, Some(call.span));
    for entry in entries {
        if entry[0].text.starts_with(".. ") {
            host.blocks(&text::joined(&text, entry), out);
            continue;
        }
        let (terms, definition) = entry.split_at(entry.iter().take_while(|line| is_term(line)).count());
        for line in terms {
            // What follows ` : ` only sorts the index.
            let range = line.at..line.at + line.text.find(" : ").unwrap_or(line.text.len());
            let term = compiled(out, |out| host.spans(&text.excerpt(range.clone()), out));
            let (name, span) = (term.plain_text().replace('’', "'"), text.span(range));
            let anchor = symbol(object_id(&format!("term-{name}")), name, Domain::Term.kind(""), &span);
            out.open_with(Kind::Term, Attributes::of_anchor(anchor), Some(span));
            out.append(term);
            out.close();
        }
        let mut definition = definition.to_vec();
        if definition.iter().find(|line| !line.is_blank()).is_some_and(|line| line.text.starts_with(": ")) {
            definition.iter_mut().for_each(|line| {
                *line = line.after(if line.text.starts_with(": ") { 2 } else { line.indent().min(2) })
            });
        }
        text::dedent(&mut definition, None);
        out.wrap(Kind::Description, |out| host.blocks(&text::joined(&text, &definition), out));
    }
    out.close();
}

/// Lines of `name: rule`, in which `` `name` `` is a link. A first line with no colon names the grammar.
pub fn productions(mut call: Call, out: &mut Output, _: &mut dyn Host) {
    let body = body_text(&mut call);
    let source = format!("{}\n{}", argument(&call), body.text()).replace("\\\n", "");
    let mut lines = source.lines().filter(|line| !line.trim().is_empty()).peekable();
    let grammar = lines.next_if(|line| !line.trim().contains([':', ' '])).map_or("", str::trim);
    let rules: Vec<(&str, &str)> = lines.map(|line| line.split_once(':').unwrap_or(("", line))).collect();
    let width = rules.iter().map(|(name, _)| name.trim().chars().count()).max().unwrap_or(0).min(80);
    out.open_with(Kind::Preformatted { is_listing: false }, call.attributes, Some(call.span.clone()));
    for (name, rule) in rules.into_iter().map(|(name, rule)| (name.trim(), rule.trim())) {
        if !name.is_empty() {
            let id = object_id(&format!("grammar-token-{grammar}-{name}"));
            let anchor =
                symbol(id, Domain::Token.qualified(grammar, name), Domain::Token.kind(""), &call.span);
            out.open_with(Kind::Strong, Attributes::of_anchor(anchor), None);
            out.text(name);
            out.close();
        }
        out.text(&" ".repeat(width.saturating_sub(name.chars().count())));
        out.text(if name.is_empty() { "     " } else { " ::= " });
        let mut rest = rule;
        while let Some((before, after)) = rest.split_once('`') {
            let is_name = |token: &str| {
                !token.is_empty() && token.chars().all(|c| c.is_alphanumeric() || "_-:~".contains(c))
            };
            out.text(before);
            let Some((token, after)) = after.split_once('`').filter(|(token, _)| is_name(token)) else {
                out.text("`");
                rest = after;
                continue;
            };
            let shown =
                if token.starts_with(['~', ':']) { token.rsplit(':').next().unwrap_or(token) } else { token };
            let scope = (!token.contains(':') && !grammar.is_empty()).then(|| grammar.into());
            let name = Name {
                kind: NameKind::Symbol(Domain::Token),
                text: token.trim_start_matches(['~', ':']).into(),
                scope,
            };
            out.text_in(Kind::link(Target::Name(name), call.span.clone()), shown);
            rest = after;
        }
        out.text(rest);
        out.text("\n");
    }
    out.close();
}
