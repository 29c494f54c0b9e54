//! One page to read the differences in, with the old text beside the new.

use std::fmt::Write;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Comparison, Difference};
use crate::diff::words::split;
use bindery_base::diagnostic::printable;
use bindery_base::html::escape;

/// The page starts with this, by which a later run knows that it may replace it.
pub const START: &str = "<!doctype html>\n<meta name=\"generator\" content=\"bindery compare\">\n";
const HEAD: &str = concat!(
    "<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n",
    "<title>Differences from the old site</title>\n<style>",
    include_str!("side_by_side.css"),
    "</style>\n<main><h1>Differences from the old site</h1>\n",
);

pub fn render(comparison: &Comparison) -> String {
    let mut out = format!("{START}{HEAD}<pre>{}</pre>\n", escape(&comparison.shares().join("\n")));
    out += "<label><input type=\"checkbox\"> Hide what Bindery had announced</label>\n";
    for differences in comparison.differences.chunk_by(|a, b| a.page == b.page) {
        let page = escape(&differences[0].page);
        let _ = writeln!(out, "<details open><summary>{page} ({})</summary>", differences.len());
        differences.iter().for_each(|difference| row(difference, &mut out));
        out += "</details>\n";
    }
    printable(&(out + "</main>\n")).into_owned()
}

fn row(Difference { diagnostic, sides, announcement, .. }: &Difference, out: &mut String) {
    let (class, status) = match announcement {
        Some(cause) => ("announced", format!("Announced by {cause}")),
        None => ("silent", "Silent".to_owned()),
    };
    let [old, new] = marked(sides);
    let _ = writeln!(
        out,
        "<section class=\"{class}\"><p><b>{}</b> {}<br><small>{} · {}</small></p>\
         <div data-side=\"Old\">{old}</div><div data-side=\"New\">{new}</div></section>",
        diagnostic.code.name(),
        escape(&diagnostic.message),
        escape(&diagnostic.span.to_string()),
        escape(&status),
    );
}

/// Both texts as HTML, with the words marked that only one of them has.
fn marked(sides: &[String; 2]) -> [String; 2] {
    let words = sides.each_ref().map(|text| split(text.trim()).collect::<Vec<_>>());
    let [old, new] = words.each_ref().map(|words| words.iter().map(|word| word.trim()).collect::<Vec<_>>());
    let mut marked = [String::new(), String::new()];
    for operation in capture_diff_slices(Algorithm::Patience, &old, &new) {
        let (tag, gone, come) = operation.as_tag_tuple();
        for (side, range, name) in [(0, gone, "del"), (1, come, "ins")] {
            let text = escape(&words[side][range].concat()).into_owned();
            let is_plain = tag == DiffTag::Equal || text.is_empty();
            marked[side] += &if is_plain { text } else { format!("<{name}>{text}</{name}>") };
        }
    }
    marked
}
