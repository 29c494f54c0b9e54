//! Typst source being written. An author's text only ever enters it within a string literal.

use std::collections::BTreeMap;
use std::fmt::Write;

use bindery_base::diagnostic::Span;

/// A word of more characters may break, so that it cannot run out of its column.
const LONGEST_WORD: usize = 24;
/// A place where a line may break. Typst drops a space of no width, and an invisible character would be copied.
pub const WORD_BREAK: &str = "#h(0.01pt)";

#[derive(Default)]
pub struct Source {
    pub code: String,
    /// Offsets in `code`, in order, each with the place that the code from there on stands for.
    origins: Vec<(usize, Span)>,
    /// Each character that a font may lack, and where it first appears.
    pub characters: BTreeMap<char, Span>,
    /// Whether white space here would be shown: some text precedes it on the line, and no space does.
    takes_space: bool,
}

impl Source {
    /// Appends code of ours.
    pub fn push(&mut self, code: &str) {
        self.code += code;
    }

    /// Appends code that shows something within a line.
    pub fn push_inline(&mut self, code: &str) {
        self.code += code;
        self.takes_space = true;
    }

    /// Appends code after which a line starts.
    pub fn push_break(&mut self, code: &str) {
        self.code += code;
        self.takes_space = false;
    }

    /// Ends a paragraph, if one is open.
    pub fn end_paragraph(&mut self) {
        let is_ended = self.code.ends_with("\n\n") || self.code.ends_with('[');
        self.push_break(if is_ended { "" } else { "\n\n" });
    }

    /// Appends running text, with each run of white space as one space.
    pub fn text(&mut self, text: &str) {
        let mut squeezed = String::with_capacity(text.len());
        for c in text.chars() {
            let is_space = c.is_ascii_whitespace();
            if !is_space || self.takes_space {
                squeezed.push(if is_space { ' ' } else { c });
            }
            self.takes_space = !is_space;
        }
        self.spaced_text(&squeezed);
    }

    /// Appends one line of text with its spaces as they are.
    pub fn spaced_text(&mut self, text: &str) {
        for (index, part) in breakable_parts(text).into_iter().enumerate() {
            self.code.extend([if index == 0 { "" } else { WORD_BREAK }, "#"]);
            self.string(part);
        }
    }

    /// Appends a string literal.
    pub fn string(&mut self, text: &str) {
        self.note_characters(text);
        push_literal(&mut self.code, text);
    }

    /// Records that `text` is shown here.
    pub fn note_characters(&mut self, text: &str) {
        let Some((_, span)) = self.origins.last().filter(|_| !text.is_ascii()) else { return };
        for c in text.chars().filter(|&c| needs_glyph(c)) {
            self.characters.entry(c).or_insert_with(|| {
                // A block's span may cover only its opening.
                let rest = &span.file.text[span.range().start..];
                let found = rest.char_indices().take(1 << 14).find(|found| found.1 == c);
                let mut exact = Span::whole(&span.file);
                exact.included_at = span.included_at.clone();
                let start = found.map(|(at, _)| span.range().start + at);
                start.map_or(span.clone(), |start| exact.slice(start..start + c.len_utf8()))
            });
        }
    }

    /// Says that the code from here on stands for `span`.
    pub fn locate(&mut self, span: &Span) {
        self.origins.push((self.code.len(), span.clone()));
    }

    /// The place that the code at this offset stands for.
    pub fn origin(&self, offset: usize) -> Option<&Span> {
        let after = self.origins.partition_point(|origin| origin.0 <= offset);
        Some(&self.origins[after.checked_sub(1)?].1)
    }

    pub fn current_origin(&self) -> Option<&Span> {
        self.origin(usize::MAX)
    }
}

pub fn literal(text: &str) -> String {
    let mut code = String::new();
    push_literal(&mut code, text);
    code
}

fn push_literal(code: &mut String, text: &str) {
    code.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => code.extend(['\\', c]),
            // Typst would count these as line ends in its reports.
            '\u{2028}' | '\u{2029}' => _ = write!(code, "\\u{{{:x}}}", u32::from(c)),
            _ if c.is_control() => code.push(' '),
            _ => code.push(c),
        }
    }
    code.push('"');
}

/// Whether a character is drawn, and is not in every font.
fn needs_glyph(c: char) -> bool {
    let is_invisible = matches!(c, '\u{ad}' | '\u{34f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}');
    !c.is_ascii() && !c.is_control() && !c.is_whitespace() && !is_invisible
}

/// Cuts text within its long words: after punctuation or before a capital if it can, and anywhere if it must.
pub fn breakable_parts(text: &str) -> Vec<&str> {
    const SHORTEST_PART: usize = 6;
    let mut parts = Vec::new();
    let (mut start, mut offset) = (0, 0);
    // Scripts other than Latin have places to break of their own.
    for word in text.split(|c: char| c == ' ' || c >= '\u{2e80}') {
        if word.len() > LONGEST_WORD {
            let (mut length, mut last) = (0, ' ');
            for (at, c) in word.char_indices() {
                let is_joint = last.is_ascii_punctuation() && c.is_alphanumeric()
                    || last.is_lowercase() && c.is_uppercase();
                let is_due = is_joint && length >= SHORTEST_PART && word.len() - at > 3;
                if is_due || length >= LONGEST_WORD && !('\u{300}'..='\u{1fff}').contains(&c) {
                    parts.push(&text[start..offset + at]);
                    (start, length) = (offset + at, 0);
                }
                (length, last) = (length + 1, c);
            }
        }
        offset += word.len();
        offset += text[offset..].chars().next().map_or(0, char::len_utf8);
    }
    parts.extend((start < text.len()).then(|| &text[start..]));
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_literal() {
        let mut source = Source::default();
        source.text("  a\\\"#read(\"x\")\n ]  ");
        assert_eq!(source.code, r##"#"a\\\"#read(\"x\") ] ""##);
    }

    #[test]
    fn only_long_words_are_cut_and_nothing_is_lost() {
        assert_eq!(breakable_parts("a short_name here"), ["a short_name here"]);
        assert_eq!(
            breakable_parts("see rustc_middle::ty::TypeckResults now"),
            ["see rustc_", "middle::", "ty::Typeck", "Results now"]
        );
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let letters = ['a', 'a', 'a', 'B', '_', 'é', '中', ' '];
            let reach = random.usize(1..=letters.len());
            let text: String = (0..random.usize(..90)).map(|_| letters[random.usize(..reach)]).collect();
            let parts = breakable_parts(&text);
            assert_eq!(parts.concat(), text);
            let mut words = parts.iter().flat_map(|part| part.split([' ', '中']));
            assert!(words.all(|word| word.chars().count() <= LONGEST_WORD), "{parts:?}");
        }
    }
}
