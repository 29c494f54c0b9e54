use std::fs;
use std::process::Command;

use super::{repository, site, source};
use crate::support::{Run, Site, files_under, tool};

const FROM_TD: &str =
    "[[symbols]]\nname = 'x'\nkind = 'tablegen'\npath = '-d/Paper.td'\ninclude = ['-my base']\npages = 'ref'";

fn from_dump(page: &str) -> Site {
    site(&source("x", "tablegen", "../../examples/paper/paper.json", "pages = 'ref'"), page)
}

fn example(name: &str) -> String {
    fs::read_to_string(repository("examples/paper").join(name)).unwrap()
}

/// The folders' names would be flags, were they passed as written.
fn from_td(edit: impl Fn(String) -> String) -> Site {
    let site = site(FROM_TD, "");
    site.write("-d/Paper.td", edit(example("Paper.td")));
    site.write("-my base/Base.td", example("Base.td"));
    site
}

#[test]
fn each_record_has_a_page() {
    let site = from_dump(
        "# Notes\n\n[paper.fold] [paper.sheet] [#paper.grain] [CreasingOpInterface::countCreases] [--paper-merge-folds]",
    );
    let targets: Vec<String> = site.build().page("a.html").links.into_iter().map(|link| link.1).collect();
    let pages = [
        "paper/fold.html",
        "paper/sheet-type.html",
        "paper/grain-attribute.html",
        "interfaces/CreasingOpInterface.html#countCreases",
        "passes/paper-merge-folds.html",
    ];
    assert_eq!(targets, pages.map(|page| format!("ref/{page}")));
    let fold = site.page("ref/paper/fold.html");
    fold.shows("Folds a sheet in half")
        .shows("`paper.fold` $sheet attr-dict")
        .shows("times ::mlir::IntegerAttr 32-bit integer 1");
    fold.links_to("!paper.sheet", "sheet-type.html").links_to("Notes", "../../a.html");
    assert!(fold.listings[1].starts_with("%quarto"), "{:?}", fold.listings);
    site.page("ref/paper/glue.html").shows("Deprecated Use paper.bind").shows("Commutative");
    site.page("ref/paper/index.html").links_to("paper.bind", "bind.html");
    let interface = site.page("ref/interfaces/CreasingOpInterface.html");
    interface.shows("unsigned countCreases(bool front);").links_to("paper.fold", "../paper/fold.html");
    site.page("ref/passes/paper-merge-folds.html").shows("max-times unsigned");
}

#[test]
fn ops_link_from_listings_and_a_slip_is_an_error() {
    from_dump("```mlir\n%0 = paper.fold %1\n```")
        .build()
        .page("a.html")
        .links_to("paper.fold", "ref/paper/fold.html");
    assert_eq!(
        from_dump("[paper.fodl] [other.fold]").diagnostic_places(),
        ["content/a.md:1 undefined-symbol"]
    );
}

#[test]
fn links_of_a_dump_that_lead_nowhere_are_text() {
    let site = site("[[symbols]]\nname = 'x'\nkind = 'tablegen'\npath = 'x.json'\npages = 'ref'", "");
    let links = "[a](../Traits.md) [b](#gone) [paper.gone] [c][d] [e](https://x.example/)";
    site.write("x.json", example("paper.json").replace("Each fold doubles the leaves.", links));
    assert_eq!(site.diagnostic_places(), [""; 0]);
    site.build()
        .page("ref/paper/fold.html")
        .shows("a b [paper.gone] [c][d] e")
        .links_to("e", "https://x.example/");
}

#[test]
fn a_missing_tool_is_explained() {
    let site = from_td(|text| text);
    Run::of(site.command(&["check"]).env("PATH", "").env_remove("LLVM_TBLGEN"))
        .expect_status(1)
        .says("apt install llvm");
    Run::of(site.command(&["check"]).env("LLVM_TBLGEN", site.path("none")))
        .expect_status(1)
        .says("cannot run");
}

#[test]
#[ignore = "needs llvm-tblgen"]
fn the_stored_dump_is_what_the_tool_makes() {
    tool("llvm-tblgen", "14");
    let [stored, made] =
        [from_dump(""), from_td(|text| text)].map(|site| files_under(&site.build().path("public/ref")));
    assert!(stored.len() > 8 && stored == made);
}

