//! What holds under each dialect: CommonMark's examples, and that no word vanishes.

use std::collections::BTreeSet;

use crate::support::{Page, Site};

/// Each dialect, and the settings that turn on all of its syntax.
const DIALECTS: [(&str, &str); 5] = [
    ("native", ""),
    ("mdbook", "dialects = ['mdbook']\n[markdown]\nmath = ['\\\\(']"),
    ("hugo", "dialects = ['hugo']\n[markdown]\nblock-attributes = true\nemoji = true"),
    ("mkdocs", "dialects = ['mkdocs']\n[markdown]\ncallouts = true\nmath = ['$', '$$', '\\(']"),
    (
        "myst",
        "dialects = ['myst']\n[sphinx]\nmyst-extensions = ['colon_fence', 'fieldlist', 'attrs_block', 'substitution']",
    ),
];

/// The examples of CommonMark 0.31.2 that differ on purpose: the dialect (or all), their numbers, and why.
const DIFFERENCES: &[(&str, &[usize], &str)] = &[
    (
        "all",
        &[150, 155, 174, 175, 184, 201, 491, 494, 613],
        "A bare tag that nothing closes is a word, as in `Vec<T>`.",
    ),
    (
        "all",
        &[156, 157, 158, 173],
        "An unfinished tag or style would hide the rest of the page, so it is text.",
    ),
    ("all", &[484, 487], "A link with no text shows what it leads to."),
    ("all", &[545], "A link whose label is not defined is reported, and shown as it was written."),
    ("all", &[602, 606, 608, 611, 612], "Bare URLs and mail addresses are links, as on GitHub."),
    ("mkdocs", &[64], "Python-Markdown needs no space after the `#` of a heading."),
    ("mkdocs", &[151, 165, 186], "Python-Markdown goes on with Markdown below a closing tag."),
    ("mkdocs", &[264, 270], "Python-Markdown takes eight columns for the code of an item."),
    ("mkdocs", &[380, 392], "Python-Markdown needs no space between `**` with punctuation and a word."),
    ("mkdocs", &[161], "Python-Markdown finds a fence within HTML."),
    ("mkdocs", &[213], "Python-Markdown finds a link's definition within a paragraph."),
    ("mkdocs", &[542, 543], "Python-Markdown allows a space between the text of a link and its label."),
    ("myst", &[44], "`+++` parts the cells of a notebook."),
];

/// What a reader sees of a page: its words, its code, the elements that Markdown has, and the number of its links.
fn reading(page: Page) -> (String, Vec<String>, Vec<String>, usize) {
    const ELEMENTS: &str = "p h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code em strong img hr br";
    let links = page.count("a") - page.html.matches("class=\"permalink\"").count();
    let elements = page.tags.into_iter().filter(|tag| ELEMENTS.split(' ').any(|own| own == tag));
    (page.text.split_whitespace().collect(), page.listings, elements.collect(), links)
}

#[test]
#[ignore = "needs commonmark-spec"]
fn commonmarks_examples_differ_only_on_purpose() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/node_modules/commonmark-spec/spec.txt");
    let spec = std::fs::read_to_string(path).expect("`npm ci` installs the specification");
    let (spec, fence) = (spec.replace('→', "\t"), "`".repeat(32));
    let examples = spec.split(&fence).filter_map(|part| part.strip_prefix(" example\n")?.split_once("\n.\n"));
    let examples = Vec::from_iter((1..).zip(examples));
    assert_eq!(examples.len(), 652);
    let mut surprises = Vec::new();
    for (dialect, settings) in DIALECTS {
        let site = Site::new(&format!("-- site.toml --\n{settings}\n"));
        for (number, (markdown, _)) in &examples {
            site.write(&format!("{}/{number}.md", number / 25), format!("# Example\n\n{markdown}\n"));
        }
        assert!(matches!(site.run(&["build"]).status, Some(0 | 1)));
        let rows = DIFFERENCES.iter().filter(|row| ["all", dialect].contains(&row.0));
        let listed = BTreeSet::from_iter(rows.flat_map(|row| row.1));
        for (number, (markdown, html)) in &examples {
            let ours = reading(site.page(&format!("{}/{number}.html", number / 25)));
            let theirs = reading(Page::parse(format!("<main><h1>Example</h1>{html}</main>")));
            if (ours != theirs) != listed.contains(number) {
                surprises.push(format!("{dialect} {number} {markdown:?}\n  {ours:?}\n  {theirs:?}"));
            }
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

#[test]
fn no_word_vanishes_and_no_placeholder_shows() {
    // Each is followed by a word. A bar parts them.
    const MARKS: &str = "\n|\n\n|\n    |\n\t|\n> |\n- |\n  1. |\n: |\n:x|\n# |\n===\n|\n```\n|\n- ~~~\n|`|*|[|](#)|$|\n$$\n|\
        \\(|\\)|\\\\(|\\\\)|<T>|\n<T>\n|\n<div markdown>|\n</div>\n|\n<details>\n|\n<!-- c -->| https://a.b/_c_ |é|\
        <Box>|</Box>|\n<Box>\n|\n</Box>\n|\n!!! note\n    |\n??? a\n|\n=== \"é\"\n    |\n/// tip\n|\n///\n|\nNOTE: |\n>? TIP: |\
        \n*[A]: b\n|{ .a }|==|{{< note >}}|{{< /note >}}|\n{{% x %}}\n|\n{{% /x %}}\n|\
        \n:::{note}\n|\n:::\n|\n```{tip}\n|\n% c\n|\n(a)=\n|\n{.a}\n|\n:a: |{sub}`a`";
    let marks = Vec::from_iter(MARKS.split('|'));
    let mut random = fastrand::Rng::with_seed(22);
    let mut losses = Vec::new();
    for (dialect, settings) in DIALECTS {
        let site = Site::new(&format!("-- site.toml --\n{settings}\n[components]\nBox = '{{{{ body }}}}'\n"));
        let name = |page: usize| format!("{}/{page}", page / 25);
        for page in 0..300 {
            let words = (0..12).map(|word| format!("{}word{word}x ", marks[random.usize(..marks.len())]));
            site.write(&format!("{}.md", name(page)), format!("# A\n\n{}\n", String::from_iter(words)));
        }
        let run = site.run(&["build"]);
        assert!(matches!(run.status, Some(0 | 1)) && !run.stderr.contains("[internal]"), "{}", run.stderr);
        for page in (0..300).map(name) {
            let (source, Page { text, html, .. }) =
                (site.read(&format!("{page}.md")), site.page(&format!("{page}.html")));
            let lost = (0..12).find(|word| !text.contains(&format!("word{word}x")));
            if lost.is_some() || html.contains("call:") {
                losses.push(format!("{dialect}: {lost:?} of {source:?}"));
            }
        }
    }
    assert!(losses.is_empty(), "{}", losses.join("\n"));
}
