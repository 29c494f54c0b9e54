//! Formulas as MathML.
//!
//! `math-core` does the typesetting. AsciiMath is first translated to LaTeX, and LaTeX is rewritten into
//! the part of it that the library reads.

mod asciimath;
mod asciimath_symbols;
mod labels;
mod latex;
mod macros;

use std::sync::LazyLock;
use std::thread;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use bindery_base::{guard, html};
use bindery_model::Notation;
pub use labels::{Labels, label_uses};

/// The most bytes in one formula, before and after its macros are expanded.
const MAX_LENGTH: usize = 64 << 10;
const MAX_NESTING: usize = 256;
const TOO_LONG: &str = "it exceeds the limit of 64 KiB, with its macros expanded";
const TOO_DEEP: &str = "it is nested past the limit of 256 levels";

/// One `<math>` element, or the reason why there is none.
pub fn to_mathml(source: &str, notation: Notation, display: bool) -> Result<String, String> {
    to_numbered_mathml(source, notation, display, &Labels::default())
}

/// The same as [`to_mathml`], but with the numbers of the document's equations.
pub fn to_numbered_mathml(
    source: &str,
    notation: Notation,
    display: bool,
    labels: &Labels,
) -> Result<String, String> {
    let source = source.trim();
    if source.len() > MAX_LENGTH {
        return Err(TOO_LONG.into());
    }
    let (latex, encoding) = match notation {
        Notation::Latex => (latex::simplify(source, labels)?, "application/x-tex"),
        Notation::AsciiMath => (latex::simplify(&asciimath::to_latex(source)?, labels)?, "text/x-asciimath"),
    };
    let mathml = typeset_with_room(&latex, display)?;
    if nesting(&mathml) > MAX_NESTING {
        return Err(TOO_DEEP.into());
    }
    let (start, body) = mathml.split_at(mathml.find('>').map_or(0, |end| end + 1));
    Ok(format!(
        "{start}<semantics><mrow>{}</mrow><annotation encoding=\"{encoding}\">{}</annotation></semantics></math>",
        body.trim_end_matches("</math>"),
        html::escape(source)
    ))
}

/// The library may recurse at every command or brace, with no limit, so a long formula gets its own stack.
fn typeset_with_room(latex: &str, display: bool) -> Result<String, String> {
    const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 128 << 10 } else { 8 << 10 };
    const SPARE_STACK: usize = 512 << 10;
    let stack = latex.matches(['\\', '{', '^', '_']).count() * STACK_PER_LEVEL;
    let work = || guard::quietly(|| typeset(latex, display));
    let outcome = if stack <= SPARE_STACK {
        work()
    } else {
        thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(stack + SPARE_STACK);
            let worker = builder.spawn_scoped(scope, work);
            worker.map_or_else(|error| Ok(Err(error.to_string())), |worker| worker.join().flatten())
        })
    };
    outcome.unwrap_or_else(|_| Err("the typesetting library failed on it".into()))
}

fn typeset(latex: &str, display: bool) -> Result<String, String> {
    static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
        let config = MathCoreConfig { allow_unreliable_rendering: true, ..MathCoreConfig::default() };
        LatexToMathML::new(config).expect("only macros can be refused, and there are none")
    });
    let display = if display { MathDisplay::Block } else { MathDisplay::Inline };
    match CONVERTER.convert_with_local_state(latex, display) {
        Ok(result) => Ok(result.mathml),
        Err(error) => {
            let mut message = error.error_message().trim_end_matches('.').to_owned();
            message.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
            let culprit = latex.get(error.0).map(str::trim).filter(|text| !message.contains(text));
            Err(culprit.map_or(message.clone(), |text| format!("{message}, at `{text}`")))
        }
    }
}

fn nesting(mathml: &str) -> usize {
    let tags = mathml.split('<').skip(1).filter_map(|tag| tag.split('>').next());
    let depths = tags.filter(|tag| !tag.ends_with('/')).scan(0_usize, |depth, tag| {
        *depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { *depth + 1 };
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

#[cfg(test)]
mod tests;
