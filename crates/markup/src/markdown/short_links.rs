//! The short names of people, repositories, issues and commits on GitHub, as MkDocs' magiclink reads and shows them.

use std::sync::LazyLock;

use regex::Regex;

const GITHUB: &str = "https://github.com";
/// The sign before the number of each kind of thread, and the word for it in a URL.
const THREADS: [(char, &str); 3] = [('#', "issues"), ('!', "pull"), ('?', "discussions")];
const HASH: usize = 40;
const SHOWN_HASH: usize = 7;
/// The pages at the top of GitHub that are no people.
const NOT_PEOPLE: [&str; 7] =
    ["marketplace", "notifications", "issues", "pull", "sponsors", "settings", "support"];

/// `@name`, `@name/repository`, or a thread or a commit's whole hash, which `repository` or `name/repository` may
/// stand before.
pub static SHORT_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let (user, repository) = ("[A-Za-z0-9][-A-Za-z0-9]{0,38}", "[-._A-Za-z0-9]{0,99}[A-Za-z0-9]");
    let (place, hash) =
        (format!("({user}/{repository}|[A-Za-z0-9]({repository})?)"), format!("[0-9a-f]{{{HASH}}}"));
    let pattern = format!("{place}@{hash}|{hash}|@{user}(/{repository})?|({place})?[#!?][1-9][0-9]*");
    Regex::new(&format!(r"(?-u:({pattern})\b)")).expect("a valid pattern")
});

/// The URL and the length of the [`SHORT_NAME`] that `text` starts with, as it is meant in the repository `own`.
pub fn read(before: &str, text: &str, own: &str) -> Option<(String, usize)> {
    let is_apart = !before.ends_with(|c: char| c.is_alphanumeric() || "&/\\".contains(c));
    let name = SHORT_NAME.find(text).filter(|name| is_apart && name.start() == 0)?.as_str();
    let [host, own_user, own_repository] = parts(own)?;
    if let Some(user) = name.strip_prefix('@') {
        return Some((format!("{host}/{user}"), name.len()));
    }
    let (place, id) = name.split_once(['@', '#', '!', '?']).unwrap_or(("", name));
    let (user, repository) = place.split_once('/').unwrap_or((own_user, place));
    let repository = if repository.is_empty() { own_repository } else { repository };
    let kind = THREADS.iter().find(|(sign, _)| name.contains(*sign)).map_or("commit", |(_, kind)| kind);
    Some((format!("{host}/{user}/{repository}/{kind}/{id}"), name.len()))
}

/// The short name of a URL, without the parts that the repository `own` has too.
pub fn label(url: &str, own: Option<&str>) -> Option<String> {
    let [host, own_user, own_repository] = own.and_then(parts).unwrap_or([GITHUB, "", ""]);
    let path = url.strip_prefix(host)?.strip_prefix('/').filter(|path| !path.contains(['?', '#']))?;
    let (user, repository, kind, id) = match Vec::from_iter(path.split_terminator('/'))[..] {
        [user, ..] if NOT_PEOPLE.contains(&user) => return None,
        [user] => return Some(format!("@{user}")),
        [user, repository] => return Some(format!("{user}/{repository}")),
        [user, repository, kind, id] => (user, repository, kind, id),
        _ => return None,
    };
    let place = match (user == own_user, repository == own_repository) {
        (true, true) => String::new(),
        (true, false) => repository.to_owned(),
        (false, _) => format!("{user}/{repository}"),
    };
    match THREADS.iter().find(|thread| thread.1 == kind) {
        Some((sign, _)) => id.parse::<u64>().is_ok().then(|| format!("{place}{sign}{id}")),
        None => {
            let hash = id.get(..SHOWN_HASH).filter(|_| kind == "commit" && id.len() == HASH)?;
            Some(if place.is_empty() { hash.to_owned() } else { format!("{place}@{hash}") })
        }
    }
}

/// The host, owner and name in the URL of a repository.
fn parts(repository: &str) -> Option<[&str; 3]> {
    let mut parts = repository.trim_end_matches('/').rsplitn(3, '/');
    let (name, owner) = (parts.next()?, parts.next()?);
    Some([parts.next()?, owner, name])
}

#[cfg(test)]
mod tests {
    use super::*;

    const OWN: &str = "https://github.com/acme/ld";

    #[test]
    fn a_name_leads_to_its_url_and_is_shown_without_what_goes_without_saying() {
        let hash = "0123456789".repeat(4);
        for (name, path, shown) in [
            ("@ada", "ada", "@ada"),
            ("@ada/as", "ada/as", "ada/as"),
            ("acme/ld#1", "acme/ld/issues/1", "#1"),
            ("ada/.github#1", "ada/.github/issues/1", "ada/.github#1"),
            ("as!2", "acme/as/pull/2", "as!2"),
            ("ada/as?3", "ada/as/discussions/3", "ada/as?3"),
            (&hash, &format!("acme/ld/commit/{hash}"), "0123456"),
            (&format!("ada/as@{hash}"), &format!("ada/as/commit/{hash}"), "ada/as@0123456"),
        ] {
            let (url, length) = read("", &format!("{name}."), OWN).unwrap();
            assert_eq!((&*url, length), (&*format!("{GITHUB}/{path}"), name.len()));
            assert_eq!(label(&url, Some(OWN)).unwrap(), shown);
        }
        assert_eq!(label("https://github.com/acme/ld/issues/1#note", Some(OWN)), None);
    }

    #[test]
    fn whatever_is_read_has_a_label() {
        let mut random = fastrand::Rng::with_seed(5);
        let atoms = ["a", "é", "@", "/", "#", "!", "?", "1", "-", ".", " ", &"b".repeat(40)];
        for _ in 0..5000 {
            let text = String::from_iter((0..random.usize(..7)).map(|_| atoms[random.usize(..atoms.len())]));
            assert!(read("", &text, OWN).is_none_or(|(url, _)| label(&url, Some(OWN)).is_some()), "{text}");
        }
    }
}
