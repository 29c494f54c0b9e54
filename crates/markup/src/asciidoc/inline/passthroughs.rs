//! What is set aside before any other rule runs: passthroughs and formulas.

use std::ops::Range;

use super::scanner::{HIDDEN, Lookahead, Pair, Scanner, ends_word, is_word};
use super::{Mark, MarkKind, Steps};

const MACROS: [&str; 4] = ["pass", "stem", "latexmath", "asciimath"];
/// Ends the attributes of a passthrough that is code, as in `compat-mode`.
const OLD_BEHAVIOR: &[u8] = b"x-";

impl Scanner<'_, '_> {
    /// `+++raw+++`, `++text++`, `$$text$$`, `pass:[raw]` and `stem:[formula]`.
    pub(super) fn passthroughs(&mut self, range: Range<usize>) {
        if !self.has(b"+") && !self.has(b"$") && !self.has(b":[") {
            return;
        }
        let mut pairs = ["+++", "++", "$$"].map(|mark| Pair::new(mark, mark));
        let mut bracket = Lookahead::default();
        self.search_within(range, b"+$:", |this, at, matched_to| match this.view[at] {
            b':' => this.passthrough_macro(at, matched_to, &mut bracket),
            _ => pairs.iter_mut().find_map(|pair| this.double_passthrough(pair, at, matched_to)),
        });
    }

    fn passthrough_macro(
        &mut self,
        colon: usize,
        matched_to: usize,
        bracket: &mut Lookahead,
    ) -> Option<usize> {
        let name = MACROS.into_iter().find(|name| self.view[matched_to..colon].ends_with(name.as_bytes()))?;
        let open = self.run(colon + 1, |byte| byte.is_ascii_lowercase() || b",_-".contains(&byte));
        if self.at(open) != b'[' {
            return None;
        }
        let content = open + 1..bracket.find_bracket(&self.view, open + 1)?;
        let kind = match name {
            "pass" => {
                let steps = Steps::of_passthrough(&self.marked.text().text[colon + 1..open])?;
                MarkKind::Passthrough { steps, is_code: false }
            }
            _ if content.is_empty() => return None,
            _ => MarkKind::Formula(name),
        };
        let range = colon - name.len()..content.end + 1;
        if !self.take_escape(range.start) {
            self.cover(Mark { target: colon + 1..open, content, ..Mark::new(kind, range.clone()) }, HIDDEN);
        }
        Some(range.end)
    }

    fn double_passthrough(&mut self, pair: &mut Pair, at: usize, matched_to: usize) -> Option<usize> {
        let content = pair.anywhere(self, at, 0)?;
        let end = content.end + pair.close.len();
        if pair.open == "++" && self.rules.is_compat_mode {
            return Some(content.start);
        }
        if self.take_escape(at) {
            return Some(end);
        }
        let steps = if pair.open == "+++" { Steps::NONE } else { Steps::TEXT };
        self.pass(self.list_before(at, matched_to), at..end, content, steps, false);
        Some(end)
    }

    /// What stands in the brackets that end just before `at`, and start at `from` or later.
    fn list_before(&self, at: usize, from: usize) -> Range<usize> {
        let list = self.view[from..at].strip_suffix(b"]").and_then(|before| {
            let start = memchr::memrchr(b']', before).map_or(0, |close| close + 1);
            Some(from + start + memchr::memchr(b'[', &before[start..])? + 1..at - 1)
        });
        list.unwrap_or(at..at)
    }

    /// `+text+`, and the `` `code` `` of `compat-mode`.
    pub(super) fn single_passthroughs(&mut self) {
        let is_compat_mode = self.rules.is_compat_mode;
        if !self.has(if is_compat_mode { b"`" } else { b"+" }) && !self.has(b"x-]`") {
            return;
        }
        let (mut plus, mut code) = (Pair::new("+", "+"), Pair::new("`", "`"));
        // A passthrough may lie within a code span, but does not reach from one into the next.
        let mut code_end = 0;
        self.search(b"+`[", |this, at, matched_to| {
            let (list, mut open) = plus.list(this, at)?;
            let before = this.before(at);
            let is_barred =
                if is_compat_mode { is_word(before) || before == b'`' } else { ends_word(before) };
            if is_barred || at > 0 && at == matched_to {
                return None;
            }
            open += usize::from(!list.is_empty() && this.at(open) == b'\\');
            let is_code = this.at(open) == b'`';
            let content = match (is_code, is_compat_mode) {
                (true, true) if this.at(open + 1) != b'`' => code.at_word_edges(this, open, b"`")?,
                (true, false) if at >= code_end => code.at_word_edges(this, open, b"")?,
                (false, false) => plus
                    .at_word_edges(this, open, b"")
                    .filter(|text| open >= code_end || text.end < code_end)?,
                _ => return None,
            };
            let end = content.end + 1;
            if is_code && !is_compat_mode && !this.view[list.clone()].ends_with(OLD_BEHAVIOR) {
                code_end = end;
                return None;
            }
            if !this.take_escape(open) {
                this.pass(list, open..end, content, Steps::TEXT, is_code);
            }
            Some(end)
        });
    }

    fn pass(
        &mut self,
        mut list: Range<usize>,
        mut range: Range<usize>,
        content: Range<usize>,
        mut steps: Steps,
        mut is_code: bool,
    ) {
        if list.is_empty() || self.take_escape(list.start - 1) {
            list = range.start..range.start;
        } else {
            range.start = list.start - 1;
        }
        if self.view[list.clone()].ends_with(OLD_BEHAVIOR) {
            list.end -= OLD_BEHAVIOR.len();
            steps = if is_code { steps } else { Steps::NORMAL };
            is_code = true;
        }
        self.cover(
            Mark { content, list, ..Mark::new(MarkKind::Passthrough { steps, is_code }, range) },
            HIDDEN,
        );
    }
}
