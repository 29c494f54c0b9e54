//! Descriptions in the language of bytefield-svg: Clojure programs that draw rows of boxes.

mod attributes;
mod boxes;
mod edn;
mod library;
mod machine;
mod sheet;
mod value;

use super::Drawing;
use crate::diagram::diagnostic::{Result, too_large};
use machine::Machine;

pub(super) fn draw(source: &str) -> Result<Drawing> {
    let programs = [edn::read(include_str!("prelude.edn"))?, edn::read(source)?];
    let mut machine = Machine::default();
    // bytefield-svg starts one pixel down, and the coordinates of `draw-line` count on it.
    machine.sheet.y = 1.0;
    for program in &programs {
        machine.run(program).map_err(|stop| stop.at(0))?;
    }
    let svg = machine.sheet.finish().ok_or_else(|| too_large(0))?;
    Ok(Drawing { svg: Some(svg), diagnostics: Vec::new() })
}
