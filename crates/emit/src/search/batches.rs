//! Sharing the work of indexing among threads.

use rayon::prelude::*;

use bindery_link::{PageId, Site};
use bindery_model::{Element, Kind};
use bindery_symbols::SymbolId;

/// Smaller batches share the work more evenly, but each ends in a shard that is not full.
const BATCHES: usize = 64;
const LEAST_BYTES: usize = 64 << 10;
const MOST_BYTES: usize = 512 << 10;
const SYMBOLS_IN_BATCH: usize = 4096;
const BYTES_OF_SYMBOL: usize = 64;

/// Each batch starts a shard. Where they fall depends on the site alone, never on the number of threads.
pub enum Batch<'a> {
    Pages(&'a [PageId]),
    /// Symbols that are documented elsewhere.
    Symbols(&'a [SymbolId]),
}

/// Consecutive batches for one thread. They share a vocabulary, so longer runs repeat less work.
#[derive(Default)]
pub struct Run<'a> {
    pub batches: Vec<Batch<'a>>,
    /// Roughly how much text they hold.
    pub bytes: usize,
}

/// A run for each thread, of about the same size. Some may be empty.
pub fn runs<'a>(site: &Site, pages: &'a [PageId], symbols: &'a [SymbolId]) -> Vec<Run<'a>> {
    let mut batches = of_pages(site, pages);
    batches.extend(
        symbols.chunks(SYMBOLS_IN_BATCH).map(|ids| (Batch::Symbols(ids), ids.len() * BYTES_OF_SYMBOL)),
    );
    let mut runs: Vec<Run> = (0..rayon::current_num_threads()).map(|_| Run::default()).collect();
    let share = batches.iter().map(|(_, bytes)| bytes).sum::<usize>() / runs.len() + 1;
    let mut before = 0;
    for (batch, bytes) in batches {
        let run = &mut runs[(before + bytes / 2) / share];
        run.batches.push(batch);
        run.bytes += bytes;
        before += bytes;
    }
    runs
}

/// Each with its size.
fn of_pages<'a>(site: &Site, pages: &'a [PageId]) -> Vec<(Batch<'a>, usize)> {
    let size =
        |element: Element| if let Kind::Listing(listing) = element.kind() { listing.code.len() } else { 16 };
    let bodies = pages.par_iter().map(|&page| &site.page(page).body);
    let sizes: Vec<usize> =
        bodies.map(|body| body.nodes().text().len() + body.elements().map(size).sum::<usize>()).collect();
    let full = (sizes.iter().sum::<usize>() / BATCHES).clamp(LEAST_BYTES, MOST_BYTES);
    let (mut batches, mut first, mut filled) = (Vec::new(), 0, 0);
    for (size, end) in sizes.into_iter().zip(1..) {
        filled += size;
        if filled >= full || end == pages.len() {
            batches.push((Batch::Pages(&pages[first..end]), filled));
            (first, filled) = (end, 0);
        }
    }
    batches
}
