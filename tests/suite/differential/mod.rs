//! Seeded random sites, each built by its own generator and by Bindery. Both must publish the same files and words.
//!
//! `BINDERY_TEST_SITES` sets how many sites each test makes, and `BINDERY_TEST_SEED` the seed of the first.

mod antora;
mod hugo;
mod mdbook;
mod mkdocs;
mod sphinx;

use std::collections::BTreeSet;
use std::path::Path;

use regex::bytes::Regex;

use crate::support::{Site, files_under};

/// The folder beside a site's own, into which its generator builds it.
pub const THEIRS: &str = "../theirs";

/// The files that Bindery writes for every site. Their words count, but their names do not.
const OUR_FILES: &str =
    r"^(_bindery/|\.bindery|(404\.html|llms\.txt|objects\.inv|urls\.txt|sitemap\.xml|\.nojekyll)$)";

pub struct Generator<'a> {
    /// How many sites are made unless the environment says otherwise.
    pub sites: u64,
    /// Writes the files of one site.
    pub write: &'a dyn Fn(&mut RandomSite),
    /// Builds every site into [`THEIRS`]. It is given many at once, so that a slow program starts only once.
    pub build: &'a dyn Fn(&[&Site]),
    /// A regular expression for the files that the generator writes for every site, such as its theme's.
    pub own_files: &'a str,
}

/// A site being made.
pub struct RandomSite {
    pub site: Site,
    pub random: fastrand::Rng,
    words: usize,
}

impl RandomSite {
    /// A word that stands nowhere else in the site.
    pub fn word(&mut self) -> String {
        self.words += 1;
        format!("mark{}x", self.words)
    }

    /// True one time in `times`.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.random.usize(..times) == 0
    }

    pub fn pick<'t>(&mut self, choices: &[&'t str]) -> &'t str {
        choices[self.random.usize(..choices.len())]
    }

    /// Writes a file that holds only a new word.
    pub fn write_marked(&mut self, name: &str) {
        let word = self.word();
        self.site.write(name, word + "\n");
    }
}

impl Generator<'_> {
    pub fn agrees_with_bindery(&self) {
        let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
        let first = number("BINDERY_TEST_SEED", 0);
        let seeds = first..first + number("BINDERY_TEST_SITES", self.sites);
        let make = |seed| {
            let mut made =
                RandomSite { site: Site::new(""), random: fastrand::Rng::with_seed(seed), words: 0 };
            (self.write)(&mut made);
            made.site
        };
        let sites: Vec<Site> = seeds.clone().map(make).collect();
        (self.build)(&Vec::from_iter(&sites));
        let unnamed = Regex::new(&format!("{OUR_FILES}|{}", self.own_files)).unwrap();
        let differences =
            seeds.zip(&sites).filter_map(|(seed, site)| Some((seed, difference(site, &unnamed)?)));
        let (seeds, reports): (Vec<u64>, Vec<String>) = differences.unzip();
        assert!(seeds.is_empty(), "the sites of the seeds {seeds:?} differ. The first:\n{}", reports[0]);
    }
}

/// What only one of the two publishes, with the site's sources.
fn difference(site: &Site, unnamed: &Regex) -> Option<String> {
    let sources = files_under(&site.root());
    let run = site.run(&["build", "--out", "../ours"]);
    let [theirs, ours] = [THEIRS, "../ours"].map(|folder| published(&site.path(folder), unnamed));
    assert!(!theirs.is_empty(), "the generator wrote nothing");
    (theirs != ours).then(|| {
        let (lost, leaked) =
            (Vec::from_iter(theirs.difference(&ours)), Vec::from_iter(ours.difference(&theirs)));
        let sources =
            sources.iter().map(|(name, text)| format!("-- {name} --\n{}", String::from_utf8_lossy(text)));
        format!("lost: {lost:?}\nleaked: {leaked:?}\n{}\n{}", String::from_iter(sources), run.stderr)
    })
}

/// The name of each file that `unnamed` does not match, and each marked word of any file.
fn published(folder: &Path, unnamed: &Regex) -> BTreeSet<String> {
    static WORD: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| Regex::new("mark[0-9]+x").unwrap());
    let mut found = BTreeSet::new();
    for (name, bytes) in files_under(folder) {
        found
            .extend(WORD.find_iter(&bytes).map(|word| String::from_utf8_lossy(word.as_bytes()).into_owned()));
        found.extend((!unnamed.is_match(name.as_bytes())).then_some(name));
    }
    found
}
