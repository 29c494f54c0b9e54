//! Bare URLs, `www.` names and mail addresses, by GitHub's rules, and the short names of issues and people.

use std::ops::Range;

use memchr::memmem;

use super::prose::is_boundary;
use super::short_links::{self, SHORT_NAME};
use super::writer::Writer;
use bindery_model::{Kind, Target};

const LONGEST_URL: usize = 8192;
const LONGEST_MAILBOX: usize = 64;

/// The offsets at which a link may start and that the writer has yet to reach, last first.
pub struct Starts(Vec<usize>);

impl Starts {
    pub fn find(text: &str, has_short_names: bool) -> Starts {
        let bytes = text.as_bytes();
        let back = |end: usize, is_part: fn(&u8) -> bool| {
            end - bytes[..end].iter().rev().take(LONGEST_MAILBOX).take_while(|byte| is_part(byte)).count()
        };
        let schemes = memmem::find_iter(bytes, "://").map(|at| back(at, u8::is_ascii_alphabetic));
        let mailboxes = memchr::memchr_iter(b'@', bytes).map(|at| {
            let start = back(at, is_mailbox_part);
            // Those would be emphasis.
            start + bytes[start..at].iter().take_while(|&&byte| byte == b'_').count()
        });
        let mut starts: Vec<_> = schemes.chain(memmem::find_iter(bytes, "www.")).chain(mailboxes).collect();
        if has_short_names {
            starts.extend(SHORT_NAME.find_iter(text).map(|name| name.start()));
        }
        starts.sort_unstable_by(|a, b| b.cmp(a));
        Starts(starts)
    }

    fn next_within(&mut self, range: &Range<usize>) -> Option<usize> {
        std::iter::from_fn(|| self.0.pop_if(|start| *start < range.end)).find(|start| *start >= range.start)
    }
}

impl Writer<'_> {
    /// Writes the text of an event, with the link that starts in it. That may take in the events that follow,
    /// since the parser cuts text at each `_`, `*` or `&`.
    pub fn text_with_urls(&mut self, text: &str, mut range: Range<usize>) {
        let source = self.source.text();
        let Some(mut start) =
            self.prose.urls.next_within(&range).filter(|_| source.get(range.clone()) == Some(text))
        else {
            return self.out.text(text);
        };
        loop {
            let is_in_table = self.out.open_kinds().any(|kind| matches!(kind, Kind::Cell(_)));
            let rest = &source[start..source.floor_char_boundary(self.prose.cut.min(start + LONGEST_URL))];
            let bare = link_at(&source[..start], rest, is_in_table);
            let own = self.settings().short_links.as_deref();
            let short =
                own.filter(|_| bare.is_none()).and_then(|own| short_links::read(&source[..start], rest, own));
            if let Some((scheme, length)) = bare
                .or(short.as_ref().map(|(_, length)| ("", *length)))
                .filter(|_| self.prose.unlinkable == 0)
                && let Some(shown) = self
                    .events
                    .take_text(start..start + length, range.end)
                    .or_else(|| self.escape_marks(start..start + length))
            {
                self.out.text(&source[range.start..start]);
                let is_shortened = short.is_some() || self.settings().short_urls;
                let url = short.map_or_else(|| [scheme, &shown].concat(), |(url, _)| url);
                let shown = is_shortened.then(|| short_links::label(&url, own)).flatten().unwrap_or(shown);
                self.out.text_in(Kind::link(Target::Url(url), self.span(start..start + length)), &shown);
                range.start = range.end.min(start + length);
            }
            match self.prose.urls.next_within(&range) {
                Some(next) => start = next,
                None => return self.out.text(&source[range]),
            }
        }
    }

    /// Has the text read again, with no markup within `link`.
    fn escape_marks(&mut self, link: Range<usize>) -> Option<String> {
        let source = self.source.text();
        let marks =
            source[link.clone()].match_indices(['_', '*', '~', '$', '[', ']']).map(|(at, _)| link.start + at);
        self.prose.misread.extend(marks.filter(|&at| !source[..at].ends_with('\\')));
        None
    }
}

/// The length of the link that `text` starts with, and the scheme to put before it.
fn link_at(before: &str, text: &str, is_in_table: bool) -> Option<(&'static str, usize)> {
    let previous = before.chars().next_back();
    let has_prefix =
        |prefix: &&str| text.get(..prefix.len()).is_some_and(|own| own.eq_ignore_ascii_case(prefix));
    if let Some(scheme) = ["https://", "http://", "ftp://"].into_iter().find(has_prefix) {
        let is_url = is_boundary(previous) && text[scheme.len()..].starts_with(char::is_alphanumeric);
        return is_url.then(|| ("", url_length(text, is_in_table)));
    }
    if let Some(host) = text.strip_prefix("www.") {
        let is_set_apart =
            previous.is_none_or(|c| c.is_whitespace() || "*_~(".contains(c) || c >= '\u{2e80}');
        let is_url = is_set_apart && host.starts_with(char::is_alphanumeric);
        return is_url.then(|| ("http://", url_length(text, is_in_table)));
    }
    let (mailbox, rest) = text.split_at(text.bytes().take_while(is_mailbox_part).count());
    let domain =
        rest.strip_prefix('@')?.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).next()?;
    let domain = domain.trim_end_matches(['.', '_']);
    let is_address =
        !mailbox.is_empty() && previous != Some('/') && domain.contains('.') && !domain.starts_with('.');
    (is_address && domain.ends_with(|c: char| c.is_ascii_alphabetic()))
        .then(|| ("mailto:", mailbox.len() + 1 + domain.len()))
}

fn is_mailbox_part(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b".+-_".contains(byte)
}

/// A URL runs to the next space, without the punctuation of the sentence around it.
fn url_length(text: &str, is_in_table: bool) -> usize {
    let mut brackets = 0usize;
    let ends = |c: char| match c {
        '[' => {
            brackets += 1;
            false
        }
        ']' => brackets.checked_sub(1).map(|fewer| brackets = fewer).is_none(),
        '|' => is_in_table,
        // The punctuation of scripts that are written without spaces.
        '\u{2e80}'.. => !c.is_alphanumeric(),
        _ => c.is_whitespace() || "<>\"`".contains(c),
    };
    let mut url = text.split(ends).next().unwrap_or("");
    // A footnote or a link that follows directly is no part of it.
    url = url.split("[^").next().unwrap_or(url);
    if let Some(open) = url.find("](").and_then(|end| url[..end].rfind('[')) {
        url = &url[..open];
    }
    let mut unmatched = url.matches(')').count().saturating_sub(url.matches('(').count());
    loop {
        let entity = url
            .strip_suffix(';')
            .and_then(|rest| rest.trim_end_matches(char::is_alphanumeric).strip_suffix('&'));
        url = match (entity, url.chars().next_back()) {
            (Some(before), _) => before,
            (_, Some('?' | '!' | '.' | ',' | ':' | ';' | '*' | '_' | '~' | '\'' | '\\' | '[')) => {
                &url[..url.len() - 1]
            }
            (_, Some(')')) if unmatched > 0 => {
                unmatched -= 1;
                &url[..url.len() - 1]
            }
            _ => return url.len(),
        };
    }
}
