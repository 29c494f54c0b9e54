//! Drawing the diagrams that are slow, or that a site's settings may leave as listings.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use bindery_base::config::Config;
use bindery_base::guard::guarded;
use bindery_draw::Draw;
use bindery_draw::diagram::{self, DiagramKind, Drawing};
use bindery_model::{Builder, Document, Element, ElementId, Kind, Listing};

pub fn draw(document: &mut Document, config: &Config) {
    let described: Vec<_> = document.body.elements().filter_map(description).collect();
    if described.is_empty() {
        return;
    }
    let draw = |(place, kind, listing): (ElementId, DiagramKind, &Listing)| {
        (place, guarded(&listing.span, || diagram::draw_if_wanted(kind, &listing.code, config)))
    };
    let mut drawings: FxHashMap<_, _> = described.into_par_iter().map(draw).collect();
    let diagnostics = &mut document.diagnostics;
    document.body.replace(|element| {
        let Kind::Listing(listing) = element.kind() else { return None };
        let drawing = drawings.remove(&element.place())?.unwrap_or_else(|panic| {
            diagnostics.push(panic);
            Drawing::default()
        });
        let mut out = Builder::default();
        out.drawing(drawing, (**listing).clone());
        if let Some(written) = out.just_closed().filter(|_| !element.attributes().is_empty()) {
            *written.attributes_mut() = element.attributes().clone();
        }
        let (content, found) = out.finish();
        diagnostics.extend(found);
        Some(content)
    });
}

fn description(element: Element<'_>) -> Option<(ElementId, DiagramKind, &Listing)> {
    let Kind::Listing(listing) = element.kind() else { return None };
    let kind = DiagramKind::named(&listing.language).filter(|kind| kind.is_optional())?;
    Some((element.place(), kind, listing))
}
