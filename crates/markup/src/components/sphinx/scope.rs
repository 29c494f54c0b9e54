//! What Sphinx's directives have set for the rest of the document being written.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::Includes;
use bindery_model::{Domain, Target};

#[derive(Clone, Default)]
pub struct Scope {
    /// The language of listings that name none.
    pub language: Option<String>,
    pub default_role: Option<String>,
    /// The prefix of directives and roles that are written without one.
    pub default_domain: Option<String>,
    /// The current program, module, class or namespace in each domain, after those to go back to.
    pub enclosing: BTreeMap<Domain, Vec<Arc<str>>>,
    /// The names of the parameters of the C++ declarations around the current block, each with its declaration's id.
    pub parameters: Vec<(String, String)>,
    /// The roles that the document defines.
    pub roles: BTreeMap<String, DerivedRole>,
    /// How many equations have a number.
    pub equations: usize,
    /// How many levels of sections have a number, if any have.
    pub numbered_depth: Option<usize>,
    pub ids: super::NumberedIds,
    pub tab_sets: super::directives::tabs::TabSets,
    /// The ids of the options and their like so far.
    pub object_ids: BTreeSet<String>,
    /// For each start of such an id, how many objects have had to take a number after it.
    pub repeated_ids: BTreeMap<String, usize>,
    pub title: Option<String>,
    /// `<meta>` tags, as name and content.
    pub tags: Vec<(String, String)>,
    pub includes: Includes,
    /// How many bytes of text directives have brought in from files.
    pub brought_in: usize,
    pub substitutions: Substitutions,
    pub catalogues: Vec<Arc<Messages>>,
    /// The entities of HTML are substitutions.
    pub has_entities: bool,
}

/// Texts, each with its translation.
pub type Messages = BTreeMap<String, String>;

#[derive(Clone)]
pub struct DerivedRole {
    /// A role that is built in, if any.
    pub base: Option<String>,
    pub classes: Vec<String>,
    /// For `raw`, whether the text is HTML.
    pub is_html: bool,
}

impl Scope {
    /// The declaration that has a parameter of this name, which hides anything else that is so called.
    pub fn parameter(&self, domain: Domain, name: &str) -> Option<Target> {
        /// A search through more would cost the square of a signature's length.
        const MOST: usize = 256;
        let first = name.split("::").next().filter(|_| domain == Domain::Cpp)?;
        let (_, id) = self.parameters.iter().rev().take(MOST).find(|(own, _)| own == first)?;
        Some(Target::DocumentUrl(format!("#{id}")))
    }

    /// The translation of a paragraph or title, given as it is written but on one line.
    pub fn translation(&self, text: &str) -> Option<&str> {
        self.catalogues.iter().find_map(|messages| messages.get(text)).map(String::as_str)
    }

    /// The current module of Python, and the class within it whose description holds the current block.
    pub fn module_and_class(&self) -> (&str, &str) {
        match self.enclosing.get(&Domain::Python).map(Vec::as_slice) {
            Some([module, .., inner]) => {
                (module, inner.strip_prefix(&**module).unwrap_or(inner).trim_start_matches('.'))
            }
            Some([module]) => (module, ""),
            _ => ("", ""),
        }
    }

    /// The scope of a [`Name`](bindery_model::Name) that is written here.
    pub fn for_search(&self, domain: Domain) -> Option<Arc<str>> {
        match self.module_and_class() {
            (module, class) if domain == Domain::Python && !class.is_empty() => {
                Some(format!("{module}:{class}").into())
            }
            _ => self.current(domain),
        }
    }

    /// The current program, module, class or namespace, if there is one.
    pub fn current(&self, domain: Domain) -> Option<Arc<str>> {
        self.enclosing.get(&domain)?.last().filter(|scope| !scope.is_empty()).cloned()
    }
}

/// Keeps the substitutions of a document within the limits.
#[derive(Clone, Default)]
pub struct Substitutions {
    /// Those that the front matter defines.
    pub values: Arc<BTreeMap<String, String>>,
    /// Those being written, outermost first.
    open: Vec<String>,
    /// What all of them have stood for so far.
    bytes: usize,
}

impl Substitutions {
    /// Starts one that stands for so many bytes. Once a limit is passed, the error holds no further diagnostic.
    pub fn enter(&mut self, name: &str, bytes: usize, at: &Span) -> Result<(), Option<Diagnostic>> {
        const MOST_BYTES: usize = 16 << 20;
        const MOST_NESTED: usize = 16;
        /// About what compiling an empty one costs, in bytes of text.
        const OVERHEAD: usize = 64;
        let diagnostic = |code, message: &str| Err(Some(Diagnostic::new(code, at.clone(), message)));
        if self.bytes > MOST_BYTES {
            return Err(None);
        }
        self.bytes += bytes + OVERHEAD;
        if self.bytes > MOST_BYTES {
            diagnostic(Code::Limit, "this exceeds the limit of 16 MiB for the substitutions of a document")
        } else if self.open.iter().any(|open| open == name) {
            diagnostic(Code::IncludeCycle, &format!("the substitution `{name}` stands for itself"))
        } else if self.open.len() == MOST_NESTED {
            diagnostic(Code::Limit, "this exceeds the limit of 16 nested substitutions")
        } else {
            self.open.push(name.to_owned());
            Ok(())
        }
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }
}
