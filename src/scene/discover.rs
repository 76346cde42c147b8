//! Finding scene files, and the suite that each belongs to.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::diagnostic::Diagnostic;
use super::paths::path_text;
use super::scope::{Part, Root, Scope};
use super::source::Location;

const SUITE_FILE: &str = "_suite.toml";
const CONTRACTS_FILE: &str = "_contracts.toml";
const OTHER_TOOLS_FILES: [&str; 12] = [
    "Cargo.toml",
    "clippy.toml",
    "rustfmt.toml",
    "rust-toolchain.toml",
    "deny.toml",
    "Cross.toml",
    "pyproject.toml",
    "ruff.toml",
    "taplo.toml",
    "typos.toml",
    "book.toml",
    "mise.toml",
];

/// The files of one suite that were asked for.
#[derive(Default)]
pub struct SuiteFiles {
    pub root: Root,
    pub settings: Option<Location>,
    pub contracts: Vec<Location>,
    /// Each scene by its path from the root.
    pub scenes: BTreeMap<PathBuf, Location>,
}

/// What has been found so far.
#[derive(Default)]
pub struct Discovery {
    pub suites: BTreeMap<Root, SuiteFiles>,
    pub scopes: Vec<Scope>,
    pub problems: Vec<Diagnostic>,
    /// What was passed over that the user might have taken for a scene.
    pub notes: Vec<String>,
}

/// A scene's id: its path from the root, with `/` between folders and without `.toml`.
pub fn scene_id(from_root: &Path) -> String {
    path_text(&from_root.with_extension(""))
}

pub fn builtin() -> SuiteFiles {
    let mut files = SuiteFiles {
        settings: Some(Location::Builtin(SUITE_FILE.into())),
        ..SuiteFiles::default()
    };
    for path in Location::builtin_paths() {
        if path.ends_with(CONTRACTS_FILE) {
            files.contracts.push(Location::Builtin(path.into()));
        } else if is_toml(path) && !path.iter().any(|part| is_private(part.as_ref())) {
            files
                .scenes
                .insert(path.into(), Location::Builtin(path.into()));
        }
    }
    files
}

/// Whether a file has `steps`, and so is meant as a scene whatever else is wrong with it.
fn has_steps(text: &str) -> bool {
    const PADDING: [char; 6] = [' ', '\t', '\u{feff}', '\0', '"', '\''];
    let mut is_top_level = true;
    text.lines().any(|line| {
        let start = line.chars().filter(|letter| !PADDING.contains(letter));
        let start: String = start.take("[[steps]]".len()).collect();
        is_top_level &= !start.starts_with('[');
        start == "[[steps]]" || (is_top_level && start.starts_with("steps="))
    })
}

impl Discovery {
    /// Adds the built-in scenes that hold `part`. Says whether there are any.
    pub fn add_builtin(&mut self, name: &str, part: Part) -> bool {
        let mut all = builtin();
        let mut scenes = std::mem::take(&mut all.scenes);
        scenes.retain(|path, _| part.overlaps_scene(&scene_id(path)));
        if scenes.is_empty() {
            return false;
        }
        let suite = self.suites.entry(Root::Builtin).or_insert(all);
        suite.scenes.extend(scenes);
        self.scopes.push(Scope::new(name, Root::Builtin, part));
        true
    }

    /// Adds the scenes under `path`. With `labels`, it is a scene of which only that case is wanted.
    pub fn add_path(&mut self, name: &str, path: &Path, labels: Option<&str>) {
        if let Err(error) = self.try_path(name, path, labels) {
            let message = format!("cannot read this path: {error}");
            self.problems
                .push(Diagnostic::of_file(path_text(path), None, message));
        }
    }

