//! `show`.

use std::path::PathBuf;

use super::backend::BackendArgs;
use super::error::CliError;
use super::outputs::{self, Kind};
use super::scenes::{SelectionArgs, expanded, warn_of_undefined_reads};
use super::{Verdict, output};
use crate::judge::Status;
use crate::report::show::{enlarged_png, png, show};
use crate::report::text::indented;
use crate::run::transcript::Transcript;
use crate::scene::Suite;

#[derive(clap::Args)]
pub struct Show {
    /// A scene's file, or the id of a scene or case, after the path of its suite if that is not the built-in one.
    #[arg(required = true, value_name = "PATH|ID")]
    names: Vec<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Save the last frame of the one case chosen, enlarged.
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Do not enlarge the saved frame.
    #[arg(long, requires = "png")]
    actual_size: bool,
    #[command(flatten)]
    pub backend: BackendArgs,
}

impl Show {
    pub fn execute(self) -> Verdict {
        let suite = Suite::drafts(&expanded(&self.names))?;
        let cases = self.selection.selection().choose(&suite)?;
        if let ([first, _, ..], Some(_)) = (&cases[..], &self.png) {
            let id = &first.id;
            return Err(CliError::Usage(format!(
                "--png saves one case; choose it by its id, such as `{id}`"
            )));
        }
        let trace = self
            .backend
            .trace
            .as_deref()
            .map(|path| (path, Kind::Trace));
        let picture = self.png.as_deref().map(|path| (path, Kind::Png));
        let images = Vec::from_iter(cases.iter().take(1).flat_map(|case| case.images()));
        outputs::check(&Vec::from_iter(trace.into_iter().chain(picture)), &images)?;
        let launcher = self.backend.launcher()?;
        let mut all_passed = true;
        for case in cases {
            let mut backend = launcher.launch()?;
            let transcript = Transcript::record(case, &mut *backend)?;
            output::print(&(show(case, &transcript) + "\n"))?;
            warn_of_undefined_reads(&[case]);
            all_passed &= transcript.outcome.status == Status::Pass;
            if !transcript.outcome.status.is_fatal()
                && let Err(abort) = backend.finish()
            {
                output::print(
                    &(indented("", &abort.to_string()) + &indented("  log | ", &backend.log())),
                )?;
                all_passed = false;
            }
            if let Some(path) = &self.png {
                let frame = (transcript.last_frame.or(transcript.closing_frame))
                    .ok_or_else(|| CliError::Usage("the case gave no frame to save".into()))?;
                output::write_rendered(
                    path,
                    if self.actual_size {
                        png(&frame)
                    } else {
                        enlarged_png(&frame)
                    },
                )?;
            }
        }
        Ok(all_passed)
    }
}
