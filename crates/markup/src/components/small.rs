//! Components that are one element each: a group of blocks, a formula and a hosted video.

use super::{Argument, Body, Call, Component, Host, Output};
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_base::url;
use bindery_draw::Draw;
use bindery_model::{Kind, Medium, Notation, Player, Reference, Target};

pub const GROUP: Component = Component {
    names: &["group"],
    body: Body::Blocks,
    argument: Argument::Title,
    options: "*",
    write: write_group,
};

/// Its argument is LaTeX. The option `display` sets it on a line of its own.
pub const FORMULA: Component = Component {
    names: &["formula"],
    body: Body::Text,
    argument: Argument::Text,
    options: "*",
    write: write_formula,
};

/// Its argument, or the option `id`, names the video at the host that the call is named after.
pub const VIDEO: Component = Component {
    names: &["youtube", "vimeo"],
    body: Body::Blocks,
    argument: Argument::Text,
    options: "*",
    write: write_video,
};

fn write_group(call: Call, out: &mut Output, _: &mut dyn Host) {
    if call.title.is_none() && call.attributes.is_empty() {
        out.append(call.body)
    } else {
        call.write_as(Kind::Group, out)
    }
}

fn write_formula(call: Call, out: &mut Output, _: &mut dyn Host) {
    let source = call.arguments.join(" ") + call.text.as_ref().map_or("", |text| text.text());
    out.math(source.trim(), Notation::Latex, call.option("display").is_some(), call.span);
}

fn write_video(mut call: Call, out: &mut Output, _: &mut dyn Host) {
    out.append(std::mem::take(&mut call.body));
    let Some(id) = call.option("id").or(call.arguments.first().map(|id| &**id)) else {
        return out.report(Diagnostic::new(Code::Syntax, call.span, "this names no video, so none is shown"));
    };
    let host = if call.name.eq_ignore_ascii_case("vimeo") {
        "player.vimeo.com/video"
    } else {
        "www.youtube-nocookie.com/embed"
    };
    let start = call
        .option("start")
        .and_then(|seconds| seconds.parse::<u32>().ok())
        .map(|seconds| format!("?start={seconds}"));
    let url = format!("https://{host}/{}{}", url::encode_path(id), start.unwrap_or_default());
    let source = Reference { target: Target::Url(url), span: call.span.clone() };
    out.wrap(Kind::Paragraph, |out| {
        out.leaf_at(
            Kind::Player(Box::new(Player { medium: Medium::Hosted, source, poster: None })),
            call.span,
        )
    });
}
