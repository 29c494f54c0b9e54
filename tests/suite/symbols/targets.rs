use std::fs;

use super::{complaints, repository, site, source};
use crate::support::{Site, files_under, tool};

fn knot_source(name: &str) -> String {
    source(name, "llvm-target", "../../examples/knot/knot.json", &format!("pages = '{name}'"))
}

/// A site with Knot, and with small likenesses of AArch64 and x86.
fn machines(page: &str) -> Site {
    let others = [("a64", "AArch64"), ("x86", "X86")].map(|(name, file)| {
        source(name, "llvm-target", &format!("targets/{file}.json"), &format!("pages = '{name}'"))
    });
    site(&(knot_source("knot") + &others.concat()), page)
}

fn reel(page: &str) -> Site {
    site(&source("reel", "llvm-target", "targets/Reel.json", "pages = 'reel'"), page)
}

/// The numbers, from 1, of the lines of a listing that are errors.
fn refused(isa: &str, lines: &[&str]) -> Vec<usize> {
    let page = format!("```text isa={isa}\n{}\n```", lines.join("\n"));
    let diagnostics = if isa == "reel" { reel(&page) } else { machines(&page) }.diagnostics();
    diagnostics.iter().map(|diagnostic| diagnostic.line - 1).collect()
}

/// Asserts that a listing's `right` lines pass and that each of its `wrong` ones is an error.
fn assert_judged(isa: &str, right: &[&str], wrong: &[&str]) {
    assert_eq!(
        refused(isa, &[right, wrong].concat()),
        Vec::from_iter(right.len() + 1..=right.len() + wrong.len())
    );
}

fn links(page: &str) -> String {
    let links = machines(page).build().page("a.html").links;
    Vec::from_iter(links.iter().map(|(text, href)| format!("{text}={}", href.replace(".html", "")))).join(" ")
}

#[test]
fn a_mnemonic_has_one_page_with_all_its_forms() {
    let site = machines("");
    let add = site.build().page("knot/add.html");
    add.shows("add Kd, Kn, #imm 0x080000 0xfc0f00")
        .shows("add Kd, Kn, Km 0x040000 0xfc0ff8")
        .shows("Kd Rd k0…k6, sp written Kn Rn k0…k6, sp read imm imm -128…127")
        .links_to("flags", "registers.html#flags")
        .links_to("move Kd, Kn", "move.html");
    assert_eq!(add.count("svg"), 2);
    // The pattern says that it loads, and the type's name how its offset is scaled.
    site.page("knot/load.html")
        .shows("Effects loads")
        .shows("0, 2…510")
        .shows("load Kd, [Kn] load Kd, [Kn, #0]");
    site.page("knot/store.html").shows("Effects stores").lacks("written");
    site.page("knot/jumpz.html").shows("Reads flags Effects branches");
    site.page("knot/compare.html").links_to("sub k0, Kn, Km", "sub.html").shows("0x0c0000 0xff8ff8");
    site.page("knot/braid.html").shows("Needs braid or loom").links_to("loom", "features/loom.html");
    site.page("knot/features/loom.html")
        .shows("Weaves in hardware")
        .links_to("braid", "../braid.html")
        .lacks("add");
    site.page("knot/registers.html").shows("General k0…k6, sp i16").shows("k0 nil 0").shows("sp 7");
    site.page("knot/index.html").links_to("jumpz", "jumpz.html");
    assert!(!site.has("public/knot/spill.html"));
}

