//! A file that documents include, indexed so that each part of it costs no more than its own length.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::region::{RegionError, Regions};
use super::{LineRange, Selection};
use crate::diagnostic::{Code, Diagnostic, SourceFile, Span, Vocabulary, did_you_mean};

pub struct Included {
    pub file: Arc<SourceFile>,
    regions: OnceLock<Regions>,
    region_names: OnceLock<Vocabulary>,
    /// Where each line starts, and then where the last ends.
    line_bounds: OnceLock<Vec<usize>>,
}

impl Included {
    pub fn new(file: Arc<SourceFile>) -> Self {
        Included {
            file,
            regions: OnceLock::new(),
            region_names: OnceLock::new(),
            line_bounds: OnceLock::new(),
        }
    }

    /// The runs of whole lines that the directive at `at`, which calls the file `target`, asks for.
    pub fn select(
        &self,
        selection: &Selection,
        target: &str,
        at: &Span,
    ) -> Result<Vec<Range<usize>>, Diagnostic> {
        match selection {
            Selection::Whole => Ok(std::iter::once(0..self.file.text.len()).collect()),
            Selection::Lines(ranges) => self.lines(ranges, target, at),
            Selection::Regions(filters) => self.regions(filters, target, at),
        }
    }

    /// The chosen lines, in the file's order, and each line once.
    fn lines(&self, ranges: &[LineRange], target: &str, at: &Span) -> Result<Vec<Range<usize>>, Diagnostic> {
        let bounds = self.line_bounds.get_or_init(|| {
            let ends = Span::whole(&self.file).lines().map(|line| line.range().end).collect();
            [vec![0], ends].concat()
        });
        let count = bounds.len() - 1;
        let diagnostic = |message| Diagnostic::new(Code::BadInclude, at.clone(), message).about(target);
        let mut wanted = Vec::new();
        for &LineRange { first, last } in ranges {
            let highest = last.unwrap_or(first).max(first);
            if highest > count {
                let diagnostic = diagnostic(format!("`{target}` has no line {highest}"));
                return Err(diagnostic.with_note(format!("its last line is {count}")));
            }
            if first == 0 || last.is_some_and(|last| last < first) {
                return Err(diagnostic(format!(
                    "the range of lines from `{target}` must count upwards, from 1"
                )));
            }
            wanted.push(bounds[first - 1]..bounds[last.unwrap_or(count)]);
        }
        wanted.sort_by_key(|range| range.start);
        wanted.dedup_by(|next, run| {
            let touches = next.start <= run.end;
            if touches {
                run.end = run.end.max(next.end);
            }
            touches
        });
        Ok(wanted)
    }

    fn regions(&self, filters: &[String], target: &str, at: &Span) -> Result<Vec<Range<usize>>, Diagnostic> {
        let regions = self.regions.get_or_init(|| Regions::of(&self.file.text));
        let diagnostic = |message| Diagnostic::new(Code::UndefinedRegion, at.clone(), message);
        regions.select(filters).map_err(|error| match error {
            RegionError::Unknown { name } => {
                let known =
                    self.region_names.get_or_init(|| Vocabulary::new(regions.names().map(String::from)));
                let listed =
                    Vec::from_iter(regions.names().take(10).map(|name| format!("`{name}`"))).join(", ");
                let listed = (!listed.is_empty()).then(|| format!("it has {listed}"));
                diagnostic(format!("`{target}` has no region `{name}`"))
                    .about(name)
                    .with_help(did_you_mean(name, known.around(name)).or(listed.map(Into::into)))
            }
            RegionError::Unclosed { name, opened_at } => {
                diagnostic(format!("the region `{name}` of `{target}` is never closed"))
                    .with_note(format!("it opens at {}", Span::new(&self.file, opened_at..opened_at)))
            }
        })
    }
}
