//! Spans such as `*strong*` and `[.role]#text#`.

use super::scanner::{Pair, Scanner, TAG, ends_word};
use super::{Mark, MarkKind, Style};

/// Where the marks of a span may stand.
#[derive(Clone, Copy)]
enum Place {
    Anywhere,
    /// The marks count at the edges of words, and not after or before these further bytes.
    WordEdges(&'static [u8], &'static [u8]),
    /// Around text with no white space.
    WithinWord,
}

type Quote = (Style, &'static str, &'static str, Place);

const EDGES: Place = Place::WordEdges(b"}", b"");

/// Asciidoctor looks for these in order: first for strong text, then for one of the two sets, then for the rest.
const FIRST: &[Quote] = &[(Style::Strong, "**", "**", Place::Anywhere), (Style::Strong, "*", "*", EDGES)];
const MODERN: &[Quote] = &[
    (Style::DoubleQuotes, "\"`", "`\"", EDGES),
    (Style::SingleQuotes, "'`", "`'", Place::WordEdges(b"}`", b"")),
    (Style::Code, "``", "``", Place::Anywhere),
    (Style::Code, "`", "`", Place::WordEdges(b"}\"'`", b"\"'`")),
];
const COMPAT_MODE: &[Quote] = &[
    (Style::DoubleQuotes, "``", "''", EDGES),
    (Style::Emphasis, "'", "'", EDGES),
    (Style::SingleQuotes, "`", "'", EDGES),
    (Style::Code, "++", "++", Place::Anywhere),
    (Style::Code, "+", "+", EDGES),
];
const LAST: &[Quote] = &[
    (Style::Emphasis, "__", "__", Place::Anywhere),
    (Style::Emphasis, "_", "_", EDGES),
    (Style::Marked, "##", "##", Place::Anywhere),
    (Style::Marked, "#", "#", EDGES),
    (Style::Superscript, "^", "^", Place::WithinWord),
    (Style::Subscript, "~", "~", Place::WithinWord),
];

impl Scanner<'_, '_> {
    pub(super) fn quotes(&mut self) {
        let middle = if self.rules.is_compat_mode { COMPAT_MODE } else { MODERN };
        for &(style, open, close, place) in [FIRST, middle, LAST].into_iter().flatten() {
            if self.has(open.as_bytes()) {
                let mut pair = Pair::new(open, close);
                self.search(&[open.as_bytes()[0], b'['], |this, at, matched_to| {
                    this.span(style, &mut pair, place, at, matched_to)
                });
            }
        }
    }

    fn span(
        &mut self,
        style: Style,
        pair: &mut Pair,
        place: Place,
        at: usize,
        matched_to: usize,
    ) -> Option<usize> {
        let (mut list, open) = pair.list(self, at)?;
        let content = match place {
            Place::Anywhere => pair.anywhere(self, open, 1)?,
            Place::WithinWord => pair.within_word(self, open)?,
            Place::WordEdges(not_after, not_before) => {
                let before = self.before(at);
                if at > 0 && at == matched_to || ends_word(before) || not_after.contains(&before) {
                    return None;
                }
                pair.at_word_edges(self, open, not_before)?
            }
        };
        let end = content.end + pair.close.len();
        let mut start = at;
        if self.take_escape(at) {
            // Before the attributes of such a span, a backslash escapes only those.
            if list.is_empty() || !matches!(place, Place::WordEdges(..)) {
                return Some(end);
            }
            (start, list) = (open, open..open);
        }
        self.cover(Mark::new(MarkKind::Dropped, content.end..end), TAG);
        let opening = Mark::new(MarkKind::Span(style), start..content.start);
        self.cover(Mark { content, list, ..opening }, TAG);
        Some(end)
    }
}
