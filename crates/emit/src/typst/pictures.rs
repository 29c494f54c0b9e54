//! Images and diagrams, which become files beside `main.typ`.

use std::io::Read;
use std::path::Path;

use super::Writer;
use super::source::literal;
use bindery_draw::diagram::for_paper;
use bindery_link::Destination;
use bindery_model::{Diagram, Element, Image, Kind};

/// The endings of the files that Typst can show.
const FORMATS: [&str; 8] = ["png", "jpg", "jpeg", "gif", "webp", "svg", "svgz", "pdf"];

impl Writer<'_> {
    /// Writes an image, or a link that holds only one, as a block. False if the element is neither.
    pub(super) fn block_image(&mut self, element: Element) -> bool {
        let (destination, inner) = match element.kind() {
            Kind::Link(link) if element.children().count() == 1 => (
                self.site.resolve(self.origin, &link.reference, false).ok(),
                element.children().elements().next(),
            ),
            _ => (None, Some(element)),
        };
        let Some((inner, Kind::Image(image))) = inner.map(|inner| (inner, inner.kind())) else {
            return false;
        };
        self.anchor(element);
        self.anchor(inner);
        self.linked(destination.as_ref(), |writer| writer.image(inner, image, "picture"));
        true
    }

    /// `function` is the template's for a block or for a picture within a line.
    pub(super) fn image(&mut self, element: Element, image: &Image, function: &str) {
        self.source.locate(&image.source.span);
        let destination = self.site.resolve(self.origin, &image.source, true).ok();
        let file = match &destination {
            Some(Destination::File { path, .. }) => self.image_file(path),
            Some(_) => Err("Bindery does not fetch an image from a URL"),
            // The linker reports it.
            None => Err(""),
        };
        match file {
            Ok(name) => {
                // A pixel of a web page is three quarters of a point.
                let is_vector = !name.ends_with(".image");
                let width =
                    element.attributes().get("width").and_then(width).unwrap_or_else(|| "auto".into());
                let call = format!("image({}, alt: {})", literal(&name), literal(&image.description));
                self.source.push_inline(&format!(
                    "#{function}({call}, width: {width}, zoom: {})",
                    if is_vector { 1.0 } else { 0.75 }
                ));
            }
            Err(reason) => {
                if !reason.is_empty() {
                    self.export
                        .lose(&image.source.span, format!("{reason}, so the PDF has only its description"));
                }
                let words = Some(&*image.description).filter(|words| !words.is_empty()).unwrap_or("image");
                self.linked(destination.as_ref(), |writer| writer.source.text(&format!("[{words}]")));
            }
        }
    }

    fn image_file(&mut self, path: &Path) -> Result<String, &'static str> {
        if let Some(name) = self.images.get(path) {
            return Ok(name.clone());
        }
        if !path.extension().is_some_and(|end| FORMATS.iter().any(|known| end.eq_ignore_ascii_case(known))) {
            return Err("Typst cannot show an image of this format");
        }
        let mut bytes = Vec::new();
        let read = self.site.sources.open(path).ok().and_then(|mut file| file.read_to_end(&mut bytes).ok());
        read.map(|_| self.add_image(path, bytes)).ok_or("the image cannot be read")
    }

    /// Adds a file to the export, and returns its name there.
    pub(super) fn add_image(&mut self, path: &Path, bytes: Vec<u8>) -> String {
        // Typst goes by a file's ending if it knows it. Browsers go by a bitmap's content, so endings are often wrong.
        let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
        let ending =
            ending.as_deref().filter(|ending| ["svg", "svgz", "pdf"].contains(ending)).unwrap_or("image");
        let name = self.add_picture(ending, bytes);
        self.images.insert(path.to_owned(), name.clone());
        name
    }

    fn add_picture(&mut self, ending: &str, bytes: Vec<u8>) -> String {
        let name = format!("pictures/{}.{ending}", self.export.files.len());
        self.export.files.insert(name.clone(), bytes);
        name
    }

    pub(super) fn diagram(&mut self, element: Element, diagram: &Diagram) {
        let words = element.children().plain_text();
        self.source.note_characters(&words);
        let name = self.add_picture("svg", for_paper(&diagram.svg).into_bytes());
        self.source.push(&format!("#picture(image({}, alt: {}))", literal(&name), literal(&words)));
    }
}

/// A width in pixels or per cent, in Typst's units.
fn width(written: &str) -> Option<String> {
    let number = written.trim().trim_end_matches("px").trim_end_matches('%').parse::<f64>().ok();
    let number = number.filter(|number| (1.0..1e6).contains(number))?;
    Some(if written.ends_with('%') { format!("{number}%") } else { format!("{}pt", number * 0.75) })
}
