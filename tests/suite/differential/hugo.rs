//! Random sites for Hugo, and the keys that it knows.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};

use super::{Generator, RandomSite, THEIRS};
use crate::support::{Run, Site, tool};

const FOLDERS: &[&str] =
    &["", "docs/", "docs/", "docs/Old Notes/", "docs/internal/", "docs/a/", "news/", "_parts/", ".git2/"];
const STEMS: &[&str] = &[
    "a",
    "b",
    "index",
    "_index",
    "_index",
    "Café C++",
    "2020-03-04-first",
    "2999-03-04-soon",
    "#c",
    "d.wip",
];
const FILES: &[&str] =
    &["a.txt", "Big Map.svg", ".env", "b.key", "c.txt~", "img/d.png", "e.fr.txt", "_redirects"];
const DATES: &[&str] = &[
    "2020-03-04",
    "2999-03-04",
    "2999-03-04T10:00:00+02:00",
    "2020-03-04 10:00:00 -0700",
    "04 Mar 2999",
    "Wed, 04 Mar 2020 10:00:00 UTC",
    "9999-12-31",
];

/// Gives each key, one time in `times`, one of its values.
fn some_of(made: &mut RandomSite, times: usize, choices: Value) -> Value {
    let pick = |(key, values): (&String, &Value)| {
        let values = values.as_array().unwrap();
        made.one_in(times).then(|| (key.clone(), values[made.random.usize(..values.len())].clone()))
    };
    choices.as_object().unwrap().iter().filter_map(pick).collect()
}

/// Keys that decide whether a page is published.
fn status(made: &mut RandomSite, times: usize) -> Value {
    let choices = json!({
        "draft": [true, true, false, 1, 0, "True", "f"],
        "date": DATES, "publishDate": DATES, "lastmod": DATES, "expiryDate": DATES,
        "headless": [true, false],
        "outputs": [["json"], ["HTML"]],
        "sitemap": [{"disable": true}],
        "build": [{"Render": "never"}, {"render": false}, {"list": "never"}, {"list": "local"}, {"publishResources": false}],
    });
    some_of(made, times, choices)
}

fn cascade(made: &mut RandomSite) -> Value {
    let rule = |_| {
        let targets = json!({
            "path": ["/docs/**", "/docs/internal**", "/docs/old-notes", "/{news,docs}/*", "/**/a", "/*/[a-c]"],
            "kind": ["page", "section", "{home,page}"],
            "environment": ["production", "development"],
        });
        let mut rule = status(made, 4);
        rule["target"] = some_of(made, 2, targets);
        if made.one_in(6) {
            rule["target"]["sites"] = json!({"matrix": {"languages": ["en"]}});
        }
        rule
    };
    (0..2).map(rule).collect()
}

fn write_page(made: &mut RandomSite, name: &str) {
    let mut keys = status(made, 12);
    keys["title"] = format!("{} é+", made.word()).into();
    // A word of a URL is not marked, since only Bindery lists the files that it writes.
    let [slug, url, alias] = [(); 3].map(|()| made.word().replace("mark", "Part"));
    // A section's feed would overwrite a page whose URL names a file.
    let ending = if name.contains("_index") { "/" } else { ".html" };
    let places = json!({
        "slug": [slug],
        "url": [format!("/to/{url}/"), format!("to/{url}{ending}"), format!("/:section/{url}")],
        "aliases": [[alias], [format!("/old/{alias}/")], [format!("/{alias}.html")]],
    });
    keys.as_object_mut().unwrap().extend(some_of(made, 8, places).as_object().unwrap().clone());
    if name.contains("_index") && made.one_in(2) {
        keys["cascade"] = cascade(made);
    }
    if name.contains("news/") && made.one_in(2) {
        keys["tags"] = json!([format!("a{}", made.word()), "Big Endian"]);
    }
    let front = match made.random.usize(..3) {
        0 => format!("\n{keys:#}\n"),
        1 => format!("+++\n{}+++\n", toml::to_string(&keys).unwrap()),
        _ => {
            let lines = keys.as_object().unwrap().iter().map(|(key, value)| format!("{key}: {value}\n"));
            format!("---\n\n{}---\n", String::from_iter(lines))
        }
    };
    let [text, remark, block] = [(); 3].map(|()| made.word());
    made.site.write(name, format!("{front}{text} <!-- {remark} -->\n\n<div>{block}</div>\n"));
}

