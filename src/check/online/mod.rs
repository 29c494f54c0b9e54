//! Checking outside links. Only a server's own word makes one dead.

mod address;
mod cache;
mod guard;
mod host;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::ProgressBar;
use ureq::http::Uri;
use ureq::unversioned::transport::DefaultConnector;

use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::url;
use bindery_link::{Destination, Site};
pub use cache::Cache;
pub use guard::AllowedHost;
use host::{Host, Verdict};

/// The most requests that are under way at once, over all hosts.
const WORKERS: usize = 32;

pub struct Settings {
    pub allowed: Vec<AllowedHost>,
    pub timeout: Duration,
    pub per_host: usize,
}

/// Asks for each outside URL that is not in the cache, once, and adds those that are alive to it.
pub fn check(site: &Site, settings: Settings, cache: &mut Cache, progress: &ProgressBar) -> Vec<Diagnostic> {
    let links = outside_links(site);
    let mut verdicts = Vec::new();
    let mut hosts: BTreeMap<String, Vec<(&str, Uri)>> = BTreeMap::new();
    for link in links.keys().filter(|link| !cache.is_alive(link)) {
        match address::of_link(link.as_bytes()) {
            Ok(uri) => hosts.entry(uri.host().unwrap_or("").to_lowercase()).or_default().push((link, uri)),
            Err(reason) => verdicts.push((&**link, Verdict::Unknown(reason))),
        }
    }
    progress.inc_length(hosts.values().map(Vec::len).sum::<usize>() as u64);
    let per_host = settings.per_host;
    let agent = agent(settings);
    let hosts: Vec<Host> = hosts.into_values().map(Host::new).collect();
    // A worker takes a lane, and works on that host until it has no URL left.
    let lanes = Mutex::new(hosts.iter().flat_map(|host| std::iter::repeat_n(host, per_host)));
    let next_lane = || lanes.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || {
        let checked =
            std::iter::from_fn(next_lane).flat_map(|host| std::iter::from_fn(|| host.check_next(&agent)));
        checked.inspect(|_| progress.inc(1)).collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..WORKERS.min(hosts.len() * per_host)).map(|_| scope.spawn(work)).collect();
        for worker in workers {
            verdicts.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    });

    let mut diagnostics = Vec::new();
    for (link, verdict) in verdicts {
        let unchecked = format!("`{link}` could not be checked");
        let (code, message, note, help) = match verdict {
            Verdict::Alive => {
                cache.insert(link);
                continue;
            }
            Verdict::Dead(status) => (Code::DeadUrl, format!("`{link}` is gone"), status, None),
            Verdict::Unknown(reason) => (Code::UncheckedUrl, unchecked, reason, None),
            Verdict::Private(private) => {
                let help = format!("to check it, pass `--allow-host {}`", private.host);
                (Code::UncheckedUrl, unchecked, private.to_string(), Some(help))
            }
        };
        let diagnostic = |span: &Span| {
            Diagnostic::new(code, span.clone(), &*message)
                .about(link)
                .with_note(note.clone())
                .with_help(help.clone())
        };
        diagnostics.extend(links[link].iter().map(diagnostic));
    }
    diagnostics
}

/// Each URL, without its fragment, and where it is written. A symbol's URL is its source's to answer for.
fn outside_links(site: &Site) -> BTreeMap<String, Vec<Span>> {
    let mut links: BTreeMap<String, Vec<Span>> = BTreeMap::new();
    let mut add = |written: &str, span: &Span| {
        let link = written.split('#').next().unwrap_or("");
        let Some((scheme, rest)) = link.split_once("//").filter(|_| url::is_absolute(link)) else { return };
        let scheme = if scheme.is_empty() { "https:".into() } else { scheme.to_lowercase() };
        if scheme == "http:" || scheme == "https:" {
            links.entry(format!("{scheme}//{rest}")).or_default().push(span.clone());
        }
    };
    for page in site.pages() {
        site.page(page).references(&mut |reference, embedded| {
            if let Ok(Destination::Outside(link)) = site.resolve(page, reference, embedded) {
                add(&link, &reference.span);
            }
        });
    }
    for target in site.config.site.redirects.values() {
        add(target.get_ref(), &site.config.span(target));
    }
    if let Some(summary) =
        site.content.summary.as_ref().and_then(|file| site.sources.reader().read(&file.path).ok())
    {
        for link in site.navigation.nodes.iter().filter_map(|node| node.url.as_deref()) {
            add(link, &Span::new(&summary, summary.text.find(link).map_or(0..0, |at| at..at + link.len())));
        }
    }
    links
}

fn agent(Settings { allowed, timeout, .. }: Settings) -> ureq::Agent {
    #[expect(deprecated, reason = "it lacks post-quantum key exchange, and no secret is sent here")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ureq::Agent::config_builder()
        .tls_config(ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
        // A proxy would look the host up itself, past the guard.
        .proxy(None)
        .http_status_as_error(false)
        // The client would refuse a `Location` with a space or UTF-8 in it, which browsers follow.
        .max_redirects(0)
        // Some sites answer 404 to a client that does not ask for HTML.
        .accept("text/html, */*")
        .timeout_global(Some(timeout))
        .user_agent(concat!("bindery/", env!("CARGO_PKG_VERSION")));
    ureq::Agent::with_parts(config.build(), DefaultConnector::new(), guard::Guard { allowed })
}
