use super::places;
use crate::support::{Run, Site, tool};

/// Rejects a listing that says `bad`, as a compiler would.
const TOOL: &str = "-- tool --\n! grep -Hn bad \"$1\" >&2\n";

fn test(site: &Site, tool: &str, flags: &[&str]) -> Run {
    site.run(&[&["test", "--format", "json", "--run", tool], flags].concat())
}

#[test]
fn a_failure_is_reported_at_its_line_through_includes() {
    let site = Site::new(&format!(
        "{TOOL}-- content/a.md --\n```c\ngood\n```\n\n```c\ngood\nbad\n```\n\n```text\nbad\n```\n\n[x](gone.md)
-- content/b.adoc --\n[source,c]\n----\ngood\ninclude::_b.c[tag=part]\n----
-- content/_b.c --\nbad\n// tag::part[]\ngood\nbad\n// end::part[]\n"
    ));
    let run =
        test(&site, "c=sh tool {}", &[]).expect_status(1).says("Ran 3 listings").says("content/a.md:7:bad");
    assert_eq!(places(&run), ["content/_b.c:4 failed-example", "content/a.md:7 failed-example"]);
}

#[test]
fn a_listing_may_be_skipped_or_meant_to_fail() {
    let site = Site::new(&format!(
        "{TOOL}-- a.md --\n```c test=skip\nbad\n```\n```c,ignore\nbad\n```\n```c test=fail\nbad\n```
```c,compile_fail\ngood\n```\n```c test=fial\nbad\n```
-- b.adoc --\n[source,c,test=skip]\n----\nbad\n----\n\n[source,c,test=fail]\n----\nbad\n----\n"
    ));
    let run = test(&site, "c=sh tool {}", &[]).says("skipped 3").says("marked to fail").says("`test=fial`");
    assert_eq!(places(&run), ["a.md:10 failed-example", "a.md:13 failed-example"]);
}

#[test]
fn the_command_runs_without_a_shell_and_reads_standard_input_without_braces() {
    let site = Site::new("-- a.md --\n```c++\n$(touch made); x\n```\n");
    test(&site, "cpp=grep -qxF '$(touch made); x'", &[]).expect_status(0);
    test(&site, "cpp=grep -q y", &[]).expect_status(1);
    test(&site, "cpp=echo {} > made", &[]).expect_status(0);
    assert!(!site.has("made"));
}

#[test]
fn a_hang_or_a_crash_is_no_expected_failure() {
    let site = Site::new("-- a.md --\n```sh test=fail\nsleep 600 & wait\n```\n");
    test(&site, "sh=sh {}", &["--timeout", "0.2"]).expect_status(1).says("time limit of 0.2 s");
    site.write("a.md", "```sh test=fail\nkill -KILL $$\n```\n");
    test(&site, "sh=sh {}", &[]).expect_status(1).says("crashed");
}

#[test]
fn listings_run_in_parallel() {
    let meeting =
        |own, other| format!("```sh\ntouch {own}; until [ -e {other} ]; do sleep 0.01; done\n```\n");
    let site = Site::new(&format!("-- a.md --\n{}{}", meeting("one", "two"), meeting("two", "one")));
    test(&site, "sh=sh {}", &["--jobs", "2"]).expect_status(0);
}

#[test]
fn long_output_is_cut() {
    let site = Site::new("-- a.md --\n```sh\nyes | head -c 1000000; exit 1\n```\n");
    assert!(test(&site, "sh=sh {}", &[]).says("left out").stdout.len() < 20_000);
}

#[test]
fn nothing_passes_because_it_was_not_run() {
    let site = Site::new("-- a.md --\n```c\n{{#include gone.c}}\n```\n");
    assert_eq!(places(&test(&site, "c=true", &[]).expect_status(1)), ["a.md:2 missing-include"]);
    test(&site, "mlri=true", &[]).expect_status(2).says("no listing is written in `mlri`; the site has `c`");
    test(&site, "c=./no-such-tool {}", &[]).expect_status(2).says("no-such-tool");
    test(&site, "true", &[]).expect_status(2).says("LANGUAGE=COMMAND");
    site.run(&["test"]).expect_status(2).says("--run");
}

#[test]
fn failures_may_be_silenced_or_kept_in_the_baseline_of_check() {
    let site = Site::new(&format!(
        "{TOOL}-- content/a.md --\n<!-- bindery-allow failed-example -->\n```c\nbad\n```\n\n```c\nbad\n```\n[x](gone.md)\n"
    ));
    test(&site, "c=sh tool {}", &["--write-baseline", "known"]).says("Wrote 1 problem ");
    site.run(&["check", "--write-baseline", "known"]).says("Wrote 1 problem ");
    test(&site, "c=sh tool {}", &["--baseline", "known", "--deny-warnings"]).expect_status(0);
    site.run(&["check", "--baseline", "known", "--deny-warnings"]).expect_status(0);
}

#[test]
#[ignore = "needs mlir-opt"]
fn mlir_opt_passes_good_listings_and_blames_the_line_of_a_bad_one() {
    let tool = tool("mlir-opt", "16");
    let listing = |op| {
        format!(
            "```mlir\nfunc.func @f(%a: i32) -> i32 {{\n  %0 = arith.{op} %a, %a : i32\n  return %0 : i32\n}}\n```\n"
        )
    };
    let (site, tool) = (Site::new(""), format!("mlir={} {{}}", tool.display()));
    site.write("a.md", listing("addi"));
    test(&site, &tool, &[]).expect_status(0);
    site.write("a.md", listing("addi") + &listing("addf"));
    assert_eq!(places(&test(&site, &tool, &[]).says("arith.addf")), ["a.md:9 failed-example"]);
}

#[test]
#[ignore = "needs llvm-mc"]
fn llvm_mc_passes_good_listings_and_blames_the_line_of_a_bad_one() {
    let tool = tool("llvm-mc", "16");
    let site = Site::new(
        "-- a.adoc --\n[source,riscv]\n----\naddi a0, a1, 5\n----\n\n[source,loongarch]\n----\naddi.d $a0, $a0, 0\n----\n",
    );
    let riscv = format!("riscv={} -triple=riscv64 {{}}", tool.display());
    let loongarch = format!("loongarch={} -triple=loongarch64", tool.display());
    test(&site, &riscv, &["--run", &loongarch]).expect_status(0).says("Ran 2 listings");
    site.write(
        "a.adoc",
        site.read("a.adoc").replace("5\n", "5\naddi a0, a1, 5000\n")
            + "\n[source,loongarch]\n----\nnop\nfrob\n----\n",
    );
    let run = test(&site, &riscv, &["--run", &loongarch]);
    assert_eq!(places(&run), ["a.adoc:4 failed-example", "a.adoc:15 failed-example"]);
}
