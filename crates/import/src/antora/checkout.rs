//! What Git says of the work tree that holds a component.

use std::collections::BTreeMap;
use std::path::Path;

use bindery_base::config::{ChosenBy, Trust};
use bindery_base::program;

pub struct Checkout {
    /// `HEAD` if none is checked out.
    pub branch: String,
    /// The component's folder, from the top of the work tree.
    start_path: String,
    /// The URL of the remote `origin`.
    url: Option<String>,
}

impl Checkout {
    /// `None` outside a work tree with a commit, or where Git may not run.
    pub fn around(folder: &Path, trust: Trust) -> Option<Checkout> {
        trust.may_run("git", ChosenBy::User).ok()?;
        let git = |arguments: &[&str]| program::git(folder, arguments);
        let (place, url) = rayon::join(
            || git(&["rev-parse", "--show-prefix", "--symbolic-full-name", "HEAD"]),
            || git(&["config", "--get", "remote.origin.url"]),
        );
        let (start_path, branch) = place.as_ref()?.trim_end().split_once('\n')?;
        Some(Checkout {
            branch: branch.trim_start_matches("refs/heads/").to_owned(),
            start_path: start_path.trim_end_matches('/').to_owned(),
            url: url.and_then(|url| public_url(url.trim())),
        })
    }

    /// The values of the attributes `page-origin-…`.
    pub fn origin(self) -> BTreeMap<&'static str, String> {
        let usual = [("type", "git"), ("reftype", "branch"), ("refhash", "(worktree)")];
        let own =
            [("refname", self.branch.clone()), ("branch", self.branch), ("start-path", self.start_path)];
        let usual = usual.into_iter().map(|(name, value)| (name, value.to_owned()));
        usual.chain(own).chain(self.url.map(|url| ("url", url))).collect()
    }
}

/// A remote's URL without its credentials, and with SSH turned into HTTPS. A path on this machine has none.
fn public_url(remote: &str) -> Option<String> {
    let (scheme, rest) = remote.split_once("://").unwrap_or(("", remote));
    let place = rest.rsplit_once('@').map_or(rest, |(_, place)| place);
    match scheme {
        "http" | "https" => Some(format!("{scheme}://{place}")),
        "ssh" => {
            let (host, path) = place.split_once('/')?;
            Some(format!("https://{}/{path}", host.split(':').next()?))
        }
        "" if remote.starts_with("git@") => Some(format!("https://{}", place.replacen(':', "/", 1))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_is_named_without_credentials_or_a_port() {
        for remote in ["https://me:key@a.org/b.git", "git@a.org:b.git", "ssh://git@a.org:22/b.git"] {
            assert_eq!(public_url(remote).as_deref(), Some("https://a.org/b.git"));
        }
        assert_eq!(public_url("/home/me/b"), None);
    }
}
