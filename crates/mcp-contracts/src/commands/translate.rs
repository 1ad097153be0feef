use anyhow::Result;
use clap::Args;

use super::{Outcome, translation::Translation};
use crate::{output, subject::Subject, suggest};

#[derive(Args)]
pub(crate) struct Translate {
    /// A key, as `show` prints it; what a translation lacks is printed in the contract's language
    key: String,
    #[command(flatten)]
    translation: Translation,
}

impl Translate {
    pub(super) fn run(self, subject: Subject) -> Result<Outcome> {
        let subject = self.translation.apply(subject)?;
        let catalogue = subject.api.catalogue();
        let keys = catalogue.iter().map(|(key, _)| key);
        let text = catalogue.get(&self.key);
        output::print_lines([text.ok_or_else(|| suggest::unknown("key", &self.key, keys))?])?;
        Ok(Outcome::Clean)
    }
}
