use super::{complaints, site, source};
use crate::support::Site;

fn go(page: &str) -> Site {
    site(&source("go", "go-api", "go-api/*.txt", "url = '/pkg'"), page)
}

#[test]
fn go_names_link_in_full_and_by_a_short_package() {
    let links = [
        ("ink", "ink"),
        ("*ink.Pen", "ink#Pen"),
        ("ink.Pen.Draw()", "ink#Pen.Draw"),
        ("ink.Pen.Sheet", "ink#Pen.Sheet"),
        ("ink.T.Blot", "ink#T.Blot"),
        ("ink.Pot.Level", "ink#Pot.Level"),
        ("ink.Pot.Fill", "ink#Pot.Fill"),
        ("roll.Stop", "press/roll#Stop"),
        ("roll.Spin", "press/roll/v2#Spin"),
        ("mill/roll.New", "mill/roll#New"),
    ];
    let page = go(&links.map(|(name, _)| format!("[{name}]")).join(" ")).build().page("a.html");
    for (name, target) in links {
        page.links_to(name, &format!("/pkg/{target}"));
    }
}

#[test]
fn the_inventory_has_each_flag_as_an_option_in_its_own_case() {
    let site = site("", "| Flag {symbol=flag} |\n| --- |\n| `-O` |\n| `-o FILE`, `--output=FILE` |\n");
    let (mut lines, packed) =
        (String::new(), std::fs::read(site.build().path("public/objects.inv")).unwrap());
    let stream = packed.splitn(5, |&byte| byte == b'\n').nth(4).unwrap();
    std::io::Read::read_to_string(&mut flate2::read::ZlibDecoder::new(stream), &mut lines).unwrap();
    let target =
        |flag: &str| lines.lines().find_map(|line| line.strip_prefix(&format!("{flag} std:cmdoption 1 ")));
    assert!(target("-O").is_some() && target("-o").is_some() && target("-O") != target("-o"), "{lines}");
    assert_eq!(target("--output"), target("-o"));
    assert!(!lines.contains("-o std:label"), "{lines}");
}

#[test]
fn a_scope_comes_first_and_settles_short_names() {
    let site = go("---\nscope: mill/roll\n---\n[New] [roll.New] [ink.Pen] [X] [optional]");
    site.write("content/b.md", "---\nscope: go:ink\n---\n[T] [Pen.Width]");
    site.build()
        .page("a.html")
        .links_to("New", "/pkg/mill/roll#New")
        .links_to("roll.New", "/pkg/mill/roll#New")
        .shows("[X] [optional]");
    site.page("b.html").links_to("T", "/pkg/ink#T").links_to("Pen.Width", "/pkg/ink#Pen.Width");
}

#[test]
fn other_brackets_stay_text() {
    let text =
        "[X] [optional] [1] [i] [55:2] [roll] [build.gradle] [go:build] [ink.] [ink...] [Pen] [*] [a b]";
    let page = go(text).build().page("a.html");
    assert_eq!(page.shows(text).links, []);
}

#[test]
fn diagnostics_name_the_candidates() {
    let site = go(
        "---\nscope: ink\n---\n[ink.Pne]\n[Blakk]\n[roll.New]\n[x](sym:og:ink.Pen)\n[x](sym:nothing.here)",
    );
    assert_eq!(
        complaints(&site),
        [
            "4: undefined symbol `ink.Pne` (did you mean `ink.Pen`?)",
            "5: undefined symbol `Blakk` in `ink` (did you mean `Black`?)",
            "6: ambiguous symbol `roll.New`: it may be `press/roll.New` or `mill/roll.New` \
             (name one of them, as in `sym:press/roll.New`)",
            "7: undefined symbol `og:ink.Pen` (there is no symbol source `og`; it is in `go`)",
            "8: undefined symbol `nothing.here` ()",
        ]
    );
}

#[test]
fn a_wrong_qualifier_is_mended() {
    assert_eq!(
        complaints(&go("[ink.Width]\n[ink.Default]\n[ink.New]")),
        [
            "1: undefined symbol `ink.Width` (did you mean `ink.Pen.Width`?)",
            "2: undefined symbol `ink.Default` (did you mean `mill/build.Default`?)",
            "3: undefined symbol `ink.New` (did you mean `ink.Pen`?)",
        ]
    );
}

#[test]
fn type_arguments_are_shown_and_ignored() {
    let page = go("[`ink.Pen<int>`] [`ink<int>`]").build().page("a.html");
    assert_eq!(page.links, [("ink.Pen<int>".into(), "/pkg/ink#Pen".into())]);
}

