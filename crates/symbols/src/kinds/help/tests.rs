use super::*;

/// Each spelling, with `*` if a value may be joined to it and `_` for each word that it takes; then the description.
fn shape(line: &str) -> String {
    let Some(head) = synopsis::head(line) else { return "none".into() };
    let spellings = head.spellings.iter().map(|(name, value)| {
        format!("{name}{}{} ", if value.is_joined { "*" } else { "" }, "_".repeat(value.words))
    });
    format!("{}| {}", spellings.collect::<String>(), head.description)
}

#[test]
fn entries_are_read_as_each_kind_of_program_prints_them() {
    for (line, expected) in [
        ("-o FILE, --output FILE Set the name", "-o*_ --output_ | Set the name"),
        ("-w, --width=COLS   wrap", "-w*_ --width_ | wrap"),
        ("--color[=WHEN]  paint", "--color | paint"),
        ("--keep-all Do not drop", "--keep-all | Do not drop"),
        ("--keep A section stays", "--keep | A section stays"),
        ("-a --all   everything", "-a --all | everything"),
        ("-a,   --all   everything", "-a --all | everything"),
        ("-L --lint|--checks", "-L --lint --checks | "),
        ("-(, --start-group  Open", "-( --start-group | Open"),
        ("-z now     Bind early", "-z*_ | Bind early"),
        ("-Wl,<options>   Pass on", "-Wl,* | Pass on"),
        ("-W<warning>  Enable", "-W* | Enable"),
        ("-Idir  Search", "-I* | Search"),
        ("-f[no-]unroll  Loops", "-funroll -fno-unroll | Loops"),
        ("-m, --[no-]message <text>", "-m*_ --message_ --no-message_ | "),
        ("--arch=<name or number> - Target", "--arch_ | Target"),
        ("-v, --verbose...   Say more", "-v --verbose | Say more"),
        ("--pair A B   two", "--pair | A B   two"),
        ("--pair KEY VALUE   two", "--pair__ | two"),
        ("--mode {a,b}, -m {a,b}", "--mode_ -m*_ | "),
        ("--files [FILE ...]  many", "--files | many"),
        ("-addr string", "-addr_ | "),
        ("-v\tverbose", "-v | verbose"),
        ("-E   -D is ignored here", "-E | -D is ignored here"),
        ("- a list item", "none"),
        ("-- ends the flags", "none"),
        ("--------", "none"),
    ] {
        assert_eq!(shape(line), expected, "{line}");
    }
}

const HELP: &str = "Usage: acme link [-q] [--only-here <n> | -x] <file>\n\nOutput:\n  -o <file>  Write there, unless\n\
    \x20            --dry is given\n      --long\n          First.\n\n          --not-a-flag\n\n--nor this\n";

#[test]
fn lines_of_descriptions_are_no_flags() {
    let flags = listed_flags(&SourceFile::new("help.txt", HELP));
    let read: Vec<_> = flags.iter().map(|flag| [&*flag.synopsis, &flag.description, &flag.group]).collect();
    assert_eq!(
        read,
        [
            ["-o <file>", "Write there, unless --dry is given", "Output"],
            ["--long", "First.\n\n--not-a-flag", "Output"]
        ]
    );
}

#[test]
fn an_alias_with_an_entry_of_its_own_joins_its_flag() {
    let text = "  -C  Alias for --demangle\n  --demangle  Decode\n  -B  Alias for --format=bsd\n";
    let flags = with_aliases_merged(listed_flags(&SourceFile::new("help.txt", text)));
    assert_eq!(Vec::from_iter(flags.iter().map(|flag| &*flag.synopsis)), ["--demangle, -C", "-B"]);
}

#[test]
fn the_usage_line_or_the_files_name_gives_the_subcommand() {
    let root = SourceFile::new("/help/acme.txt", "Commands:\n  strip  Shrink\n");
    for (name, text, expected) in [
        ("a.txt", HELP, "link"),
        ("a.txt", "Usage: /usr/bin/acme input output\n", ""),
        ("acme-remote-add.txt", "usage: acme remote add name\n", "remote add"),
        ("a.txt", "Usage of serve:\n  -v\n", "serve"),
        ("a.txt", "Usage of ./acme:\n  -v\n", ""),
        ("acme-strip.txt", "  -v\n", "strip"),
        ("acme-warnings.txt", "  -Wall\n", ""),
    ] {
        let files = [SourceFile::new(format!("/help/{name}"), text), root.clone()];
        assert_eq!(usage::subcommand(usage::find(text), &files[0], &files, "acme"), expected, "{text}");
    }
}