#[test]
#[ignore = "needs llvm-tblgen"]
fn diagnostics_in_own_td_files_are_reported_there() {
    tool("llvm-tblgen", "14");
    let line = example("Paper.td").lines().position(|line| line.contains("Each fold doubles")).unwrap() + 1;
    for line_end in ["\n", "\r\n"] {
        let edit = |text: String| {
            text.replace("Each fold doubles", "Each [paper.fodl] doubles").replace('\n', line_end)
        };
        let places: Vec<_> = from_td(edit)
            .diagnostics()
            .iter()
            .map(|diagnostic| (diagnostic.place(), diagnostic.column))
            .collect();
        assert_eq!(places, [(format!("-d/Paper.td:{line} undefined-symbol"), 10)]);
    }
    from_td(|text| format!("\u{feff}{text}")).run(&["check"]).expect_status(1).says("byte order mark");
    assert_eq!(
        from_td(|text| format!("\ndef A : Gone;\n{text}")).diagnostic_places(),
        ["-d/Paper.td:2 bad-symbol-source"]
    );
}

#[test]
fn links_written_for_mlir_tblgen_lead_to_the_ops_page() {
    let site = site("[[symbols]]\nname = 'x'\nkind = 'tablegen'\npath = 'dump.json'\npages = 'ref'", "");
    let links =
        "[one](#paperbind-paperbindop) [two](Paper.md/#paperbind-mlirpaperbindop) [three](#paperbind-rules)";
    site.write("dump.json", example("paper.json").replace("Each fold doubles", links));
    let page = site.build().page("ref/paper/fold.html");
    page.links_to("one", "bind.html").links_to("two", "bind.html").shows("one two three");
    assert!(page.links.iter().all(|link| link.0 != "three"));
}

/// The first cell of each row of the last table under `heading` in `mlir-tblgen`'s page of one op.
fn documented<'a>(op: &'a str, heading: &str) -> Vec<&'a str> {
    let table = op
        .rsplit_once(&format!("#### {heading}:\n\n"))
        .map_or("", |(_, rest)| rest.split("\n####").next().unwrap());
    let name = |row: &'a str| match row.strip_prefix("<tr><td><code>").or(row.strip_prefix("| `")) {
        Some(rest) => rest.split(['<', '`']).next(),
        None => row.contains("&laquo;unnamed").then_some("unnamed"),
    };
    table.lines().filter_map(name).collect()
}

/// The same, in our page.
fn shown<'a>(html: &'a str, heading: &str) -> Vec<&'a str> {
    let table = html
        .rsplit_once(&format!(">{heading}<a class=\"permalink\""))
        .map_or("", |(_, rest)| rest.split("</table>").next().unwrap());
    table
        .split("<tr><td>")
        .skip(1)
        .filter_map(|row| row.trim_start_matches("<code>").split(['<', ' ']).next())
        .collect()
}

#[test]
#[ignore = "needs mlir-tblgen"]
fn real_dialects_have_what_mlir_tblgen_documents() {
    let generator = tool("mlir-tblgen", "22");
    let prefix = generator.canonicalize().unwrap().ancestors().nth(2).unwrap().to_owned();
    let include = prefix.join("include");
    assert!(include.join("mlir/Dialect").is_dir(), "this test needs MLIR's headers beside `mlir-tblgen`");
    for (dialect, file) in
        [("arith", "Arith/IR/ArithOps.td"), ("scf", "SCF/IR/SCFOps.td"), ("linalg", "Linalg/IR/LinalgDoc.td")]
    {
        let file = include.join("mlir/Dialect").join(file);
        let keys = format!("pages = 'ref'\ninclude = ['{}']", include.display());
        let site = site(&source("x", "tablegen", file.to_str().unwrap(), &keys), "");
        Run::of(site.command(&["build"]).env("LLVM_TBLGEN", prefix.join("bin/llvm-tblgen")))
            .expect_status(0)
            .says("0 warnings");
        let oracle = Run::of(Command::new(&generator).arg("-gen-op-doc").arg("-I").arg(&include).arg(&file))
            .expect_status(0)
            .stdout;
        let ops: Vec<(&str, &str)> =
            oracle.split("\n### `").skip(1).filter_map(|op| op.split_once('`')).collect();
        let index = site.page(&format!("ref/{dialect}/index.html"));
        assert_eq!(shown(&index.html, "Operations").len(), ops.len());
        assert!(ops.len() > 10);
        for (name, op) in ops {
            let (_, href) = index.links.iter().find(|link| link.0 == name).expect(name);
            let html = site.read(&format!("public/ref/{dialect}/{href}"));
            for heading in ["Operands", "Attributes", "Results"] {
                assert_eq!(shown(&html, heading), documented(op, heading), "{heading} of {name}");
            }
        }
    }
}

#[test]
fn an_op_lists_an_interface_by_the_title_of_its_page() {
    let site = site("[[symbols]]\nname = 'x'\nkind = 'tablegen'\npath = 'dump.json'\npages = 'ref'", "");
    let renamed =
        example("paper.json").replace("\"cppInterfaceName\":", "\"cppInterfaceName\": \"Creased\", \"x\":");
    site.write("dump.json", renamed);
    site.build().page("ref/paper/fold.html").links_to("Creased", "../interfaces/Creased.html");
}
