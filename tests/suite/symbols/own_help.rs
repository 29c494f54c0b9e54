//! The stored `--help` from which the manual takes Bindery's own flags.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::support::{Site, files_under};

/// Adds the help of a command and of those below it, each by the name of its file.
fn collect(site: &Site, words: &[&str], texts: &mut BTreeMap<String, Vec<u8>>) {
    let printed = site.run(&[words, &["--help"]].concat()).expect_status(0).stdout;
    let text: String =
        printed.lines().map(|line| line.trim_end().replace("bindery.exe", "bindery") + "\n").collect();
    let listed =
        text.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for name in listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
        collect(site, &[words, &[name]].concat(), texts);
    }
    texts.insert([&["bindery"], words].concat().join("-") + ".txt", text.into());
}

#[test]
fn the_stored_help_is_current() {
    let (folder, mut printed) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("help"), BTreeMap::new());
    collect(&Site::new(""), &[], &mut printed);
    if std::env::var_os("BINDERY_TEST_BLESS").is_some() {
        files_under(&folder).keys().for_each(|name| fs::remove_file(folder.join(name)).unwrap());
        printed.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    }
    let mut stored = files_under(&folder);
    stored.values_mut().for_each(|text| text.retain(|&byte| byte != b'\r'));
    let stale: Vec<_> =
        printed.keys().chain(stored.keys()).filter(|name| printed.get(*name) != stored.get(*name)).collect();
    assert!(
        stale.is_empty(),
        "{stale:?} in help/ are stale: run `BINDERY_TEST_BLESS=1 cargo test --test suite stored_help`"
    );
}
