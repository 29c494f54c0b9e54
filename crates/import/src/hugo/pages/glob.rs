//! Globs in Hugo's syntax, where `**` crosses slashes wherever it stands and case does not count.

use regex::Regex;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Glob(Regex);

impl Glob {
    pub fn matches(&self, text: &str) -> bool {
        self.0.is_match(text)
    }
}

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(glob: String) -> Result<Glob, String> {
        let (mut pattern, mut open_braces, mut rest) = (String::new(), 0, glob.chars().peekable());
        while let Some(c) = rest.next() {
            open_braces += i32::from(c == '{');
            match c {
                '*' if rest.next_if_eq(&'*').is_some() => pattern += ".*",
                '*' => pattern += "[^/]*",
                '?' => pattern += "[^/]",
                '{' => pattern += "(?:",
                ',' if open_braces > 0 => pattern += "|",
                '}' if open_braces > 0 => {
                    open_braces -= 1;
                    pattern += ")";
                }
                '[' => {
                    pattern += if rest.next_if_eq(&'!').is_some() { "[^" } else { "[" };
                    let members: String = std::iter::from_fn(|| rest.next_if(|c| *c != ']')).collect();
                    pattern += &regex::escape(&members).replace(r"\-", "-");
                    pattern.extend(rest.next());
                }
                '\\' => pattern += &regex::escape(&String::from_iter(rest.next())),
                _ => pattern += &regex::escape(&c.to_string()),
            }
        }
        // Hugo tests a glob whose only wildcard is one `**` by its two ends, which may share a slash.
        if glob.matches(['*', '?', '[', '{']).count() == 2 {
            pattern = pattern.replace("/.*/", "/(?:.*/)?");
        }
        let regex = Regex::new(&format!("(?is)^(?:{pattern})$"));
        regex.map(Glob).map_err(|_| format!("the glob `{glob}` is malformed"))
    }
}

/// Globs of which the first to match decides. One that starts with `! ` leaves out what it matches. What none
/// matches is taken only if all are of that kind.
#[derive(Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Globs(Vec<(Glob, Effect)>);

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Takes,
    Leaves,
    /// The glob is a folder that a glob which takes files spells out.
    Enters,
}

impl Globs {
    /// Whether the file is taken, and each folder above it entered.
    pub fn takes(&self, path: &str) -> bool {
        let passes = |path: &str, is_folder: bool| {
            let mut globs = self.0.iter().filter(|(_, effect)| is_folder || *effect != Effect::Enters);
            match globs.find(|(glob, _)| glob.matches(&format!("/{path}"))) {
                Some((_, effect)) => *effect != Effect::Leaves,
                None => self.0.iter().all(|(_, effect)| *effect == Effect::Leaves),
            }
        };
        passes(path, false) && path.match_indices('/').all(|(slash, _)| passes(&path[..slash], true))
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = String;

    fn try_from(written: Vec<String>) -> Result<Globs, String> {
        let mut globs = Vec::new();
        for text in &written {
            let (text, effect) =
                text.strip_prefix("! ").map_or((&**text, Effect::Takes), |text| (text, Effect::Leaves));
            let text = format!("/{}", text.strip_prefix('/').unwrap_or(text));
            globs.push((Glob::try_from(text.clone())?, effect));
            let folders = text.match_indices('/').skip(1).filter(|_| effect == Effect::Takes);
            let folders = folders.filter_map(|(slash, _)| Glob::try_from(text[..slash].to_owned()).ok());
            globs.extend(folders.map(|folder| (folder, Effect::Enters)));
        }
        Ok(Globs(globs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_two_stars_cross_a_slash() {
        let matches = |glob: &str, text| Glob::try_from(glob.to_owned()).unwrap().matches(text);
        for (glob, taken, left) in [
            ("/a**", "/Ab/c", "/b/a"),
            ("/*.{md,t?t}", "/a.txt", "/a/b.md"),
            ("/**/a.key", "/a.key", "/ba.key"),
            (r"[!a-c]\*,}", "d*,}", "b*,}"),
        ] {
            assert!(matches(glob, taken) && !matches(glob, left), "{glob}");
        }
    }

    #[test]
    fn any_text_is_a_glob_or_an_error_and_matches_itself_when_escaped() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let marks: Vec<char> = r"a/*?[]{},!-\é^&(".chars().collect();
            let text: String = (0..random.usize(..8)).map(|_| marks[random.usize(..marks.len())]).collect();
            Glob::try_from(text.clone()).err().inspect(|message| assert!(message.contains(&text)));
            let escaped = String::from_iter(text.chars().flat_map(|c| ['\\', c]));
            assert!(Glob::try_from(escaped).unwrap().matches(&text), "{text}");
        }
    }
}
