//! A site's own shortcodes are not run. Those that may hide their body are known by their templates.

use std::sync::LazyLock;

use regex::Regex;

static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)<!--.*?-->|\{\{-?\s*/\*.*?\*/\s*-?\}\}").expect("a valid pattern"));
/// What makes one build of a site differ from another, or marks a body as not for readers.
static SWITCH: LazyLock<Regex> = LazyLock::new(|| {
    let names = concat!(
        r"(?i)Is(Production|Server|Development)|Environment|getenv|BuildDrafts|\.Draft|\bnow\b|site\.Param|\.Param\s",
        r#"|"(internal|private|draft|confidential)""#
    );
    Regex::new(names).expect("a valid pattern")
});

/// An `if`, `with` or `range` that is still open.
struct Block {
    /// It is run in some builds only.
    is_switched: bool,
    has_body: bool,
}

/// Whether the shortcode `name` may show less than Bindery would.
pub fn may_hide(name: &str, template: &str) -> bool {
    match name {
        // The built-in ones hide the same.
        "comment" | "conditional-text" => false,
        // A page that Hugo looks up is never a draft.
        "readfile" | "include" => template.contains("GetPage"),
        _ => may_hide_body(template),
    }
}

/// Whether the template takes a body, and does not print it in every build.
fn may_hide_body(template: &str) -> bool {
    let code = COMMENT.replace_all(template, "");
    let actions = code.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
    let mut open: Vec<Block> = Vec::new();
    // The variables that hold the body, and those that hold a switch.
    let (mut bodies, mut switches) = (vec![".Inner", ".InnerDeindent"], Vec::new());
    for action in actions.map(|action| action.trim_matches(['-', ' ', '\t', '\n'])) {
        let names_any = |names: &[&str]| {
            let mut words = action.split(|c: char| !c.is_alphanumeric() && !"$._".contains(c));
            words.any(|word| names.contains(&word) || names.contains(&word.trim_start_matches('$')))
        };
        let (has_body, is_switched) = (names_any(&bodies), SWITCH.is_match(action) || names_any(&switches));
        let mut words = action.split([' ', ':', '=', '(']);
        let first = words.next().unwrap_or("");
        let is_assignment = action[first.len()..].trim_start_matches([' ', ':']).starts_with('=');
        match first {
            "if" | "with" | "range" | "block" | "define" => open.push(Block { is_switched, has_body: false }),
            // Where the other branch printed the body, either branch will do.
            "else" => open.last_mut().into_iter().for_each(|block| {
                block.is_switched = block.is_switched && !block.has_body || is_switched;
            }),
            "end" => drop(open.pop()),
            _ if is_assignment => {
                bodies.extend(has_body.then_some(first));
                switches.extend(is_switched.then_some(first));
            }
            _ => {}
        }
        if has_body && !is_assignment && !matches!(first, "if" | "else") {
            if open.iter().all(|block| !block.is_switched) {
                return false;
            }
            open.iter_mut().for_each(|block| block.has_body = true);
        }
    }
    template.contains(".Inner")
}

#[cfg(test)]
mod tests {
    use super::may_hide_body;

    #[test]
    fn a_body_is_safe_only_if_every_build_prints_it() {
        for shown in [
            "<b>{{ .Get 0 }}</b>",
            "<div>{{ .Inner | markdownify }}</div>",
            "{{ with .Inner }}{{ . }}{{ end }}",
            "{{ if .Get \"open\" }}{{ $.Inner }}{{ end }}",
            "{{- $text := .InnerDeindent -}}{{ if site.Params.icon }}!{{ end }}{{ $text }}",
            "{{ if hugo.IsServer }}<b>{{ .Inner }}</b>{{ else }}{{ .Inner }}{{ end }}",
        ] {
            assert!(!may_hide_body(shown), "{shown}");
        }
        for hidden in [
            "{{ if not hugo.IsProduction }}{{ .Inner }}{{ end }}",
            "{{ if hugo.IsProduction }}{{ else }}{{ .Inner }}{{ end }}",
            "{{ $staff := .Site.Params.staff }}{{ if $staff }}{{ if true }}{{ .Inner }}{{ end }}{{ end }}",
            "{{ if ne (.Get 0) \"internal\" }}{{ .Inner }}{{ end }}",
            "{{ if .Inner }}{{ end }}",
            "{{ $_ := .Inner }}",
            "{{/* .Inner */}}",
            "<!-- {{ .Inner }} -->",
        ] {
            assert!(may_hide_body(hidden), "{hidden}");
        }
    }

    #[test]
    fn any_text_gets_an_answer() {
        let pieces =
            ["{{", "}}", "if ", "else", "end", ".Inner", "$é", ":=", "-", "/*", "<!--", "getenv", " "];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(!may_hide_body(&text) || text.contains(".Inner"), "{text}");
        }
    }
}
