//! Citations and the bibliography, gathered from a whole document and its BibTeX file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Attributes;
use super::preprocess::Header;
use crate::config::normalize;
use crate::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use crate::html::escape;
use crate::markup::{Builder, Context};
use crate::model::{Anchor, Document, Link, Piece, Target, walk, walk_mut};
use crate::passes::bibtex::{Bibliography, Entry, Style};
use crate::source::ReadError;

const PLACE: &str = "bibliography-place";
const CITATION: &str = " class=\"citation\"";
const NARRATIVE: &str = " class=\"citation narrative\"";

/// Marks where the bibliography goes. `file` is the BibTeX file, if the macro names one.
pub fn place(file: Option<String>) -> Piece {
    Piece::Setting(Box::new((PLACE.to_owned(), file)))
}

/// A citation's link, which gets its text here. A narrative one names its authors as part of the sentence.
pub fn citation(key: &str, is_narrative: bool, span: Span) -> Link {
    let attributes = if is_narrative { NARRATIVE } else { CITATION }.to_owned();
    Link { attributes, ..Link::new(Target::Id(key.to_owned()), Vec::new(), span) }
}

pub fn style(attributes: &Attributes) -> Style {
    Style::named(attributes.get("bibtex-style").unwrap_or("ieee"))
}

fn is_citation(link: &Link) -> bool {
    link.attributes == CITATION || link.attributes == NARRATIVE
}

/// Fills in the citations, and lists the works cited where the document has a place for that.
pub fn resolve(document: &mut Document, header: &Header, source: &Span, context: Context) {
    let place = document.body.iter().enumerate().find_map(|(at, piece)| match piece {
        Piece::Setting(setting) if setting.0 == PLACE => Some((at, setting.1.clone())),
        _ => None,
    });
    let mut first_citation = None;
    walk(&document.body, &mut |piece| match piece {
        Piece::Link(link) if is_citation(link) => drop(first_citation.get_or_insert(&link.reference.span)),
        _ => {}
    });
    if place.is_none() && first_citation.is_none() {
        return;
    }
    let at =
        header.entries.get("bibtex-file").or(first_citation).cloned().unwrap_or_else(|| source.slice(0..0));
    let named = place.as_ref().and_then(|place| place.1.clone());
    let bibliography = read(named, &header.attributes, &at, source, context, &mut document.diagnostics);
    let style = style(&header.attributes);

    let empty = Bibliography::default();
    let mut cited = cited(&document.body, bibliography.as_ref().unwrap_or(&empty));
    if style == Style::AuthorYear || header.attributes.get("bibtex-order") == Some("alphabetical") {
        cited.sort_by(|a, b| a.sort_key.cmp(&b.sort_key));
    }
    let numbered: FxHashMap<_, _> =
        cited.iter().zip(1..).map(|(&entry, number)| (&*entry.key, (entry, number))).collect();
    walk_mut(&mut document.body, &mut |piece| {
        let Piece::Link(link) = piece else { return };
        let (true, Target::Id(key)) = (is_citation(link), &link.reference.target) else { return };
        let Some(&(entry, number)) = numbered.get(key.as_str()) else {
            document.diagnostics.extend(bibliography.as_ref().map(|known| undefined(key, link, known)));
            return *piece = Piece::Html(format!("<span class=\"fault\">{}</span>", escape(key)));
        };
        let text =
            Piece::Html(escape(&label(entry, number, style, link.attributes == NARRATIVE)).into_owned());
        if place.is_some() { link.text = vec![text] } else { *piece = text }
    });
    if let Some((position, _)) = place {
        document.body.splice(position..=position, list(&cited, style, &at));
    }
}

fn read(
    named: Option<String>,
    attributes: &Attributes,
    at: &Span,
    source: &Span,
    context: Context,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Bibliography> {
    let fault = |message| Diagnostic::new(Code::BadBibliography, at.clone(), message);
    let Some(name) = attributes.text("bibtex-file").or(named) else {
        diagnostics.push(fault("citations need a BibTeX file, and `bibtex-file` names none".to_owned()));
        return None;
    };
    let read = if context.config.attributes.get("bibtex-file").is_some_and(Option::is_some) {
        context.reader.read_configured(&context.config.path(&name))
    } else {
        context.reader.read(&normalize(&source.file.path.parent()?.join(&name)))
    };
    let file = read
        .map_err(|error| match error {
            ReadError::Missing => diagnostics.push(fault(format!("there is no BibTeX file `{name}`"))),
            error => diagnostics.push(error.diagnostic(&name, at)),
        })
        .ok()?;
    let (bibliography, faults) = Bibliography::parse(&file.text);
    diagnostics.extend(faults.into_iter().map(|fault| {
        Diagnostic::new(
            Code::BadBibliography,
            Span::new(&file, fault.offset..fault.offset + 1),
            fault.message,
        )
    }));
    Some(bibliography)
}

/// The entries that are cited, or named by a reference that leads to nothing else, in order of first use.
fn cited<'a>(body: &[Piece], bibliography: &'a Bibliography) -> Vec<&'a Entry> {
    let mut defined = FxHashSet::default();
    let mut used = Vec::new();
    walk(body, &mut |piece| match piece {
        Piece::Anchor(anchor) => drop(defined.insert(anchor.id.as_str())),
        Piece::Heading(heading) => defined.extend(heading.id()),
        Piece::Link(link) => {
            if let Target::Id(key) = &link.reference.target {
                used.extend(bibliography.get(key).map(|entry| (entry, is_citation(link))));
            }
        }
        _ => {}
    });
    let mut listed = FxHashSet::default();
    used.retain(|(entry, is_cited)| {
        (*is_cited || !defined.contains(&*entry.key)) && listed.insert(&*entry.key)
    });
    used.into_iter().map(|(entry, _)| entry).collect()
}

fn undefined(key: &str, link: &Link, bibliography: &Bibliography) -> Diagnostic {
    let keys = bibliography.entries().iter().map(|entry| entry.key.as_str());
    Diagnostic::new(
        Code::UndefinedCitation,
        link.reference.span.clone(),
        format!("the BibTeX file has no entry `{key}`"),
    )
    .with_help(did_you_mean(key, keys))
}

fn label(entry: &Entry, number: usize, style: Style, is_narrative: bool) -> String {
    match (style, is_narrative) {
        (Style::AuthorYear, false) => entry.label(),
        (Style::AuthorYear, true) => format!("{} ({})", entry.authors, entry.year),
        (Style::Numeric, false) => number.to_string(),
        (Style::Numeric, true) => format!("{} [{number}]", entry.authors),
    }
}

/// What stands around the labels of a citation, and between them.
pub fn punctuation(style: Style) -> [&'static str; 3] {
    match style {
        Style::AuthorYear => ["(", "; ", ")"],
        Style::Numeric => ["[", ", ", "]"],
    }
}

fn list(cited: &[&Entry], style: Style, span: &Span) -> Vec<Piece> {
    let mut out = Builder::default();
    let [open, _, close] = punctuation(style);
    out.html("<ul class=\"bibliography\">\n");
    for (entry, number) in cited.iter().zip(1..) {
        let label = format!("{open}{}{close}", escape(&label(entry, number, style, false)));
        let mut anchor = Anchor::new(&entry.key, span.clone());
        anchor.label.reftext = Some(vec![Piece::Html(label.clone())]);
        out.html("<li");
        out.anchor(anchor);
        let lead = if style == Style::Numeric { label + " " } else { String::new() };
        out.html(&format!(">{lead}{}</li>\n", entry.html(style)));
    }
    out.html("</ul>\n");
    out.finish().0
}
