//! The diagnostics that only rendering shows.

use rayon::prelude::*;

use super::{Emitter, Output};
use bindery_base::diagnostic::Fatal;
use bindery_link::{PageId, Site};
use bindery_model::{Kind, Listing};

/// Runs what depends on code that is not Bindery's: a site's own templates and grammars, and the stock ones. A panic
/// is kept among the emitter's failures.
pub fn render_what_may_fail(emitter: &Emitter) -> Result<(), Fatal> {
    let site = &emitter.site;
    if emitter.theme.is_customised() {
        emitter.prepare();
        let rendered = emitter.outputs().into_values().filter(|output| !matches!(output, Output::Copy(_)));
        return Vec::from_iter(rendered)
            .into_par_iter()
            .try_for_each(|output| emitter.render(output).map(drop));
    }
    let listings = Vec::from_iter(site.pages().flat_map(|page| foreign_listings(site, page)));
    let failures = listings.into_par_iter().filter_map(|listing| site.grammars.failure(listing));
    failures.for_each(|failure| emitter.fail(failure));
    Ok(())
}

/// The listings of a page whose grammars are not Bindery's own.
pub(crate) fn foreign_listings(site: &Site, page: PageId) -> impl Iterator<Item = &Listing> {
    site.page(page).body.elements().filter_map(|element| match element.kind() {
        Kind::Listing(listing) if site.grammars.is_foreign(&listing.language) => Some(&**listing),
        _ => None,
    })
}
