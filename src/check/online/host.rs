//! Asking one host for its URLs, no faster than it wants.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use ureq::Agent;
use ureq::http::Uri;

use super::address;
use super::guard::Private;

/// The most redirects that are followed, as many as in a browser.
const MOST_REDIRECTS: usize = 20;
const ATTEMPTS: u32 = 3;
/// The wait after the first failure. It doubles with each further one.
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A host that asks for more is not waited for, and not asked again.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// After this many URLs in a row with no answer, a host's others are not tried.
const MOST_FAILURES: usize = 8;

pub enum Verdict {
    Alive,
    /// The link is gone, and this is what the server said.
    Dead(String),
    /// The link could not be checked, for this reason.
    Unknown(String),
    Private(Private),
}

pub struct Host<'a>(Mutex<State<'a>>);

struct State<'a> {
    pending: std::vec::IntoIter<(&'a str, Uri)>,
    /// `Retry-After` holds back every request to the host.
    not_before: Instant,
    failures: usize,
    /// Why it is asked no more.
    given_up: Option<String>,
}

/// A failure that may pass.
struct Setback {
    reason: String,
    retry_after: Option<Duration>,
}

impl<'a> Host<'a> {
    /// A host with its links. Each comes as written and as it is sent.
    pub fn new(links: Vec<(&'a str, Uri)>) -> Self {
        let pending = links.into_iter();
        Host(Mutex::new(State { pending, not_before: Instant::now(), failures: 0, given_up: None }))
    }

    /// Checks one of the links that are left.
    pub fn check_next(&self, agent: &Agent) -> Option<(&'a str, Verdict)> {
        let (link, uri) = self.state().pending.next()?;
        Some((link, self.check(agent, &uri).unwrap_or_else(Verdict::Unknown)))
    }

    fn check(&self, agent: &Agent, uri: &Uri) -> Result<Verdict, String> {
        let mut attempt = 0;
        loop {
            self.wait_for_turn()?;
            let Setback { reason, retry_after } = match ask(agent, uri, MOST_REDIRECTS) {
                Ok(verdict) => {
                    self.state().failures = 0;
                    return Ok(verdict);
                }
                Err(setback) => setback,
            };
            let mut state = self.state();
            match retry_after {
                Some(wait) if wait > LONGEST_WAIT => {
                    state.given_up = Some(format!("{reason}, and asked to wait {} s", wait.as_secs()));
                }
                Some(wait) => state.not_before = state.not_before.max(Instant::now() + wait),
                None => {}
            }
            attempt += 1;
            if attempt == ATTEMPTS {
                state.failures += 1;
                if state.failures == MOST_FAILURES {
                    state.given_up =
                        Some(format!("{MOST_FAILURES} links in a row to this host failed: {reason}"));
                }
                return Err(reason);
            }
            drop(state);
            if retry_after.is_none() {
                std::thread::sleep(FIRST_WAIT * (1 << (attempt - 1)));
            }
        }
    }

    fn wait_for_turn(&self) -> Result<(), String> {
        loop {
            let state = self.state();
            state.given_up.clone().map_or(Ok(()), Err)?;
            let Some(wait) = state.not_before.checked_duration_since(Instant::now()) else { return Ok(()) };
            drop(state);
            std::thread::sleep(wait);
        }
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Asks for a URL, and for each that it redirects to. It uses GET, since many servers answer HEAD wrongly,
/// but reads no body.
fn ask(agent: &Agent, uri: &Uri, redirects_left: usize) -> Result<Verdict, Setback> {
    let setback = |reason: String| Err(Setback { reason, retry_after: None });
    let response = match agent.get(uri).call() {
        Ok(response) => response,
        Err(ureq::Error::Other(error)) => {
            let private = error.downcast().map(|private| Verdict::Private(*private));
            return Ok(private.unwrap_or_else(|other| Verdict::Unknown(other.to_string())));
        }
        Err(ureq::Error::Timeout(_)) => return setback("the request timed out".into()),
        Err(ureq::Error::Io(error)) => return setback(error.to_string()),
        Err(error) => return Ok(Verdict::Unknown(error.to_string())),
    };
    let reason = format!("the server answered {}", response.status());
    match response.status().as_u16() {
        200..=299 => Ok(Verdict::Alive),
        301..=303 | 307 | 308 if let Some(location) = response.headers().get("location") => {
            let next = address::of_location(uri, location.as_bytes());
            drop(response);
            match next {
                Ok(next) if redirects_left > 0 => ask(agent, &next, redirects_left - 1),
                Ok(_) => Ok(Verdict::Unknown(format!("it redirects more than {MOST_REDIRECTS} times"))),
                Err(reason) => Ok(Verdict::Unknown(format!("its redirect fails: {reason}"))),
            }
        }
        404 | 410 => Ok(Verdict::Dead(reason)),
        408 | 429 | 500..600 => {
            let header = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
            let retry_after = header.and_then(|value| retry_after(value, SystemTime::now()));
            Err(Setback { reason, retry_after })
        }
        _ => Ok(Verdict::Unknown(reason)),
    }
}

/// Reads a `Retry-After` header, which is seconds or a date (RFC 9110, section 10.2.3).
fn retry_after(value: &str, now: SystemTime) -> Option<Duration> {
    let date = || Some(httpdate::parse_http_date(value).ok()?.duration_since(now).unwrap_or_default());
    value.trim().parse().ok().map(Duration::from_secs).or_else(date)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = httpdate::parse_http_date("Tue, 11 Feb 2025 08:00:00 GMT").unwrap();
        let values = ["7", "Tue, 11 Feb 2025 08:00:30 GMT", "Mon, 10 Feb 2025 08:00:00 GMT", "soon"];
        let seconds = values.map(|value| retry_after(value, now).map(|wait| wait.as_secs()));
        assert_eq!(seconds, [Some(7), Some(30), Some(0), None]);
    }
}
