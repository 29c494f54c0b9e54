//! Finding the answer to each call of one page.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::dependency::digest_of;
use crate::{Answer, Frozen, OUTLINE, Outline, PageFile};
use bindery_base::config::Backend;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::Reader;

/// What only the manual's own tool can answer.
#[derive(Clone)]
pub struct Question {
    /// Such as "directive" or "page".
    pub kind: &'static str,
    /// What the author wrote.
    pub call: String,
    /// Whatever else around the call decides the answer.
    pub context: String,
    /// A text for the tool to work on, of which only a digest is stored. A question that has one is answered alike
    /// wherever it stands on its page.
    pub input: Option<String>,
    /// The title of the section that holds the call. The tool may be told it, but a new one outdates nothing.
    pub section: String,
    pub span: Span,
}

impl Question {
    pub fn new(kind: &'static str, call: impl Into<String>, span: &Span) -> Question {
        let (context, section) = Default::default();
        Question { kind, call: call.into(), context, input: None, section, span: span.clone() }
    }

    /// The tool's `reply`, as the answer to this question.
    pub fn answered(&self, reply: Answer) -> Answer {
        let input = self.input.as_ref().map(|input| digest_of(input.as_bytes())).unwrap_or_default();
        Answer {
            kind: self.kind.into(),
            call: self.call.clone(),
            context: self.context.clone(),
            input,
            ..reply
        }
    }
}

/// A question that a page has put, and its answer if there is one yet.
pub struct Asked {
    pub question: Question,
    pub answer: Option<Arc<Answer>>,
}

/// The answers for one page, while that is compiled.
pub struct Answers<'a> {
    frozen: &'a Frozen,
    name: &'a str,
    reader: &'a Reader<'a>,
    progress: Mutex<Progress>,
}

/// The kind, call, context and input of a question, and the digest of the calls before it that set state.
type Key = [String; 5];

#[derive(Default)]
struct Progress {
    /// The stored answers that are not yet taken. It is `None` until the first question.
    waiting: Option<FxHashMap<Key, VecDeque<Arc<Answer>>>>,
    /// The first stored answer for each first line of a call. It is shown for a call whose other lines have changed.
    by_head: FxHashMap<String, Arc<Answer>>,
    /// The digest of the calls so far that set state.
    state: String,
    /// What each call was given, by its text and place, since a front end may compile a text twice.
    given: FxHashMap<(Key, Vec<(PathBuf, usize)>), Outcome>,
    asked: Vec<Asked>,
    has_unanswered: bool,
}

type Outcome = (Option<Arc<Answer>>, Vec<Diagnostic>);

impl<'a> Answers<'a> {
    pub(crate) fn new(frozen: &'a Frozen, name: &'a str, reader: &'a Reader<'a>) -> Self {
        Answers { frozen, name, reader, progress: Mutex::default() }
    }

    /// Whether the site is frozen, by a tool that takes questions of this kind.
    pub fn takes(&self, kind: &str) -> bool {
        self.frozen.index.asks.contains_key(kind)
    }

    /// Whether the site defines this name for itself.
    pub fn is_defined(&self, kind: &str, name: &str) -> bool {
        self.frozen.index.asks.get(kind).is_some_and(|names| names.contains(name))
    }

    /// The answer to a question. One that is missing, out of date or a failure is reported. An answer that is out
    /// of date is still returned, so that the links into it do not all break too.
    pub fn ask(&self, question: Question, diagnostics: &mut Vec<Diagnostic>) -> Option<Arc<Answer>> {
        let (answer, found) = self.once(question, |progress, question, wanted| {
            let mut found = Vec::from_iter(self.load(progress).err());
            let answer = progress.take(wanted);
            progress.record(question, answer.clone(), self.frozen);
            let Some(answer) = answer else {
                found.push(self.unanswered(question));
                progress.has_unanswered = true;
                let former =
                    progress.by_head.get(head(&question.call)).filter(|old| old.kind == question.kind);
                let former = former.filter(|_| self.frozen.asked.get().is_none()).cloned();
                former.iter().for_each(|former| advance(&mut progress.state, former));
                return (former.filter(|_| question.input.is_none()), found);
            };
            advance(&mut progress.state, &answer);
            found.extend(self.diagnostics_of(&answer, question));
            (Some(answer), found)
        });
        diagnostics.extend(found);
        answer
    }

    /// A text as the site's hooks leave it, which is borrowed if they leave it alone. With no answer there is none.
    pub fn rewrite<'t>(
        &self,
        question: Question,
        text: &'t str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Cow<'t, str>> {
        let outlined = self.frozen.marks.as_ref().map(|marks| Outline::of(text, marks)).map(|outline| {
            (
                Question { context: OUTLINE.into(), input: Some(outline.text.clone()), ..question.clone() },
                outline,
            )
        });
        let (question, outline) = match outlined.filter(|(question, _)| self.has_answer(question)) {
            Some((question, outline)) => (question, Some(outline)),
            None => (Question { input: Some(text.to_owned()), ..question }, None),
        };
        let answer = self.ask(question, diagnostics).filter(|answer| answer.error.is_none())?;
        let Some(rewritten) = &answer.text else { return Some(text.into()) };
        outline.map_or(Some(rewritten.clone()), |outline| outline.fill(rewritten)).map(Cow::Owned)
    }

