//! Formulas between dollars, and the dollars that are no formulas.

use std::borrow::Cow;
use std::ops::Range;

use super::directives::container_prefix;
use super::nested::Mend;
use super::writer::Writer;
use bindery_base::config::MathMark;
use bindery_draw::Draw;
use bindery_model::Notation;

impl Writer<'_> {
    pub fn inline_math(&mut self, formula: &str, range: Range<usize>) {
        let text = self.source.text();
        if !self.nested.context.config.site.markdown.has_math(MathMark::Dollar)
            || is_text(&text[..range.start], formula, &text[range.end..])
        {
            if formula.contains(['`', '*', '_', '[', ']', '<', '&', '\\', '~']) {
                self.mends.extend([range.start, range.end - 1].map(Mend::escape));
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
        let is_escaped = self.nested.context.config.site.markdown.escaped_math;
        if is_escaped { without_escapes(written).into() } else { written.into() }
    }

    /// Meets a dollar that the parser left as text. If it opens a `$$` block, a line of that was taken for a
    /// list item or an underline. Indented, such a line only continues its paragraph.
    pub fn mend_display_math(&mut self, at: usize) {
        const LONGEST_MARGIN: usize = 200;
        const MOST_LINES: usize = 200;
        let text = self.source.text();
        if !text[at..].starts_with("$$") {
            return;
        }
        let near = &text[text.floor_char_boundary(at.saturating_sub(LONGEST_MARGIN))..at];
        let before = near.rsplit('\n').next().unwrap_or(near);
        if container_prefix(before).len() < before.len() {
            return;
        }
        let quotes = before.matches('>').count();
        let mut lines = text[at + 2..].split_inclusive('\n').take(MOST_LINES);
        let Some(first) = lines.next().filter(|first| !first.contains("$$")) else { return };
        let (mut start, mut mends) = (at + 2 + first.len(), Vec::new());
        for line in lines {
            let content =
                (0..quotes).fold(line, |rest, _| rest.trim_start().strip_prefix('>').unwrap_or(rest));
            let trimmed = content.trim_start();
            let starts_block = trimmed.starts_with(|c: char| "=+-*#>:|_".contains(c) || c.is_ascii_digit());
            if trimmed.is_empty() {
                return;
            } else if starts_block && !content.starts_with(INDENT) {
                mends.push(Mend { at: start + line.len() - content.len(), text: INDENT, fault: None });
            }
            if line.contains("$$") {
                return self.mends.append(&mut mends);
            }
            start += line.len();
        }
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

/// Deep enough for a formula in a nested list.
const INDENT: &str = "            ";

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
