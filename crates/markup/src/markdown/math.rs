//! Formulas between dollars, and the dollars that are no formulas.

use std::borrow::Cow;
use std::ops::Range;

use super::writer::Writer;
use bindery_base::config::MathMark;
use bindery_draw::Draw;
use bindery_model::Notation;

impl Writer<'_> {
    pub fn inline_math(&mut self, formula: &str, range: Range<usize>) {
        let text = self.source.text();
        if !self.settings().has_math(MathMark::Dollar)
            || is_text(&text[..range.start], formula, &text[range.end..])
        {
            if formula.contains(['`', '*', '_', '[', ']', '<', '&', '\\', '~']) {
                self.prose.misread.extend([range.start, range.end - 1]);
            }
            return self.out.text(&format!("${formula}$"));
        }
        let quoted = formula.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
        let formula = quoted.map_or_else(|| self.latex(formula), Cow::from);
        self.out.math(&formula, Notation::Latex, false, self.span(range));
    }

    pub fn display_math(&mut self, formula: &str, range: Range<usize>) {
        self.out.math(&self.latex(formula), Notation::Latex, true, self.span(range));
    }

    fn latex<'f>(&self, written: &'f str) -> Cow<'f, str> {
        let is_escaped = self.settings().escaped_math;
        if is_escaped { without_escapes(written).into() } else { written.into() }
    }
}

/// What Markdown leaves of a text for MathJax to see.
pub fn without_escapes(text: &str) -> String {
    let mut letters = text.chars().peekable();
    let next = || {
        letters
            .next()
            .map(|c| if c == '\\' { letters.next_if(char::is_ascii_punctuation).unwrap_or(c) } else { c })
    };
    std::iter::from_fn(next).collect()
}

/// As on GitHub, `$` next to a letter or digit is no delimiter: `$a0,$a1` and `US$5-$9` are text. Nor is one
/// that starts a variable, as the second does in `${A}-${B}` and `$(CC)/$(LD)`.
fn is_text(before: &str, formula: &str, after: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let joins_variables =
        formula.starts_with(['(', '{']) || formula.ends_with(['/', '-', '_', '.', ':', '=']);
    before.ends_with(is_word)
        || after.starts_with(is_word)
        || after.starts_with(['(', '{']) && joins_variables
}