#[test]
fn a_flag_goes_by_each_spelling_without_its_argument() {
    let table = "| Flag {symbol=flag} |\n| --- |\n| `-o FILE`, `--output=FILE` |\n";
    let page = site("", &format!("[`-o`] [--output] [FILE]\n\n{table}")).build().page("a.html");
    assert_eq!(page.shows("-o --output [FILE]").links.len(), 2);
    assert_eq!(page.links[0].1, page.links[1].1);
}

#[test]
fn a_source_is_picked_by_its_name() {
    let settings =
        ["old", "new"].map(|name| source(name, "go-api", "go-api", &format!("url = '/{name}/'"))).concat();
    site(&settings, "[x](sym:new:ink.Pen)").build().page("a.html").links_to("x", "/new/ink#Pen");
    assert!(complaints(&site(&settings, "[ink.Pen]"))[0].contains("`old:ink.Pen` or `new:ink.Pen`"));
}

#[test]
fn hovering_tells_the_first_version_and_deprecation() {
    let html = |name: &str| go(&format!("[{name}]")).build().page("a.html").html;
    assert!(html("ink.Mix").contains("Added in go1.9\""));
    assert!(html("ink.Pen.Draw").contains("Deprecated\nmethod (*Pen) Draw(string) error\nAdded in go1\""));
    assert!(!html("ink.Pen").contains("Deprecated"));
}

#[test]
fn hand_written_urls_must_name_what_exists() {
    let good = [
        "ink/#Pen",
        "ink@go1.9#Mix",
        "ink#pkg-overview",
        "cmd/go",
        "ink/internal",
        "search?q=x",
        "example.org/x#Y",
        "press/",
        "",
    ];
    let links = |urls: &[&str]| urls.iter().map(|url| format!("[x](/pkg/{url})\n")).collect::<String>();
    assert_eq!(go(&links(&good)).diagnostic_places(), [""; 0]);
    let diagnostics = go(&links(&["roll#Stop", "ink#Pens"])).diagnostics();
    assert!(
        diagnostics
            .iter()
            .all(|diagnostic| diagnostic.severity == "warning" && diagnostic.code == "unknown-symbol-url")
    );
    let helps: Vec<_> = diagnostics.into_iter().filter_map(|diagnostic| diagnostic.help).collect();
    assert_eq!(helps, ["did you mean `/pkg/press/roll#Stop`?", "did you mean `/pkg/ink#Pen`?"]);
}

#[test]
fn pages_define_symbols_that_other_sites_link_to() {
    let first = site("", "[R_ONE]");
    first.write("content/symbol-index.md", "# Relocations\n\n## R_ONE {symbol=relocation}\n");
    first.build().page("a.html").links_to("R_ONE", "symbol-index.html#r_one");
    first.page("symbol-index-2.html").links_to("R_ONE", "symbol-index.html#r_one").shows("relocation");

    let inventory = first.path("public/objects.inv");
    let second = site(
        &source("one", "sphinx", inventory.to_str().unwrap(), "url = 'https://one.example/'"),
        "[R_ONE] [x](sym:doc:a)",
    );
    let page = second.build().page("a.html");
    page.links_to("R_ONE", "https://one.example/symbol-index.html#r_one")
        .links_to("x", "https://one.example/a.html");
    assert!(!second.has("public/symbol-index.html"));

    first.write("content/z.md", "# Z\n\n## R_ONE {symbol=relocation}\n");
    assert_eq!(first.diagnostic_places(), ["content/z.md:3 duplicate-symbol"]);
}

#[test]
fn go_packages_can_have_pages_here() {
    let site = site(&source("go", "go-api", "go-api", "pages = 'ref'"), "# Notes\n\n[ink.Mix] [press/roll]");
    site.build()
        .page("a.html")
        .links_to("ink.Mix", "ref/ink/index.html#Mix")
        .links_to("press/roll", "ref/press/roll/index.html");
    site.page("ref/ink/index.html")
        .has_id("Mix")
        .shows("func Mix(int) int Since go1.9")
        .links_to("Notes", "../../a.html");
}

#[test]
fn go_names_that_no_api_file_lists_link_as_in_go() {
    let links = [
        ("unsafe.Pointer", "unsafe#Pointer"),
        ("cmd/go", "cmd/go"),
        ("golang.org/x/sys/windows", "golang.org/x/sys/windows"),
        ("*gopkg.in/yaml.v3.Node.Decode", "gopkg.in/yaml.v3#Node.Decode"),
    ];
    let text = "[and/or] [1.5/2] [internal] [main.go] [cmd/]";
    let page = go(&(links.map(|(name, _)| format!("[{name}] ")).concat() + text)).build().page("a.html");
    assert_eq!(page.shows(text).links, links.map(|(name, target)| (name.into(), format!("/pkg/{target}"))));
}
