//! The order in which threads take the outputs.

use std::cmp::Reverse;

use crate::{Output, trial};
use bindery_base::url;
use bindery_link::Site;

/// An output, with its name in the site.
pub type Named<'a> = (&'a str, Output<'a>);

const LONGEST_BATCH: usize = 16;
/// A page with more bytes of text is a batch of its own.
const LONG_PAGE: usize = 24 << 10;

/// Cuts outputs that are in order of name into batches, each within one folder, since threads that create files in
/// the same folder wait for each other. The slowest come first, so that none is left for one thread to finish alone.
pub fn batches<'a>(site: &Site, outputs: &'a [Named<'a>]) -> Vec<&'a [Named<'a>]> {
    let is_quick = |(_, output): &Named| slowness(site, *output).is_none();
    let belong_together =
        |a: &Named, b: &Named| url::folder_of(a.0) == url::folder_of(b.0) && is_quick(a) && is_quick(b);
    let mut batches: Vec<_> =
        outputs.chunk_by(belong_together).flat_map(|run| run.chunks(LONGEST_BATCH)).collect();
    let loads_grammar = |(_, output): &Named| match *output {
        Output::Page(page) => trial::foreign_listings(site, page).next().is_some(),
        _ => false,
    };
    batches
        .sort_by_cached_key(|batch| Reverse((batch.iter().any(loads_grammar), slowness(site, batch[0].1))));
    batches
}

/// Ranks the outputs that take long to render.
fn slowness(site: &Site, output: Output) -> Option<usize> {
    match output {
        Output::Generated(_) => Some(usize::MAX),
        Output::Page(page) => {
            let lengths =
                site.shown_on(page).into_iter().map(|part| site.page(part).body.nodes().text().len());
            Some(lengths.sum()).filter(|&length| length > LONG_PAGE)
        }
        _ => None,
    }
}
