use super::{complaints, site, source};
use crate::support::{Site, tool};

const GNU: &str = "Usage: ld [options] file...\nOptions:\n  -o FILE, --output FILE  Set the output file\n\
    \x20 -O  Optimise\n  -L DIR  Search there\n  -g  Ignored\n  -c FILE  Read a script\n  -s, --strip-all  Strip\n\
    \x20 -static  Link no library\n  --gc-sections  Remove unused sections\n  -z now  Bind early\n  -z lazy  Bind late\n";

fn with_help(keys: &str, help: &str, page: &str) -> Site {
    let site = site(&format!("[[symbols]]\nname = 'x'\nkind = 'help'\npath = 'help'\n{keys}"), page);
    site.write("help/main.txt", help);
    site
}

/// The options that `check` refuses in a session of these commands.
fn refused(site: &Site, commands: &[&str]) -> Vec<String> {
    let lines: String = commands.iter().map(|command| format!("$ {command}\n")).collect();
    site.write("content/a.md", format!("```console\n{lines}```"));
    site.diagnostics()
        .iter()
        .map(|diagnostic| diagnostic.message.rsplit('`').nth(1).unwrap().to_owned())
        .collect()
}

#[test]
fn an_unknown_option_is_an_error_at_its_place_with_a_suggestion() {
    let site =
        with_help("program = 'ld'", GNU, "```sh\nA=1 sudo /usr/bin/ld -o a \\\n    --gc-sectoins a.o\n```");
    let diagnostics = site.diagnostics();
    assert_eq!((diagnostics[0].place(), diagnostics[0].column), ("content/a.md:3 unknown-option".into(), 5));
    assert_eq!(complaints(&site), ["3: `ld` has no option `--gc-sectoins` (did you mean `--gc-sections`?)"]);
}

#[test]
fn a_line_is_read_as_the_shell_and_the_program_would() {
    let site = with_help("program = 'ld'", GNU, "");
    let good = [
        "ld -Llib --output=a -sg -gc-sections --gc-sec --static -z now -o -odd - @file",
        "ld a.o | grep --count x && echo 'ld --no' # ld --no",
        "ld --output --odd -- --odd",
        "ld [--flag] --<name> -$X --OPTION -1 ...",
        "other-ld --no\nld --in-output",
        "ld --bogus\nld: unrecognized option '--bogus'",
    ];
    assert_eq!(refused(&site, &good), [""; 0]);
    let bad = ["cat a | ld --one", "x=$(ld '--two=2')", "ld -sq", "ld -gc-sectoins", "ld -L lib --five"];
    assert_eq!(refused(&site, &bad), ["--one", "--two", "-sq", "-gc-sectoins", "--five"]);
    assert_eq!(
        refused(&with_help("program = 'ld'\nabbreviations = false", GNU, ""), &["ld --gc-sec"]),
        ["--gc-sec"]
    );
}

#[test]
fn each_kind_of_program_keeps_its_own_habits() {
    let cases = [
        (
            "gcc",
            "-O2 -Wall -fno-rtti -DX -I inc -lm -Wl,-z,now -Xlinker --odd --std=c99",
            "-pass-exit-code --sysroo -Wal",
        ),
        ("llvm", "-triple=x --d -dr -O2 --triple x", "--tripl -nothing"),
        ("clap", "-vv -j4 --jobs -1 --color=never", "--job -color"),
        ("argparse", "--verb -n5 --pair a -b", "--verbos3"),
        ("git", "--no-quiet --verify --amen -qm text --only-in-usage", "--ammend"),
        ("go", "--addr :80 -v=false run -x", "-vv"),
    ];
    for (name, good, bad) in cases {
        let site = site(&source("acme", "help", &format!("help/{name}.txt"), ""), "");
        let called = if name == "git" { "acme commit" } else { "acme" };
        let found = refused(&site, &[&format!("{called} {good}"), &format!("{called} {bad}")]);
        assert_eq!(found.join(" "), bad, "{name}");
    }
}

#[test]
fn subcommands_are_files_of_their_own() {
    let site = with_help(
        "program = 'pm'\npages = 'pm'",
        "Usage: pm [OPTIONS] <COMMAND>\n  -C <DIR>  Go there\n",
        "",
    );
    site.write("help/add.txt", "Usage: pm add [OPTIONS]\n      --dev  For tests\n");
    site.write("help/run.txt", "Usage: pm run [OPTIONS] [ARGS]...\n      --release  Optimise\n");
    let commands =
        ["pm -C add run --release script --its-own", "pm other --any", "pm add --release", "pm --dev"];
    assert_eq!(refused(&site, &commands), ["--release", "--dev"]);
    site.write("content/a.md", "[`--dev`] [x](<sym:pm run --release>)\n\n```sh\npm add -C x\n```");
    let page = site.build().page("a.html");
    page.links_to("--dev", "pm/add.html#--dev")
        .links_to("x", "pm/run.html#--release")
        .links_to("-C", "pm/index.html#-C");
    site.page("pm/index.html").links_to("pm add", "add.html");
}

#[test]
fn the_reference_merges_prose_and_listings_link_to_it() {
    let page = "# Use\n\n```console\n$ ld -Llib --output=a -sO\n-L\n```";
    let site = with_help("program = 'ld'\npages = 'ld'\nprose = 'prose'", GNU, page);
    site.write("prose/O.md", "Takes longer.\n\n## Levels\n\nOne.");
    site.write("prose/gc-sections.adoc", "Needs *roots*.");
    let page = site.build().page("a.html");
    let links = [("-L", "-L"), ("--output", "--output"), ("-s", "--strip-all"), ("O", "-O")];
    assert_eq!(page.links, links.map(|(text, id)| (text.into(), format!("ld/index.html#{id}"))));
    assert_eq!(page.listings, ["$ ld -Llib --output=a -sO\n-L"]);
    let reference = site.page("ld/index.html");
    reference.has_id("--output").shows("-o FILE, --output FILE Set the output file Mentioned in Use");
    reference
        .shows("Optimise Takes longer.")
        .shows("Needs roots.")
        .shows("-z now Bind early -z lazy Bind late");
    site.write("prose/gone.md", "Lost.");
    assert_eq!(site.diagnostic_places(), ["prose/gone.md:1 unused-prose"]);
}

