//! Components: the constructs that every markup has some spelling for, each written once.
//!
//! A shortcode, a directive, an MkDocs block and an AsciiDoc style are all a [`Call`]. The markup finds the
//! call's [`Component`] by name, compiles the body if the component takes blocks, and hands it over.

mod admonition;
mod figure;
mod folded;
mod page_files;
mod small;
pub mod sphinx;
mod tabs;

use bindery_base::config::Config;
use bindery_base::diagnostic::Span;
use bindery_base::source::{Expanded, Reader};
use bindery_model::{Attributes, Builder, Content, Kind};

/// Every component.
const COMPONENTS: &[Component] = &[
    admonition::COMPONENT,
    figure::COMPONENT,
    sphinx::LISTING,
    folded::COMPONENT,
    page_files::FILE,
    page_files::PICTURE,
    small::FORMULA,
    small::GROUP,
    small::VIDEO,
    tabs::SET,
    tabs::TAB,
];

pub struct Component {
    /// In lower case.
    pub names: &'static [&'static str],
    pub body: Body,
    pub argument: Argument,
    pub write: fn(Call, &mut Builder, &mut dyn Host),
}

/// What a component takes as its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// Compiled into [`Call::body`].
    Blocks,
    /// Left as written, in [`Call::text`].
    Text,
}

/// What a component makes of the text that follows its name in a directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// It takes none, so that text starts its body.
    None,
    /// Compiled into [`Call::title`].
    Title,
    /// Left as written, in [`Call::arguments`].
    Text,
}

/// What a component may ask of the markup that calls it.
pub trait Host {
    fn config(&self) -> &Config;
    fn reader(&self) -> &Reader<'_>;
    /// Compiles text as blocks of that markup.
    fn blocks(&mut self, text: &Expanded, out: &mut Builder);
    /// Compiles text as the inside of a paragraph.
    fn spans(&mut self, text: &Expanded, out: &mut Builder);
    /// Compiles text as blocks of a markup that may be another.
    fn blocks_in(&mut self, _: bindery_base::source::Markup, text: &Expanded, out: &mut Builder) {
        self.blocks(text, out);
    }
}

/// The host of a call whose parts are all compiled already. It takes any other text as plain.
pub struct PlainHost<'a> {
    pub config: &'a Config,
    pub reader: &'a Reader<'a>,
}

impl Host for PlainHost<'_> {
    fn config(&self) -> &Config {
        self.config
    }

    fn reader(&self) -> &Reader<'_> {
        self.reader
    }

    fn blocks(&mut self, text: &Expanded, out: &mut Builder) {
        out.text_in(Kind::Paragraph, text.text());
    }

    fn spans(&mut self, text: &Expanded, out: &mut Builder) {
        out.text(text.text());
    }
}

/// One use of a component.
pub struct Call {
    pub name: String,
    /// Those with no name, as plain text.
    pub arguments: Vec<String>,
    /// Those with a name. A flag's value is empty.
    pub options: Vec<(String, String)>,
    pub title: Option<Content>,
    /// The id and classes that the author gave.
    pub attributes: Attributes,
    pub body: Content,
    pub text: Option<Expanded>,
    pub span: Span,
}

impl Component {
    pub fn named(name: &str) -> Option<&'static Component> {
        COMPONENTS.iter().find(|component| component.names.iter().any(|own| own.eq_ignore_ascii_case(name)))
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        COMPONENTS.iter().flat_map(|component| component.names).copied()
    }
}

impl Call {
    pub fn new(name: impl Into<String>, span: Span) -> Self {
        Call {
            name: name.into(),
            arguments: Vec::new(),
            options: Vec::new(),
            title: None,
            attributes: Attributes::default(),
            body: Content::default(),
            text: None,
            span,
        }
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|option| option.0 == name).map(|option| option.1.as_str())
    }

    pub fn with_option(mut self, name: &str, value: impl Into<String>) -> Self {
        self.options.push((name.to_owned(), value.into()));
        self
    }

    /// Writes the built-in component that it names, for a markup whose own syntax stands for that one.
    pub fn write(self, out: &mut Builder, host: &mut dyn Host) {
        let component = Component::named(&self.name).expect("a markup names only built-in components");
        (component.write)(self, out, host);
    }

    /// Writes an element of `kind` that holds the call's title and body.
    fn write_as(self, kind: Kind, out: &mut Builder) {
        out.open_with(kind, self.attributes, Some(self.span));
        out.title(self.title, None);
        out.append(self.body);
        out.close();
    }
}
