//! `bindery explain`

use std::process::ExitCode;

use super::report;
use bindery_base::diagnostic::{Code, Fatal};

#[derive(clap::Args)]
pub struct Arguments {
    /// A code such as undefined-link; without one, all are listed
    code: Option<String>,
}

pub fn run(Arguments { code }: Arguments) -> Result<ExitCode, Fatal> {
    let text = match code {
        Some(name) => explanation(&name)?,
        None => Code::ALL.iter().copied().map(row).collect(),
    };
    report::print(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn row(code: Code) -> String {
    format!("{:<20} {:<8} {}\n", code.name(), code.default_level(), code.summary())
}

fn explanation(name: &str) -> Result<String, Fatal> {
    let code = Code::named(name).ok_or_else(|| {
        let help = Code::suggestion(name).unwrap_or("`bindery explain` lists them".into());
        Fatal::Usage(format!("`{name}` is not a diagnostic code; {help}"))
    })?;
    let mut text = format!("{name} ({} by default)\n\n{}\n", code.default_level(), code.explanation());
    if !code.is_fatal() {
        text += &format!(
            "\nTo change its level, set `{name}` to \"off\", \"warning\" or \"error\" in `[check]`.\n"
        );
    }
    Ok(text)
}
