//! A block that the reader unfolds.

use super::{Argument, Body, Call, Component, Host, Output};
use bindery_model::Kind;

/// The option `open` shows it unfolded.
pub const COMPONENT: Component = Component {
    names: &["details", "dropdown"],
    body: Body::Blocks,
    argument: Argument::Title,
    options: "*",
    write,
};

fn write(mut call: Call, out: &mut Output, _: &mut dyn Host) {
    let is_open = call.option("open").is_some_and(|value| value != "false");
    let summary = call.option("summary").unwrap_or("Details").into();
    call.title.get_or_insert(summary);
    call.write_as(Kind::Folded { is_open }, out);
}
