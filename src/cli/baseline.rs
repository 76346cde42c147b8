//! The arguments about a baseline, and changing its file safely.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::error::CliError;
use super::{output, outputs};
use crate::run::{Baseline, Results, Update};
use crate::scene::{LoadError, Suite};

#[derive(clap::Args)]
pub struct BaselineArgs {
    /// Fail only where results depart from this file of known failures.
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Make the baseline say what the selected cases do now.
    #[arg(long, requires = "baseline")]
    pub update_baseline: bool,
    /// Remove from the baseline what no longer fails, and add nothing.
    #[arg(long, requires = "baseline", conflicts_with = "update_baseline")]
    prune_baseline: bool,
}

pub fn read(path: &Path) -> Result<Baseline, CliError> {
    if !path.exists() {
        let path = path.display();
        return Err(CliError::Usage(format!(
            "there is no baseline at {path}; make one with `run --update-baseline`"
        )));
    }
    Ok(Baseline::read(path).map_err(LoadError::from)?)
}

impl BaselineArgs {
    pub fn read(&self) -> Result<Option<Baseline>, CliError> {
        self.baseline
            .as_deref()
            .map(|path| self.read_or_start(path))
            .transpose()
    }

    fn read_or_start(&self, path: &Path) -> Result<Baseline, CliError> {
        match self.update_baseline && !path.exists() {
            true => Ok(Baseline::parse(path, "").map_err(LoadError::from)?),
            false => read(path),
        }
    }

    /// The file, if it is to be changed.
    pub fn to_change(&self) -> Option<&Path> {
        self.baseline
            .as_deref()
            .filter(|_| self.update_baseline || self.prune_baseline)
    }

    /// Changes the file at `path`, and holds `results` to what it then says.
    pub fn change(
        &self,
        path: &Path,
        suite: &Suite,
        results: &mut Results,
    ) -> Result<Update, CliError> {
        let _lock = Lock::take(path).map_err(CliError::writing(path))?;
        // Another shard, or an editor, may have changed the file during the run.
        let mut baseline = self.read_or_start(path)?;
        let before = baseline.text();
        let edit = if self.prune_baseline {
            Baseline::prune
        } else {
            Baseline::update
        };
        let update = edit(&mut baseline, suite, results).map_err(|source| CliError::Update {
            path: path.into(),
            source: Box::new(source),
        })?;
        if baseline.text() != before {
            output::write_file(path, baseline.text().as_bytes())?;
        }
        baseline.hold(suite, results);
        results
            .gate
            .iter_mut()
            .for_each(|gate| gate.baseline = None);
        Ok(update)
    }
}

/// Keeps other processes from updating a file. The file itself is replaced, so one beside it is locked.
struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    fn take(file: &Path) -> io::Result<Self> {
        let mut path = outputs::real(file).into_os_string();
        path.push(".spritespec-lock");
        // Windows cannot lock a file that is open only for appending.
        let mut options = File::options();
        options.write(true).create(true).truncate(false);
        loop {
            let lock = output::patiently(|| options.open(&path))?;
            lock.lock()?;
            // The holder before may have deleted the file that is now locked.
            let held = Handle::from_file(lock)?;
            if Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(Self {
                    path: path.into(),
                    _held: held,
                });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}
