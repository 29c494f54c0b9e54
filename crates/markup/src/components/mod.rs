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
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::{Expanded, Reader};
use bindery_model::{Attributes, BuilderWith, Content, Kind};
pub use figure::Figure;
use sphinx::directives;

/// What a document is written to, with what Sphinx's directives have set so far.
pub type Output = BuilderWith<sphinx::Scope>;

/// The components that any markup may call.
const COMPONENTS: &[Component] = &[
    admonition::COMPONENT,
    directives::include::LISTING,
    figure::COMPONENT,
    folded::COMPONENT,
    page_files::FILE,
    page_files::PICTURE,
    small::FORMULA,
    small::GROUP,
    small::VIDEO,
    tabs::SET,
    tabs::TAB,
];

/// The components that only a directive calls. In a directive, they win over one above of the same name.
const DIRECTIVES: &[&[Component]] = &[
    directives::code::ROWS,
    directives::blocks::ROWS,
    directives::conditions::ROWS,
    directives::tables::ROWS,
    directives::tabs::ROWS,
    directives::pictures::ROWS,
    directives::document::ROWS,
    directives::include::ROWS,
    directives::toctree::ROWS,
    sphinx::citations::ROWS,
    sphinx::objects::ROWS,
];

#[derive(Clone, Copy)]
pub struct Component {
    /// Its names, in lower case.
    pub names: &'static [&'static str],
    pub body: Body,
    pub argument: Argument,
    /// The options that a directive may give it besides `name` and `class`, with spaces between, or `*` for any.
    pub options: &'static str,
    pub write: fn(Call, &mut Output, &mut dyn Host),
}

/// What a component takes as its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    None,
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
    /// What the site's own tool has answered for this page.
    fn answers(&self) -> Option<&bindery_freeze::Answers<'_>> {
        None
    }
    /// Compiles text as blocks of that markup.
    fn blocks(&mut self, text: &Expanded, out: &mut Output);
    /// Compiles text as the inside of a paragraph.
    fn spans(&mut self, text: &Expanded, out: &mut Output);
    /// Compiles text as blocks of a markup that may be another.
    fn blocks_in(&mut self, _: bindery_base::source::Markup, text: &Expanded, out: &mut Output) {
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

    fn blocks(&mut self, text: &Expanded, out: &mut Output) {
        out.text_in(Kind::Paragraph, text.text());
    }

    fn spans(&mut self, text: &Expanded, out: &mut Output) {
        out.text(text.text());
    }
}

/// One use of a component.
#[derive(Clone)]
pub struct Call {
    pub name: String,
    /// The arguments that have no name, as plain text.
    pub arguments: Vec<String>,
    /// The arguments that have a name. A flag's value is empty.
    pub options: Vec<(String, String)>,
    /// The title or argument as it was written, until the component is known.
    pub head: Option<Expanded>,
    pub title: Option<Content>,
    /// The id and classes that the author gave.
    pub attributes: Attributes,
    pub body: Content,
    /// The body as it was written.
    pub text: Option<Expanded>,
    pub form: Form,
    pub span: Span,
}

/// What Markdown has to know of a call, which it compiles some time after it has found it.
#[derive(Clone, Default)]
pub struct Form {
    /// Calls that make up its body, as the tabs of a set do.
    pub parts: Vec<Call>,
    /// It stands on lines of its own.
    pub is_block: bool,
    /// Whether HTML in its body is kept on a site that leaves HTML out. By default it is as around the call.
    pub keeps_html: Option<bool>,
    /// Its body is a quote, in which no paragraph is a callout.
    pub is_quote: bool,
    /// How many shortcodes stand before it in its text.
    pub ordinal: usize,
    /// What the manual's own tool has made of it.
    pub html: Option<String>,
}

impl Component {
    pub fn named(name: &str) -> Option<&'static Component> {
        COMPONENTS.iter().find(|component| component.names.iter().any(|own| own.eq_ignore_ascii_case(name)))
    }

    /// The component that a directive of this name calls. The name is in lower case.
    fn of_directive(name: &str) -> Option<Component> {
        DIRECTIVES.iter().copied().flatten().chain(COMPONENTS).find(|it| it.names.contains(&name)).copied()
    }

    pub fn directive_names<'a>() -> impl Iterator<Item = &'a str> {
        DIRECTIVES.iter().copied().flatten().flat_map(|it| it.names).copied().chain(Component::names())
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
            head: None,
            title: None,
            attributes: Attributes::default(),
            body: Content::default(),
            text: None,
            form: Form::default(),
            span,
        }
    }

    /// A call that stands on lines of its own.
    pub fn block(name: &str, span: Span) -> Self {
        Call { form: Form { is_block: true, ..Form::default() }, ..Call::new(name, span) }
    }

    pub fn head_text(&self) -> &str {
        self.head.as_ref().map_or("", Expanded::text)
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|option| option.0 == name).map(|option| option.1.as_str())
    }

    pub fn with_option(mut self, name: &str, value: impl Into<String>) -> Self {
        self.options.push((name.to_owned(), value.into()));
        self
    }

    /// Whether `files.private-calls` keeps its body back, or that is a template, as in Hugo's inline shortcodes.
    pub fn is_withheld(&self, config: &Config) -> bool {
        self.name.ends_with(".inline")
            || config.site.files.private_calls.iter().any(|private| private.eq_ignore_ascii_case(&self.name))
    }

    /// The warning for a call whose body `files.private-calls` keeps back.
    pub fn withheld(&self, config: &Config) -> Option<Diagnostic> {
        let name = &self.name;
        self.is_withheld(config).then(|| {
            let message = format!("`{name}` may hide its body from readers, so that is left out");
            let help = match name.ends_with(".inline") {
                true => "run `bindery freeze`",
                false => "define it under `[components]` in site.toml, as `\"{{ body }}\"` to show the body or `\"\"` to hide it",
            };
            Diagnostic::new(Code::UnknownMacro, self.span.clone(), message).about(name).with_help(help.to_owned())
        })
    }

    /// Writes the built-in component that it names, for a markup whose own syntax stands for that one.
    pub fn write(self, out: &mut Output, host: &mut dyn Host) {
        let component = Component::named(&self.name).expect("a markup names only built-in components");
        (component.write)(self, out, host);
    }

    /// Writes an element of `kind` that holds the call's title and body.
    fn write_as(self, kind: Kind, out: &mut Output) {
        out.open_with(kind, self.attributes, Some(self.span));
        out.title(self.title, None);
        out.append(self.body);
        out.close();
    }
}
