//! mdBook's additions to a fenced listing: classes, and lines that are hidden at first.

use bindery_base::config::Markdown;
use bindery_model::Listing;

pub fn apply(listing: &mut Listing, settings: &Markdown) {
    let flags = listing.options.iter().filter(|(_, value)| value.is_empty());
    listing.classes = flags.map(|(name, _)| name.clone()).collect();
    let mark =
        listing.option("hidelines").or(settings.hidden_lines.get(&listing.language).map(String::as_str));
    let mark = match mark {
        _ if listing.language == "rust" => None,
        Some(mark) if !mark.is_empty() => Some(mark.to_owned()),
        _ => return,
    };
    let (code, mut shown) = (std::mem::take(&mut listing.code), 0);
    for line in code.split_inclusive('\n') {
        let content = line.trim_start_matches([' ', '\t']);
        let indentation = &line[..line.len() - content.len()];
        let hidden = match &mark {
            Some(mark) => content.strip_prefix(mark),
            None => content
                .strip_prefix("# ")
                .or(content.strip_prefix('#').filter(|rest| rest.trim_end().is_empty())),
        };
        match (hidden, listing.hidden.last_mut()) {
            (Some(rest), Some((after, run))) if *after == shown => run.extend([indentation, rest]),
            (Some(rest), _) => listing.hidden.push((shown, format!("{indentation}{rest}"))),
            (None, _) => {
                // In Rust, `##` stands for a `#` that hides nothing.
                let is_doubled = mark.is_none() && content.starts_with("##");
                listing.code.extend([indentation, &content[usize::from(is_doubled)..]]);
                shown += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_base::diagnostic::{SourceFile, Span};

    #[test]
    fn hidden_lines_go_back_to_their_places() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..300 {
            let line = |number| format!("{}n{number}\n", if random.bool() { "# " } else { "" });
            let code: String = (1..8).map(line).collect();
            let whole = Span::whole(&SourceFile::new("/a.md", &*code));
            let mut listing = Listing::new("rust", whole.clone());
            listing.push_lines(&code, whole, 1);
            apply(&mut listing, &Markdown::default());
            assert_eq!(listing.with_hidden_lines().code, code.replace("# ", ""));
            for (line, number) in listing.code.lines().zip(1..) {
                assert_eq!(listing.line_span(number).text(), line);
            }
        }
    }
}
