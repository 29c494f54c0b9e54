//! `image` and `figure`.

use super::include::locate;
use super::{argument, classes, malformed};
use crate::components::figure::{Figure, linked};
use crate::components::{Argument, Body, Call, Component, Host, Output};
use bindery_base::source::Includer;
use bindery_model::{
    Attributes, Caption, Content, Image, Kind, Name, NameKind, Reference, Target, label_name,
};

const IMAGE: Component = Component {
    names: &["image"],
    argument: Argument::Text,
    body: Body::None,
    options: "alt height width scale align target loading figclass figwidth figname",
    write: figure,
};

pub const ROWS: &[Component] = &[IMAGE, Component { names: &["figure"], body: Body::Blocks, ..IMAGE }];

/// Writes the `image` that a substitution stands for, within a paragraph.
pub fn inline_image(call: Call, out: &mut Output, host: &mut dyn Host) {
    let picture = picture(&Call { arguments: vec![call.head_text().to_owned()], ..call }, out, host);
    out.append(picture);
}

/// The first paragraph of a figure is its caption, and the rest is its legend.
fn figure(mut call: Call, out: &mut Output, host: &mut dyn Host) {
    let mut own = Vec::from_iter(classes(call.option("figclass").unwrap_or("")));
    own.extend(call.option("align").into_iter().flat_map(classes).map(|side| format!("align-{side}")));
    call.attributes.classes.insert(0, "image".into());
    call.attributes.classes.extend(own);
    let (mut above, body) = (picture(&call, out, host), std::mem::take(&mut call.body));
    let mut legend = body.nodes();
    let first = body.nodes().elements().find(|block| block.kind().is_block());
    if let Some(caption) = first.filter(|first| matches!(first.kind(), Kind::Paragraph)) {
        above.append(legend.before(caption).to_content());
        call.title = Some(caption.children().to_content());
        legend = legend.starting_at(caption);
        legend.next();
    }
    Figure::of(call, Some(Caption { counter: "figure", text: None })).write(above, legend.to_content(), out);
}

fn picture(call: &Call, out: &mut Output, host: &mut dyn Host) -> Content {
    if argument(call).is_empty() {
        out.report(malformed(call, format!("`{}` needs the path of a picture", call.name)));
        return Content::default();
    }
    let mut attributes = Attributes::default();
    let scale = call
        .option("scale")
        .and_then(|scale| scale.trim_end_matches([' ', '%']).parse::<f64>().ok())
        .map(|scale| scale / 100.0);
    let mut style: Vec<String> = Vec::new();
    for side in ["width", "height"] {
        let Some(size) = call.option(side) else { continue };
        let digits = size.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
        let Ok(amount) = digits.trim().parse::<f64>() else {
            out.report(malformed(call, format!("`{size}` is not a length")));
            continue;
        };
        match (amount * scale.unwrap_or(1.0), &size[digits.len()..]) {
            (amount, "" | "px") => attributes.set(side, amount.round().to_string()),
            (amount, "%") if side == "width" => attributes.set(side, format!("{amount}%")),
            (amount, unit) => style.push(format!("{side}:{amount}{unit}")),
        }
    }
    style.extend(
        scale.filter(|_| style.is_empty() && attributes.is_empty()).map(|scale| format!("zoom:{scale}")),
    );
    if !style.is_empty() {
        attributes.set("style", style.join(";"));
    }
    let source = Reference { target: Target::DocumentUrl(url(call, host)), span: call.span.clone() };
    let description = call.option("alt").unwrap_or("");
    let image =
        Image { source, description: out.scope.translation(description).unwrap_or(description).into() };
    let target = call.option("target").map(|target| {
        match target.strip_suffix('_').filter(|name| !name.contains('/')) {
            Some(name) => Target::Name(Name {
                kind: NameKind::Label,
                text: label_name(name.trim_matches('`')),
                scope: None,
            }),
            None => Target::DocumentUrl(target.split_whitespace().collect()),
        }
    });
    linked(image, attributes, target)
}

/// `name.*` stands for the first of these formats in which the picture is there. Sphinx prefers `name.de.png` to
/// `name.png` in a German manual.
fn url(call: &Call, host: &dyn Host) -> String {
    let written: String = argument(call).lines().map(str::trim).collect();
    let exists = |name: &String| {
        host.reader().stat(&Includer::path(&locate(name, &call.span, host), &call.span)).is_ok()
    };
    let stem = written.strip_suffix(".*");
    let found = stem.and_then(|stem| {
        ["svg", "png", "gif", "jpg", "jpeg"].iter().map(|format| format!("{stem}.{format}")).find(exists)
    });
    let name = found.unwrap_or(written);
    let site = &host.config().site;
    let language = site.language.as_deref().unwrap_or("en").replace('-', "_");
    let parts = name.rsplit_once('.').filter(|_| site.sphinx.root_doc.is_some());
    parts.map(|(stem, format)| format!("{stem}.{language}.{format}")).filter(exists).unwrap_or(name)
}
