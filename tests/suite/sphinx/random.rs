//! Seeded random documents: none makes Bindery panic, and none loses a word without saying so.

use crate::support::Site;

/// `W` stands for a word that occurs nowhere else.
const RST: &[&str] = &[
    "W",
    "W W",
    "- W",
    "* ",
    "1. W",
    "#. W",
    "(a) W",
    ":W: W",
    "-o W  W",
    "| W",
    "W::",
    "::",
    ">>> W",
    "====",
    "----",
    "-- W",
    "*W*",
    "**W",
    "``W``",
    "`W`",
    "`W",
    ":sub:`W`",
    ":odd:`W`",
    "W_",
    "`W <https://a.example>`_",
    "|W|",
    "[#]_ W",
    ".. [#] W",
    "\\W é寄",
    "+---+---+",
    "| W | W |",
    "+===+===+",
    "=====  =====",
    "W  W",
    "+--------+\n| W  |\n+--------+",
    ".. note:: W",
    ".. odd:: W",
    ".. topic:: W",
    ".. rubric:: W",
    ".. parsed-literal::",
    ".. list-table:: W",
    "* - W",
    ".. csv-table:: W",
    "\"W\", W",
    ".. glossary::",
    ".. option:: -W",
    ".. c:function:: int W()",
    ":param W: W",
    ".. versionadded:: W",
    ".. productionlist:: W: W",
    ".. table:: W",
    ".. code-block::\n",
    ".. epigraph::",
];

const MYST: &[&str] = &[
    "W",
    "W W",
    "- W",
    "> W",
    "# W",
    "```{note} W",
    "```",
    "````{tip}",
    "````",
    ":::{warning}",
    ":::",
    "::::{odd} W",
    "::::",
    "{sub}`W`",
    "{odd}`W`",
    "{ref}`W <x>`",
    "{ref}",
    "{{ W }}",
    "{{ W",
    "`W",
    "```{eval-rst}",
    ".. note:: W",
    "```{glossary}",
    ": W",
    "```{list-table} W",
    "* - W",
    "é{寄}`W`",
    "```{topic} W",
    "+++\n",
    ":::{option} -W",
    "*W*",
];

/// These hide words by design, so they are tried only for panics.
const HIDING: &[&str] = &[
    ".. W",
    "..",
    ".. _W:",
    ".. _`W",
    "__ W",
    ".. |W| replace:: |W|",
    ".. |W|",
    ".. toctree::",
    ":glob:",
    ".. only:: (W",
    ".. math:: W",
    ".. role:: W(raw)",
    ".. figure:: W",
    ":width: é",
    ".. index:: pair: W",
    ".. contents::",
    ".. cpp:function:: (*",
    ".. cpp:class:: <é",
    ".. include:: W",
    "% W",
    "(W)=",
    "---",
    ":name: W",
    "{#W .é}",
    "$$W$$ (W)",
    "\t",
    "\\",
    "_`",
    ":W:`",
    "`__",
    "[",
    "]_",
    "@é.",
    "http:",
];

/// Builds random pages, and returns the site with the name and the words of each.
fn build(atoms: &[&[&str]], extension: &str, seed: u64) -> (Site, Vec<(String, usize)>) {
    let (site, mut random, atoms) = (
        Site::new("-- site.toml --\ndialects = ['myst']\n[sphinx]\n"),
        fastrand::Rng::with_seed(seed),
        atoms.concat(),
    );
    let mut pages = Vec::new();
    for page in 0..300 {
        let mut text = String::from("Start\n\n");
        for _ in 0..random.usize(1..12) {
            text += atoms[random.usize(..atoms.len())];
            text += ["\n", "\n\n", "\n\n", "\n  ", "\n\n   ", "\n   ", " "][random.usize(..7)];
        }
        let parts: Vec<&str> = text.split('W').collect();
        let numbered = parts[1..].iter().enumerate().map(|(word, rest)| format!("w{word:02}x{rest}"));
        site.write(&format!("p{page}.{extension}"), parts[0].to_owned() + &numbered.collect::<String>());
        pages.push((format!("p{page}"), parts.len() - 1));
    }
    site.run(&["build"]);
    (site, pages)
}

fn assert_no_word_is_lost(atoms: &[&str], extension: &str) {
    let (site, pages) = build(&[atoms], extension, 13);
    let diagnostics = site.diagnostics();
    let mut kept = 0;
    for (page, words) in pages {
        let (name, html) = (format!("{page}.{extension}"), site.read(&format!("public/{page}.html")));
        let reported: String = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.file == name)
            .map(|diagnostic| format!("{} {}", diagnostic.code, diagnostic.message))
            .collect();
        assert!(!reported.contains("internal"), "{reported}\n{}", site.read(&name));
        for word in (0..words).map(|word| format!("w{word:02}x")) {
            kept += usize::from(html.contains(&word));
            // The value of an option that is refused goes with it.
            assert!(
                html.contains(&word) || reported.contains("has no option"),
                "`{word}` is lost from:\n{}",
                site.read(&name)
            );
        }
    }
    assert!(kept > 1000, "{kept}");
}

#[test]
fn no_word_of_restructuredtext_is_lost() {
    assert_no_word_is_lost(RST, "rst");
}

#[test]
fn no_word_of_myst_is_lost() {
    assert_no_word_is_lost(MYST, "md");
}

#[test]
fn nothing_panics() {
    for (atoms, extension) in [(RST, "rst"), (MYST, "md")] {
        let (site, _) = build(&[atoms, HIDING], extension, 17);
        let diagnostics = site.diagnostics();
        assert!(diagnostics.len() > 100);
        for diagnostic in diagnostics {
            assert!(diagnostic.code != "internal", "{}\n{}", diagnostic.message, site.read(&diagnostic.file));
        }
    }
}
