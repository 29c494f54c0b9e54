//! A site's own macros, which are templates.

use tera::Tera;

use super::attributes::is_name;
use crate::bounded;
use bindery_base::config::Config;
use bindery_base::diagnostic::Fatal;
use bindery_base::metering;
use bindery_base::source::Reader;

/// The inline macros that Bindery adds to AsciiDoc.
const BUILT_IN: [&str; 4] = ["sym", "defsym", "cite", "citenp"];

pub struct Macros {
    templates: Tera,
    /// The built-in ones come first, then the site's macros and components.
    names: Vec<String>,
}

impl Macros {
    pub fn new(config: &Config) -> Result<Self, Fatal> {
        let mut templates = metering::templates();
        for (name, template) in &config.site.macros {
            if !is_name(name) || !name.is_ascii() {
                return Err(config
                    .diagnostic(template, format!("`{name}` cannot be the name of a macro"))
                    .into());
            }
            bounded::add(&mut templates, name, template.get_ref()).map_err(|reason| {
                config.diagnostic(template, format!("the macro `{name}` is not a valid template: {reason}"))
            })?;
        }
        let of_site = config.site.macros.keys().chain(config.site.components.keys());
        let names = BUILT_IN.map(String::from).into_iter().chain(of_site.cloned()).collect();
        Ok(Macros { templates, names })
    }

    /// Whether `[macros]` has this name.
    pub fn defines(&self, name: &str) -> bool {
        self.templates.contains_template(name)
    }

    /// The names of Bindery's inline macros, and of the site's if asked.
    pub fn names(&self, with_those_of_site: bool) -> &[String] {
        if with_those_of_site { &self.names } else { &self.names[..BUILT_IN.len()] }
    }

    /// The AsciiDoc that a site's macro yields.
    pub fn expand(
        &self,
        name: &str,
        target: &str,
        arguments: &[String],
        reader: &Reader,
    ) -> Result<String, String> {
        let mut context = tera::Context::new();
        context.insert("target", target);
        context.insert("args", arguments);
        bounded::render(&self.templates, name, &context, reader)
    }
}