#[test]
fn a_page_that_defines_flags_is_their_target_and_is_held_to_the_program() {
    let page = "| Flag {symbol=flag} |\n| --- |\n| `-o FILE` |\n| `-s`, `--strip-al` |\n\n[`--output`] [`-static`]\n\n```sh\nld --output a -g\n```";
    let site = with_help("program = 'ld'", GNU, page);
    site.write("content/as.md", "| Flag {symbol=flag} |\n| --- |\n| `-march` |\n| `-mabi` |\n| `-g` |\n");
    assert_eq!(
        complaints(&site),
        ["4: this defines `--strip-al`, but `ld` has no such option (did you mean `--strip-all`?)"]
    );
    site.run(&["build"]).expect_status(1);
    let page = site.page("a.html");
    assert_eq!(Vec::from_iter(page.links.iter().map(|link| &*link.0)), ["--output", "--output"]);
    assert!(
        page.links[0].1.starts_with("a.html#")
            && page.links[0] == page.links[1]
            && !page.html.contains("class=\"fault")
    );
}

#[test]
fn coverage_asks_for_a_mention_of_each_symbol() {
    let page = "`-Llib`, `ld -g --output=a`, [`-s`] and -static\n\n## `-z KEYWORD` {symbol=flag}\n\n```sh\nld -c x\n```";
    let site = with_help("program = 'ld'\ncoverage = true\npages = 'ld'\nprose = 'prose'", GNU, page);
    site.write("prose/gc-sections.md", "Shrinks.");
    assert_eq!(
        site.diagnostic_places(),
        ["help/main.txt:4 undocumented-symbol", "help/main.txt:9 undocumented-symbol"]
    );
}

#[test]
fn coverage_is_for_any_kind_of_source() {
    let cases = [
        ("go-api", "pkg a/b, func F()\npkg a/b, func G()\n", "`a/b` `b.F()`", 2),
        ("ctags", "{\"name\": \"f\", \"path\": \"a.c\"}\n{\"name\": \"g\", \"path\": \"a.c\"}\n", "[`g`]", 1),
        ("loongarch-opcodes", "00108000 add.d DJK\n00118000 sub.d DJK\n", "`input` `add.d $a0, $a0, $a1`", 2),
        ("doxygen", "<tagfile>\n<compound><name>A</name><filename>a</filename></compound></tagfile>", "A", 2),
    ];
    for (kind, input, page, line) in cases {
        let keys =
            format!("[[symbols]]\nname = 'x'\nkind = '{kind}'\npath = 'input'\nurl = '/x/'\ncoverage = true");
        let site = site(&keys, page);
        site.write("input", input);
        assert_eq!(site.diagnostic_places(), [format!("input:{line} undocumented-symbol")], "{kind}");
    }
}

#[test]
fn a_help_text_is_read_as_it_was_saved_and_one_with_no_flag_is_an_error() {
    let saved = format!(
        "\u{feff}{}",
        GNU.replace("--gc-sections", "\x1b[1m--gc-sections\x1b[0m").replace('\n', " \r\n")
    );
    assert_eq!(refused(&with_help("program = 'ld'", &saved, ""), &["ld --gc-sections -o a --no"]), ["--no"]);
    for help in ["", "bash: ld: command not found\n"] {
        assert_eq!(with_help("", help, "").diagnostic_places(), ["help/main.txt:1 bad-symbol-source"]);
    }
}

#[test]
#[ignore = "needs llvm-tblgen"]
fn llvms_option_tables_give_flags() {
    tool("llvm-tblgen", "14");
    let keys = "[[symbols]]\nname = 'ld'\nkind = 'tablegen'\npath = 'Options.td'\npages = 'ld'";
    let site = site(keys, "");
    site.write("Options.td", std::fs::read(super::repository("tests/fixtures/help/Options.td")).unwrap());
    let commands = [
        "ld -oa -o --odd --output --odd -relax --relax -Wl,a,b -pair 1 -2 --secret -O2",
        "ld --relxa --pair",
    ];
    assert_eq!(refused(&site, &commands), ["--relxa", "--pair"]);
    site.write("content/a.md", "`-o` `-Wl,x` `-pair` `-O2`");
    site.build().page("ld/index.html").shows("--output=<value> Write there").shows("Tuning").lacks("secret");
    site.write("site.toml", format!("{keys}\ncoverage = true"));
    let line = site.read("Options.td").lines().position(|line| line.starts_with("def relax")).unwrap() + 1;
    assert_eq!(site.diagnostic_places(), [format!("Options.td:{line} undocumented-symbol")]);
}

#[test]
fn a_site_states_the_flags_that_the_help_hides() {
    let keys =
        "program = 'ld'\nhidden = ['--trace-all', '-mllvm <arg>', '--debug-only=<types>', '--x-<name>']";
    let site = with_help(keys, GNU, "");
    let commands =
        ["ld --trace-all -mllvm --odd --debug-only=a --x-new", "ld --trace-none", "ld --trace-all --odd"];
    assert_eq!(refused(&site, &commands), ["--trace-none", "--odd"]);
    let wrong = with_help("hidden = ['trace']", GNU, "").diagnostics();
    assert!(wrong.len() == 1 && wrong[0].message.starts_with("expected a flag"));
}
