use super::*;
use bindery_base::diagnostic::Span;

fn read(language: &str, code: &str) -> Vec<Exchange> {
    let mut listing = Listing::new(language, Span::of_path("a.md".as_ref()));
    listing.code = code.into();
    exchanges(&listing)
}

/// Each command as its words, with `·` between.
fn commands(language: &str, code: &str) -> Vec<String> {
    let lines = read(language, code).into_iter().map(|exchange| exchange.line);
    let commands = lines.flat_map(|line| line.commands.into_iter().chain(line.substituted));
    commands
        .map(|command| Vec::from_iter(command.words.into_iter().map(|word| word.text)).join("·"))
        .collect()
}

#[test]
fn words_are_split_as_a_shell_splits_them() {
    for (code, expected) in [
        ("A=1 B='x y' ld -o 'a b'\\ c \"d\\\"\" # -x", &["ld·-o·a b c·d\""][..]),
        ("a -x|b -y&&c;d", &["a·-x", "b·-y", "c", "d"]),
        ("a \\  \n  -x |\n b\nc", &["a·-x", "b", "c"]),
        ("a <in >out 2>&1 -x", &["a·-x"]),
        ("a -o <output file> -L<dir> -x", &["a·-o·<output file>·-L<dir>·-x"]),
        ("a \"$(b -y)\" `c -z`", &["a·$(b -y)·`c -z`", "b·-y", "c·-z"]),
        ("a <<END -x\nb -y\nEND\nc", &["a·-x", "c"]),
        ("a it's\nb", &["a·it's", "b"]),
    ] {
        assert_eq!(commands("sh", code), expected, "{code}");
    }
}

#[test]
fn prompts_part_commands_from_output() {
    let code =
        "ld -no\nme@box:~/src$ a \\\n> -x\nld -no\n% Total\n  $ no\n(env) $ b <<E\n> text\n> E\nlast\n";
    assert_eq!(commands("console", code), ["a·-x", "b"]);
    let exchanges = read("Bash", code);
    let outputs: Vec<&str> = exchanges.iter().map(|exchange| &code[exchange.output.clone()]).collect();
    assert_eq!(outputs, ["ld -no\n% Total\n  $ no\n", "last\n"]);
    assert_eq!(exchanges[1].line.commands[0].redirections[0].1.text, "text\n");
    assert!(read("console", "ld -x").is_empty() && read("c", "$ ld -x").is_empty());
}

#[test]
fn mutated_listings_never_panic() {
    let code = "$ A=é a \"$(b 'c')\" <x y> `d` \\\n> 2>&1 <<-E |\n\te\nE\n$ f <(g) é…\n";
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..3000 {
        let code = bindery_mutation::mutate(&mut random, code);
        for exchange in session(&code).into_iter().chain(script(&code)) {
            let mut words = exchange.line.commands.iter().flat_map(|command| &command.words);
            assert!(words.all(|word| code.get(word.range.clone()).is_some()), "{code}");
        }
    }
}
