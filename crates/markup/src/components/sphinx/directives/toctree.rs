//! `toctree`: the pages under this one.

use super::{body_text, number};
use crate::components::sphinx::text;
use crate::components::{Argument, Body, Call, Component, Host, Output};
use bindery_model::{Kind, Name, NameKind, PageEntry, PageList, Reference, Target};

pub const ROWS: &[Component] = &[Component {
    names: &["toctree"],
    argument: Argument::None,
    body: Body::Text,
    options: "maxdepth caption glob hidden includehidden numbered titlesonly reversed",
    write: toctree,
}];

fn toctree(mut call: Call, out: &mut Output, _: &mut dyn Host) {
    let text = body_text(&mut call);
    let has = |flag| call.option(flag).is_some_and(|value| value != "false");
    let numbered = if has("numbered") && call.option("numbered") != Some("true") {
        number(&call, "numbered", out)
    } else {
        None
    };
    let translated = |text: &str| out.scope.translation(text).unwrap_or(text).to_owned();
    let entry = |line: text::Line| {
        let line = line.after(line.indent());
        let (title, path) = text::titled(line.text.trim_end());
        let target = match path {
            "self" => Target::Url(String::new()),
            "genindex" | "modindex" | "search" => {
                Target::Name(Name { kind: NameKind::Label, text: path.into(), scope: None })
            }
            _ if bindery_base::url::is_absolute(path) => Target::Url(path.into()),
            _ => Target::Document { path: path.into(), id: None },
        };
        let is_pattern = has("glob")
            && title.is_none()
            && matches!(target, Target::Document { .. })
            && path.contains(['*', '?', '[']);
        PageEntry {
            title: title.map(translated),
            reference: Reference { target, span: text.span(line.range()) },
            is_pattern,
        }
    };
    let depth = call.option("maxdepth").and_then(|depth| depth.parse().ok()).filter(|&depth| depth > 0);
    let list = PageList {
        entries: text::lines(&text).into_iter().filter(|line| !line.is_blank()).map(entry).collect(),
        caption: call.option("caption").map(translated),
        shown_depth: if has("hidden") { 0 } else { depth.unwrap_or(usize::MAX) },
        numbered_depth: numbered.unwrap_or(if has("numbered") { usize::MAX } else { 0 }),
        shows_sections: !has("titlesonly"),
        shows_hidden: has("includehidden"),
        is_reversed: has("reversed"),
        sections_below: None,
    };
    call.write_as(Kind::Pages(Box::new(list)), out);
}
