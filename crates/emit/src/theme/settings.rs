//! The `[theme]` table of `site.toml`, checked.

use std::collections::BTreeMap;
use std::path::Path;

use tera::Value;
use toml::Spanned;

use super::files;
use crate::OWN_FOLDER;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Diagnostic, Fatal};
use bindery_base::paths::relative_path;
use bindery_base::source::{ReadError, Reader};
use bindery_base::url;
use bindery_draw::is_colour;

/// Each file is given as an escaped URL: from the site's root, or else absolute.
pub struct Settings {
    pub logo: Option<String>,
    pub favicon: String,
    pub social_image: Option<String>,
    pub css: Vec<String>,
    pub scripts: Vec<String>,
    /// CSS that sets the accent colours, or nothing.
    pub accent_rule: String,
    pub extra: Value,
    pub copyright: Option<String>,
}

impl Settings {
    /// Adds the files that the settings name to `assets`.
    pub fn read(
        config: &Config,
        reader: &Reader,
        assets: &mut BTreeMap<String, Vec<u8>>,
    ) -> Result<Settings, Fatal> {
        let theme = &config.site.theme;
        let mut publish = |written: &Spanned<String>| -> Result<String, Fatal> {
            if ["https://", "http://"].iter().any(|scheme| written.get_ref().starts_with(scheme)) {
                return Ok(written.get_ref().clone());
            }
            let path = config.path(written.get_ref());
            let bytes = reader.read_bytes(&path).map_err(|error| unreadable(config, written, error))?;
            let name = published_name(config, &path);
            let url = url::encode_path(&name).into_owned();
            if !(path.starts_with(&config.content) && config.is_listed_as_private(&name)) {
                assets.insert(name, bytes);
            }
            Ok(url)
        };
        let favicon = theme.favicon.as_ref().map(&mut publish).transpose()?;
        Ok(Settings {
            logo: theme.logo.as_ref().map(&mut publish).transpose()?,
            favicon: favicon.unwrap_or_else(|| format!("{OWN_FOLDER}/favicon.svg")),
            social_image: theme.social_image.as_ref().map(&mut publish).transpose()?,
            css: theme.css.iter().map(&mut publish).collect::<Result<_, _>>()?,
            scripts: theme.scripts.iter().map(&mut publish).collect::<Result<_, _>>()?,
            accent_rule: accent_rule(config)?,
            extra: table_value(&theme.extra),
            copyright: theme.copyright.clone(),
        })
    }
}

fn unreadable(config: &Config, written: &Spanned<String>, error: ReadError) -> Diagnostic {
    let name = written.get_ref();
    let in_content = config.content.join(name.trim_start_matches('/'));
    let help = in_content
        .is_file()
        .then(|| format!("did you mean `{}`?", relative_path(&config.folder, &in_content)));
    config.diagnostic(written, error.diagnostic(name, &config.span(written)).message).with_help(help)
}

/// A file keeps its place among the content or the assets, so that a sheet finds the fonts beside it.
fn published_name(config: &Config, path: &Path) -> String {
    files::asset_name(config, path).unwrap_or_else(|| {
        if path.starts_with(&config.content) {
            relative_path(&config.content, path)
        } else {
            format!("{OWN_FOLDER}/site/{}", relative_path(&config.folder, path).replace("../", "up/"))
        }
    })
}

fn accent_rule(config: &Config) -> Result<String, Fatal> {
    let theme = &config.site.theme;
    if let Some(bad) = theme.accent.iter().chain(&theme.accent_dark).find(|text| !is_colour(text.get_ref())) {
        let help = "write it as in CSS: `#0b5cad`, `teal` or `rgb(11 92 173)`".to_owned();
        return Err(config.diagnostic(bad, format!("`{bad}` is not a colour")).with_help(help).into());
    }
    let lightened = theme.accent.as_ref().map(|light| format!("color-mix(in oklab, {light} 45%, white)"));
    let dark = theme.accent_dark.as_ref().map(Spanned::to_string).or(lightened);
    let light = theme.accent.iter().map(|light| format!("\n:root {{ --accent-light: {light}; }}"));
    Ok(light.chain(dark.map(|dark| format!("\n:root {{ --accent-dark: {dark}; }}\n"))).collect())
}

/// Converts a table by hand, since serde would show a date as a table.
fn table_value(table: &toml::Table) -> Value {
    fn value_of(value: &toml::Value) -> Value {
        match value {
            toml::Value::Table(table) => table_value(table),
            toml::Value::Array(items) => items.iter().map(value_of).collect::<Vec<_>>().into(),
            toml::Value::Datetime(date) => date.to_string().into(),
            plain => Value::from_serializable(plain),
        }
    }
    table.iter().map(|(key, value)| (key.clone(), value_of(value))).collect::<BTreeMap<_, _>>().into()
}
