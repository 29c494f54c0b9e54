//! A document's gettext catalogues, whose messages take the place of its paragraphs and titles.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use crate::Context;
use crate::components::Output;
use crate::components::sphinx::scope::Messages;
use bindery_base::diagnostic::{Code, Diagnostic, SourceFile, Span};
use bindery_base::paths::relative_path;
use bindery_base::python::{self, Kind, Token};
use bindery_base::source::ReadError;

/// A file, and the messages that it holds.
type Catalogue = (Arc<SourceFile>, Arc<Messages>);

/// Each catalogue as it was last parsed, since one may serve a whole manual.
static PARSED: Mutex<BTreeMap<PathBuf, Catalogue>> = Mutex::new(BTreeMap::new());

/// Puts the catalogues of the document `source` in the scope.
pub fn load_translations(source: &Span, context: Context, out: &mut Output) {
    let config = context.config;
    for folder in &config.site.sphinx.translations {
        let file = relative_path(&config.content, &source.file.path);
        let document = config.site.files.without_suffix(&file);
        let name = match &config.site.sphinx.catalogue {
            Some(name) => name.replace("{document}", document),
            None => document.split('/').next().unwrap_or(document).to_owned(),
        };
        let written = format!("{folder}/{name}.po");
        let messages = match context.reader.read(&config.path(&written)) {
            Err(ReadError::Missing) => continue,
            Err(error) => Err(error.diagnostic(&written, &source.slice(0..0))),
            Ok(file) => cached(file),
        };
        match messages {
            Ok(messages) => out.scope.catalogues.push(messages),
            Err(error) => out.report(Diagnostic { code: Code::Unreadable, ..error }),
        }
    }
}

fn cached(file: Arc<SourceFile>) -> Result<Arc<Messages>, Diagnostic> {
    let mut parsed = PARSED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, messages)) = parsed.get(&file.path).filter(|(old, _)| old.text == file.text) {
        return Ok(messages.clone());
    }
    let messages = Arc::new(parse(&Span::whole(&file))?);
    parsed.insert(file.path.clone(), (file, messages.clone()));
    Ok(messages)
}

/// The translations that are finished. A catalogue's strings and comments are spelled as Python's are.
fn parse(source: &Span) -> Result<Messages, Diagnostic> {
    let tokens: Vec<Token> = python::lines(source)?.into_iter().flat_map(|line| line.tokens).collect();
    let (mut messages, mut id, mut is_usable, mut read) = (Messages::default(), String::new(), true, 0);
    for field in tokens.chunk_by(|_, next| !matches!(next.kind, Kind::Word)) {
        let strings = field.iter().filter_map(|token| match &token.kind {
            Kind::String { value, .. } => Some(value.as_str()),
            _ => None,
        });
        let mut comments = source.text()[read..field[0].span.range().start].lines();
        is_usable &= !comments.any(|line| line.starts_with("#,") && line.contains("fuzzy"));
        read = field[field.len() - 1].span.range().end;
        match field[0].text() {
            "msgid" => id = strings.collect(),
            "msgstr" => {
                let text: String = strings.collect();
                if std::mem::replace(&mut is_usable, true) && !id.is_empty() && !text.is_empty() {
                    messages.insert(std::mem::take(&mut id), text);
                }
            }
            // Sphinx asks for no message with a context or a plural.
            _ => is_usable = false,
        }
    }
    Ok(messages)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "msgid \"\"\nmsgstr \"Language: de\\n\"\n\n#: a.rst:1\nmsgid \"\"\n\"A \"\n\"\\\"b\\\"\"\n\
        msgstr \"C\"\n\n#, fuzzy\nmsgid \"d\"\nmsgstr \"E\"\n\nmsgid \"f\"\nmsgstr \"\"\n\n\
        msgctxt \"g\"\nmsgid \"h\"\nmsgstr \"I\"\n\nmsgid \"j\"\nmsgstr \"K\"\n#~ msgid \"l\"\n#~ msgstr \"M\"\n";

    #[test]
    fn only_finished_translations_count_and_no_text_is_too_odd() {
        let parsed = |text: &str| parse(&Span::whole(&SourceFile::new("/a.po", text)));
        let expected = [("A \"b\"", "C"), ("j", "K")].map(|(id, text)| (id.into(), text.into()));
        assert_eq!(parsed(SAMPLE).unwrap(), Messages::from(expected));
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let messages = parsed(&bindery_mutation::mutate(&mut random, SAMPLE)).unwrap_or_default();
            assert!(messages.iter().all(|(id, text)| !id.is_empty() && !text.is_empty()));
        }
    }
}
