//! Making a document's ids unique.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::{HeadingId, Piece, walk_mut};

/// Leaves every id explicit and unique, and gives each heading's label its title.
///
/// Headings are numbered among themselves first, as GitHub does, so that an `<a name>` which takes the
/// id of one heading does not shift those of the others.
pub fn settle(body: &mut [Piece], diagnostics: &mut Vec<Diagnostic>) {
    let explicit = drop_repeats(body, diagnostics);
    let mut headings = Numberer::default();
    let mut any_displaced = false;
    walk_mut(body, &mut |piece| {
        let Piece::Heading(heading) = piece else { return };
        heading.label.title = heading.text.clone();
        match &heading.id {
            HeadingId::None => {}
            HeadingId::Explicit(id) => drop(headings.taken.insert(id.clone())),
            generated => match headings.next(generated) {
                id if explicit.contains_key(&id) => any_displaced = true,
                id => heading.id = HeadingId::Explicit(id),
            },
        }
    });
    if any_displaced {
        headings.taken.extend(explicit.into_keys());
        walk_mut(body, &mut |piece| {
            if let Piece::Heading(heading) = piece
                && matches!(heading.id, HeadingId::Generated { .. })
            {
                heading.id = HeadingId::Explicit(headings.next(&heading.id));
            }
        });
    }
}

/// Takes the id from each thing that repeats one, and returns the ids that authors gave.
fn drop_repeats(body: &mut [Piece], diagnostics: &mut Vec<Diagnostic>) -> FxHashMap<String, Span> {
    let mut defined: FxHashMap<String, Span> = FxHashMap::default();
    let mut is_repeat = |id: &str, span: &Span| {
        let Some(first) = defined.get(id) else {
            return defined.insert(id.to_owned(), span.clone()).is_some();
        };
        let fault =
            Diagnostic::new(Code::DuplicateId, span.clone(), format!("the id `{id}` is defined twice"));
        diagnostics.push(fault.with_note(format!("it is first defined at {first}")));
        true
    };
    walk_mut(body, &mut |piece| match piece {
        Piece::Anchor(anchor) if is_repeat(&anchor.id, &anchor.span) => anchor.id.clear(),
        Piece::Heading(heading) => {
            if let Some(id) = heading.id().filter(|id| is_repeat(id, &heading.span)) {
                heading.id =
                    HeadingId::Generated { stem: id.to_owned(), separator: "-".into(), first_repeat: 1 };
            }
        }
        _ => {}
    });
    defined
}

#[derive(Default)]
struct Numberer {
    taken: FxHashSet<String>,
    /// For each stem, the number to try next.
    next_repeat: FxHashMap<String, usize>,
}

impl Numberer {
    fn next(&mut self, generated: &HeadingId) -> String {
        let HeadingId::Generated { stem, separator, first_repeat } = generated else { return String::new() };
        let mut id = stem.clone();
        while !self.taken.insert(id.clone()) {
            let repeat = self.next_repeat.entry(stem.clone()).or_insert(*first_repeat);
            id = format!("{stem}{separator}{repeat}");
            *repeat += 1;
        }
        id
    }
}
