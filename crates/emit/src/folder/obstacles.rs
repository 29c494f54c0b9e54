//! The files of a site that no output folder could take. `check` reports them, and `build` leaves them out.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::SCRATCH;
use crate::Output;
use bindery_base::config::{Refusal, enters_git};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::relative_path;
use bindery_base::source::MANIFEST;
use bindery_base::url;
use bindery_link::Site;

/// What the usual file systems allow.
const LONGEST_NAME: usize = 255;
/// Leaves room for the output folder's own path within Linux's 4,096 bytes.
const LONGEST_PATH: usize = 3_072;

type Outputs<'a> = BTreeMap<Cow<'a, str>, Output<'a>>;

/// The name of each output that cannot be written, and why.
pub fn obstacles(site: &Site, outputs: &Outputs) -> Vec<(String, Diagnostic)> {
    let obstacle = |(name, &output): (&Cow<str>, &Output)| {
        let diagnostic = bad_name(site, name, output)
            .or_else(|| clash(site, outputs, name, output))
            .or_else(|| unreadable(site, output))?;
        Some((name.to_string(), diagnostic))
    };
    outputs.par_iter().filter_map(obstacle).collect()
}

fn bad_name(site: &Site, name: &str, output: Output) -> Option<Diagnostic> {
    let at = || source_of(site, output).unwrap_or_else(|| Span::new(&site.config.file, 0..0));
    let top = name.split('/').next().unwrap_or(name);
    let (code, reason) = if enters_git(Path::new(name)) {
        return Some(Refusal::Git.diagnostic(name, &at()));
    } else if [MANIFEST, SCRATCH].iter().any(|own| own.eq_ignore_ascii_case(top)) {
        (Code::DuplicatePage, "is a name that Bindery keeps for itself in the output folder")
    } else if name.split('/').any(|part| part.len() > LONGEST_NAME) {
        (Code::Limit, "exceeds the limit of 255 bytes for the name of a built file")
    } else if name.len() > LONGEST_PATH {
        (Code::Limit, "exceeds the limit of 3,072 bytes for the path of a built file")
    } else if name.contains('\0') {
        (Code::Unreadable, "cannot be the name of a file")
    } else {
        return None;
    };
    Some(Diagnostic::new(code, at(), format!("`{name}` {reason}")).about(name))
}

/// The file gives way to the folder, which may hold many.
fn clash(site: &Site, outputs: &Outputs, name: &str, output: Output) -> Option<Diagnostic> {
    let folder = url::join(name, "");
    let (inner, &other) = outputs.range(Cow::from(folder.clone())..).next()?;
    if !inner.starts_with(&folder) {
        return None;
    }
    let at = source_of(site, output).or_else(|| source_of(site, other));
    let message = format!("`{name}` would be published both as a file and as the folder of `{inner}`");
    Some(
        Diagnostic::new(
            Code::DuplicatePage,
            at.unwrap_or_else(|| Span::new(&site.config.file, 0..0)),
            message,
        )
        .about(name),
    )
}

fn unreadable(site: &Site, output: Output) -> Option<Diagnostic> {
    let Output::Copy(path) = output else { return None };
    let error = site.sources.open(path).err()?;
    Some(error.diagnostic(&relative_path(&site.config.root, path), &Span::of_path(path)))
}

fn source_of(site: &Site, output: Output) -> Option<Span> {
    match output {
        Output::Page(page) => Some(site.unit(page).span.slice(0..0)),
        Output::Copy(path) => Some(Span::of_path(path)),
        _ => None,
    }
}
