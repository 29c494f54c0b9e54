use std::io::Write;
use std::process::Command;

use flate2::write::ZlibEncoder;
use flate2::{Compress, Compression, FlushCompress};

use super::{complaints, repository, site, source};
use crate::support::Site;

const URL: &str = "url = 'https://x.example/'";
const HEADER: &str =
    "# Sphinx inventory version 2\n# Project: Acme\n# Version: 1\n# Compressed using zlib.\n";

#[track_caller]
fn expect_targets(site: &Site, links: &[(&str, &str)]) {
    site.write(
        "content/a.md",
        links.iter().map(|(name, _)| format!("[x](<sym:{name}>)\n")).collect::<String>(),
    );
    let found: Vec<String> = site.build().page("a.html").links.into_iter().map(|link| link.1).collect();
    assert_eq!(found, links.iter().map(|(_, url)| format!("https://x.example/{url}")).collect::<Vec<_>>());
}

/// The lines of those URLs that get a warning.
fn doubted(site: &Site, urls: &[&str]) -> Vec<usize> {
    site.write(
        "content/a.md",
        urls.iter().map(|url| format!("<https://x.example/{url}>\n")).collect::<String>(),
    );
    site.diagnostics().iter().map(|diagnostic| diagnostic.line).collect()
}

/// A site whose source is its own file `input`.
fn reading(kind: &str, input: impl AsRef<[u8]>) -> Site {
    let site = site(&format!("[[symbols]]\nname = 'x'\nkind = '{kind}'\npath = 'input'\n{URL}"), "# A");
    site.write("input", input);
    site
}

