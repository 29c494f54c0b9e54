//! One run of an adapter: the questions that the pages put, and the answers that it has gathered.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::Store;
use crate::pipeline::Pipeline;
use bindery_base::config::{Backend, Options, Trust};
use bindery_base::diagnostic::{Diagnostic, Fatal};
use bindery_base::program;
use bindery_base::source::{Overlay, Sources};
use bindery_base::tree::Node;
use bindery_freeze::{Answer, Asked, Frozen, GENERATED, INDEX, Index, PageFile, Question, state_of};
use bindery_import::Generator;

/// The kinds of question whose input hooks rewrite.
const REWRITTEN: &[&str] = &["page", "include"];

pub struct Session {
    pub root: PathBuf,
    /// The generator's own settings.
    pub settings_file: PathBuf,
    /// What `site.toml` says.
    pub own_settings: Node,
    pub time_limit: Duration,
    /// The kinds of question that the tool takes, and its answers for the whole site.
    pub index: Index,
    /// Further files of the store, by their names in it.
    pub files: BTreeMap<String, String>,
    pub warnings: Vec<Diagnostic>,
    /// The answers so far, by the name of their file in the store.
    pages: BTreeMap<String, Vec<Answer>>,
    /// For each of those files, its page and the texts there that hooks may rewrite.
    texts: BTreeMap<String, (String, Vec<Question>)>,
    pub options: Options,
    overlay: Overlay,
    sources: Sources,
    former: Frozen,
}

/// What a tool says to one question.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub text: Option<String>,
    pub error: Option<String>,
    pub warnings: Vec<String>,
    pub sets_state: bool,
    /// Paths from the site's folder, of files that need not exist. One that ends in `/` is a folder that was listed.
    pub depends: Vec<String>,
}

impl From<Reply> for Answer {
    /// The states of its dependencies are filled in once the tool has ended.
    fn from(Reply { text, error, warnings, sets_state, depends }: Reply) -> Answer {
        let depends = depends.into_iter().map(|name| (name, String::new())).collect();
        Answer { text, error, warnings, sets_state, depends, ..Answer::default() }
    }
}

/// A document with its questions, in order.
pub struct Page {
    /// Its path from the content folder.
    pub name: String,
    pub calls: Vec<Asked>,
    backend: Backend,
}

impl Session {
    pub(super) fn new(
        options: &Options,
        overlay: &Overlay,
        Generator { file, own_settings, .. }: Generator,
        time_limit: Duration,
    ) -> Result<Session, Fatal> {
        let (root, sources) = (options.locate()?.0, Sources::within(options.bounds()?, overlay.clone()));
        Ok(Session {
            settings_file: file,
            own_settings,
            time_limit,
            index: Index::default(),
            files: BTreeMap::new(),
            warnings: Vec::new(),
            pages: BTreeMap::new(),
            texts: BTreeMap::new(),
            options: options.clone(),
            overlay: overlay.clone(),
            // A store that cannot be read is about to be replaced.
            former: Frozen::load(&root, &sources.reader()).unwrap_or_default(),
            sources,
            root,
        })
    }

    /// Drops the answers of a page that has turned out not to be published.
    pub fn forget(&mut self, page: &str) {
        Backend::ALL.iter().for_each(|backend| drop(self.pages.remove(&PageFile::name_for(page, *backend))));
    }

    /// Stores an answer that holds for the whole site, in place of any of that kind.
    pub fn answer_for_site(&mut self, kind: &str, reply: Reply) {
        self.index.answers.retain(|answer| answer.kind != kind);
        self.index.answers.push(Answer { kind: kind.into(), ..reply.into() });
    }

    /// Stores a file that the tool made, to stand at the path `name` from the content folder.
    pub fn generate(&mut self, name: &str, text: String) {
        self.files.insert(GENERATED.join(name), text);
    }

    /// The text of a file of the former store.
    pub fn former_file(&self, name: &str) -> Option<String> {
        self.former.index.files.get(name)?;
        Some(self.sources.reader().read(&self.former.path(name)).ok()?.text.clone())
    }

    /// Compiles the site with the answers so far, and returns the pages that have questions left. Those of an export,
    /// which may show other blocks, come once the HTML has none.
    pub fn questions(&self) -> Result<Vec<Page>, Fatal> {
        let mut overlay = self.overlay.clone();
        self.store(&mut |_| Some(String::new())).lay_on(&mut overlay, &self.root);
        let mut backends = vec![Backend::Html];
        while let Some(backend) = backends.pop() {
            // A pipeline that may run programs would start a session of its own.
            let mut pipeline =
                Pipeline::for_backend(Options { trust: Trust::Files, ..self.options.clone() }, backend);
            pipeline.overlay = overlay.clone();
            let (asked, sources) = pipeline.questions()?;
            let pages = asked.into_iter().map(|(name, calls)| Page { name, calls, backend });
            let open: Vec<Page> =
                pages.filter(|page| page.calls.iter().any(|call| call.answer.is_none())).collect();
            if !open.is_empty() {
                return Ok(open);
            }
            let differs = |other: &Backend| backend == Backend::Html && sources.differ_for(*other);
            backends.extend([Backend::Man, Backend::Pdf].into_iter().filter(differs));
        }
        Ok(Vec::new())
    }

