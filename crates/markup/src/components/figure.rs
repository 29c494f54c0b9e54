//! Pictures and listings with captions.

use super::sphinx::compiled;
use super::{Argument, Body, Call, Component, Host, Output};
use bindery_base::diagnostic::Span;
use bindery_draw::Draw;
use bindery_model::{Attributes, Caption, Content, Image, Kind, Listing, Reference, Target};

/// Its argument is the picture's URL. Without one, its body is the picture. The option `number` stands in
/// place of "Figure 1. ".
pub const COMPONENT: Component =
    Component { names: &["figure"], body: Body::Blocks, argument: Argument::Text, options: "*", write };

/// What stands around a picture or a listing. Without a title, it is only a group.
pub struct Figure {
    pub attributes: Attributes,
    pub span: Span,
    pub title: Option<Content>,
    pub caption: Option<Caption>,
}

impl Figure {
    pub fn of(call: Call, caption: Option<Caption>) -> Figure {
        Figure { attributes: call.attributes, span: call.span, title: call.title, caption }
    }

    /// Writes it with what stands above its title and below that.
    pub fn write(self, above: Content, below: Content, out: &mut Output) {
        let kind = if self.title.is_some() { Kind::Figure } else { Kind::Group };
        out.open_with(kind, self.attributes, Some(self.span));
        out.append(above);
        out.title(self.title, self.caption);
        out.append(below);
        out.close();
    }

    /// Writes a listing, which stands alone if the figure has nothing to add.
    pub fn write_listing(self, listing: Listing, out: &mut Output) {
        if self.title.is_none() && self.attributes.is_empty() {
            return out.listing(listing);
        }
        let listing = compiled(out, |out| out.listing(listing));
        self.write(Content::default(), listing, out);
    }
}

fn write(mut call: Call, out: &mut Output, _: &mut dyn Host) {
    let mut above = Content::default();
    if let Some(url) = call.arguments.first() {
        let mut attributes = Attributes::default();
        for name in ["width", "height"] {
            call.option(name).into_iter().for_each(|size| attributes.set(name, size));
        }
        let source = Reference { target: Target::Url(url.clone()), span: call.span.clone() };
        let image = Image { source, description: call.option("alt").unwrap_or("").to_owned() };
        above = linked(image, attributes, call.option("target").map(|url| Target::Url(url.to_owned())));
        // The paragraph below the picture is its caption.
        call.title = call.title.or_else(|| take_first_paragraph(&mut call.body));
    }
    above.append(std::mem::take(&mut call.body));
    call.attributes.classes.insert(0, "image".into());
    call.attributes.classes.extend(call.option("align").map(|side| format!("align-{side}")));
    let caption = Caption { counter: "figure", text: call.option("number").map(String::from) };
    Figure::of(call, Some(caption)).write(above, Content::default(), out);
}

/// A picture, which is a link if it has a target.
pub(super) fn linked(image: Image, attributes: Attributes, target: Option<Target>) -> Content {
    Output::build(|out| {
        target.into_iter().for_each(|target| out.open(Kind::link(target, image.source.span.clone())));
        out.open_with(Kind::Image(Box::new(image)), attributes, None);
    })
}

pub(super) fn take_first_paragraph(body: &mut Content) -> Option<Content> {
    let first = body.nodes().elements().next().filter(|first| matches!(first.kind(), Kind::Paragraph))?;
    let (place, text) = (first.place(), first.children().to_content());
    body.replace(|element| (element.place() == place).then(Content::default));
    Some(text)
}
