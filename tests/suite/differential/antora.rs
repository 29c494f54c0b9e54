//! Antora, with a component named `ROOT` that has no version, which it publishes at the root as Bindery does.

use std::process::Command;

use serde_json::{Value, json};

use super::{Generator, RandomSite};
use crate::support::{Run, Site, tool};

const MODULES: &[&str] = &["ROOT", "ROOT", "tools", "_old", ".hidden"];
const SHELVES: &[&str] = &[
    "pages",
    "pages/_partials",
    "partials",
    "examples",
    "images",
    "attachments",
    "assets/images",
    "assets/attachments",
    "assets/pages",
    "_pages",
    "_images",
    "notes",
];
const FOLDERS: &[&str] = &["", "", "", "a/", "_b/", "a/.c/", "d.e/", "_images/"];
const NAMES: &[&str] =
    &["#.svg", "_#.svg", ".env#", "key#", "#.csv", "#.csv~", "#.md", "#j.adoc", "#.asciidoc", "#.ADOC"];
const PAGES: &[&str] = &["index", "README", "_index", "p", "q", "_r", ".s", "nav"];
const SPELLINGS: &[&str] = &[
    "staff: false",
    "staff: False",
    "staff: FALSE",
    "staff: ~",
    "staff: Null",
    "staff:",
    "staff: no",
    "staff: ''",
    "staff: '@'",
    "staff: 'false'",
    "staff: 0",
    "staff: true",
    "staff!: ''",
    "'!staff': '@'",
    "staff@: ''",
    "other: false\n    staff: '{other}'",
    "other: x",
];

fn driver() -> impl Fn() -> Command {
    let antora = tool("antora", "3.1");
    move || {
        let mut command = Command::new("node");
        command
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/differential/antora_driver.mjs"))
            .arg(&antora);
        command
    }
}

#[test]
#[ignore = "needs antora"]
fn random_sites_publish_what_antora_does() {
    let driver = driver();
    let build =
        |sites: &[&Site]| drop(Run::of(driver().args(sites.iter().map(|site| site.root()))).expect_status(0));
    // Bindery gives every site a front page.
    Generator { sites: 30, write: &write_site, build: &build, own_files: r"^index\.html$" }
        .agrees_with_bindery();
}

fn write_site(made: &mut RandomSite) {
    let mut ids = vec!["image$../../../outside.svg".to_owned()];
    made.write_marked("outside.svg");
    for number in 0..made.random.usize(6..20) {
        let (module, shelf, folder) = (made.pick(MODULES), made.pick(SHELVES), made.pick(FOLDERS));
        // Antora refuses two files with one id, as in `images` and `assets/images`.
        let name = made.pick(NAMES).replace('#', &format!("n{number}"));
        made.write_marked(&format!("modules/{module}/{shelf}/{folder}{name}"));
        let family = shelf.rsplit(['/', '_']).next().unwrap().trim_end_matches('s');
        ids.push(format!("{module}:{family}${folder}{name}"));
    }
    let mut pages = vec![(made.pick(&["ROOT", "tools"]), "start.adoc".to_owned())];
    for _ in 0..made.random.usize(2..8) {
        pages.push((made.pick(MODULES), format!("{}{}.adoc", made.pick(FOLDERS), made.pick(PAGES))));
    }
    ids.extend(pages.iter().map(|(module, name)| format!("{module}:page${name}")));
    for (number, (module, name)) in pages.iter().enumerate() {
        let text = page(made, number, &ids);
        made.site.write(&format!("modules/{module}/pages/{name}"), text);
    }
    let navigation = made.pick(&["modules/ROOT/nav.adoc", "modules/ROOT/pages/nav.adoc"]);
    made.site.write(navigation, format!("* xref:{}:start.adoc[]\n", pages[0].0));

    let own = made.pick(SPELLINGS);
    let of_site = if made.one_in(2) { made.pick(SPELLINGS) } else { "a: b" };
    made.site.write(
        "antora.yml",
        format!("name: ROOT\nversion: ~\nnav: [{navigation}]\nasciidoc:\n  attributes:\n    {own}\n"),
    );
    let style = made.pick(&["default", "indexify", "drop"]);
    let playbook = format!(
        "content: {{sources: [{{url: ., branches: HEAD}}]}}\nui: {{bundle: {{url: ./ui}}}}\noutput: {{dir: ./../theirs}}\n\
         runtime: {{cache_dir: ./../cache, quiet: true}}\nurls: {{html_extension_style: {style}}}\n\
         asciidoc:\n  attributes:\n    {of_site}\n"
    );
    made.site.write("antora-playbook.yml", playbook);
    made.site.write("ui/layouts/default.hbs", "{{{page.title}}} {{{page.contents}}}");
    // Antora reads the work tree of a repository, which needs no commit.
    made.site.write(".git/HEAD", "ref: refs/heads/main\n");
    made.site.write(".git/refs/heads/main", "1".repeat(40));
}

fn page(made: &mut RandomSite, number: usize, ids: &[String]) -> String {
    let aliases = format!(":page-aliases: old{number}.adoc, tools:older{number}.adoc");
    let header = made
        .pick(&["", &aliases, ":staff:", ":!staff:", ":doctype: book", ":page-url: /elsewhere.html"])
        .to_owned();
    let id = &ids[made.random.usize(..ids.len())];
    let reference = match id.split_once('$') {
        Some((start, _)) if start.ends_with("image") => format!("image::{id}[]"),
        Some((start, name))
            if start.ends_with("partial") || start.ends_with("example") || name.ends_with("j.adoc") =>
        {
            format!("include::{id}[]")
        }
        _ => format!("xref:{id}[Link]"),
    };
    let [open, comment, staff, others, latest, chapter] = std::array::from_fn(|_| made.word());
    format!(
        "= Page\n{header}\n\n{open}\n\n// {comment}\nifdef::staff[{staff}]\n\nifndef::staff[{others}]\n\n\
         ifdef::page-component-version-is-latest[{latest}]\n\n{reference}\n\n== Chapter\n\n{chapter}\n"
    )
}

#[test]
#[ignore = "needs antora"]
fn every_key_of_the_playbook_has_a_class() {
    let driver = driver();
    let mut playbook = json!({});
    for key in Run::of(&mut driver()).expect_status(0).stdout.lines().chain(["site.made_up"]) {
        *key.split('.').fold(&mut playbook, |table, part| &mut table[part]) = Value::Null;
    }
    assert!(playbook["urls"].get("redirect_facility").is_some());
    let site = Site::new("-- antora.yml --\nname: acme\n-- modules/ROOT/pages/index.adoc --\n= Start\n");
    site.write("antora-playbook.yml", format!("{playbook:#}"));
    let messages = Vec::from_iter(site.diagnostics().into_iter().map(|diagnostic| diagnostic.message));
    assert_eq!(messages, ["the key `site.made_up` is unknown, so it is ignored"]);
}