#[test]
fn words_are_checked_in_either_byte_order_and_under_any_comment_mark() {
    let right = [
        "add k1, k2, k3 ; encoding: [0x03,0xa0,0x04]",
        "add k1, k2, #-2 | encoding: [0xfe,0xa0,0x08]",
        "ADD K1, NIL, #0x10 -- encoding: [0x10,0x80,0x08]",
        "move k1, k2 @ encoding: [0x00,0xa0,0x08]",
        "compare k2, k3 ! encoding: [0x03,0x20,0x0c]",
        "load k1, [sp, #8] // encoding: [0x04,0xf0,0x10]",
        "jumpeq far # encoding: [A,A,0b000111AA]",
        "0: 04a003 add k1, k2, k3",
        "3: 03 a0 04  add k1, k2, k3 ; k4 stays",
        "6: 1c0010 jumpz 26 <far>",
        // The target's own code prints this operand, and may print an alias of its own.
        "9: 18a077 braid k1, k2, over, under",
        "c: 18a077 twist k1, k2",
        // Another tool may have a name of its own for an instruction, or an instruction that the tables lack.
        "f: 04a003 addw k1, k2, k3",
        "12: fc0000 spin k1",
        // It may also ignore a bit that the assembler leaves clear, or say that the word is not valid.
        "15: 04a00b add k1, k2, k3",
        "18: 0ca003 add k1, k2, <illegal reg k3.5>",
    ];
    let wrong = [
        "sub k1, k2, k3 ; encoding: [0x03,0xa0,0x04]",
        "add k1, k2, k4 ; encoding: [0x03,0xa0,0x04]",
        "add k1, k2, #3 ; encoding: [0x03,0xa0,0x04]",
        "move k1, k2 ; encoding: [0x01,0xa0,0x08]",
        "load k1, [sp, #4] ; encoding: [0x04,0xf0,0x10]",
        "add k1, k2, k3 ; encoding: [0x04,0xa0,0x03]",
        "jumpz far ; encoding: [A,A,0b000110AA]",
        "0: 18a077 braid k1, k3, over",
        "3: 04a003 twist k4, k2",
        "6: 0ca003 sbu k1, k2, k3",
        "9: fca003 sub k1, k2, k4",
        "c: 00a003 add k1, k2, k3",
    ];
    assert_judged("knot", &right, &wrong);
    assert_judged(
        "knot",
        &["0: 04 a0 03  add k1, k2, k3", "3: 08 a0 00  move k1, k2"],
        &["6: 03 a0 04  add k1, k2, k3"],
    );
    assert_eq!(
        complaints(&machines("```text isa=knot\n0: 04a003 add k1, k2, k4\n3: 0ca003 sbu k1, k2, k3\n```")),
        [
            "2: `04a003` encodes `add k1, k2, k3`, not `add k1, k2, k4` ()",
            "3: `0ca003` encodes `sub`, not `sbu` (did you mean `sub`?)"
        ]
    );
}

#[test]
fn a_line_is_wrong_only_where_the_tables_contradict_it() {
    let right = [
        "0: 10 12  and r1, r2",
        "2: 30 12 ff fe  add r1, r2, -2",
        "6: 3012 fffe \tadd r1, r2, -2",
        // The second word looks like the mnemonic `add`.
        "a: 3012 0add \tadd r1, r2, 2781",
        // The assembler chooses the short form, and a disassembler adds the address to an offset.
        "e: 40 12  add r1, r2, 1",
        "10: 50 12 00 20  fetch r1, r2, 0x30",
        // An alias may have a second encoding, and the operands of a test commute.
        "14: 20 10  clear r1",
        "16: 10 12  test r2, r1",
        // The tables number neither this register, nor `t0` in each ABI, nor a constant in place of a register.
        "18: 60 32  rewind r2",
        "1a: 10 91  and t0, r1",
        "1c: 70 1c  feed r1, 4",
        // The tables lack this form.
        "1e: f0 12 00 00 00 01  add r1, r2, 1",
        // Another processor has another use for this word, and another mode for that one.
        "24: c0 12  weave r5, r6",
        "26: 28 12  or r1, r2",
        // A more general form has a register where this one has zeros.
        "28: 10 12  and3 r1, r2, r0",
        "2a: d0 01  mix r8, r9",
    ];
    let wrong = [
        "0: 20 12  and r1, r2",
        "2: 10 12  and r2, r1",
        "4: 30 12 ff fe  add r1, r2, 2",
        "8: 40 13  add r1, r2, 1",
        "10: 50 12 00 20  fetch r1, r2, 0x34",
        "14: 10 12  clear r1",
        "16: 20 12  clear r1",
        "18: 10 13  test r2, r1",
        "1a: 60 32  rewind r1",
        "1c: 10 91  and r8, r1",
        "1e: 10 12  weave r5, r6",
        "20: 28 12  or r1, r3",
        "22: 10 12  and3 r1, r2, r3",
        "24: d0 00  mix r8, r9",
    ];
    assert_judged("reel", &right, &wrong);
}

#[test]
fn each_family_has_the_habits_of_its_disassemblers() {
    let dump = fs::read_to_string(repository("tests/fixtures/targets/Reel.json")).unwrap();
    let habits = [
        ("PPC", "0: a0 21 00 00  bdz r1", "4: a0 01 00 00  bc r1"),
        ("Xtensa", "0: 1210  and r1, r2\n2: 1220  or r1, r2\n4: 1210  excw", "6: 1220  and r1, r2"),
        ("Hexagon", "0: 12 b0\tb012 { \tif (r7.new) count r2 }", "2: 12 10\t1012 { \tand r1, r3 } :endloop0"),
    ];
    for (family, right, wrong) in habits {
        let page = format!("```text isa=reel\n{right}\n{wrong}\n```");
        let site = site(
            "[[symbols]]\nname = 'reel'\nkind = 'llvm-target'\npath = 'reel.json'\npages = 'reel'",
            &page,
        );
        site.write("reel.json", dump.replace("\"Reel\"", &format!("\"{family}\"")));
        let lines = Vec::from_iter(site.diagnostics().iter().map(|diagnostic| diagnostic.line));
        assert_eq!(lines, [right.lines().count() + 2], "{family}");
    }
}

