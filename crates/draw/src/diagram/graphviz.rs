//! Graphviz descriptions, drawn by the `dot` program.

use std::hash::BuildHasher;
use std::io::ErrorKind;
use std::process::Command;
use std::time::Duration;

use super::diagnostic::{DiagramDiagnostic, MAX_BYTES, Result, diagnostic, malformed, past_limit, too_large};
use super::{Drawing, foreign};
use bindery_base::diagnostic::Code;
use bindery_base::program::Program;

pub(super) const DOT: Program =
    Program { name: "dot", variable: "GRAPHVIZ_DOT", time_limit: Duration::from_secs(20) };
/// The theme's defaults, which a description may override.
const DEFAULTS: [&str; 4] =
    ["-Gbgcolor=transparent", "-Gfontname=Helvetica", "-Nfontname=Helvetica", "-Efontname=Helvetica"];
const NO_IMAGES: &str = "dot: a graph cannot read other files, so its images are left out";

pub(super) fn draw(source: &str) -> Result<Drawing> {
    let missing = |message: String| diagnostic(Code::MissingProgram, 0, message);
    let program = DOT.find().ok_or_else(|| {
        missing("this diagram needs `dot`: install Graphviz (`apt install graphviz` or `brew install graphviz`), or set GRAPHVIZ_DOT".into())
    })?;
    // Graphviz opens no file that a graph names when it takes itself to be on a web server.
    let mut command = Command::new(program);
    command.arg("-Tsvg").args(DEFAULTS).env("SERVER_NAME", "bindery").env_remove("GV_FILE_PATH");
    let finished = DOT.run(&mut command, source).map_err(|error| match error.kind() {
        ErrorKind::TimedOut => past_limit(0, "20 seconds of layout"),
        _ => missing(format!("cannot run `dot`: {error}")),
    })?;
    let complaints =
        |prefix: &'static str| finished.errors.lines().filter_map(move |line| line.strip_prefix(prefix));
    if !finished.succeeded || finished.output.is_empty() {
        let complaint = complaints("Error: ").next().unwrap_or("there is no graph here");
        return Err(read_complaint(Code::BadDiagram, complaint, source));
    }
    if finished.output.len() > MAX_BYTES {
        return Err(too_large(0));
    }
    if finished.output.matches("<svg").count() > 1 {
        return Err(malformed(0, "there are several graphs here; give each a block of its own"));
    }
    // Ids must differ from those of the other pictures on a page.
    let id = format!("graph-{:08x}", rustc_hash::FxBuildHasher.hash_one(source) as u32);
    let svg = foreign::inline(&finished.output, &id);
    let svg = svg.ok_or_else(|| malformed(0, "`dot` wrote malformed SVG for this graph"))?;
    let warning = |complaint: &str| match complaint.contains("SERVER_NAME") {
        true => diagnostic(Code::Unsupported, 0, NO_IMAGES),
        false => read_complaint(Code::Syntax, complaint, source),
    };
    Ok(Drawing { svg: Some(svg), diagnostics: complaints("Warning: ").take(1).map(warning).collect() })
}

/// Reads a complaint such as `<stdin>: syntax error in line 3 near '}'`.
fn read_complaint(code: Code, complaint: &str, source: &str) -> DiagramDiagnostic {
    let complaint = complaint.trim_start_matches("<stdin>: ");
    let (before, rest) = complaint.split_once(" in line ").unwrap_or((complaint, ""));
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let line: usize = rest[..rest.len() - after.len()].parse().unwrap_or(1);
    let offset = source.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    diagnostic(code, offset, format!("dot: {before}{}", after.trim_end()))
}
