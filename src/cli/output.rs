//! Printing, and writing files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use super::error::CliError;
use crate::report::text::inert;

/// Prints text for a person to standard output.
pub fn print(text: &str) -> Result<(), CliError> {
    write_out(anstream::stdout().lock(), inert(text).as_bytes())
}

/// Prints text that a program reads.
pub fn print_verbatim(bytes: &[u8]) -> Result<(), CliError> {
    write_out(io::stdout().lock(), bytes)
}

/// A reader that has gone, as `head` does, changes no verdict.
fn write_out(mut output: impl Write, bytes: &[u8]) -> Result<(), CliError> {
    match output.write_all(bytes).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(CliError::writing(Path::new("standard output"))(error))
        }
        _ => Ok(()),
    }
}

pub fn complain(text: &str) {
    anstream::stderr().write_all(inert(text).as_bytes()).ok();
}

/// Keeps an interrupt from ending the process in the middle of a write.
pub fn hold_writes() -> MutexGuard<'static, ()> {
    static WRITING: Mutex<()> = Mutex::new(());
    WRITING.lock()
}

/// Replaces a file in one step, so that it is never seen half written.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<(), CliError> {
    let write = || -> io::Result<()> {
        let existing = fs::metadata(path).ok();
        if is_stream(path) {
            // A pipe or a device such as /dev/stdout is written to, never replaced.
            return open(path)?.write_all(contents);
        }
        let _uninterrupted = hold_writes();
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut draft = tempfile::Builder::new()
            .make_in(folder_of(&target), |draft| fs::File::create_new(draft))?;
        draft.write_all(contents)?;
        if let Some(metadata) = existing {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.persist(target)?;
        Ok(())
    };
    patiently(write).map_err(CliError::writing(path))
}

/// Repeats for a few seconds what Windows refuses. It will not replace a file that another program
/// has open, such as a virus scanner or another shard, nor open one that is being deleted.
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const SHARING_VIOLATION: i32 = 32;
    let is_busy = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for _ in 0..100 {
        match attempt() {
            Err(error) if cfg!(windows) && is_busy(&error) => {
                std::thread::sleep(Duration::from_millis(30));
            }
            result => return result,
        }
    }
    attempt()
}

/// Writes what a serializer or encoder gave. Its failure is a failure to write the file.
pub fn write_rendered(
    path: &Path,
    rendered: Result<impl AsRef<[u8]>, impl std::error::Error + Send + Sync + 'static>,
) -> Result<(), CliError> {
    let contents = rendered
        .map_err(io::Error::other)
        .map_err(CliError::writing(path))?;
    write_file(path, contents.as_ref())
}

/// Opens a file to write from its start. A device cannot be emptied first.
pub fn open(path: &Path) -> io::Result<fs::File> {
    let is_file = !is_stream(path);
    (fs::File::options()
        .write(true)
        .create(is_file)
        .truncate(is_file))
    .open(path)
}

/// Whether this is a pipe or a device, such as /dev/stdout or Windows' NUL.
pub fn is_stream(path: &Path) -> bool {
    let is_windows_device = |whole: PathBuf| whole.to_string_lossy().starts_with(r"\\.\");
    std::path::absolute(path).is_ok_and(is_windows_device)
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.is_empty())
        .unwrap_or(Path::new("."))
}