#[test]
fn pages_show_words_of_any_length_and_are_named_after_what_a_line_calls() {
    let site = reel("");
    site.build().page("reel/add.html").shows("add a, b, n 0x30000000 0xff000000");
    site.page("reel/swap.html").shows("swap(a, b) 0x8000 0xff00");
    site.page("reel/splice.html").shows("splice(b)");
    assert!(!site.has("public/reel/select.html"));
}

#[test]
fn tables_with_no_place_for_any_operand_give_no_encodings() {
    let site = site(
        "[[symbols]]\nname = 'knot'\nkind = 'llvm-target'\npath = 'knot.json'\npages = 'knot'",
        "```text isa=knot\n0: 03 a0 77  add k1, k2, k3\n3: 0c a0 03  add k1, k2, k3\n```",
    );
    let dump = fs::read_to_string(repository("examples/knot/knot.json")).unwrap();
    site.write("knot.json", dump.replace("\"var\":", "\"unresolved\":"));
    site.build().page("a.html").links_to("add", "knot/add.html");
    assert_eq!(site.page("knot/add.html").shows("add Kd, Kn, Km").count("svg"), 0);
}

#[test]
fn aarch64_is_written_as_its_manual_and_its_printer_write_it() {
    let site = machines("");
    site.build()
        .page("a64/add.html")
        .shows("add Xd, Xn, #imm{, lsl #12}")
        .shows("add Xd, Xn, Xm{, shift #amount}");
    site.page("a64/ld1.html").shows("ld1 { Vd.8b, Vd2.8b }, [Xn]");
    site.page("a64/b.cond.html").shows("b.cond label").shows("pc ± 1 MiB").shows("eq, ne, hs/cs");
    site.page("a64/ubfx.html").shows("ubfx Xd, Xn, #lsb, #width");
    let right = [
        "0: 91001420 add x0, x1, #0x5 // #5",
        "4: 91400420 add x0, x1, #1, lsl #12",
        "8: 91400420 add x0, x1, #4096",
        "c: 8b420c20 add x0, x1, x2, lsr #3",
        "10: d3431c20 ubfx x0, x1, #3, #5",
        "14: d37df020 lsl x0, x1, #3",
        "18: 0c40a020 ld1 {v0.8b-v1.8b}, [x1]",
        "1c: 54000042 b.cs 24 <f+0x24> // b.hs",
        "b.ne #-4 // encoding: [0xe1,0xff,0xff,0x54]",
    ];
    let wrong = [
        "0: 91400420 add x0, x1, #1",
        "4: 8b420c20 add x0, x1, x2, lsl #3",
        "8: 8b420c20 add x0, x2, x1, lsr #3",
        "c: d3431c20 ubfx x0, x2, #3, #5",
        "10: 0c40a020 ld1 { v0.8b, v2.8b }, [x1]",
        "14: 54000042 b.eq 24 <f+0x24>",
        "b.ne #-8 // encoding: [0xe1,0xff,0xff,0x54]",
        "18: d3431c20 ubfy x0, x1, #3, #5",
    ];
    assert_judged("a64", &right, &wrong);
}