    /// Stores the answers of a page. `reply` is given each of its questions, and counts for those that are open.
    pub fn answer(&mut self, page: Page, reply: &mut dyn FnMut(&Question) -> Option<Reply>) {
        let file = PageFile::name_for(&page.name, page.backend);
        let texts = page.calls.iter().map(|call| &call.question).filter(|it| REWRITTEN.contains(&it.kind));
        self.texts.insert(file.clone(), (page.name, texts.cloned().collect()));
        let answer = |Asked { question, answer }| match (reply(&question), answer) {
            (_, Some(known)) => Some(Arc::unwrap_or_clone(known)),
            (reply, None) => Some(question.answered(reply?.into())),
        };
        let mut answers: Vec<Answer> = page.calls.into_iter().filter_map(answer).collect();
        let mut inputs = BTreeSet::new();
        answers.retain(|it| {
            it.input.is_empty() || inputs.insert([&it.kind, &it.call, &it.input].map(String::clone))
        });
        // What Bindery has noted for the tool matters only to the calls that follow it.
        let last =
            answers.iter().rposition(|it| it.input.is_empty() && it.text.is_some() || it.error.is_some());
        answers.extract_if(last.map_or(0, |last| last + 1).., |it| it.input.is_empty()).for_each(drop);
        self.pages.insert(file, answers);
    }

    /// Each text that the hooks have rewritten: the name of its page, the question that holds it, and the answer.
    pub fn rewritten_texts(&mut self) -> Vec<(&str, &Question, &mut Answer)> {
        let mut found = Vec::new();
        for (file, answers) in &mut self.pages {
            let (page, texts) = &self.texts[file];
            let asked = Vec::from_iter(texts.iter().map(|it| (it, it.answered(Answer::default()))));
            for answer in answers.iter_mut().filter(|answer| answer.error.is_none()) {
                let own = asked.iter().find(|(_, it)| (&it.call, &it.input) == (&answer.call, &answer.input));
                found.extend(own.map(|(question, _)| (&**page, *question, answer)));
            }
        }
        found
    }

    pub(super) fn finish(self) -> Result<Store, Fatal> {
        let answers = self.index.answers.iter().chain(self.pages.values().flatten());
        let names: BTreeSet<&str> =
            answers.flat_map(|answer| answer.depends.keys()).map(String::as_str).collect();
        let (reader, ignored) = (self.sources.reader(), self.ignored_by_git(&names));
        let states: BTreeMap<&str, String> = (names.into_iter())
            .filter(|name| !ignored.split('\0').any(|other| other == *name))
            .map(|name| (name, state_of(&self.root, name, &reader)))
            .collect();
        let store = self.store(&mut |name| states.get(name).cloned());
        let has_lost_answer = self.pages.iter().any(|(page, answers)| {
            let former = || self.former.stored(page, &reader).unwrap_or_default();
            let mut failed = answers.iter().filter(|answer| answer.error.is_some());
            failed.any(|failed| {
                former()
                    .iter()
                    .any(|old| old.call == failed.call && old.kind == failed.kind && old.error.is_none())
            })
        });
        let obsolete = self.former.index.files.iter().filter(|name| !store.files.contains_key(*name));
        Ok(Store { obsolete: obsolete.cloned().collect(), has_lost_answer, warnings: self.warnings, ..store })
    }

    /// The names that Git ignores, each before a zero byte. Another checkout will not have those files.
    fn ignored_by_git(&self, names: &BTreeSet<&str>) -> String {
        let input: String = names.iter().flat_map(|name| [name, "\0"]).collect();
        let mut git = program::git_command(&self.root);
        let finished = program::run(git.args(["check-ignore", "-z", "--stdin"]), &input, self.time_limit);
        finished.map(|finished| finished.output).unwrap_or_default()
    }

    /// The files of the store. `state` gives that of each dependency that is kept.
    fn store(&self, state: &mut dyn FnMut(&str) -> Option<String>) -> Store {
        let mut stated = |answers: &[Answer]| -> Vec<Answer> {
            let mut answers = answers.to_vec();
            for answer in &mut answers {
                answer.depends.retain(|name, own| state(name).map(|state| *own = state).is_some());
            }
            answers
        };
        let mut files = self.files.clone();
        files.extend(self.pages.iter().map(|(name, all)| (name.clone(), PageFile::render(stated(all)))));
        let mut index = self.index.clone();
        (index.files, index.answers) = (files.keys().cloned().collect(), stated(&self.index.answers));
        files.insert(INDEX.into(), index.render());
        Store { files, obsolete: Vec::new(), has_lost_answer: false, warnings: Vec::new() }
    }
}
