//! `image` and `figure`.

use super::include::locate;
use super::{Body, Directive, Row, argument, classes, malformed};
use crate::components::{Argument, Call, Host};
use bindery_base::source::Includer;
use bindery_model::{
    Attributes, Builder, Caption, Image, Kind, Name, NameKind, Reference, Target, label_name,
};

const IMAGE: Row = Row {
    names: &["image"],
    argument: Argument::Text,
    body: Body::None,
    options: "alt height width scale align target loading figclass figwidth figname",
    write: figure,
};

pub const ROWS: &[Row] = &[IMAGE, Row { names: &["figure"], body: Body::Blocks, ..IMAGE }];

/// Writes the `image` that a substitution stands for, within a paragraph.
pub fn inline_image(directive: Directive, out: &mut Builder, host: &mut dyn Host) {
    let arguments = vec![directive.argument.text().to_owned()];
    picture(&Call { arguments, options: directive.options, ..Call::new("image", directive.span) }, out, host);
}

/// The first paragraph of a figure is its caption, and the rest is its legend.
fn figure(mut call: Call, out: &mut Builder, host: &mut dyn Host) {
    let mut attributes = std::mem::take(&mut call.attributes);
    attributes.classes.insert(0, "image".into());
    attributes.classes.extend(classes(call.option("figclass").unwrap_or("")));
    attributes
        .classes
        .extend(call.option("align").into_iter().flat_map(classes).map(|side| format!("align-{side}")));
    let caption = call
        .body
        .nodes()
        .elements()
        .find(|block| block.kind().is_block())
        .filter(|first| matches!(first.kind(), Kind::Paragraph));
    out.open_with(
        if caption.is_some() { Kind::Figure } else { Kind::Group },
        attributes,
        Some(call.span.clone()),
    );
    picture(&call, out, host);
    let mut legend = call.body.nodes();
    if let Some(caption) = caption {
        out.copy(legend.before(caption));
        out.title(Some(caption.children().to_content()), Some(Caption { counter: "figure", text: None }));
        legend = legend.starting_at(caption);
        legend.next();
    }
    out.copy(legend);
    out.close();
}

fn picture(call: &Call, out: &mut Builder, host: &mut dyn Host) {
    if argument(call).is_empty() {
        return out.report(malformed(call, format!("`{}` needs the path of a picture", call.name)));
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
    let is_linked = target.map(|target| out.open(Kind::link(target, call.span.clone()))).is_some();
    out.open_with(Kind::Image(Box::new(image)), attributes, None);
    out.close();
    if is_linked {
        out.close();
    }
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
