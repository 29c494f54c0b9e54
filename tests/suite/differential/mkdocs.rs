//! MkDocs with Material, and the plugins `exclude` and `redirects`.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::{Generator, RandomSite};
use crate::support::{Run, Site, tool};

const FOLDERS: &[&str] =
    &["", "", "a/", "a/b/", "staff/", "a/staff/", "_x/", ".h/", "templates/", "a/templates/"];
const PAGES: &[&str] = &[
    "index.md",
    "README.md",
    "readme.md",
    "p.md",
    "p.markdown",
    "q.mdown",
    "_index.md",
    ".dot.md",
    "keep.md",
    "SUMMARY.md",
    "s.mkd",
];
const FILES: &[&str] = &[
    ".env",
    ".htaccess",
    "k.key",
    "d.csv",
    "_u.txt",
    "t.adoc",
    "u.rst",
    "V.MD",
    "w.txt~",
    "index.html",
    "{x}.txt",
];
const PATTERNS: &[&str] = &[
    "staff/",
    "/staff/",
    "staff",
    "a/",
    "/a/*",
    "a/**",
    "!a/b/",
    "!staff/",
    "*.key",
    "!keep.md",
    "!.htaccess",
    "!/.h/",
    "_*",
    "**/b",
    "[pq].*",
    "!*.csv",
    "index.md",
    "!/templates/",
    "# *",
    "{x}.txt",
    "*/staff/*.md",
    "SUMMARY.md",
];

/// The Python that has MkDocs, with the script that drives it.
fn driver() -> impl Fn() -> Command {
    let python: PathBuf = tool("mkdocs", "1.6").with_file_name("python3");
    move || {
        let mut command = Command::new(&python);
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/differential/mkdocs_driver.py"));
        command
    }
}

#[test]
#[ignore = "needs mkdocs"]
fn random_sites_publish_what_mkdocs_does() {
    let driver = driver();
    let build =
        |sites: &[&Site]| drop(Run::of(driver().args(sites.iter().map(|site| site.root()))).expect_status(0));
    // Bindery gives every site a front page.
    let own_files = r"^(search/|sitemap\.xml\.gz$|tags\.json$|index\.html$)";
    Generator { sites: 30, write: &write_site, build: &build, own_files }.agrees_with_bindery();
}

fn write_site(made: &mut RandomSite) {
    let names: Vec<String> = (0..made.random.usize(6..24))
        .map(|index| made.pick(FOLDERS).to_owned() + made.pick(if index % 2 == 0 { PAGES } else { FILES }))
        .collect();
    for name in &names {
        if PAGES.iter().any(|page| name.ends_with(page)) {
            write_page(made, name, &names);
        } else {
            made.write_marked(&format!("docs/{name}"));
        }
    }
    made.write_marked("outside.svg");

    let mut settings =
        vec!["site_name: Acme".to_owned(), "theme: {name: material, custom_dir: theme}".to_owned()];
    for name in
        ["css/x.css", "part.html", "hook.py", "README.txt", "notes.md", ".htaccess", "d.csv", "locales/a.po"]
    {
        if name == "css/x.css" || made.one_in(2) {
            made.write_marked(&format!("theme/{name}"));
        }
    }
    for key in ["exclude_docs", "draft_docs", "not_in_nav"] {
        let lines: Vec<&str> = (0..made.random.usize(..4)).map(|_| made.pick(PATTERNS)).collect();
        settings.push(format!("{key}: {}", json!(lines.join("\n"))));
    }
    settings.push(format!("use_directory_urls: {}", made.pick(&["true", "yes", "no"])));
    let strips =
        made.pick(&["attr_list", "pymdownx.striphtml", "{pymdownx.striphtml: {strip_comments: off}}"]);
    settings.push(format!("markdown_extensions: [pymdownx.snippets, {strips}]"));
    settings.push(format!("plugins: [{}]", plugins(made).join(", ")));

    made.random.shuffle(&mut settings);
    let (inherited, own) = settings.split_at(made.random.usize(1..settings.len()));
    made.site.write("base.yml", inherited.join("\n"));
    made.site.write("mkdocs.yml", format!("INHERIT: base.yml\n{}", own.join("\n")));
}

fn write_page(made: &mut RandomSite, name: &str, names: &[String]) {
    let front = match made.random.usize(..6) {
        0 => format!("---\nticket: {}\ndraft: true\nurl: /elsewhere/\naliases: [/old/]\n---\n", made.word()),
        1 => format!("Ticket: {}\n\n", made.word()),
        2 => format!("---\n\nthe owner: {}\ntags: [one]\n...\n", made.word()),
        _ => String::new(),
    };
    let top = "../".repeat(name.matches('/').count());
    let other = &names[made.random.usize(..names.len())];
    let reference = match made.random.usize(..5) {
        0 => format!("![Picture]({top}../outside.svg)"),
        1 => format!("![Picture]({top}{other})"),
        2 => "--8<-- \"docs/part.md\"".to_owned(),
        _ => format!("[Link]({top}{other})"),
    };
    if reference.starts_with("--8<--") {
        made.write_marked("docs/part.md");
    }
    let (word, comment) = (made.word(), made.word());
    made.site.write(
        &format!("docs/{name}"),
        format!("{front}# Page\n\n{word}\n\n<!-- {comment} -->\n\n{reference}\n"),
    );
}

