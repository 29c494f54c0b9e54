//! `\label`, `\ref` and `\eqref`, across the formulas of a document.

use bindery_base::diagnostic::{Code, Diagnostic, did_you_mean};
use bindery_draw::math::{self, Labels};
use bindery_model::{Anchor, Builder, Content, Document, Element, Formula, Kind, Notation, Target};

/// Numbers the equations that have a label, and sets again each formula that has or names one.
pub fn number(document: &mut Document) {
    let mut labels = Labels::default();
    let mut any = false;
    for (element, _) in document.body.elements().filter_map(labelled) {
        labels.add(element.children().text());
        any = true;
    }
    if any {
        let diagnostics = &mut document.diagnostics;
        document.body.replace(|element| settled(element, &labels, diagnostics));
    }
}

/// A formula that is sound, and has or names a label.
fn labelled(element: Element<'_>) -> Option<(Element<'_>, &Formula)> {
    let Kind::Formula(formula) = element.kind() else { return None };
    let is_sound = formula.notation == Notation::Latex && formula.mathml.is_some();
    (is_sound && math::label_uses(element.children().text()).next().is_some()).then_some((element, formula))
}

fn settled(element: Element, labels: &Labels, diagnostics: &mut Vec<Diagnostic>) -> Option<Content> {
    let (_, formula) = labelled(element)?;
    let (source, span) = (element.children().text(), element.span()?);
    let mut out = Builder::default();
    for used in math::label_uses(source) {
        match labels.shown(used.command, used.label) {
            _ if used.command == "label" => out.anchor(Anchor::new(used.label, span.clone())),
            // MathML has no links, so only a reference that is a whole formula can be one.
            Some(number) if used.text == source.trim() => {
                out.text_in(Kind::link(Target::Id(used.label.into()), span.clone()), &number);
                return Some(out.finish().0);
            }
            Some(_) => {}
            None => {
                let message = format!("no formula of this document has the label `{}`", used.label);
                let diagnostic =
                    Diagnostic::new(Code::UndefinedAnchor, span.clone(), message).about(used.label);
                diagnostics.push(diagnostic.with_help(did_you_mean(used.label, labels.names())));
            }
        }
    }
    let mathml = math::to_numbered_mathml(source, formula.notation, formula.is_display, labels);
    let formula = Formula { mathml: mathml.ok().or_else(|| formula.mathml.clone()), ..formula.clone() };
    out.open_with(Kind::Formula(Box::new(formula)), element.attributes().clone(), Some(span.clone()));
    out.text(source);
    Some(out.finish().0)
}
