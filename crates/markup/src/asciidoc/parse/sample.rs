//! Gradle's `include::sample[dir="…",files="a[tags=x];b[]"]`: a titled listing for each file, in one sample.
//! Its guides also end with `include::contribute[]`.

use std::path::Path;

use super::Preprocessor;
use crate::asciidoc::attribute_list::AttributeList;
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::indent::reindented;
use bindery_base::diagnostic::Code;
use bindery_base::paths::{normalize, relative_path};
use bindery_base::source::{Expanded, Selection};

/// The languages whose names are not the extensions of their files.
const LANGUAGES: [(&str, &str); 6] = [
    ("gradle", "groovy"),
    ("kt", "kotlin"),
    ("kts", "kotlin"),
    ("py", "python"),
    ("sh", "bash"),
    ("rb", "ruby"),
];

impl Preprocessor<'_> {
    /// Gradle's own extension stands for these same lines, so a sample nests among other blocks as it does there.
    pub(super) fn include_sample(&mut self, options: &AttributeList, directive: Excerpt) {
        let at = directive.span();
        let (Some(folder), Some(files)) = (options.get("dir"), options.get("files")) else {
            self.parser.out.report(Code::BadInclude, at, "a sample needs both `dir` and `files`");
            return self.parser.line(directive);
        };
        let samples = self.parser.out.attributes.text("samples-dir").unwrap_or_default();
        let config = self.parser.out.config;
        let start = self.document.parent().filter(|_| !config.site.files.flat).unwrap_or(&config.content);
        let folder = start.join(samples).join(folder.trim_start_matches('/'));
        let line =
            |this: &mut Self, text: &str| this.parser.line(Excerpt::whole(&Expanded::generated(text, &at)));
        for text in ["", "[.testable-sample.multi-language-sample]", "====="] {
            line(self, text);
        }
        for file in files.split(';').map(str::trim).filter(|file| !file.is_empty()) {
            let (name, list) =
                file.strip_suffix(']').and_then(|file| file.split_once('[')).unwrap_or((file, ""));
            // With no tags, it is the whole file but for the lines that mark its regions.
            let tags = list.strip_prefix("tags=").or(list.strip_prefix("tag=")).unwrap_or("**");
            let selection = Selection::Regions(tags.split(',').map(|tag| tag.trim().to_owned()).collect());
            let path = normalize(&folder.join(name.trim_start_matches('/')));
            let target = relative_path(at.file.path.parent().unwrap_or(Path::new("")), &path);
            line(self, &format!(".{name}"));
            line(self, &format!("[source,{}]", language(name)));
            let code = self.text(&target, &selection, &at);
            self.file_block(code.map(|code| reindented(Excerpt::whole(&code), 0)), directive);
        }
        line(self, "=====");
    }

    /// The last section of a guide, with the heading and links that Gradle's extension gives it.
    pub(super) fn include_invitation(&mut self, guide: &str, directive: Excerpt) {
        let (repository, guide) = ("https://github.com/gradle/guides", bindery_base::url::encode_path(guide));
        let words = format!(
            "To suggest a change, {repository}/issues/new?labels=in:{guide}[open an issue] \
             or edit {repository}/tree/master/subprojects/{guide}[the guide's source]."
        );
        for text in ["", "[.contribute]", "== Help improve this guide", "", &words] {
            self.parser.line(Excerpt::whole(&Expanded::generated(text, &directive.span())));
        }
    }
}

fn language(file: &str) -> &str {
    let extension = Path::new(file).extension().and_then(|extension| extension.to_str()).unwrap_or("txt");
    LANGUAGES.iter().find(|language| language.0 == extension).map_or(extension, |language| language.1)
}
