use pulldown_cmark::{Event, Options, Parser};

use super::*;
use bindery_base::diagnostic::Span;
use bindery_base::html::{escape, squeeze};
use bindery_model::raw_html::Surroundings;
use bindery_mutation::mutate;

fn markdown(html: &str) -> String {
    let span = Span::of_path("/a".as_ref());
    let around = Surroundings { target: Target::Url, span: &|_| span.clone(), is_placeholder: &|_| false };
    let content = Builder::build(|out| out.raw_html(html, &around));
    convert(&raw_html::interpret(&content), "https://example.org/docs/", "notes/v2.html", None).unwrap().text
}

/// The words that a forge would show.
fn shown(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH;
    let words = Parser::new_ext(markdown, options).filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        _ => None,
    });
    words.collect()
}

#[test]
fn text_stays_text_wherever_it_stands() {
    let mut random = fastrand::Rng::with_seed(11);
    let atoms: Vec<&str> = r"a é 1. 2) * ** _ ` `` ~ [ ] ( ) ! < > <b> & amp; # - + = | \ $ : ^"
        .split(' ')
        .chain([" "])
        .collect();
    let spans = [
        ("", ""),
        ("<em>", "</em>"),
        ("<strong>", "</strong>"),
        ("<del>", "</del>"),
        ("<code>", "</code>"),
        ("<a href=\"x\">", "</a>"),
    ];
    let blocks = [("<p>", "</p>"), ("<h2>", "</h2>"), ("<ul><li>", "</ul>"), ("<table><tr><th>", "</table>")];
    for _ in 0..4000 {
        let (mut html, mut words) = (String::new(), String::new());
        for _ in 0..random.usize(1..4) {
            let text: String = (0..random.usize(1..4)).map(|_| atoms[random.usize(..atoms.len())]).collect();
            let (open, close) = spans[random.usize(..spans.len())];
            html += &format!("{open}{}{close}", escape(&text));
            words += &text;
        }
        let (open, close) = blocks[random.usize(..blocks.len())];
        let markdown = markdown(&format!("{open}{html}{close}"));
        assert_eq!(squeeze(&shown(&markdown)), squeeze(&words), "{html}\n{markdown}");
    }
}

#[test]
fn any_html_is_converted_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(12);
    let sample = "<h2 id=a>é#</h2><ol start=4294967295><li>a<li><pre>`</pre></ol><table><tr><th>é<tr><td colspan=2></table>\
                  <section class=footnotes><ol><li value=1><a href='../../é&x;'>b</a></ol></section>";
    for _ in 0..1000 {
        assert!(markdown(&mutate(&mut random, sample)).ends_with('\n'));
    }
    assert!(markdown(&format!("{}deep", "<div>".repeat(10_000))).contains("deep"));
}

#[test]
fn links_get_the_sites_host() {
    for (href, expected) in [
        ("../ld.html?a=1&b=2#x", "https://example.org/docs/ld.html?a=1&b=2#x"),
        ("../", "https://example.org/docs/"),
        ("old/", "https://example.org/docs/notes/old/"),
        ("#x", "https://example.org/docs/notes/v2.html#x"),
        ("/pkg/io#Reader", "https://example.org/pkg/io#Reader"),
        ("https://example.com/a (b)", "https://example.com/a%20%28b%29"),
    ] {
        assert_eq!(markdown(&format!("<a href=\"{}\">x</a>", escape(href))), format!("[x]({expected})\n"));
    }
}

#[test]
fn what_markdown_has_no_syntax_for_keeps_its_tags() {
    assert_eq!(
        markdown("<dl><dt><code>-O</code><dd><p>Faster</dl>"),
        "<dl>\n\n<dt>\n\n`-O`\n\n</dt>\n\n<dd>\n\nFaster\n\n</dd>\n\n</dl>\n"
    );
    assert!(
        markdown("<table><tr><th colspan=2>a<tr><td>b<td>c</table>")
            .contains("<th colspan=\"2\">\n\na\n\n</th>")
    );
}
