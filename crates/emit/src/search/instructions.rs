//! The table by which `search/decode.js` of the theme turns a machine word into a line of assembly.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::href;
use bindery_draw::diagram::FieldContent;
use bindery_link::{Destination, Site};
use bindery_symbols::assembly::{Disassembly, Part, Reading, Standing, Style};

/// The script computes with numbers of this many bits.
const WIDEST_WORD: u32 = 32;
/// Stands for the instruction's name in a line or a URL, so that many instructions share one.
const NAME: &str = "\0";

/// One instruction set.
#[derive(Serialize)]
pub struct Set<'a> {
    source: &'a str,
    /// The lists of names that operands refer to.
    names: BTreeMap<&'static str, BTreeMap<u32, String>>,
    formats: Vec<Format>,
    /// Each extension's title, with the URL of its instructions.
    places: Vec<(&'a str, String)>,
    /// The fixed bits, the name, and the numbers of the format and the place.
    instructions: Vec<(u64, &'a str, usize, usize)>,
}

/// What instructions share that differ only in their names and the values of their fixed bits.
#[derive(Serialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
struct Format {
    bits: u32,
    mask: u64,
    tied: Option<(u64, u64)>,
    except: Option<(u64, u64)>,
    is_alias: bool,
    line: Vec<LinePart>,
    /// The width and label of each field, from bit 0. Fixed bits have no label.
    fields: Vec<(u32, String)>,
}

#[derive(Serialize, PartialEq, Eq, Hash)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum LinePart {
    Text(String),
    Operand { runs: Vec<[u32; 3]>, is_signed: bool, bias: u32, names: &'static str },
}

/// Numbers values in the order in which they are first met.
struct Numbered<T>(FxHashMap<T, usize>);

impl<T: Eq + Hash> Numbered<T> {
    fn number(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut values: Vec<_> = self.0.into_iter().collect();
        values.sort_unstable_by_key(|value| value.1);
        values.into_iter().map(|value| value.0).collect()
    }
}

pub fn sets(site: &Site) -> Vec<Set<'_>> {
    site.symbols.disassemblies().map(|disassembly| set(site, &disassembly)).collect()
}

fn set<'a>(site: &Site, disassembly: &Disassembly<'a>) -> Set<'a> {
    let (mut formats, mut places) = (Numbered(FxHashMap::default()), Numbered(FxHashMap::default()));
    let mut names = BTreeMap::from([("csr", disassembly.csrs.iter().cloned().collect())]);
    let mut instructions = Vec::new();
    for &(reading, symbol) in &disassembly.readings {
        let url = href::at_url(site, "", &Destination::Symbol(symbol));
        let Some(url) = url.filter(|_| reading.pattern().bits <= WIDEST_WORD) else { continue };
        let url = url
            .rsplit_once(&reading.name)
            .map(|(before, after)| [before, NAME, after].concat())
            .unwrap_or(url);
        let place = places.number((reading.extension.as_str(), url));
        let format = formats.number(format(reading, &mut names));
        instructions.push((reading.pattern().value, reading.name.as_str(), format, place));
    }
    Set {
        source: disassembly.source,
        names,
        formats: formats.into_list(),
        places: places.into_list(),
        instructions,
    }
}

/// Adds the lists of names that the format needs to `lists`.
fn format(reading: &Reading, lists: &mut BTreeMap<&'static str, BTreeMap<u32, String>>) -> Format {
    let mut line = Vec::new();
    for part in &reading.assembly {
        match (part, line.last_mut()) {
            (Part::Text(text), None) => line.push(LinePart::Text(text.replacen(&reading.name, NAME, 1))),
            (Part::Text(text), Some(LinePart::Text(last))) => *last += text,
            (Part::Text(text), _) => line.push(LinePart::Text(text.clone())),
            (Part::Operand(operand), _) => {
                let names = match operand.style {
                    Style::Number => "",
                    Style::Csr => "csr",
                    Style::Named(names) => {
                        let named = |number| Some((number, (names.of)(number)?));
                        lists
                            .entry(names.list)
                            .or_insert_with(|| (0..names.count).filter_map(named).collect());
                        names.list
                    }
                };
                let runs = operand.runs.iter().map(|run| [run.low, run.width, run.shift]).collect();
                line.push(LinePart::Operand {
                    runs,
                    is_signed: operand.is_signed,
                    bias: operand.bias,
                    names,
                });
            }
        }
    }
    let fields = reading.encoding.fields().into_iter().map(|field| match field.content {
        FieldContent::Operand(label) => (field.bits, label),
        FieldContent::Fixed(_) => (field.bits, String::new()),
    });
    let pattern = reading.pattern();
    Format {
        bits: pattern.bits,
        mask: pattern.mask,
        tied: pattern.tied,
        except: pattern.except,
        is_alias: reading.standing == Standing::Alias,
        line,
        fields: fields.collect(),
    }
}
