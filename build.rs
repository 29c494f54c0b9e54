//! Packs `assets/grammars` into a dump, so that no run pays for parsing and linking them.

use std::error::Error;
use std::path::PathBuf;

use syntect::dumps::dump_to_uncompressed_file;
use syntect::parsing::SyntaxSetBuilder;

const GRAMMARS: &str = "assets/grammars";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={GRAMMARS}");
    let mut builder = SyntaxSetBuilder::new();
    builder.add_from_folder(GRAMMARS, true)?;
    let grammars = builder.build();
    if let Some(unlinked) = grammars.find_unlinked_contexts().pop_first() {
        return Err(unlinked.into());
    }
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    Ok(dump_to_uncompressed_file(&grammars, out.join("grammars.dump"))?)
}