    /// Whether a question that has an input is answered.
    fn has_answer(&self, question: &Question) -> bool {
        let mut progress = self.progress();
        self.load(&mut progress).is_ok() && progress.take(&question.answered(Answer::default())).is_some()
    }

    /// Notes a call that Bindery has carried out itself, and that the tool must know of to answer later ones.
    pub fn note_state(&self, question: Question) {
        self.once(question, |progress, question, wanted| {
            let answer = Answer { sets_state: true, ..wanted.clone() };
            advance(&mut progress.state, &answer);
            progress.record(question, Some(Arc::new(answer)), self.frozen);
            Outcome::default()
        });
    }

    /// Ends the questions of a page that is published. They are handed on to the tool, if that is being asked.
    /// The result is the error for a directive that is gone, if the tool may have gathered from it.
    pub fn finish(&self, page: &Span) -> Option<Diagnostic> {
        let mut progress = self.progress();
        if let Some(all) = self.frozen.asked.get() {
            let asked = std::mem::take(&mut progress.asked);
            all.lock().unwrap_or_else(PoisonError::into_inner).insert(self.name.to_owned(), asked);
            return None;
        }
        if !self.frozen.index.gathers || progress.has_unanswered || self.reader.backend() != Backend::Html {
            return None;
        }
        self.load(&mut progress).ok()?;
        let left = progress.waiting.iter().flat_map(FxHashMap::values).flatten();
        let gone = left.filter(|answer| answer.kind == "directive").map(|answer| head(&answer.call)).min()?;
        let message = format!("`{gone}` has been removed since `bindery freeze` ran");
        Some(self.frozen.stale_at(page.slice(0..0), message).about(gone))
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does `work` for a question unless that was met before. It is given an empty answer to the question too.
    fn once(
        &self,
        question: Question,
        work: impl FnOnce(&mut Progress, &Question, &Answer) -> Outcome,
    ) -> Outcome {
        let wanted = question.answered(Answer::default());
        let chain = std::iter::once(&question.span).chain(question.span.include_chain());
        let place = chain.map(|span| (span.file.path.clone(), span.range().start)).collect();
        let (mut progress, identity) = (self.progress(), (key(&wanted, ""), place));
        if let Some(outcome) = progress.given.get(&identity) {
            return outcome.clone();
        }
        let outcome = work(&mut progress, &question, &wanted);
        progress.given.insert(identity, outcome.clone());
        outcome
    }

    fn load(&self, progress: &mut Progress) -> Result<(), Diagnostic> {
        if progress.waiting.is_some() {
            return Ok(());
        }
        let (waiting, mut state) = (progress.waiting.insert(FxHashMap::default()), String::new());
        let own = Some(PageFile::name_for(self.name, self.reader.backend()));
        let file = own.filter(|own| self.frozen.index.files.contains(own));
        let file = file.unwrap_or_else(|| PageFile::name_for(self.name, Backend::Html));
        for answer in self.frozen.stored(&file, self.reader)?.into_iter().map(Arc::new) {
            waiting.entry(key(&answer, &state)).or_default().push_back(answer.clone());
            advance(&mut state, &answer);
            progress.by_head.entry(head(&answer.call).to_owned()).or_insert(answer);
        }
        Ok(())
    }

    fn unanswered(&self, question: &Question) -> Diagnostic {
        let message = format!("this {} is new or has changed since `bindery freeze` ran", question.kind);
        self.frozen.stale_at(question.span.clone(), message).about(head(&question.call))
    }

    fn diagnostics_of(&self, answer: &Answer, question: &Question) -> Vec<Diagnostic> {
        let at = || question.span.clone();
        if let Some(name) = self.frozen.changed_dependency(answer, self.reader) {
            return vec![self.frozen.outdated_by(name, at())];
        }
        let said = |code, words: &String| {
            let (first, rest) = words.split_once('\n').unwrap_or((words, ""));
            let note = Some(rest.trim().to_owned()).filter(|rest| !rest.is_empty());
            Diagnostic::new(code, at(), first).about(head(&question.call)).with_note(note)
        };
        let errors = answer.error.iter().map(|words| said(Code::BadExtension, words));
        errors.chain(answer.warnings.iter().map(|words| said(Code::ExtensionWarning, words))).collect()
    }
}

impl Progress {
    /// Calls that are written alike take their answers in order, since a tool may count them.
    fn take(&mut self, wanted: &Answer) -> Option<Arc<Answer>> {
        let alike = self.waiting.as_mut()?.get_mut(&key(wanted, &self.state))?;
        if wanted.input.is_empty() { alike.pop_front() } else { alike.front().cloned() }
    }

    fn record(&mut self, question: &Question, answer: Option<Arc<Answer>>, frozen: &Frozen) {
        self.asked.extend(frozen.asked.get().is_some().then(|| Asked { question: question.clone(), answer }));
    }
}

fn key(answer: &Answer, state: &str) -> Key {
    let state = if answer.input.is_empty() { state } else { "" };
    [&*answer.kind, &answer.call, &answer.context, &answer.input, state].map(String::from)
}

/// Takes a call into the digest of those that set state. Only its first line counts, so that an edit to its body
/// outdates no other answer.
fn advance(state: &mut String, answer: &Answer) {
    if answer.sets_state {
        *state = digest_of([state, head(&answer.call)].concat().as_bytes());
    }
}

fn head(call: &str) -> &str {
    call.lines().next().unwrap_or("")
}
