//! `run`.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use super::backend::BackendArgs;
use super::baseline::BaselineArgs;
use super::error::CliError;
use super::outputs::{self, Kind};
use super::progress::RunProgress;
use super::reports::{ReportArgs, read_results};
use super::scenes::{SelectionArgs, warn_of_undefined_reads};
use super::{Scenes, Verdict, interrupt, output};
use crate::judge::Status;
use crate::report::terminal;
use crate::run::{BreachKind, CaseResult, Incomplete, Results, Runner};
use crate::scene::{Suite, path_text};

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    scenes: Scenes,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Only the cases that failed the run whose `--json` wrote this file.
    #[arg(long, value_name = "RESULTS")]
    failed: Option<PathBuf>,
    /// Stop once this many cases have failed.
    #[arg(long, value_name = "N", conflicts_with_all = ["update_baseline", "prune_baseline"])]
    max_failures: Option<NonZeroUsize>,
    #[command(flatten)]
    pub backend: BackendArgs,
    /// How many backends run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Give every case a fresh backend, for one that leaks state in silence.
    #[arg(long)]
    isolate: bool,
    #[command(flatten)]
    baseline: BaselineArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

impl Run {
    pub fn execute(mut self) -> Verdict {
        let mut runner = Runner {
            selection: self.selection.selection(),
            timeout: self.backend.timeout,
            isolate: self.isolate,
            max_failures: self.max_failures,
            ..Runner::default()
        };
        runner.jobs = self.jobs.unwrap_or(runner.jobs);
        if let Some(earlier) = self.failed.as_deref().map(read_results).transpose()? {
            runner.selection.ids = Some(failures(&earlier));
            if self.scenes.paths.is_empty() {
                self.scenes.paths = earlier.paths.iter().map(PathBuf::from).collect();
            }
        }
        let suite = self.scenes.load()?;
        runner.baseline = self.baseline.read()?.map(Arc::new);
        let cases = runner.selection.choose(&suite)?;
        self.check_outputs()?;
        warn_of_undefined_reads(&cases);

        let mut results = self.run(&runner, &suite)?;
        crate::audit::recognize(&mut results, &suite);
        let to_change = self.baseline.to_change();
        let update = to_change.map(|path| (path, self.baseline.change(path, &suite, &mut results)));
        // A file that cannot be written must not cost the user the others, or the report.
        let runs = std::slice::from_ref(&results);
        let written = self.reports.write(runs);
        let is_recorded = self.baseline.update_baseline && matches!(update, Some((_, Ok(_))));
        match is_recorded {
            true => output::print(&terminal::summary(&results))?,
            false => self.reports.print(&results)?,
        }
        self.reports.annotate(runs)?;
        if let Some((path, update)) = update {
            output::print(&terminal::update(
                &update?,
                &path_text(path),
                self.reports.detail(),
            ))?;
        }
        let breaches = results.gate.iter().flat_map(|gate| &gate.breaches);
        if is_recorded
            && breaches
                .into_iter()
                .any(|breach| breach.kind == BreachKind::StaleEntry)
        {
            output::print(
                "Entries that name no case are left, since one shard cannot tell a renamed case from one that is gone. Update without --shard.\n",
            )?;
        }
        written?;
        match results.incomplete {
            Some(Incomplete::Hangs) => Err(CliError::Usage(
                "the backend hangs, so the run was stopped".into(),
            )),
            _ => Ok(is_recorded || results.holds()),
        }
    }

    fn check_outputs(&self) -> Result<(), CliError> {
        let mut files =
            Vec::from_iter(self.baseline.to_change().map(|path| (path, Kind::Baseline)));
        let only_read = self
            .baseline
            .baseline
            .as_deref()
            .filter(|_| files.is_empty());
        let inputs: Vec<_> = only_read
            .into_iter()
            .chain(self.failed.as_deref())
            .collect();
        files.extend(self.reports.files());
        files.extend(
            self.backend
                .trace
                .as_deref()
                .map(|path| (path, Kind::Trace)),
        );
        outputs::check(&files, &inputs)
    }

    fn run(&self, runner: &Runner, suite: &Suite) -> Result<Results, CliError> {
        let launcher = self.backend.launcher()?;
        let mut progress = RunProgress::new(self.reports.all);
        let results = runner.run_watched(suite, launcher, interrupt::flag(), &mut |event| {
            progress.watch(event)
        })?;
        let isolate = self.isolate.then(|| "--isolate".to_owned());
        Ok(Results {
            in_library: false,
            paths: self
                .scenes
                .paths
                .iter()
                .map(|path| path_text(path))
                .collect(),
            run_arguments: self
                .backend
                .timeout_word()
                .into_iter()
                .chain(isolate)
                .collect(),
            backend_arguments: self.backend.words(),
            ..results
        })
    }
}

/// The cases that failed a run. With no baseline, being unsupported is no news, and is left out.
fn failures(results: &Results) -> BTreeSet<String> {
    let has_failed = |case: &&CaseResult| match &results.gate {
        Some(gate) => !gate.known.contains_key(&case.id),
        None => case.outcome.status != Status::Unsupported,
    };
    let cases = results
        .results
        .iter()
        .filter(|case| results.gates(case) && !case.passed());
    cases
        .filter(has_failed)
        .map(|case| case.id.clone())
        .collect()
}
