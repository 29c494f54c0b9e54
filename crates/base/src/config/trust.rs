//! How far the command line trusts a site, and so which programs may run.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Trust {
    /// `--untrusted`
    Untrusted,
    #[default]
    Files,
    /// `--run-extensions`
    Programs,
}

/// Who picked a program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChosenBy {
    /// Bindery or the command line, as for `llvm-tblgen`, `dot` or `--run`.
    User,
    /// The site's own settings, as for an mdBook preprocessor.
    Site,
}

impl Trust {
    /// Ask this before starting any program. A refusal is the message to report.
    pub fn may_run(self, program: &str, chosen_by: ChosenBy) -> Result<(), String> {
        match (self, chosen_by) {
            (Trust::Untrusted, _) => {
                Err(format!("`{program}` is not run, since --untrusted forbids programs"))
            }
            (Trust::Files, ChosenBy::Site) => {
                Err(format!("`{program}` is named by the site, and runs only with --run-extensions"))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_level_of_trust_allows_more_programs() {
        let allowed =
            |trust: Trust| [ChosenBy::User, ChosenBy::Site].map(|by| trust.may_run("p", by).is_ok());
        assert_eq!(
            [Trust::Untrusted, Trust::Files, Trust::Programs].map(allowed),
            [[false, false], [true, false], [true, true]]
        );
    }
}
