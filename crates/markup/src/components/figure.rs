//! A picture with a numbered caption.

use super::{Argument, Body, Call, Component, Host};
use bindery_model::{Attributes, Builder, Caption, Content, Image, Kind, Reference, Target};

/// Its argument is the picture's URL. Without one, its body is the picture. The option `number` stands in
/// place of "Figure 1. ".
pub const COMPONENT: Component =
    Component { names: &["figure"], body: Body::Blocks, argument: Argument::Text, write };

fn write(mut call: Call, out: &mut Builder, _: &mut dyn Host) {
    let picture = picture(&call);
    let caption = Caption { counter: "figure", text: call.option("number").map(String::from) };
    // In a directive, the paragraph below the picture is its caption.
    if picture.is_some() && call.title.is_none() {
        call.title = take_first_paragraph(&mut call.body);
    }
    call.attributes.classes.insert(0, "image".into());
    call.attributes.classes.extend(call.option("align").map(|side| format!("align-{side}")));
    let kind = if call.title.is_some() { Kind::Figure } else { Kind::Group };
    out.open_with(kind, call.attributes, Some(call.span));
    out.append(picture.unwrap_or_default());
    out.append(call.body);
    out.title(call.title, Some(caption));
    out.close();
}

fn picture(call: &Call) -> Option<Content> {
    let url = call.arguments.first()?;
    let mut attributes = Attributes::default();
    for name in ["width", "height"] {
        call.option(name).into_iter().for_each(|size| attributes.set(name, size));
    }
    let source = Reference { target: Target::Url(url.clone()), span: call.span.clone() };
    let image = Image { source, description: call.option("alt").unwrap_or("").to_owned() };
    Some(Builder::build(|out| {
        if let Some(url) = call.option("target") {
            out.open(Kind::link(Target::Url(url.to_owned()), call.span.clone()));
        }
        out.open_with(Kind::Image(Box::new(image)), attributes, None);
    }))
}

pub(super) fn take_first_paragraph(body: &mut Content) -> Option<Content> {
    let first = body.nodes().elements().next().filter(|first| matches!(first.kind(), Kind::Paragraph))?;
    let (place, text) = (first.place(), first.children().to_content());
    body.replace(|element| (element.place() == place).then(Content::default));
    Some(text)
}
