//! What a page's front matter says of its publication: the draft flag, the dates and the build options.

use jiff::Timestamp;
use serde_json::{Map, Value};

use super::cascade::Cascade;
use super::dates::Date;
use super::{Kind, Page, field, items, scalar};
use bindery_base::url;
use bindery_model::Meta;

pub struct Status {
    /// The page is no draft, its time has come and is not over, and its kind is built.
    pub is_built: bool,
    /// It has a URL, if only for another format or another program's page, so its terms count.
    pub has_url: bool,
    /// It has an HTML file.
    pub is_rendered: bool,
    pub is_listed: bool,
    pub is_mapped: bool,
    /// Its files are published even if it does not use them.
    pub publishes_files: bool,
    pub date: Option<Date>,
    pub slug: Option<String>,
}

/// A key whose value cannot be read, so that the page may or may not be meant for readers.
pub struct Doubt {
    pub key: String,
    pub reason: String,
}

fn doubt(key: &str, expected: &str) -> Doubt {
    Doubt { key: key.to_owned(), reason: format!("`{key}` must be {expected}") }
}

impl Page<'_> {
    pub fn status(&self, meta: &Meta) -> Result<Status, Doubt> {
        let rules = self.rules;
        let mut values: Map<_, _> =
            meta.values.iter().map(|(key, value)| (key.to_lowercase(), value.clone())).collect();
        if let Some(cascade) = values.remove("cascade") {
            let cascade =
                Cascade::read(&cascade).map_err(|reason| Doubt { key: "cascade".into(), reason })?;
            cascade.pass_to(self, &rules.language, &mut values);
        }
        values.retain(|_, value| !value.is_null() && value != "");

        // `published` is a flag or a date.
        let published = values.get("published").and_then(truth);
        if published.is_some() {
            values.remove("published");
        }
        let is_draft =
            !rules.drafts && flag(values.get("draft"), "draft")?.or(published.map(|is| !is)) == Some(true);
        let mut dates = Dates { page: self, values: &values, found: Vec::new(), slug: None };
        let date = dates.first("date", &rules.date_keys).unwrap_or(None);
        dates.first("lastmod", &rules.lastmod_keys).ok();
        let start = dates.first("publishdate", &rules.publish_keys);
        let end = dates.first("expirydate", &rules.expiry_keys);
        let is_future = |date: Date| date.is_after(Timestamp::now(), &rules.time_zone);
        let is_built = rules.kinds.contains(&self.kind)
            && !is_draft
            && (rules.future || !start?.is_some_and(is_future))
            && (rules.expired || end?.is_none_or(is_future));

        let build = values.get("_build").or(values.get("build"));
        if is_built && build.is_some_and(|build| !build.is_object()) {
            return Err(doubt("build", "a table"));
        }
        let option = |key| field(build?, key);
        let is_headless = flag(values.get("headless"), "headless")? == Some(true);
        let is_html = |output: &Value| {
            rules.outputs.iter().any(|html| output.as_str().is_some_and(|own| own.eq_ignore_ascii_case(html)))
        };
        let has_html =
            values.get("outputs").map(items).is_none_or(|all| all.is_empty() || all.iter().any(is_html));
        let list = choice(option("list"), "list", "local")?;
        let is_unmapped =
            flag(values.get("sitemap").and_then(|sitemap| field(sitemap, "disable")), "disable")?;
        let slug = values.get("slug").and_then(scalar).map(|slug| slug.trim_matches('-').to_owned());
        let render =
            if is_built && !is_headless { choice(option("render"), "render", "link")? } else { "never" };
        Ok(Status {
            is_built,
            has_url: render != "never",
            is_rendered: has_html && render == "always",
            is_listed: list != "never" || self.kind == Kind::Home,
            is_mapped: list == "always" && !is_unmapped.unwrap_or(!rules.sitemap),
            publishes_files: is_built && flag(option("publishresources"), "publishResources")? != Some(false),
            date,
            slug: slug.or(dates.slug).filter(|slug| !slug.is_empty()),
        })
    }
}

/// A page's dates, which are found in order: one that is missing from the front matter counts once it is found.
struct Dates<'a> {
    page: &'a Page<'a>,
    values: &'a Map<String, Value>,
    found: Vec<(&'static str, Date)>,
    /// What follows the date in the file's name, if a date was taken from there.
    slug: Option<String>,
}

impl Dates<'_> {
    fn first(&mut self, name: &'static str, keys: &[String]) -> Result<Option<Date>, Doubt> {
        for key in keys {
            let date = match self.values.get(&key.to_lowercase()) {
                _ if key == ":filename" => Date::in_name(url::name_of(self.page.path)).map(|(date, slug)| {
                    self.slug = Some(slug.to_owned());
                    date
                }),
                Some(value) => {
                    Some(Date::read(value).ok_or_else(|| doubt(key, "a date, such as 2025-02-11"))?)
                }
                None => self.found.iter().find(|(found, _)| found == key).map(|(_, date)| *date),
            };
            if let Some(date) = date {
                self.found.push((name, date));
                return Ok(Some(date).filter(|date| !date.is_zero()));
            }
        }
        Ok(None)
    }
}

/// A truth value in the spellings on which all releases of Hugo agree. `yes` is true only to the older ones.
fn truth(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(flag) => Some(*flag),
        Value::Number(number) => Some(number.as_f64() != Some(0.0)),
        _ => match &*value.as_str()?.to_ascii_lowercase() {
            "true" | "t" | "1" => Some(true),
            "false" | "f" | "0" => Some(false),
            _ => None,
        },
    }
}

fn flag(value: Option<&Value>, key: &str) -> Result<Option<bool>, Doubt> {
    let is_no =
        |value: &Value| value.as_str().is_some_and(|text| matches!(&*text.to_lowercase(), "no" | "off"));
    let read =
        |value| truth(value).or(is_no(value).then_some(false)).ok_or_else(|| doubt(key, "`true` or `false`"));
    value.map(read).transpose()
}

/// A build option, which is `always`, `never` or its `own` word.
fn choice(value: Option<&Value>, key: &str, own: &'static str) -> Result<&'static str, Doubt> {
    let Some(value) = value else { return Ok("always") };
    let word = ["always", "never", own].into_iter().find(|word| value == word);
    let word = word.or(truth(value).map(|is_on| if is_on { "always" } else { "never" }));
    word.ok_or_else(|| doubt(key, &format!("`always`, `never` or `{own}`")))
}
