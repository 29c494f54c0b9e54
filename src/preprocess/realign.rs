//! Giving a program's output the source map of its input.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use bindery_base::source::Expanded;

/// Past this the comparison settles for a coarser answer, which costs only the precision of positions.
const TIME_FOR_A_PAGE: Duration = Duration::from_secs(1);

/// `output` with a map: a line that the program left alone keeps its place, and one that it wrote stands at the
/// line that it replaced.
pub fn onto(input: &Expanded, output: &str) -> Expanded {
    let [old, new] = [input.text(), output].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let ends = old.iter().scan(0, |end, line| {
        *end += line.len();
        Some(*end)
    });
    let starts: Vec<usize> = std::iter::once(0).chain(ends).collect();
    let mut mapped = Expanded::of(&input.span(0..0).slice(0..0));
    let deadline = Some(Instant::now() + TIME_FOR_A_PAGE);
    for change in similar::capture_diff_slices_deadline(Algorithm::Patience, &old, &new, deadline) {
        let (tag, was, is) = change.as_tag_tuple();
        if tag == DiffTag::Equal {
            mapped.push_from(input, starts[was.start]..starts[was.end]);
            continue;
        }
        for (offset, line) in new[is].iter().enumerate() {
            let replaced = (was.start + offset).min(was.end.saturating_sub(1));
            let length = old.get(replaced).map_or(0, |line| line.trim_end().len());
            mapped.push_generated(line, &input.span(starts[replaced]..starts[replaced] + length));
        }
    }
    mapped
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_base::diagnostic::{SourceFile, Span};

    #[test]
    fn lines_that_are_left_alone_keep_their_place() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..300 {
            let lines: Vec<String> =
                (1..=random.usize(..9)).map(|number| format!("line {number}\n")).collect();
            let input = Expanded::of(&Span::whole(&SourceFile::new("/a.md", lines.concat())));
            let edit =
                |line: &String| ["", "é\n", &format!("new\n{line}"), line][random.usize(..4)].to_owned();
            let output: String = lines.iter().map(edit).collect();
            let mapped = onto(&input, &output);
            assert_eq!(mapped.text(), output);
            for (at, _) in output.match_indices("line ") {
                assert_eq!(mapped.span(at..at + 6).line().to_string(), output[at + 5..at + 6], "{output}");
            }
        }
    }
}
