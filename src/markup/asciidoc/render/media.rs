//! Images, video and audio.

use asciidoc_parser::HasSpan;
use asciidoc_parser::attributes::Attrlist;
use asciidoc_parser::blocks::{Block, MediaBlock, MediaType};
use asciidoc_parser::inlines::Image;

use super::Renderer;
use super::block::attribute;
use crate::diagnostic::Span;
use crate::markup::asciidoc::legacy::{Link, Target};
use crate::url;

/// The attribute lists of a macro: its own, and that of its block.
type Lists<'a> = [Option<&'a Attrlist<'a>>; 2];

fn value<'a>(lists: Lists<'a>, name: &str, position: usize) -> Option<&'a str> {
    let positional = || lists[0]?.nth_attribute(position);
    let found = lists.into_iter().flatten().find_map(|list| list.named_attribute(name)).or_else(positional);
    found.map(|found| found.value()).filter(|value| !value.is_empty())
}

fn has_option(lists: Lists, name: &str) -> bool {
    lists.into_iter().flatten().any(|list| list.has_option(name))
}

impl Renderer<'_> {
    pub(super) fn media(&mut self, block: &Block, media: &MediaBlock) {
        use asciidoc_parser::blocks::IsBlock;
        let lists = [Some(media.macro_attrlist()), block.attrlist()];
        let target = self.plain(media.resolved_target()).into_owned();
        let written = media.target().map_or("", |target| target.data());
        let span = self.view.find(block.span(), &format!("{}::{written}", block.raw_context()));
        let mut frame = self.frame(block);
        frame.classes.extend(media.macro_attrlist().roles().into_iter().map(String::from));
        frame.classes.extend(attribute(block, "align").map(|side| format!("align-{side}")));
        let caption = self.caption(&frame, "figure").filter(|_| media.type_() == MediaType::Image);
        let element = if frame.title.is_some() { "figure" } else { "div" };
        self.open(element, "image", &mut frame);
        match media.type_() {
            MediaType::Image => self.image(&target, lists, &span),
            MediaType::Video => self.player("video", &target, lists, &span),
            MediaType::Audio => self.player("audio", &target, lists, &span),
        }
        self.title("\n<figcaption>", caption, frame.title, "</figcaption>");
        self.out.html(&format!("</{element}>\n"));
    }

    pub(super) fn inline_image(&mut self, image: &Image) {
        let lists = [Some(&image.attrs), None];
        let target = self.plain(&image.target).into_owned();
        let span = self.view.node_span(image.location, &target);
        let class = if image.is_icon { "icon" } else { "image" };
        self.out.html("<span");
        self.out.attribute(
            "class",
            &image.attrs.roles().iter().fold(class.to_owned(), |all, role| format!("{all} {role}")),
        );
        self.out.html(">");
        if image.is_icon {
            let name = value(lists, "alt", 0).map_or(target.as_str().into(), |alt| self.plain(alt));
            self.out.text(&format!("[{name}]"));
        } else {
            self.image(&target, lists, &span);
        }
        self.out.html("</span>");
    }

    fn image(&mut self, target: &str, lists: Lists, span: &Span) {
        let source = self.media_url(target);
        let picture = self.capture(|this| {
            let name = url::name_of(target);
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            let alt =
                value(lists, "alt", 1).map_or(stem.replace(['_', '-'], " ").into(), |alt| this.plain(alt));
            this.out.html("<img");
            this.out.url_attribute("src", source.clone(), span.clone());
            this.out.attribute("alt", &alt);
            this.size(lists);
            if let Some(title) = value(lists, "title", 0).filter(|_| lists[1].is_none()) {
                this.out.attribute("title", &this.plain(title));
            }
            this.out.html(">");
        });
        match value(lists, "link", 0) {
            Some("self") => self.out.link(Link::new(source, picture, span.clone())),
            Some(link) => {
                self.out.link(Link::new(Target::DocumentUrl(self.plain(link).into()), picture, span.clone()))
            }
            None => self.out.extend(picture),
        }
    }

    fn player(&mut self, element: &str, target: &str, lists: Lists, span: &Span) {
        let start = value(lists, "start", 0);
        let poster = value(lists, "poster", 1);
        let id = url::encode_path(target);
        let hosted = match poster {
            Some("youtube") => {
                Some(format!("https://www.youtube.com/embed/{id}?start={}", start.unwrap_or("0")))
            }
            Some("vimeo") => Some(format!("https://player.vimeo.com/video/{id}#at={}", start.unwrap_or("0"))),
            _ => None,
        };
        if let Some(address) = hosted {
            self.out.html("<iframe title=\"Video\" loading=\"lazy\" allowfullscreen");
            self.out.attribute("src", &address);
            self.size(lists);
            return self.out.html("></iframe>");
        }
        let times = match (start, value(lists, "end", 0)) {
            (start, Some(end)) => format!("#t={},{end}", start.unwrap_or("")),
            (start, None) => start.map(|start| format!("#t={start}")).unwrap_or_default(),
        };
        self.out.html(&format!("<{element}"));
        self.out.url_attribute("src", self.media_url(&format!("{target}{times}")), span.clone());
        if let Some(poster) = poster {
            self.out.url_attribute("poster", self.media_url(&self.plain(poster)), span.clone());
        }
        self.size(lists);
        let flags = ["autoplay", "loop", "muted"].into_iter().filter(|flag| has_option(lists, flag));
        for flag in flags.chain((!has_option(lists, "nocontrols")).then_some("controls")) {
            self.out.html(&format!(" {flag}"));
        }
        self.out.html(&format!("></{element}>"));
    }

    fn size(&mut self, lists: Lists) {
        for (name, position) in [("width", 2), ("height", 3)] {
            value(lists, name, position).into_iter().for_each(|size| self.out.attribute(name, size));
        }
    }

    fn media_url(&self, target: &str) -> Target {
        let folder = self.attributes.text("imagesdir").filter(|folder| !folder.is_empty());
        Target::DocumentUrl(match folder {
            Some(folder) if !url::is_absolute(target) && !target.starts_with('/') => {
                format!("{}/{target}", folder.trim_end_matches('/'))
            }
            _ => target.to_owned(),
        })
    }
}
