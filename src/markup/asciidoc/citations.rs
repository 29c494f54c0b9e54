//! Citations and the bibliography, gathered from a whole document and its BibTeX file.

use super::attributes::Attributes;
use super::legacy::{Link, Piece, Target};
use super::preprocess::Header;
use crate::config::normalize;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::markup::Context;
use crate::model::Document;
use crate::passes::bibtex::{Bibliography, Style};
pub use crate::passes::citations::punctuation;
use crate::passes::citations::{self, Settings};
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

pub fn named_file(body: &[Piece]) -> Option<String> {
    body.iter().find_map(|piece| match piece {
        Piece::Setting(setting) if setting.0 == PLACE => setting.1.clone(),
        _ => None,
    })
}

pub fn resolve(
    document: &mut Document,
    named: Option<String>,
    header: &Header,
    source: &Span,
    context: Context,
) {
    let Some(first) = citations::first_use(&document.body) else { return };
    let span =
        header.entries.get("bibtex-file").or(first.span()).cloned().unwrap_or_else(|| source.slice(0..0));
    let bibliography = read(named, &header.attributes, &span, source, context, &mut document.diagnostics);
    let is_alphabetical = header.attributes.get("bibtex-order") == Some("alphabetical");
    citations::resolve(
        document,
        &Settings {
            bibliography: bibliography.as_ref(),
            style: style(&header.attributes),
            is_alphabetical,
            span,
        },
    );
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
        Diagnostic::new(fault.code, Span::new(&file, fault.offset..fault.offset + 1), fault.message)
    }));
    Some(bibliography)
}
