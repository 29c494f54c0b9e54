//! Random books for mdBook, and the keys that it knows.

use std::process::Command;

use super::{Generator, RandomSite, THEIRS};
use crate::support::{Run, Site, tool};

const FOLDERS: &[&str] = &["", "", "guide/", "guide/deep/", "_parts/", ".staff/", "Two-Words/"];
const FILES: &[&str] = &[
    ".htaccess",
    ".env",
    "_redirects",
    "a.txt",
    "b.MD",
    "c.markdown",
    "d.adoc",
    "e.rst",
    "f.html",
    "g.md.bak",
    "site.css",
];

fn write(made: &mut RandomSite) {
    let source = made.pick(&["src", "src", "text/en"]);
    let mut settings = format!("[book]\ntitle = 'A'\nsrc = '{source}'\n");
    if made.one_in(4) {
        settings += "[build]\nuse-default-preprocessors = false\n[preprocessor.links]\n";
    }
    settings += "[output.html]\n";
    let cname = format!("cname = '{}.example.org'", made.word());
    for key in
        [&*cname, "print.enable = false", "input-404 = ''", "redirect.'/old/a.html' = 'https://example.org/'"]
    {
        settings += &if made.one_in(3) { format!("{key}\n") } else { String::new() };
    }
    made.site.write("book.toml", settings);

    let mut summary =
        format!("# Summary\n\n<!-- - [{}](hidden.md) -->\n\n- [First](first.md)\n", made.word());
    let mut names = vec!["first.md".to_owned()];
    for _ in 0..made.random.usize(2..9) {
        let name =
            [made.pick(FOLDERS), made.pick(&["a", "b", "README", "_index", "_c", ".d"]), ".md"].concat();
        if !names.contains(&name) && !made.one_in(3) {
            summary += &format!("{}- [{}]({name})\n", made.pick(&["", "  "]), made.word());
        }
        if made.one_in(6) {
            summary += &format!("- [{}]()\n", made.word());
        }
        names.push(name);
    }
    made.site.write(&format!("{source}/SUMMARY.md"), summary);
    for name in ["notes.txt", "picture.svg", &format!("{source}/hidden.md"), &format!("{source}/404.md")] {
        made.write_marked(name);
    }
    let [outside, inside] = [(); 2].map(|()| made.word());
    made.site.write("listing.rs", format!("{outside}\n// ANCHOR: a\n{inside}\n// ANCHOR_END: a\n"));
    for name in names {
        let top = "../".repeat(format!("{source}/{name}").matches('/').count());
        let extra = [
            format!("<!-- {} -->", made.word()),
            format!("```\n{{{{#include {top}listing.rs:a}}}}\n```"),
            format!("\\{{{{#include {top}notes.txt}}}}"),
            format!("[Notes]({top}notes.txt) ![]({top}picture.svg)"),
            format!("[Hidden]({top}{source}/hidden.md)"),
        ];
        let text = format!("# {}\n\n{}\n", made.word(), extra[made.random.usize(..extra.len())]);
        made.site.write(&format!("{source}/{name}"), text);
    }
    for _ in 0..made.random.usize(1..7) {
        let name = [source, "/", made.pick(FOLDERS), made.pick(FILES)].concat();
        made.write_marked(&name);
    }
}

#[test]
#[ignore = "needs mdbook"]
fn random_books_publish_what_mdbook_does() {
    let mdbook = tool("mdbook", "0.5");
    let build = |sites: &[&Site]| {
        for site in sites {
            Run::of(Command::new(&mdbook).args(["build", "-d", THEIRS]).current_dir(site.root()))
                .expect_status(0);
        }
    };
    let own_files = r"^(css/|fonts/|toc\.html$|[\w.-]+-[0-9a-f]{8}(\.min)?\.(js|css|svg|png)$)";
    Generator { sites: 8, write: &write, build: &build, own_files }.agrees_with_bindery();
}

/// mdBook lists the keys of a table when it meets one that it does not know.
#[test]
#[ignore = "needs mdbook"]
fn each_key_of_mdbook_is_known() {
    let mdbook = tool("mdbook", "0.5");
    let site = Site::new("-- src/SUMMARY.md --\n- [A](a.md)\n-- src/a.md --\n");
    let tables = "book build rust output.html output.html.fold output.html.playground output.html.code \
                  output.html.print output.html.search";
    for table in tables.split(' ') {
        site.write("book.toml", format!("[{table}]\nstrange = 1"));
        let said = Run::of(Command::new(&mdbook).arg("build").current_dir(site.root())).stderr;
        let listed = said.split_once("`strange`, expected").expect(&said).1.lines().next().unwrap();
        for key in listed.split('`').skip(1).step_by(2) {
            let mut runs = ["true", "{}", "'src'"].into_iter().map(|value| {
                site.write("book.toml", format!("[{table}]\n{key} = {value}"));
                site.run(&["check"])
            });
            let said = runs.find(|run| run.status != Some(2)).expect(key).stderr;
            assert!(!said.contains("unknown"), "{said}");
        }
    }
    site.write("book.toml", "[output.html.search]\nstrange = 1");
    site.run(&["check"]).says("`output.html.search.strange` is unknown");
}
