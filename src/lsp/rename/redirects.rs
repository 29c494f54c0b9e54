//! Editing `[redirects]` in `site.toml`.

use crate::lsp::names::whole_lines;
use bindery_base::diagnostic::{SourceFile, Span};
use bindery_base::paths::relative_path;
use bindery_base::{tree, url};
use bindery_link::Site;

pub fn title(redirects: &[(String, String)]) -> String {
    match redirects {
        [(old, new)] => format!("Redirect {old} to {new}"),
        _ => format!("Redirect {} old URLs", redirects.len()),
    }
}

/// The insertion that adds these redirects. `None` if there are none, or the table is written in a way that
/// takes no further line.
pub fn addition(site: &Site, redirects: &[(String, String)]) -> Option<(Span, String)> {
    let (config, file) = (&site.config, &site.config.file);
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let lines: String =
        redirects.iter().map(|(old, new)| format!("{} = {}\n", quoted(old), quoted(new))).collect();
    let is_header = |line: &Span| {
        line.text().split('#').next().is_some_and(|key| key.replace(char::is_whitespace, "") == "[redirects]")
    };
    let (at, mut text) = match Span::whole(file).lines().find(is_header) {
        Some(header) => (header.range().end, lines),
        None if file.text.is_empty() => {
            // Once there is a `site.toml`, another generator's settings are read only if it names them.
            let imported = config
                .settings_files
                .iter()
                .find(|other| other.path != file.path)
                .filter(|_| !file.path.exists());
            let import = imported
                .map(|other| format!("import = {}\n\n", quoted(&relative_path(&config.folder, &other.path))));
            (0, format!("{}[redirects]\n{lines}", import.unwrap_or_default()))
        }
        None => (file.text.len(), format!("\n[redirects]\n{lines}")),
    };
    if at > 0 && !file.text[..at].ends_with('\n') {
        text.insert(0, '\n');
    }
    let edited = SourceFile::new(&file.path, [&file.text[..at], &text, &file.text[at..]].concat());
    (!redirects.is_empty() && tree::parse_toml(&Span::whole(&edited)).is_ok())
        .then(|| (Span::new(file, at..at), text))
}

/// The lines of the redirects that start from a URL which a rename brings back into use. `redirects` keeps only
/// those that the settings lack.
pub fn superseded(site: &Site, redirects: &mut Vec<(String, String)>) -> Vec<Span> {
    let config = &site.config;
    let is_same = |a: &str, b: &str| url::decode(a.trim_start_matches('/')) == url::decode(b);
    let revived =
        config.site.redirects.iter().filter(|(from, _)| redirects.iter().any(|(_, new)| is_same(from, new)));
    let lines = revived.map(|(_, target)| whole_lines(&config.span(target)));
    let own = lines.filter(|line| line.file.path == config.file.path && !line.text().contains('{'));
    let lines = own.map(|line| Span::new(&line.file, line.range().start..line.range().end + 1)).collect();
    redirects.retain(|(old, _)| !config.site.redirects.keys().any(|from| is_same(from, &url::decode(old))));
    lines
}