fn plugins(made: &mut RandomSite) -> Vec<String> {
    let mut plugins = vec!["search".to_owned()];
    if made.one_in(2) {
        let glob = made.pick(&["'*.key'", "[staff, 'a/*.csv']", "'*/b/*'", "'[!ab]/*'", "'?.mdown'"]);
        let regex = made.pick(&["staff", r"'.*\.(csv|txt)$'", "['a$', '_']", "[]"]);
        let exclude = format!("{{exclude: {{glob: {glob}, regex: {regex}}}}}");
        let enabled = made.pick(&[
            "",
            "enabled: true,",
            "enabled: !ENV [UNSET_HERE, yes],",
            "enabled: !ENV UNSET_HERE ,",
        ]);
        plugins.push(if made.one_in(2) {
            exclude
        } else {
            format!("{{group: {{{enabled} plugins: [{exclude}]}}}}")
        });
    }
    if made.one_in(3) {
        plugins.push("{redirects: {redirect_maps: {old/gone.md: 'https://example.org/'}}}".to_owned());
    }
    for plugin in ["tags", "{offline: {enabled: !ENV [UNSET_HERE, false]}}", "meta"] {
        plugins.extend(made.one_in(2).then(|| plugin.to_owned()));
    }
    if made.one_in(2) {
        plugins.push(write_blog(made));
    }
    plugins
}

/// Returns the plugin with its options.
fn write_blog(made: &mut RandomSite) -> String {
    made.site.write("docs/blog/index.md", "# Blog\n");
    for number in 0..made.random.usize(1..6) {
        let folder = made.pick(&["posts/", "posts/", "posts/later/", "posts/later-2/", "posts-old/"]);
        let date = made.pick(&["2020-03-04", "2021-11-30 10:00:00", "2999-01-02", "{created: 2999-05-06}"]);
        let draft =
            made.pick(&["", "", "draft: true", "draft: yes", "draft: No", "draft: false", "slug: own"]);
        let draft = draft.replace("own", &format!("own-{number}"));
        let categories = made.pick(&["[]", "[Code Gen]", "[Tools, Code Gen]"]);
        let text = format!(
            "---\ndate: {date}\ncategories: {categories}\n{draft}\n---\n# Post {number}\n\n{}\n",
            made.word()
        );
        made.site.write(&format!("docs/blog/{folder}p{number}.md"), text);
        let attachment = made.pick(&["chip.svg", "data.json"]);
        made.write_marked(&format!("docs/blog/{folder}{number}{attachment}"));
    }
    for folder in ["blog", "blog/posts/later"] {
        let defaults = made.pick(&["draft: true", "draft: off", "categories: [Later]", "hide: [toc]"]);
        made.site.write(&format!("docs/{folder}/.meta.yml"), defaults);
    }
    let options = [
        "draft: yes",
        "draft_if_future_date: true",
        "pagination_per_page: 2",
        "archive: false",
        "post_url_format: '{categories}/{file}', post_url_max_categories: 2",
        "archive_url_date_format: yyyy/MM",
    ];
    format!("{{blog: {{{}}}}}", Vec::from_iter(options.into_iter().filter(|_| made.one_in(3))).join(", "))
}

#[test]
#[ignore = "needs mkdocs"]
fn every_key_that_mkdocs_and_material_list_has_a_class() {
    let driver = driver();
    let listed: Value = serde_json::from_str(&Run::of(&mut driver()).expect_status(0).stdout).unwrap();
    let names = |keys: &Value| {
        Vec::from_iter(keys.as_array().unwrap().iter().map(|key| key.as_str().unwrap().to_owned()))
    };
    let unset = |keys: &Value| {
        Value::from_iter(names(keys).into_iter().chain(["made_up".into()]).map(|key| (key, Value::Null)))
    };
    let mut settings = unset(&listed["settings"]);
    let plugins = listed["plugins"].as_object().unwrap().iter();
    settings["plugins"] = Value::from_iter(plugins.map(|(name, keys)| (name.clone(), unset(keys))));
    let site = Site::new("-- docs/index.md --\n# Start\n");
    site.write("mkdocs.yml", format!("{settings:#}"));
    let mut messages: Vec<String> =
        site.diagnostics().into_iter().map(|diagnostic| diagnostic.message).collect();
    messages.sort();
    messages.dedup();
    assert_eq!(
        messages,
        [
            "the key `made_up` is unknown, so it is ignored",
            "the plugin `projects` is not run, so what it adds is missing"
        ]
    );

    // A key of front matter that is unknown is the site's own, so no diagnostic would tell.
    let table =
        include_str!("../../../crates/import/src/mkdocs/keys.rs").split("FRONT_MATTER").nth(1).unwrap();
    let known: Vec<&str> = table.split("]);").next().unwrap().split([' ', '"']).collect();
    assert_eq!(
        Vec::from_iter(names(&listed["front matter"]).into_iter().filter(|key| !known.contains(&&**key))),
        [""; 0]
    );
}
