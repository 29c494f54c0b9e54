//! Input that is huge, deep or random.

use super::site;
use crate::support::Site;

#[track_caller]
fn assert_refused(text: &str, limit: &str) {
    let diagnostics = site(text).diagnostics();
    assert!(
        diagnostics.iter().any(|diagnostic| diagnostic.code == "limit" && diagnostic.message.contains(limit)),
        "{diagnostics:?}"
    );
}

#[test]
fn attribute_bombs_are_refused() {
    let doubled = |times| format!(":a: 12345678\n{}\n", ":a: {a}{a}\n".repeat(times));
    assert_refused(&doubled(60), "1 MiB");
    assert_refused(&(doubled(16) + &"{a} ".repeat(1000)), "256 MiB");
}

#[test]
fn an_include_bomb_is_refused() {
    let site = site("include::_0.adoc[]");
    (0..40)
        .for_each(|n| site.write(&format!("_{n}.adoc"), format!("include::_{}.adoc[]\n", n + 1).repeat(2)));
    site.write("_40.adoc", "");
    assert_eq!(site.diagnostics().iter().map(|diagnostic| &*diagnostic.code).collect::<Vec<_>>(), ["limit"]);
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |line: fn(usize) -> String| (0..300).map(line).collect::<String>();
    assert_refused(&nested(|depth| "=".repeat(4 + depth) + "\n"), "256 nested");
    assert_refused(&nested(|depth| "*".repeat(1 + depth) + " a\n"), "256 nested");
    assert_refused(&("> ".repeat(1000) + "a"), "256 nested");
}

/// Each of these would take minutes if an opener searched the rest of its paragraph for a closer.
#[test]
fn a_paragraph_dense_with_markup_is_built() {
    let openers = [
        "*a ",
        "[a ",
        "+a ",
        "<<a ",
        "((a ",
        "link:a[",
        "image:",
        "pass:[",
        "[[a,",
        "{a ",
        "^a",
        "a@",
        "http://a[",
    ];
    let paragraphs = openers.map(|opener| format!("Start {}end\n\n", opener.repeat(30_000)));
    let page = site(&(paragraphs.concat() + &"*b* ".repeat(30_000))).build().page("a.html");
    assert_eq!((page.count("strong"), page.text.matches("Start").count()), (30_000, openers.len()));
}

#[test]
fn a_document_has_a_limit_on_markup() {
    assert_refused(&format!("a {}\n", "*_".repeat(5_000)).repeat(501), "5,000,000 markup characters");
}

#[test]
fn a_table_has_a_limit_on_columns_and_cells() {
    assert_refused(":n: 999999999\n\n[cols=\"{n}*\"]\n|===\n|a\n|===", "1,024 columns");
    assert_refused("|===\n2000+|a\n|===", "1,024 columns");
    assert_refused("|===\n999999999*|a\n|===", "1,000,000 cells");
}

#[test]
fn cells_that_multiply_are_refused() {
    let comment = format!("[comment]\n{}", "x".repeat(100_000));
    assert_refused(&format!("|===\n1000*a|\n!===\n1000*a!{comment}\n!===\n|==="), "64 MiB");
}

/// Each document is random lines, whose words are numbered. A word is on the page, or the document has a diagnostic.
#[test]
fn random_documents_lose_no_word_silently() {
    #[rustfmt::skip]
    const LINES: &[&str] = &[
        "", "", "", "W", "W *W* `W", "  W", "* W", "** W", ". W", "<1> W", "W:: W", "W::", "W;; W", "+", "== W", "=== W",
        ".W", "NOTE: W", "[NOTE]", "[source]", "[verse]", "[quote]", "[discrete]", "[#id]", "[.role]", "[tabs]",
        "[horizontal]", "----", "====", "****", "____", "--", "....", "```", "|===", "|W |W", "a|W", "2+|W", "'''", "<<<",
        "> W", ":a: é", ":a!:", "W {a}", "// comment", "W footnote:[W]", "((W)) W", "W << é >> W--", "sym:x[W", "é\u{1}0\u{2} W",
        ":compat-mode:", "'W' +W+ `W`", "include::_part.adoc[leveloffset=+1]", "ifdef::backend[W]",
    ];
    let mut random = fastrand::Rng::with_seed(11);
    let site = Site::new("-- _part.adoc --\n= Part\n\n* item\n");
    let mut word_counts = Vec::new();
    for number in 0..600 {
        let lines: Vec<_> = (0..random.usize(1..12)).map(|_| LINES[random.usize(..LINES.len())]).collect();
        let parts: Vec<_> = lines.join("\n").split('W').map(String::from).collect();
        let words = parts.iter().enumerate().skip(1).map(|(word, after)| format!("w{word}x{after}"));
        site.write(
            &format!("{number}.adoc"),
            format!("Start.\n\n{}{}\n", parts[0], words.collect::<String>()),
        );
        word_counts.push(parts.len() - 1);
    }
    let diagnostics = site.diagnostics();
    assert!(diagnostics.iter().all(|diagnostic| diagnostic.code != "internal"), "{diagnostics:?}");
    site.run(&["build"]);
    let mut losses = Vec::new();
    for (number, &count) in word_counts.iter().enumerate() {
        let (name, page) = (format!("{number}.adoc"), site.page(&format!("{number}.html")));
        let lost = (1..=count).find(|word| !page.text.contains(&format!("w{word}x")));
        if lost.is_some() && !diagnostics.iter().any(|diagnostic| diagnostic.file == name) {
            losses.push((lost, site.read(&name)));
        }
    }
    assert_eq!(losses, []);
}
