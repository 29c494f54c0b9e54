//! Comments in the source that silence a fault: `bindery-allow CODE, CODE: reason`.

mod asciidoc;
mod markdown;

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, SourceFile, Span};
use crate::link::Site;
use crate::model::Element;
use crate::source::Markup;

const KEYWORD: &str = "bindery-allow";

/// A comment that starts with the keyword.
struct Comment {
    /// Its text, from the keyword on.
    words: Range<usize>,
    /// The text in which it silences faults.
    covers: Range<usize>,
}

/// For each code, the stretches of one file in which it is silenced, in order and apart.
type Allowed = FxHashMap<Code, Vec<Range<usize>>>;

/// Drops the faults that a comment covers, where they are written or at an include that led there.
/// Adds those of the comments themselves.
pub fn apply(site: &Site, mut faults: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut wrong = Vec::new();
    let files = commented_files(site, &faults);
    let allowed: FxHashMap<&Path, Allowed> =
        files.iter().map(|file| (&*file.path, read(file, &mut wrong))).collect();
    if !allowed.is_empty() {
        faults.retain(|fault| {
            let is_covered = |span: &Span| {
                let ranges = allowed.get(&*span.file.path).and_then(|allowed| allowed.get(&fault.code));
                let (ranges, at) = (ranges.map_or(&[][..], Vec::as_slice), span.range().start);
                ranges[..ranges.partition_point(|range| range.start <= at)].last().is_some_and(|r| at < r.end)
            };
            !is_covered(&fault.span) && !fault.span.include_chain().any(is_covered)
        });
    }
    faults.extend(wrong);
    faults
}

/// The sources that hold the keyword. They are reached through spans, so that none is read again.
fn commented_files(site: &Site, faults: &[Diagnostic]) -> Vec<Arc<SourceFile>> {
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(KEYWORD));
    let spans = site.pages().flat_map(|page| {
        let most = if site.unit(page).includes.is_empty() { 1 } else { usize::MAX };
        site.page(page).body.elements().filter_map(Element::span).take(most)
    });
    let spans = spans.chain(faults.iter().map(|fault| &fault.span));
    let mut files: Vec<&Arc<SourceFile>> =
        spans.flat_map(|span| span.include_chain().chain([span])).map(|span| &span.file).collect();
    files.sort_unstable_by_key(|file| Arc::as_ptr(file));
    files.dedup_by_key(|file| Arc::as_ptr(file));
    let commented = files.into_par_iter().filter(|file| FINDER.find(file.text.as_bytes()).is_some());
    let mut commented: Vec<_> = commented.cloned().collect();
    commented.sort_by(|a, b| a.path.cmp(&b.path));
    commented.dedup_by(|a, b| a.path == b.path);
    commented
}

fn read(file: &Arc<SourceFile>, wrong: &mut Vec<Diagnostic>) -> Allowed {
    let comments = match Markup::of(&file.path) {
        Some(Markup::Markdown) => markdown::comments(&file.text),
        Some(Markup::AsciiDoc) => asciidoc::comments(&file.text),
        Some(Markup::Rst) | None => Vec::new(),
    };
    let mut allowed = Allowed::default();
    for Comment { words, covers } in comments {
        for code in codes(&Span::new(file, words)) {
            match code {
                // It is a fault of the whole page, so the comment may stand anywhere.
                Ok(code @ Code::OrphanPage) => allowed.entry(code).or_default().push(0..usize::MAX),
                Ok(code) => allowed.entry(code).or_default().push(covers.clone()),
                Err(fault) => wrong.push(fault),
            }
        }
    }
    for ranges in allowed.values_mut() {
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
    }
    allowed
}

/// Whether the text of a comment starts with the keyword.
fn is_directive(comment: &str) -> bool {
    comment
        .strip_prefix(KEYWORD)
        .is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-'))
}

fn codes(words: &Span) -> Vec<Result<Code, Diagnostic>> {
    let text = words.text();
    let list = text[KEYWORD.len()..].trim_start_matches([':', ' ']);
    let mut at = text.len() - list.len();
    let mut codes = Vec::new();
    let list = list.split(':').next().unwrap_or("");
    for piece in list.split_inclusive(|c: char| c == ',' || c.is_ascii_whitespace()) {
        let name = piece.trim_end_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        if name == "--" {
            break;
        }
        let unknown = || {
            let help = Code::suggestion(name)
                .unwrap_or("`bindery explain` lists the codes; a reason goes after a colon".into());
            let message = format!("`{name}` is not a diagnostic code");
            Diagnostic::new(Code::UnknownAllowance, words.slice(at..at + name.len()), message).with_help(help)
        };
        // One fault is enough for a reason that lacks its colon.
        if !name.is_empty() && (Code::named(name).is_some() || codes.iter().all(Result::is_ok)) {
            codes.push(Code::named(name).ok_or_else(unknown));
        }
        at += piece.len();
    }
    if codes.is_empty() {
        codes.push(Err(Diagnostic::new(
            Code::UnknownAllowance,
            words.clone(),
            "this comment names no code to allow",
        )));
    }
    codes
}

/// Each line with its line end, and where it starts.
fn lines(text: &str) -> Vec<(usize, &str)> {
    let located =
        text.split_inclusive('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
    located.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutation::mutate;

    #[test]
    fn any_text_is_read_without_a_panic() {
        let mut random = fastrand::Rng::with_seed(5);
        let sample = "é <!-- bindery-allow syntax, x: é -->\n\n> <!--bindery-allow\n> limit -->\n> - a\n\n\
                      // bindery-allow syntax -- é\n[source]\n----\n// bindery-allow\n----\n<!-- bindery-allow";
        for _ in 0..2000 {
            let text = mutate(&mut random, sample);
            for name in ["/a.md", "/a.adoc"] {
                let allowed = read(&SourceFile::new(name, &*text), &mut Vec::new());
                assert!(
                    allowed.values().all(|ranges| ranges.windows(2).all(|pair| pair[0].end < pair[1].start))
                );
            }
        }
    }
}
