//! Completing a name. The markup's spelling tells which kind belongs at the cursor.

mod candidates;
mod citations;

use std::path::Path;

use gen_lsp_types::{CompletionItem, CompletionList, Position, Range, TextEdit};

use super::names;
use super::position::Encoding;
use super::spelling::{Slot, Spelling};
use bindery_base::diagnostic::{SourceFile, Span};
use bindery_link::Site;
use candidates::Place;
pub use citations::cited_work;

/// The characters after which a name may start.
pub const TRIGGERS: &[&str] = &["(", "[", "<", "{", "#", ":", "/", "`", "@", "=", "\"", "|"];
/// The most names that are offered. The editor asks again as more is typed.
const MOST: usize = 200;
/// Only this many bytes before the cursor can tell what is being typed.
const LONGEST_LEAD: usize = 2000;

/// The completions at a position. `text` is the buffer's, which may be ahead of the site.
pub fn at(site: &Site, path: &Path, text: &str, position: Position, encoding: Encoding) -> CompletionList {
    let end = encoding.offset(text, position);
    let line = &text[text[..end].rfind(['\n', '\r']).map_or(0, |at| at + 1)..end];
    let lead = text[text.ceil_char_boundary(end.saturating_sub(LONGEST_LEAD))..end]
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let lead = lead.trim_start_matches('\u{feff}');
    let Some((spelling, typed)) =
        Spelling::of(path).and_then(|spelling| Some((spelling, spelling.typed(lead)?)))
    else {
        return CompletionList::default();
    };
    let place = Place::new(site, spelling, Span::whole(&SourceFile::new(path, text.replace('\r', ""))));
    let (found, is_cut) = best_fits(typed.name, place.candidates(&typed).into_iter());
    let column = |before: &str| Position { character: encoding.width(before), ..position };
    let range = Range { start: column(&line[..line.len() - typed.name.len()]), end: column(line) };
    let items = found.iter().enumerate().map(|(rank, (name, candidate))| {
        let (inserted, kind, detail) = place.describe(name, candidate);
        CompletionItem {
            label: name.to_string(),
            kind: Some(kind),
            detail: Some(detail),
            sort_text: Some(format!("{rank:04}")),
            text_edit: Some(TextEdit::new(range, inserted).into()),
            ..CompletionItem::default()
        }
    });
    // A path's candidates depend on the folder that is typed so far.
    let is_incomplete = is_cut || typed.slot == Slot::Include;
    CompletionList { is_incomplete, items: items.collect(), ..CompletionList::default() }
}

/// Where the attribute or citation under the cursor is defined. The model keeps only what these yield.
pub fn definition_at(site: &Site, point: &Span) -> Option<Span> {
    let spelling = Spelling::of(&point.file.path)?;
    let (text, at) = (&point.file.text, point.range().start);
    let rest =
        text[at..].find(|c: char| !c.is_alphanumeric() && !"-_:".contains(c)).unwrap_or(text.len() - at);
    let typed = spelling.typed(&text[point.line_start()..at + rest])?;
    match typed.slot {
        Slot::Citation => cited_work(site, &point.file.path, typed.name),
        Slot::Attribute => {
            let file = names::read(site, &point.file.path)?;
            let mut attributes = Place::new(site, spelling, Span::whole(&file)).attributes().into_iter();
            attributes.find(|attribute| attribute.0.eq_ignore_ascii_case(typed.name))?.2
        }
        _ => None,
    }
}

/// The names that fit `typed`, the best first and otherwise in their order, and whether there were more.
pub fn best_fits<N: AsRef<str>, T>(typed: &str, names: impl Iterator<Item = (N, T)>) -> (Vec<(N, T)>, bool) {
    let folded = typed.to_lowercase();
    let fit = |name: &str| {
        if name.starts_with(typed) {
            return Some(u8::from(name.len() > typed.len()));
        }
        let name = name.to_lowercase();
        let mut letters = name.chars();
        match name.rfind(&folded) {
            Some(at) => Some(2 + u8::from(name[..at].ends_with(char::is_alphanumeric))),
            None => folded.chars().all(|wanted| letters.any(|own| own == wanted)).then_some(4),
        }
    };
    let mut fitting: Vec<_> =
        names.filter_map(|(name, value)| Some((fit(name.as_ref())?, name, value))).collect();
    fitting.sort_by_key(|found| found.0);
    let is_cut = fitting.len() > MOST;
    (fitting.into_iter().take(MOST).map(|(_, name, value)| (name, value)).collect(), is_cut)
}
