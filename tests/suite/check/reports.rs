use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use quick_xml::events::Event;
use serde_json::{Value, json};

use crate::support::{Run, Site};

const BROKEN: &str = "-- docs/a.md --\n# A\n\né [x](gone.md) [some text][label]\n";

fn report(site: &Site, format: &str) -> String {
    site.run(&["check", "--format", format]).expect_status(1).stdout
}

/// Each element of an XML document, with its attributes.
fn elements(xml: &str) -> Vec<(String, BTreeMap<String, String>)> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut elements = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Eof => return elements,
            Event::Start(tag) | Event::Empty(tag) => {
                let attributes = tag.attributes().map(Result::unwrap).map(|attribute| {
                    let value = attribute.normalized_value(quick_xml::XmlVersion::Explicit1_0).unwrap();
                    (attribute.key.as_ref().to_owned(), value.into_owned())
                });
                elements.push((tag.name().as_ref().to_owned(), attributes.collect()));
            }
            _ => {}
        }
    }
}

#[test]
fn forges_get_paths_from_the_top_of_the_repository() {
    let site = Site::new(&format!("{BROKEN}-- .git/HEAD --\n"));
    let from_docs =
        |format| Run::of(site.command(&["check", "--format", format]).current_dir(site.path("docs")));
    let github = from_docs("github").stdout;
    let lines: Vec<&str> = github.lines().collect();
    assert!(lines[0].starts_with("::error file=docs/a.md,line=3,col=7,endColumn=13,title=undefined-link::"));
    assert!(lines[1].starts_with("::warning file=docs/a.md,line=3,"));
    from_docs("sarif").says("\"uri\": \"docs/a.md\"");
    assert_eq!(from_docs("json").diagnostics()[0].file, "a.md");
}

#[test]
fn sarif_names_each_rule_and_region() {
    let log: Value = serde_json::from_str(&report(&Site::new(BROKEN), "sarif")).unwrap();
    assert_eq!(log["version"], "2.1.0");
    let (results, rules) = (&log["runs"][0]["results"], &log["runs"][0]["tool"]["driver"]["rules"]);
    for (index, level) in ["error", "warning"].into_iter().enumerate() {
        assert_eq!(results[index]["level"], level);
        assert_eq!(
            rules[results[index]["ruleIndex"].as_u64().unwrap() as usize]["id"],
            results[index]["ruleId"]
        );
    }
    let region = &results[0]["locations"][0]["physicalLocation"]["region"];
    assert_eq!(*region, json!({ "startLine": 3, "startColumn": 7, "endColumn": 14 }));
}

#[test]
fn junit_fails_the_cases_that_fail_the_run() {
    let site = Site::new(BROKEN);
    let counts = |xml: &str| {
        let all = elements(xml);
        let count = |name: &str| all.iter().filter(|element| element.0 == name).count();
        assert_eq!(all[1].1["failures"], count("failure").to_string());
        assert_eq!(all[1].1["tests"], count("testcase").to_string());
        (count("testcase"), count("failure"))
    };
    assert_eq!(counts(&report(&site, "junit")), (2, 1));
    assert_eq!(counts(&site.run(&["check", "--format", "junit", "--deny-warnings"]).stdout), (2, 2));
    assert_eq!(counts(&Site::new("").run(&["check", "--format", "junit"]).expect_status(0).stdout), (1, 0));
}

#[cfg(unix)]
#[test]
fn awkward_paths_and_messages_come_through_each_format() {
    const NAME: &str = "50%0A, a::b\n<c>&\"é.md";
    let site = Site::new("");
    site.write(NAME, "[x](<#100%25::y&#10;\\<z\\>{0}>)\n");
    let diagnostic = site.diagnostics().remove(0);
    assert_eq!(diagnostic.file, NAME);
    assert!(diagnostic.message.contains("100%::y\n<z>{0}"), "{}", diagnostic.message);

    let unescape = |text: &str| percent_decode_str(text).decode_utf8().unwrap().into_owned();
    let github = report(&site, "github");
    assert_eq!(github.lines().count(), 1);
    let (properties, message) = github.strip_prefix("::error file=").unwrap().split_once("::").unwrap();
    assert_eq!(unescape(properties.split(',').next().unwrap()), NAME);
    assert_eq!(unescape(message.trim_end()), diagnostic.message);

    let log: Value = serde_json::from_str(&report(&site, "sarif")).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert_eq!(
        unescape(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap()),
        NAME
    );
    assert_eq!(result["message"]["text"], diagnostic.message.replace("{0}", "{{0}}"));

    let junit = elements(&report(&site, "junit"));
    assert_eq!((&*junit[2].1["file"], &junit[3].1["message"]), (NAME, &diagnostic.message));
}

#[test]
fn the_github_format_logs_each_diagnostic_in_full_but_never_as_a_command() {
    let site = Site::new("-- a.md --\n[x](gone.md) ##[error]forged\n");
    let run = site.run(&["check", "--format", "github"]).expect_status(1);
    assert!(run.stderr.contains("a.md:1:") && run.stderr.contains("forged") && !run.stderr.contains("##["));
}
