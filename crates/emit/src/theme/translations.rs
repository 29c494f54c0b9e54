//! The editions of a manual in other languages: `[languages]` of `site.toml`.

use tera::{Map, Value};

use crate::href;
use bindery_base::config::Config;
use bindery_base::diagnostic::Fatal;
use bindery_base::paths::site_path;
use bindery_base::url;
use bindery_base::words::name_of_language;

/// One edition, which may be the site itself.
pub struct Edition {
    language: String,
    name: String,
    /// Ends in `/`, and is absolute or starts from this site's root. `None` for the site itself.
    root: Option<String>,
}

/// Every edition in the order of their tags, or none if the site names no other.
pub fn editions(config: &Config) -> Result<Vec<Edition>, Fatal> {
    let own = config.site.language.as_deref().unwrap_or("en");
    let mut editions = Vec::new();
    for (tag, root) in &config.site.languages {
        let language = tag.get_ref();
        if !is_language_tag(language) {
            let help = "write a BCP 47 tag, such as `en` or `zh-CN`".to_owned();
            return Err(config
                .diagnostic(tag, format!("`{language}` is not a language tag"))
                .with_help(help)
                .into());
        }
        let written = root.get_ref();
        let is_web = ["https://", "http://"].iter().any(|scheme| written.starts_with(scheme));
        if written.is_empty() || written.contains(['?', '#']) || url::is_absolute(written) && !is_web {
            let help =
                "write a path from this site's root, such as `../en/`, or an `https://` URL".to_owned();
            return Err(config
                .diagnostic(root, format!("`{written}` is not the URL of a folder"))
                .with_help(help)
                .into());
        }
        if !language.eq_ignore_ascii_case(own) {
            let name = name_of_language(language).unwrap_or_else(|| language.clone());
            let root = Some(format!("{}/", written.trim_end_matches('/')));
            editions.push(Edition { language: language.clone(), name, root });
        }
    }
    if !editions.is_empty() {
        let name = name_of_language(own).unwrap_or_else(|| own.into());
        editions.push(Edition { language: own.into(), name, root: None });
    }
    editions.sort_by(|a, b| a.language.cmp(&b.language));
    // `pt-BR` and `pt-PT` share a table, and so a name.
    let names: Vec<String> = editions.iter().map(|edition| edition.name.clone()).collect();
    for edition in &mut editions {
        if names.iter().filter(|name| **name == edition.name).count() > 1 {
            edition.name += &format!(" ({})", edition.language);
        }
    }
    Ok(editions)
}

fn is_language_tag(tag: &str) -> bool {
    let mut subtags = tag.split('-');
    let is_language =
        |first: &str| (2..=3).contains(&first.len()) && first.bytes().all(|b| b.is_ascii_alphabetic());
    let is_subtag =
        |subtag: &str| (1..=8).contains(&subtag.len()) && subtag.bytes().all(|b| b.is_ascii_alphanumeric());
    subtags.next().is_some_and(is_language) && subtags.all(is_subtag)
}

impl Edition {
    /// What templates know of it on the page at `from`. `base` is the site's own URL with its host.
    pub fn variable(&self, from: &str, base: Option<&str>) -> Value {
        let own_root = self.root.as_deref().unwrap_or("");
        let is_rooted = url::is_absolute(own_root) || own_root.starts_with('/');
        let root = if is_rooted { own_root.to_owned() } else { href::between(from, "") + own_root };
        let page = url::encode_path(from);
        let absolute = base.map_or_else(|| root.clone(), |base| resolve(base, own_root));
        let fields = [
            ("language", Value::from(self.language.as_str())),
            ("name", self.name.as_str().into()),
            ("is_current", self.root.is_none().into()),
            ("url", format!("{root}{page}").into()),
            ("absolute_url", format!("{absolute}{page}").into()),
            ("root", root.into()),
        ];
        Map::from_iter(fields.map(|(key, value)| (key.into(), value))).into()
    }
}

/// The URL of `folder` as seen from `base`, which has a host. Both end in `/`, unless `folder` is empty.
fn resolve(base: &str, folder: &str) -> String {
    if url::is_absolute(folder) {
        return folder.into();
    }
    let (origin, path) = url::split_origin(base);
    let climbed = url::climbing(path, folder).map(|above| above.trim_start_matches("../").to_owned());
    let within = climbed.or_else(|| site_path(path, folder)).unwrap_or_default();
    format!("{origin}/{}", url::join(within.trim_end_matches('/'), ""))
}
