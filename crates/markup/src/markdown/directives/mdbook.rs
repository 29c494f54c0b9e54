//! Where includes follow mdBook, in a site that has its dialect.

use super::Expander;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::{LineRange, Selection, is_marker};

impl Expander<'_> {
    /// mdBook shows what there is of a region that is missing or never closed, or of lines past the end.
    pub(super) fn select(
        &mut self,
        target: &str,
        selection: &Selection,
        at: &Span,
    ) -> Result<Vec<Span>, Diagnostic> {
        let diagnostic = match self.includer.include(target, selection, at) {
            Err(diagnostic)
                if self.is_mdbook()
                    && matches!(diagnostic.code, Code::UndefinedRegion | Code::BadInclude) =>
            {
                diagnostic
            }
            result => return result,
        };
        let whole = self.includer.include(target, &Selection::Whole, at)?;
        let lines = whole.iter().flat_map(Span::lines);
        let runs: Vec<Span> = match selection {
            Selection::Lines(ranges) => {
                let LineRange { first, last } = ranges[0];
                lines.take(last.unwrap_or(usize::MAX)).skip(first.saturating_sub(1)).collect()
            }
            Selection::Regions(names) => {
                let opens = |line: &Span| {
                    line.text()
                        .split_once("ANCHOR:")
                        .is_some_and(|(_, rest)| rest.split_whitespace().next() == Some(&names[0]))
                };
                lines.skip_while(|line| !opens(line)).filter(|line| !is_marker(line.text())).collect()
            }
            Selection::Whole => return Err(diagnostic),
        };
        let shown = if runs.is_empty() { "nothing is shown" } else { "the rest of the file is shown" };
        let warning =
            Diagnostic::new(Code::Syntax, at.clone(), format!("{}, so {shown}", diagnostic.message));
        self.document.diagnostics.push(warning.with_help(diagnostic.into_help()));
        Ok(runs)
    }

    /// Appends a whole file, with rustdoc's mark for a hidden line before each that is not `shown`.
    pub(super) fn with_rest_hidden(
        &mut self,
        target: &str,
        shown: &[Span],
        at: &Span,
        prefix: &str,
    ) -> Result<(), Diagnostic> {
        let whole = self.includer.include(target, &Selection::Whole, at)?;
        let lines = whole.iter().flat_map(Span::lines).filter(|line| !is_marker(line.text()));
        for (index, line) in lines.enumerate() {
            let run = shown.get(shown.partition_point(|run| run.range().end <= line.range().start));
            let mark =
                if run.is_some_and(|run| run.range().contains(&line.range().start)) { "" } else { "# " };
            let start = if index == 0 { mark.to_owned() } else { format!("\n{prefix}{mark}") };
            self.out.push_generated(&start, &line.slice(0..0));
            self.out.push_source(&line.slice(0..line.text().trim_end_matches('\n').len()));
            self.includer.check_size(&self.out, at)?;
        }
        Ok(())
    }
}
