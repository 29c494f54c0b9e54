//! Old URLs of pages and anchors, from `[redirects]` and from `aliases` in front matter.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Address, Destination, PageId, Role, Site};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::url;

const STILL_EXISTS: &str = "still exists, so it cannot be redirected";

/// Where an old URL ends up, after any further redirects.
#[derive(Clone, Debug)]
pub enum Moved {
    Page { page: PageId, id: Option<String> },
    File { name: String, path: std::path::PathBuf },
    Outside(String),
    Sibling(String),
}

impl Moved {
    pub fn destination(&self) -> Destination<'_> {
        match self {
            Moved::Page { page, id } => Destination::Page { page: *page, id: id.as_deref(), suffix: "" },
            Moved::File { name, path } => {
                Destination::File { name: name.clone(), path: path.clone(), suffix: "" }
            }
            Moved::Outside(url) => Destination::Outside(url.into()),
            Moved::Sibling(url) => Destination::Sibling(url.clone()),
        }
    }
}

#[derive(Default)]
pub struct Redirects {
    /// The pages that moved, by the output file that stands in for the old page.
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

/// Where each URL that was followed so far ends up, so that a long chain is walked only once.
type Ends = FxHashMap<String, Result<Moved, String>>;

impl Redirects {
    pub(super) fn collect(site: &Site) -> Redirects {
        let mut redirects = Redirects::default();
        let written = site.config.site.redirects.iter();
        let written = written.map(|(old, new)| Rule {
            written: old,
            target: new.get_ref(),
            span: site.config.span(new),
        });
        let aliases = site.directory.units.iter().flat_map(|unit| {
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
                Err(STILL_EXISTS) if site.config.site.links.ignore_needless_redirects => {
                    redirects.diagnostics.extend(yields_to_other_page(site, &rule))
                }
                Err(reason) => redirects.refuse(&rule, reason),
            }
        }
        let mut ends = Ends::default();
        for ((file, id), (address, rule)) in &rules {
            let has_page =
                site.directory.files.contains_key(file) || rules.contains_key(&(file.clone(), String::new()));
            match follow(site, &rules, rule, &mut ends) {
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
        self.diagnostics.push(
            Diagnostic::new(Code::BadRedirect, rule.span.clone(), format!("`{}` {reason}", rule.written))
                .about(rule.written),
        );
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
    if exists { Err(STILL_EXISTS) } else { Ok((address, id)) }
}

/// The warning for a rule that would take the place of a page other than its own, as it does in newer Hugo.
fn yields_to_other_page(site: &Site, rule: &Rule) -> Option<Diagnostic> {
    let (address, _) = address_and_id(site, rule.written)?;
    let page = site.unit(site.page_in_file(&address.file)?);
    let message = format!("`{}` is not redirected, since the page `{}` is there", rule.written, page.name);
    (*page.name != *rule.target)
        .then(|| Diagnostic::new(Code::Unsupported, rule.span.clone(), message).about(&*address.file))
}

/// Follows a rule through the others to its end, carrying the fragment along as a browser would.
fn follow(site: &Site, rules: &Rules, rule: &Rule, ends: &mut Ends) -> Result<Moved, String> {
    let mut target = rule.target.to_owned();
    if target.starts_with('#') {
        target.insert_str(0, url::split(rule.written).0);
    }
    let mut passed = FxHashSet::default();
    let end = loop {
        if let Some(end) = ends.get(&target) {
            break end.clone();
        }
        if !passed.insert(target.clone()) {
            break Err("is redirected in a loop".into());
        }
        if let Some(moved) = existing(site, &target) {
            break Ok(moved);
        }
        match next_target(site, rules, &target) {
            Some(next) => target = next,
            None => break Err(format!("is redirected to `{target}`, which does not exist")),
        }
    };
    ends.extend(passed.into_iter().map(|target| (target, end.clone())));
    end
}

fn existing(site: &Site, target: &str) -> Option<Moved> {
    let is_external =
        |place: &String| site.config.site.external_paths.iter().any(|prefix| url::is_under(place, prefix));
    if let Some(place) =
        url::climbing("", target).filter(|place| site.config.site.links.keep_outside || is_external(place))
    {
        return Some(Moved::Sibling(place));
    }
    match site.resolve_from_root(target).ok()? {
        Destination::Page { page, id, .. } => Some(Moved::Page { page, id: id.map(String::from) }),
        Destination::File { name, path, .. } => Some(Moved::File { name, path }),
        Destination::Outside(url) if url.starts_with('/') || url.starts_with("http") => {
            Some(Moved::Outside(url.into()))
        }
        _ => None,
    }
}

/// Where the rule for `target`, or for its page, leads.
fn next_target(site: &Site, rules: &Rules, target: &str) -> Option<String> {
    let (address, id) = address_and_id(site, target)?;
    let rule_for = |id: &str| rules.get(&(address.file.clone(), id.to_owned())).map(|(_, rule)| rule.target);
    Some(match (rule_for(&id), rule_for("")) {
        (Some(next), _) if next.starts_with('#') => format!("{}{next}", address.url),
        (Some(next), _) => next.to_owned(),
        (None, Some(next)) if next.contains('#') => next.to_owned(),
        (None, next) => format!("{}#{}", next?, url::encode_fragment(&id)),
    })
}
