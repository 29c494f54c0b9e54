//! Old URLs of pages and anchors, from `[redirects]` and from `aliases` in front matter.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Address, Destination, PageId, Role, Site};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::url;

/// Where an old URL ends up, after any further redirects.
#[derive(Clone, Debug)]
pub enum Moved {
    Page { page: PageId, id: Option<String> },
    File { name: String, path: std::path::PathBuf },
    Outside(String),
}

impl Moved {
    pub fn destination(&self) -> Destination<'_> {
        match self {
            Moved::Page { page, id } => Destination::Page { page: *page, id: id.as_deref(), query: "" },
            Moved::File { name, path } => {
                Destination::File { name: name.clone(), path: path.clone(), suffix: "" }
            }
            Moved::Outside(url) => Destination::Outside(url.into()),
        }
    }
}

#[derive(Default)]
pub struct Redirects {
    /// By the output file that stands in for the old page.
    pub pages: BTreeMap<Arc<str>, (Address, Moved)>,
    /// By output file, which is a page's or a redirect's, and old id.
    pub anchors: BTreeMap<Arc<str>, BTreeMap<String, Moved>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// One entry of `[redirects]`.
struct Rule<'a> {
    written: &'a str,
    target: &'a str,
    span: Span,
}

/// Rules by their output file and id, which is empty for a whole page.
type Rules<'a> = BTreeMap<(Arc<str>, String), (Address, Rule<'a>)>;

impl Redirects {
    pub(super) fn collect(site: &Site) -> Redirects {
        let mut redirects = Redirects::default();
        let written = site.config.site.redirects.iter();
        let written = written.map(|(old, new)| Rule {
            written: old,
            target: new.get_ref(),
            span: site.config.span(new),
        });
        let aliases = site.units.iter().flat_map(|unit| {
            unit.meta.aliases.iter().map(|(old, span)| Rule {
                written: old,
                target: &unit.name,
                span: span.clone(),
            })
        });
        let mut rules = Rules::new();
        for rule in written.chain(aliases) {
            match source(site, &rule) {
                Ok((address, id)) if rules.contains_key(&(address.file.clone(), id.clone())) => {
                    redirects.refuse(&rule, "is redirected twice");
                }
                Ok((address, id)) => drop(rules.insert((address.file.clone(), id), (address, rule))),
                Err(reason) => redirects.refuse(&rule, reason),
            }
        }
        for ((file, id), (address, rule)) in &rules {
            let has_page =
                site.files.contains_key(file) || rules.contains_key(&(file.clone(), String::new()));
            match follow(site, &rules, rule) {
                Ok(_) if !has_page => {
                    redirects.refuse(rule, "is on a page that is gone; redirect that page too")
                }
                Ok(moved) if id.is_empty() => {
                    drop(redirects.pages.insert(file.clone(), (address.clone(), moved)))
                }
                Ok(moved) => {
                    drop(redirects.anchors.entry(file.clone()).or_default().insert(id.clone(), moved))
                }
                Err(reason) => redirects.refuse(rule, &reason),
            }
        }
        redirects
    }

    pub fn page_target(&self, file: &str) -> Option<&Moved> {
        self.pages.get(file).map(|(_, moved)| moved)
    }

    pub fn anchor_target(&self, file: &str, id: &str) -> Option<&Moved> {
        self.anchors.get(file)?.get(id)
    }

    fn refuse(&mut self, rule: &Rule, reason: &str) {
        self.diagnostics.push(Diagnostic::new(
            Code::BadRedirect,
            rule.span.clone(),
            format!("`{}` {reason}", rule.written),
        ));
    }
}

fn address_and_id(site: &Site, written: &str) -> Option<(Address, String)> {
    let (path, _, fragment) = url::split(written);
    Some((Address::written(path, site.config.site.url_style)?, url::decode(fragment).into_owned()))
}

/// The old address and id, which must be free.
fn source(site: &Site, rule: &Rule) -> Result<(Address, String), &'static str> {
    let (address, id) = address_and_id(site, rule.written).ok_or("is not a path within the site")?;
    let exists = match site.page_in_file(&address.file) {
        Some(page) => {
            // A book's front page forwards to every id; a chapter has only its own.
            let is_chapter = matches!(site.page(page).role, Role::Chapter { .. });
            let place = site.unit(page).ids.get(&id);
            id.is_empty() || place.is_some_and(|place| !is_chapter || page.sibling(place.page) == page)
        }
        None => site.asset_named(&address.file).is_some(),
    };
    if exists { Err("still exists, so it cannot be redirected") } else { Ok((address, id)) }
}

/// Follows a rule through the others to its end, carrying the fragment along as a browser would.
fn follow(site: &Site, rules: &Rules, rule: &Rule) -> Result<Moved, String> {
    const LONGEST_CHAIN: usize = 64;
    let mut target = rule.target.to_owned();
    if target.starts_with('#') {
        target.insert_str(0, url::split(rule.written).0);
    }
    for _ in 0..LONGEST_CHAIN {
        match site.resolve_from_root(&target) {
            Ok(Destination::Page { page, id, .. }) => {
                return Ok(Moved::Page { page, id: id.map(String::from) });
            }
            Ok(Destination::File { name, path, .. }) => return Ok(Moved::File { name, path }),
            Ok(Destination::Outside(url)) if url.starts_with('/') || url.starts_with("http") => {
                return Ok(Moved::Outside(url.into()));
            }
            _ => {}
        }
        let dead_end = || format!("is redirected to `{target}`, which does not exist");
        let (address, id) = address_and_id(site, &target).ok_or_else(dead_end)?;
        target =
            match (rules.get(&(address.file.clone(), id.clone())), rules.get(&(address.file, String::new())))
            {
                (Some((_, next)), _) if next.target.starts_with('#') => {
                    format!("{}{}", address.url, next.target)
                }
                (Some((_, next)), _) => next.target.to_owned(),
                (None, Some((_, next))) if next.target.contains('#') => next.target.to_owned(),
                (None, Some((_, next))) => format!("{}#{}", next.target, url::encode_fragment(&id)),
                (None, None) => return Err(dead_end()),
            };
    }
    Err("is redirected in a loop".into())
}