fn inventory() -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::from(HEADER), Compression::fast());
    encoder.write_all(&std::fs::read(repository("tests/fixtures/inventory.txt")).unwrap()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn sphinx() {
    let site = reading("sphinx", inventory());
    let links = [
        ("acme", "api.html#module-acme"),
        ("label:acme", "intro.html#acme"),
        ("acme.link()", "api.html#acme.link"),
        ("dead code", "glossary.html#term-dead-code"),
        ("acme::Linker", "cpp.html#_CPPv4N4acme6LinkerE"),
        (r"cmdoption:ld.@\<FILE\>", "ld.html#cmdoption-ld-FILE"),
    ];
    expect_targets(&site, &links);
    site.write("content/a.md", "[optional]\n[acme.lnk]");
    assert_eq!(complaints(&site), ["2: undefined symbol `acme.lnk` (did you mean `acme.link`?)"]);
    assert_eq!(
        doubted(&site, &["api.html#usage", "api.html#acme.link", "api.html#acme.gone", "gone.html", "a.zip"]),
        [3, 4]
    );
}

#[test]
fn doxygen() {
    let site = site(&source("x", "doxygen", "acme.tag", URL), "");
    let links = [
        ("acme::Linker::add", "classacme_1_1Linker.html#a4"),
        ("acme::Linker::operator()", "classacme_1_1Linker.html#a6"),
        ("acme::Endian::big", "namespaceacme.html#a3b"),
        ("ACME_ABI", "acme_8h.html#a1"),
        ("acme.h", "acme_8h.html"),
        (r"acme::Vec\<T\>::push", "vec.html#b1"),
        (r"acme::Vec\<a::b\>::operator\<", "vec.html#b2"),
        (r"acme::Vec\<bool\>", "bits.html"),
        ("acme::Stack", "stack.html"),
        ("acme::Stack::push", "vec.html#b1"),
        ("::acme::link", "namespaceacme.html#a2"),
        ("::ACME_ABI", "acme_8h.html#a1"),
        ("acme.Linker.add", "classacme_1_1Linker.html#a4"),
        ("acme::Linker#add", "classacme_1_1Linker.html#a4"),
        ("start", "guide.html#start"),
    ];
    expect_targets(&site, &links);
    site.write("content/a.md", "---\nscope: acme::Linker\n---\n[link] [Endian]");
    site.build().page("a.html").links_to("link", "https://x.example/namespaceacme.html#a2");
    site.write("content/a.md", "---\nscope: acme::Stack\n---\n[push]\n[x](sym:::link)");
    assert_eq!(site.diagnostic_places(), ["content/a.md:5 undefined-symbol"]);
    site.write("content/a.md", "[link]\n[acme::Linkr]");
    assert_eq!(site.diagnostic_places(), ["content/a.md:2 undefined-symbol"]);
    assert_eq!(
        doubted(&site, &["classes.html", "classacme_1_1Linker.html#a5", "classacme_1_1Gone.html"]),
        [3]
    );
}

#[test]
fn javadoc() {
    let site = site(&source("x", "javadoc", "javadoc", URL), "[x](sym:Task.LIMIT)");
    assert_eq!(site.diagnostic_places(), ["content/a.md:1 undefined-symbol"]);
    let map = "acme.core/org/acme/Task.html#map(java.util.Map,java.lang.String...)";
    let links = [
        ("acme.core", "acme.core/module-summary.html"),
        ("org.acme", "acme.core/org/acme/package-summary.html"),
        ("org.acme.Task.State.DONE", "acme.core/org/acme/Task.State.html#DONE"),
        ("Task#run", "acme.core/org/acme/Task.html#run()"),
        ("Task.run()", "acme.core/org/acme/Task.html#run()"),
        ("Task.run(String, int)", "acme.core/org/acme/Task.html#run(java.lang.String,int)"),
        ("Task#map(Map, String...)", map),
        ("Task#map(java.util.Map, java.lang.String[])", map),
        (r"org.acme.Task#map(Map\<K, V\> table, String... keys)", map),
        ("Task.Task", "acme.core/org/acme/Task.html#%3Cinit%3E()"),
    ];
    expect_targets(&site, &links);
    let urls =
        ["Task.html#method-summary", "Task.html#run()", "Task.html#walk()", "Gone.html", "package-tree.html"];
    let urls = urls.map(|url| format!("acme.core/org/acme/{url}"));
    assert_eq!(doubted(&site, &urls.each_ref().map(String::as_str)), [3, 4]);
}

#[test]
fn ctags() {
    let tags = |rest| source("x", "ctags", "tags.json", rest);
    let links = [
        ("lex", "src/lex.c#L40"),
        ("src/parse.c:next", "src/parse.c#L12"),
        ("Token::text", "src/lex.h#L7"),
        ("Token.text", "src/lex.h#L7"),
        ("Suite.run", "my%20tools/lit.py#L5"),
    ];
    expect_targets(&site(&format!("repository = 'https://x.example'\n{}", tags("")), ""), &links);
    expect_targets(
        &site(&tags("url = 'https://x.example/?f={path}#n{line}'"), ""),
        &[("lex", "?f=src/lex.c#n40")],
    );
    let diagnostics = complaints(&site(&tags(URL), "[text] [x](sym:next)"));
    assert!(
        diagnostics.len() == 1 && diagnostics[0].contains("`src/lex.c:next` or `src/parse.c:next`"),
        "{diagnostics:?}"
    );
}

#[test]
fn a_malformed_source_is_reported_at_its_line() {
    let cases = [
        ("go-api", "pkg a, func F()\n\npkg a func G()\n", 3),
        ("go-api", "pkg ../a, func F()\n", 1),
        ("ctags", "{\"name\": \"a\", \"path\": \"a.c\"}\n{\"name\": \n", 2),
        ("ctags", "main\tmain.c\t/^int main/\nlex\tlex.c\t/^int lex/\n", 1),
        ("doxygen", "<tagfile>\n<compound>\n<name>a</nam>\n</compound></tagfile>", 3),
        ("doxygen", "<tagfile>\n<compound>\n", 2),
        ("tablegen", "{\n\"a\": 1,,\n}", 2),
        ("tablegen", "{}", 1),
        ("loongarch-opcodes", "00108000 add.d DJK\n00108001 odd DJK\n", 2),
        ("loongarch-opcodes", "00000000 wide Sn20\n", 1),
        ("sphinx", "<html>Not found</html>", 1),
    ];
    for (kind, input, line) in cases {
        assert_eq!(
            reading(kind, input).diagnostic_places(),
            [format!("input:{line} bad-symbol-source")],
            "{input}"
        );
    }
    let whole = inventory();
    assert_eq!(
        reading("sphinx", &whole[..whole.len() - 20]).diagnostic_places(),
        ["input:1 bad-symbol-source"]
    );
    assert_eq!(reading("go-api", "junk\n".repeat(500)).diagnostics().len(), 20);
    assert_eq!(
        site(&source("x", "go-api", "none/*.txt", URL), "").diagnostic_places(),
        ["site.toml:4 bad-symbol-source"]
    );
}

#[test]
fn a_zip_bomb_is_refused() {
    // After a full flush, a block of the stream stands alone and may be repeated.
    let (mut packer, megabyte) = (Compress::new(Compression::best(), true), vec![b'\n'; 1 << 20]);
    let [first, next] = [(); 2].map(|()| {
        let mut block = Vec::with_capacity(1 << 16);
        packer.compress_vec(&megabyte, &mut block, FlushCompress::Full).unwrap();
        block
    });
    let site = reading("sphinx", [HEADER.as_bytes(), &first, &next.repeat(1100)].concat());
    assert_eq!(site.diagnostic_places(), ["input:1 limit"]);

    let mut encoder = ZlibEncoder::new(Vec::from(HEADER), Compression::fast());
    encoder.write_all(&b"a py:class 1 a.html -\n".repeat(200_000)).unwrap();
    let diagnostics = reading("sphinx", encoder.finish().unwrap()).diagnostics();
    assert!(diagnostics[0].message.contains("repeats"), "{diagnostics:?}");
}

#[test]
fn bad_settings_stop_the_run() {
    let go = |name, kind, rest| source(name, kind, "go-api", rest);
    let cases = [
        (go("x", "go-apy", URL), "did you mean `go-api`?"),
        (go("x", "go-api", URL).repeat(2), "two symbol sources are named `x`"),
        (go("site", "go-api", URL), "is kept for"),
        (go("x", "go-api", ""), "needs `url`"),
        (go("x", "go-api", "url = '/a/'\npages = 'a'"), "not both"),
        (go("x", "go-api", "pages = '../a'"), "outside the site"),
        (go("x", "go-api", "url = 'pkg.example'"), "must start with"),
        (go("x", "sphinx", "pages = 'a'"), "takes no `pages`"),
    ];
    for (settings, message) in cases {
        site(&settings, "").run(&["check"]).expect_status(2).says(message);
    }
}

#[test]
fn a_promoted_go_method_leads_to_its_declaration() {
    let site = reading(
        "go-api",
        "pkg buf, type Both struct, embedded *Reader\npkg buf, method (Both) Read() int\n\
         pkg buf, method (*Reader) Read() int\npkg buf, method (*Reader) Reset()\npkg buf, method (*Both) Reset()\n\
         pkg zip, type File struct, embedded buf.Reader\npkg zip, method (*File) Read() int\n",
    );
    let links = [
        ("buf.Both.Read", "buf#Reader.Read"),
        ("buf.Both.Reset", "buf#Both.Reset"),
        ("zip.File.Read", "zip#File"),
    ];
    expect_targets(&site, &links);
    assert_eq!(doubted(&site, &["buf#Both.Read", "buf#Both.Reset", "zip#File.Read"]), [1]);
}

#[test]
fn a_name_that_a_crowd_of_symbols_have_counts_them_all() {
    let tag = |number| format!("{{\"name\": \"init\", \"path\": \"f{number}.c\"}}\n");
    let site = reading("ctags", (0..100).map(tag).collect::<String>());
    site.write("content/a.md", "[x](sym:init)\n[x](sym:init)\n[x](sym:f99.c:init)");
    let diagnostics = complaints(&site);
    assert!(
        diagnostics.len() == 2
            && diagnostics.iter().all(|diagnostic| diagnostic.contains("`f7.c:init` or 92 more")),
        "{diagnostics:?}"
    );
}

#[test]
#[ignore = "needs Universal Ctags"]
fn the_manuals_ctags_command_runs_twice_and_lists_prototypes() {
    let run =
        |site: &Site, line: &str| Command::new("sh").args(["-c", line]).current_dir(site.root()).output();
    let site = site(&format!("[[symbols]]\nname = 'x'\nkind = 'ctags'\npath = 'tags.json'\n{URL}"), "");
    site.write("src/a.h", "int only_declared(void);\n");
    let manual = std::fs::read_to_string(repository("content/symbols/sources.md")).unwrap();
    let line = manual.lines().find(|line| line.starts_with("ctags ")).unwrap();
    assert!((0..2).all(|_| run(&site, line).unwrap().status.success()));
    expect_targets(&site, &[("only_declared", "src/a.h#L1")]);
}