#[test]
fn x86_has_the_opcodes_of_its_manuals_and_both_syntaxes() {
    let site = machines("");
    site.build()
        .page("x86/mov.html")
        .shows("89 /r mov r/m32, r32 movl r32, r/m32 r32 r/m32 stores")
        .shows("REX.W + 89 /r mov r64, r64")
        .shows("B8+rd id mov r32, imm32");
    site.page("x86/add.html").shows("81 /0 id add r32, imm32 addl imm32, r32 r32 r32, eflags");
    site.page("x86/vcmpps.html").shows("VEX.128.0F.WIG C2 /r ib").links_to("avx", "features/avx.html");
    site.page("x86/jcc.html").shows("70+cc cb jcc rel8");
    let right = [
        "0: 89 c8                \tmov    %ecx,%eax",
        "2: 66 89 c8 \tmovw %cx, %ax",
        "5: 48 89 c8 \tmov rax, rcx",
        "8: 64 89 84 88 00 01 00 \tmov    %eax,%fs:0x100(%rax,%rcx,4)",
        "f: 00",
        "10: 8b 01 \tmov eax, DWORD PTR [rcx]",
        "12: f0 81 c0 01 00 00 00 \tlock addl $1, %eax",
        "jz 5 # encoding: [0x74,A]",
        "19: c5 f8 c2 c1 01 \tvcmpltps %xmm1,%xmm0,%xmm0",
        "1e: 3e 75 05 \tjne,pt 26",
        "21: 48 2e 89 c8 \tmovl %ecx, %eax",
        "25: 67 75 05 \tjnel 2d",
    ];
    let wrong = [
        "0: 66 89 c8 \tmovl %ecx, %eax",
        "3: 89 c8 \tmovq %rcx, %rax",
        "5: 89 01 \tmov eax, dword ptr [rcx]",
        "7: b8 01 00 \tmovl $1, %eax",
        "a: 81 c8 01 00 00 00 \taddl $1, %eax",
        "jne 5 # encoding: [0x74,A]",
        "10: 89 c8 \tmvo eax, ecx",
    ];
    assert_judged("x86", &right, &wrong);
    assert_eq!(
        links("```x86\nmovl %ecx, %eax\nmov eax, ecx\nrep; jne 1f\n```"),
        "movl=x86/mov mov=x86/mov jne=x86/jcc"
    );
}

#[test]
fn a_listing_a_page_or_a_link_says_which_machine_it_means() {
    assert_eq!(links("```asm\nloop: add x0, x1, #5 // add\nb.eq loop\n```"), "add=a64/add b.eq=a64/b.cond");
    assert_eq!(
        links("```asm\nadd k1, k2, k3; jumpeq far\n/*\nsub k1, k2, k3\n*/\n```"),
        "add=knot/add jumpeq=knot/jumpz"
    );
    assert_eq!(
        links("```arm64\nadd a, b\n```\n```knot\nadd\n```\n```c\nadd (1);\n```"),
        "add=a64/add add=knot/add"
    );
    assert_eq!(links("```asm\nadd r1, r2\n```"), "");
    assert_eq!(
        links("[x86:add] [`x1`] [x1] [`b.ne`]"),
        "x86:add=x86/add x1=a64/registers#x1 b.ne=a64/b.cond"
    );
    assert_eq!(links("---\nscope: knot\n---\n[`add`] [Kn]"), "add=knot/add");
    assert!(complaints(&machines("[`add`]"))[0].contains("`knot:add`, `a64:add` or `x86:add`"));

    let twins = site(
        &(knot_source("one") + "prose = 'prose'\n" + &knot_source("two")),
        "---\nscope: two\n---\n```asm\nadd k1, k2, k3\n```",
    );
    twins.write("prose/add.md", "# Adds\n\nUnlike [`sub`].");
    twins.build().page("a.html").links_to("add", "two/add.html");
    twins.page("one/add.html").shows("Adds").links_to("sub", "sub.html");
}

#[test]
fn a_dump_may_be_larger_than_any_other_source() {
    let site = site(
        "[[symbols]]\nname = 'knot'\nkind = 'llvm-target'\npath = 'knot.json'\npages = 'knot'",
        "[`jumpz`]",
    );
    let dump = fs::read_to_string(repository("examples/knot/knot.json")).unwrap();
    site.write("knot.json", format!("\u{feff}{dump}{}", " ".repeat(64 << 20)));
    site.build().page("a.html").links_to("jumpz", "knot/jumpz.html");
    site.write("knot.json", fs::read(repository("examples/paper/paper.json")).unwrap());
    assert_eq!(complaints(&site), ["4: `knot.json` defines no instruction that an assembler takes ()"]);
}

#[test]
#[ignore = "needs llvm-tblgen"]
fn the_stored_dumps_are_what_the_tool_makes() {
    tool("llvm-tblgen", "14");
    let include = format!("include = ['{}']", repository("examples/knot").display());
    let files = ["../../examples/knot/Knot", "targets/AArch64", "targets/X86", "targets/Reel"];
    for name in files {
        let [stored, made] = [name.replace("/Knot", "/knot") + ".json", format!("{name}.td")].map(|file| {
            let site = site(&source("t", "llvm-target", &file, &format!("pages = 't'\n{include}")), "");
            files_under(&site.build().path("public/t"))
        });
        assert!(stored.len() > 5 && stored == made, "{name}");
    }
}
