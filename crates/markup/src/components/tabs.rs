//! Tabs: a set, and each tab in it.

use super::{Argument, Body, Call, Component, Host, Output};
use bindery_model::Kind;

pub const SET: Component = Component {
    names: &["tabs", "tab-set"],
    body: Body::Blocks,
    argument: Argument::Text,
    options: "*",
    write: write_set,
};

/// Its title is its label.
pub const TAB: Component = Component {
    names: &["tab", "tab-item"],
    body: Body::Blocks,
    argument: Argument::Title,
    options: "*",
    write: write_tab,
};

fn write_set(call: Call, out: &mut Output, _: &mut dyn Host) {
    call.write_as(Kind::Tabs, out);
}

fn write_tab(mut call: Call, out: &mut Output, _: &mut dyn Host) {
    call.title.get_or_insert("Tab".into());
    call.write_as(Kind::Tab, out);
}
