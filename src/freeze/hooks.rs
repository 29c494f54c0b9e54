//! Storing what hooks do to a text as a template for its [`Outline`], so that an edit to its prose outdates nothing.

use std::collections::BTreeSet;

use serde_json::json;

use super::session::Session;
use super::tool::Tool;
use bindery_base::diagnostic::Diagnostic;
use bindery_freeze::{Answer, MARKS, Marks, OUTLINE, Outline, Question};

/// Replaces each answer for a whole text by one for its outline, if the hooks treat other prose in it alike.
/// This must be the tool's last work, since a hook may remember the texts that it is tried on.
pub fn spare_prose(tool: &mut Tool, session: &mut Session) -> Result<(), Diagnostic> {
    let texts = session.rewritten_texts();
    let names: Option<BTreeSet<String>> = tool.ask(&json!({"ask": "marks"}), &[])?;
    let Some((marks, names)) = names.as_ref().and_then(Marks::new).zip(names) else { return Ok(()) };
    let source = |question: &Question| question.input.clone().unwrap_or_default();
    let sources = Vec::from_iter(texts.iter().map(|(_, question, _)| source(question)));
    let outlines = Vec::from_iter(sources.iter().map(|source| Outline::of(source, &marks)));
    let probes = texts.iter().zip(&outlines).map(|((page, question, _), outline)| {
        json!({"page": page, "call": question.call, "text": outline.probe().unwrap_or_default()})
    });
    let probed: Vec<Option<String>> =
        tool.ask(&json!({"ask": "probe", "texts": Vec::from_iter(probes)}), &[])?;

    let mut changes = Vec::new();
    for ((((_, question, answer), source), outline), probed) in
        texts.into_iter().zip(&sources).zip(outlines).zip(probed)
    {
        let (real, Some(probed)) = (answer.text.as_ref().unwrap_or(source), probed) else { continue };
        let Some(template) = outline.template(&probed, real) else {
            // What the hooks have changed there, they may change in the prose of any page.
            if outline.has_changed_prose(&probed, real) {
                return Ok(());
            }
            continue;
        };
        let text = (template != outline.text).then_some(template);
        let question = Question { context: OUTLINE.into(), input: Some(outline.text), ..question.clone() };
        changes.push((question.answered(Answer { text, ..answer.clone() }), answer));
    }
    if !changes.is_empty() {
        changes.into_iter().for_each(|(new, old)| *old = new);
        session.index.asks.insert(MARKS.into(), names);
    }
    Ok(())
}