fn settings(made: &mut RandomSite) -> Value {
    let choices = json!({
        "buildDrafts": [true], "buildFuture": [true], "buildExpired": [true], "disableAliases": [true],
        "uglyURLs": [true, {"docs": true}], "disablePathToLower": [true], "removePathAccents": [true],
        "timeZone": ["Asia/Tokyo"],
        "disableKinds": [["section"], ["term"], ["page"], ["home", "taxonomy"]],
        "ignoreFiles": [["internal$"], ["\\.wip\\.", "\\.key$"], ["content/news/"]],
        "frontmatter": [{"date": [":filename", ":default"]}, {"publishDate": ["lastmod", ":filename"]}, {"expiryDate": []}],
        "outputs": [{"section": ["json"]}],
        "permalinks": [{"news": "/:year/:month/:title/"}, {"page": {"docs": "/:sections/p/:slug/"}}, {"tags": "/t/:slug/"}],
        "markup": [{"goldmark": {"renderer": {"unsafe": true}}}],
        "cascade": [cascade(made)],
        "theme": ["plain"],
        "staticDir": [["static", "extra"]],
    });
    let mut settings = some_of(made, 5, choices);
    settings["baseURL"] = "https://example.org/".into();
    settings["security"] = json!({"allowContent": [".*"]});
    if made.one_in(3) {
        let french = json!({"buildDrafts": [true, false], "disabled": [true], "contentDir": ["french"]});
        settings["languages"] = json!({"en": {"weight": 1}, "fr": some_of(made, 3, french)});
        settings["languages"]["fr"]["weight"] = 2.into();
        settings["defaultContentLanguageInSubdir"] = made.one_in(4).into();
    }
    if made.one_in(3) {
        let filters = json!({"files": [["! **.key", "**"], ["! docs/internal"], ["docs/**"], ["! /**/a.*"], ["**.{md,txt}"], ["*/**.{md,txt}"]]});
        let mut mounts = vec![json!({"source": "static/kept.txt", "target": "static/kept.txt"})];
        for (source, target) in [
            ("content", "content"),
            ("more", "content/more"),
            ("static", "static"),
            ("extra", made.pick(&["static", "static/x"])),
        ] {
            let mut mount = some_of(made, 2, filters.clone());
            (mount["source"], mount["target"]) = (source.into(), target.into());
            mounts.extend((!made.one_in(4)).then_some(mount));
        }
        settings["module"] = json!({"mounts": mounts});
    }
    settings
}

fn write(made: &mut RandomSite) {
    let mut settings = settings(made);
    let pairs = settings.as_object_mut().unwrap();
    let has_french = pairs.contains_key("languages");
    let apart: Value = ["buildDrafts", "cascade"].iter().filter_map(|key| pairs.remove_entry(*key)).collect();
    let environment = made.pick(&["_default", "production"]);
    made.site.write(&format!("config/{environment}/hugo.json"), apart.to_string());
    made.site.write("hugo.json", settings.to_string());
    made.site.write("config/development/hugo.toml", "buildDrafts = true");
    made.site.write("layouts/all.html", "{{ .Title }} {{ .Content }}");
    made.site.write("layouts/rss.xml", "None");
    made.site.write("themes/plain/hugo.toml", "buildDrafts = true");
    for name in ["content/kept.md", "more/kept.md", "french/kept.md", "static/kept.txt"] {
        made.site.write(name, "");
    }

    let roots = ["content/", "content/", "content/", "content/", "more/", "french/", "themes/plain/content/"];
    // Hugo picks either of two pages that have one path, where Bindery reports them.
    let mut paths = BTreeSet::from([String::new()]);
    for _ in 0..made.random.usize(6..20) {
        let (root, folder, stem) = (made.pick(&roots), made.pick(FOLDERS), made.pick(STEMS));
        // Hugo makes terms even of the tags of a bundle's parts, which are no pages.
        let stem = if (folder, stem) == ("news/", "index") { "b" } else { stem };
        let path = if stem.ends_with("index") { folder.to_owned() } else { format!("{folder}{stem}/") };
        if paths.insert(path) || folder.is_empty() && stem == "_index" && paths.insert("home".into()) {
            let extension = made.pick(&["md", "md", "md", "markdown", "html"]);
            let languages: &[&str] = match made.random.usize(..4) {
                0 if has_french && root == "content/" => &[".fr"],
                1 if has_french && root == "content/" => &["", ".fr"],
                _ => &[""],
            };
            for language in languages {
                write_page(made, &format!("{root}{folder}{stem}{language}.{extension}"));
            }
        }
    }
    for _ in 0..made.random.usize(4..14) {
        let name = match made.one_in(3) {
            true => [
                made.pick(&["static/", "extra/", "themes/plain/static/"]),
                made.pick(&["s/", "s/.well-known/"]),
            ],
            false => [made.pick(&roots), made.pick(FOLDERS)],
        };
        let name = name.concat() + made.pick(FILES);
        made.write_marked(&name);
    }
}

#[test]
#[ignore = "needs hugo"]
fn random_sites_publish_what_hugo_does() {
    let hugo = tool("hugo", "0.162");
    // Hugo crashes on a few sites with two languages. Another is made in place of each, so Hugo runs as they are made.
    let write_and_build = |made: &mut RandomSite| loop {
        write(made);
        let run = Run::of(Command::new(&hugo).args(["-d", THEIRS]).current_dir(made.site.root()));
        if !run.stderr.contains("has no resource, sites matrix") {
            break drop(run.expect_status(0));
        }
        made.site = Site::new("");
    };
    // Feeds, the lists of taxonomies that may be empty, and the front pages that only lead to another.
    let own_files = r"\.xml$|(^|/)(tags|categories)/index\.html$|^(en/|index\.htmlen/)?index\.html$";
    Generator { sites: 25, write: &write_and_build, build: &|_| {}, own_files }.agrees_with_bindery();
}

#[test]
#[ignore = "needs hugo"]
fn each_key_of_hugo_is_known_and_its_default_is_followed() {
    let hugo = tool("hugo", "0.162");
    let site = Site::new("-- hugo.toml --\n-- content/a.md --\n");
    let mut command = Command::new(hugo);
    let listed =
        Run::of(command.args(["config", "--printZero"]).current_dir(site.root())).expect_status(0).stdout;
    assert!(listed.lines().count() > 500, "{listed}");
    site.write("hugo.toml", &listed);
    site.run(&["check", "--deny-warnings"]).expect_status(0);
    site.write("hugo.toml", listed.replace("hardwraps", "hardwarps"));
    site.run(&["check"]).says("`markup.goldmark.renderer.hardwarps` is unknown");
}