    fn try_path(&mut self, name: &str, path: &Path, labels: Option<&str>) -> io::Result<()> {
        let is_folder = path.metadata()?.is_dir();
        if !is_folder && (path.ends_with(SUITE_FILE) || path.ends_with(CONTRACTS_FILE)) {
            // A shell's `*.toml` names these, and they are read with the scenes beside them.
            self.notes
                .push(format!("{name} holds settings, and is not run as a scene"));
            return Ok(());
        }
        let (folder, scenes) = match is_folder {
            true => (path, self.scenes_in(path)),
            false => (path.parent().unwrap_or(path), vec![path.to_owned()]),
        };
        let real_folder: Arc<Path> = Path::new(".").join(folder).canonicalize()?.into();
        if scenes.is_empty() {
            let root = Root::Folder(Arc::clone(&real_folder));
            self.scopes.push(Scope::new(name, root, Part::whole()));
        }
        let mut marked_roots = BTreeMap::new();
        for scene in scenes {
            let real = real_folder.join(scene.trim_prefix(folder));
            let marked_root: &Option<Arc<Path>> = marked_roots
                .entry(real.parent().map(Path::to_owned))
                .or_insert_with(|| marked_root(&real));
            let root = marked_root.as_ref().unwrap_or(&real_folder);
            let key = Root::Folder(Arc::clone(root));
            if !self.suites.contains_key(&key) {
                // A lone file's folder could be anything, such as a home folder, so it is not searched.
                let is_searched = marked_root.is_some() || is_folder;
                let files = SuiteFiles {
                    root: key.clone(),
                    settings: (marked_root.as_ref())
                        .map(|root| Location::Disk(root.join(SUITE_FILE))),
                    contracts: self.contracts_in(root, is_searched),
                    scenes: BTreeMap::new(),
                };
                self.suites.insert(key.clone(), files);
            }
            let from_root = real.trim_prefix(root).to_owned();
            let part = match (is_folder, labels) {
                (true, _) => {
                    let below = real_folder.strip_prefix(root);
                    Part::Folder(below.map(path_text).unwrap_or_default())
                }
                (false, None) => Part::Scene(scene_id(&from_root)),
                (false, Some(labels)) => Part::Id(format!("{}@{labels}", scene_id(&from_root))),
            };
            if let Some(suite) = self.suites.get_mut(&key) {
                (suite.scenes.entry(from_root)).or_insert(Location::Disk(scene));
            }
            let scope = Scope::new(name, key, part);
            if self.scopes.last() != Some(&scope) {
                self.scopes.push(scope);
            }
        }
        Ok(())
    }

    fn scenes_in(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut scenes = self.walk(folder, usize::MAX, |path| {
            is_toml(path) && !is_private(path)
        });
        scenes.retain(|path| {
            let below = path.ancestors().take_while(|above| *above != folder);
            let may_be_other = is_other_tools(path) || below.into_iter().any(is_beside_cargo);
            // What cannot be read is kept, so that loading says why.
            !may_be_other
                || Location::Disk(path.clone())
                    .read()
                    .map_or(true, |bytes| has_steps(&String::from_utf8_lossy(&bytes)))
        });
        scenes
    }

    fn contracts_in(&mut self, root: &Path, is_searched: bool) -> Vec<Location> {
        // Of what cannot be read here, only contracts matter: the scenes asked for are walked apart.
        let mut search = Self::default();
        let depth = if is_searched { usize::MAX } else { 1 };
        let found = search.walk(root, depth, |path| path.ends_with(CONTRACTS_FILE));
        let unread = search.problems.into_iter();
        self.problems
            .extend(unread.filter(|problem| problem.path.ends_with(CONTRACTS_FILE)));
        found.into_iter().map(Location::Disk).collect()
    }

    fn walk(&mut self, folder: &Path, depth: usize, wanted: fn(&Path) -> bool) -> Vec<PathBuf> {
        let is_skipped = |entry: &DirEntry| {
            let path = entry.path();
            entry.depth() > 0
                && entry.file_type().is_dir()
                && (is_private(path) || is_build_output(path))
        };
        let entries = WalkDir::new(folder).max_depth(depth).follow_links(true);
        let mut found = Vec::new();
        for entry in entries.into_iter().filter_entry(|entry| !is_skipped(entry)) {
            match entry {
                Ok(entry) if !entry.file_type().is_dir() && wanted(entry.path()) => {
                    found.push(entry.into_path())
                }
                Ok(_) => {}
                Err(error) => self.unreadable(error.path().unwrap_or(folder), &error, wanted),
            }
        }
        found
    }

    fn unreadable(&mut self, path: &Path, error: &walkdir::Error, wanted: fn(&Path) -> bool) {
        // A link back to a folder above hides nothing.
        let Some(cause) = error
            .io_error()
            .filter(|_| wanted(path) || !is_private(path))
        else {
            return;
        };
        let may_be_folder = path.extension().is_none()
            && matches!(
                cause.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied
            );
        let message = format!("cannot read this path: {cause}");
        if wanted(path) || may_be_folder || !path.is_symlink() {
            self.problems
                .push(Diagnostic::of_file(path_text(path), None, message));
        } else {
            self.notes.push(format!("{}: {message}", path_text(path)));
        }
    }
}

fn marked_root(scene: &Path) -> Option<Arc<Path>> {
    let mut above = scene.ancestors().skip(1);
    let root = above.find(|above| above.join(SUITE_FILE).symlink_metadata().is_ok());
    root.map(Arc::from)
}

/// Whether this is a `target` folder that may be Cargo's, an area of scenes, or both.
fn is_beside_cargo(path: &Path) -> bool {
    path.ends_with("target") && path.with_file_name("Cargo.toml").exists()
}

/// Whether this is a folder that Cargo made. It is large, and may hold copies of the scenes.
fn is_build_output(path: &Path) -> bool {
    let is_cargos = |target: &Path| is_beside_cargo(target) && target.join("CACHEDIR.TAG").exists();
    path.parent().is_some_and(is_cargos)
}

fn is_private(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(['_', '.']))
}

fn is_other_tools(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| OTHER_TOOLS_FILES.iter().any(|other| name == *other))
}

fn is_toml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}
