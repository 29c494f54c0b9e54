//! Notes, warnings and their kin.

use super::{Argument, Body, Call, Component, Host, Output};
use bindery_base::text::capitalize;
use bindery_model::{Admonition, Content, Kind};

/// The options `kind` and `label` win over what the name gives.
pub const COMPONENT: Component = Component {
    names: &[
        "admonition",
        "attention",
        "caution",
        "danger",
        "error",
        "hint",
        "important",
        "note",
        "tip",
        "warning",
    ],
    body: Body::Blocks,
    argument: Argument::Title,
    options: "*",
    write,
};

fn write(mut call: Call, out: &mut Output, _: &mut dyn Host) {
    let name = call.name.to_lowercase();
    let is_generic = name == "admonition";
    let kind = call.option("kind").map_or(if is_generic { "note".into() } else { name }, str::to_lowercase);
    let label = match call.option("label").map(String::from) {
        Some(label) => label,
        None => call
            .title
            .take_if(|title| is_generic && !has_link(title))
            .map_or_else(|| capitalize(&kind), |title| title.plain_text()),
    };
    call.write_as(Kind::Admonition(Box::new(Admonition { kind, label })), out);
}

/// A label is plain text, so a title with a link stays below it.
fn has_link(title: &Content) -> bool {
    title.elements().any(|element| matches!(element.kind(), Kind::Link(_)))
}
