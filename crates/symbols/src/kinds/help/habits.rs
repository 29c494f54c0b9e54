//! Which parser of options printed a help text, and so what it allows.

use crate::flags::{Flag, Habits, Value};

/// What GCC and Clang take and leave out of `--help`. `*` is a joined value, and `_` a further word.
const OF_DRIVERS: &str = "-A* -B* -D*_ -I*_ -L*_ -U*_ -T*_ -l*_ -o*_ -x*_ -u*_ -e*_ -z*_ -O* -Wa,* -Wl,* -Wp,* \
    -Wall -Werror -Wextra \
    -M -MD -MF*_ -MG -MM -MMD -MP -MQ*_ -MT*_ -C -CC -H -P -Q -dA -dD -dI -dM -dN -dP -p -pg -r -s -w -ansi \
    -include_ -imacros_ -idirafter*_ -iquote*_ -isysroot*_ -isystem*_ -nodefaultlibs -nolibc -no-pie \
    -nostartfiles -nostdinc -nostdinc++ -nostdlib -nostdlib++ -pedantic -pedantic-errors -pie -pthread -rdynamic \
    -shared -shared-libgcc -static -static-* -trigraphs -undef -wrapper_ -arch_ -target_ -framework_ --param_ \
    --coverage --sysroot_ --verbose";
const DRIVER_FAMILIES: [&str; 4] = ["-f", "-g", "-m", "-W"];
/// What a help text that leaves flags out says, and the flags that list them all.
const FULLER_HELP: &[(&str, &str)] = &[
    ("--help-hidden for more", "--help-hidden"),
    ("OVERVIEW: clang", "--help-hidden"),
    ("--help -v", "--help -v"),
    ("-v --help", "-v --help"),
];
/// Flags after which Clang and LLD take another set of options.
const MODES: &[&str] = &["-cc1", "-cc1as", "-flavor"];

pub fn of(text: &str, usage: &str, flags: &[Flag]) -> Habits {
    let names = || flags.iter().flat_map(|flag| &flag.spellings).map(|(name, _)| name.as_str());
    let has_one_dash_word = names().any(|name| !name.starts_with("--") && name.len() > 4);
    let lower = usage.to_lowercase();
    let takes_command =
        ["command>", "command]", "command [", "args", "arg]", "arg>", "arg...", "arguments", "} ..."];
    let common = Habits {
        groups_letters: true,
        fuller_help: FULLER_HELP.iter().find(|(hint, _)| text.contains(hint)).map(|&(_, flags)| flags),
        unlisted: ["-h", "--help"].map(|name| (name.into(), Value::default())).into(),
        stops_at_operand: takes_command.iter().any(|word| operands(&lower).contains(word)),
        ..Habits::default()
    };
    let is_gcc = text.contains("Options starting with -g, -f, -m, -O, -W");
    if is_gcc || text.starts_with("OVERVIEW: clang LLVM") || text.starts_with("OVERVIEW: flang") {
        driver(common)
    } else if usage.starts_with("USAGE:") && text.contains("\nOPTIONS:\n") && !text.contains("Prints help") {
        let is_full = names().any(|name| name.ends_with("-help-hidden"));
        let fuller_help = common.fuller_help.filter(|_| !is_full);
        let mut llvm = Habits { ignores_dashes: true, fuller_help, ..common };
        llvm.unlisted.extend(MODES.iter().map(|&name| (name.into(), Value::REST)));
        llvm.unlisted.push(("--help-hidden".into(), Value::default()));
        llvm
    } else if usage.starts_with("Usage of ") || text.contains("\n    \t") {
        // Go's `flag`.
        Habits { ignores_dashes: true, groups_letters: false, stops_at_operand: true, ..common }
    } else if usage.starts_with("usage: git ") {
        Habits { abbreviates: true, negatable: &["--"], ..common }
    } else {
        // clap, getopts, click and cobra, unlike `getopt_long` and argparse, want each flag in full.
        let is_strict = ["[OPTIONS]", "[FLAGS]", "[flags]"].iter().any(|mark| usage.contains(mark))
            || text.contains("Print help");
        Habits { abbreviates: !is_strict, ignores_dashes: has_one_dash_word, ..common }
    }
}

fn driver(common: Habits) -> Habits {
    let listed = OF_DRIVERS.split_whitespace().map(|word| {
        let value =
            Value { is_joined: word.contains('*'), words: word.matches('_').count(), ..Value::default() };
        (word.replace(['*', '_'], ""), value)
    });
    Habits {
        ignores_dashes: true,
        groups_letters: false,
        negatable: &DRIVER_FAMILIES,
        open_families: DRIVER_FAMILIES.into(),
        unlisted: listed
            .chain(MODES.iter().map(|&name| (name.into(), Value::REST)))
            .chain(common.unlisted)
            .collect(),
        ..common
    }
}

/// What a usage line shows after its last flag, since `[--link-args ARGS]` says nothing of operands.
fn operands(usage: &str) -> &str {
    let after_flag = usage.rfind("[-").map_or(usage, |at| &usage[at..]);
    after_flag.split_once(']').filter(|_| after_flag.starts_with("[-")).map_or(after_flag, |(_, rest)| rest)
}
