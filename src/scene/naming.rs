//! From the paths and ids on a command line to a suite.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::diagnostic::{Diagnostic, LoadError};
use super::discover::{self, Discovery};
use super::scope::{Part, Scope, split_id};
use super::suite::Suite;
use crate::api::form;

impl Suite {
    /// The scenes in these files and folders, and the cases with these ids. No name means the built-in suite.
    ///
    /// An id is looked for under the paths beside it, which it then narrows. Otherwise it is a file's
    /// path without `.toml`, or else it is looked for in the built-in suite, which is `builtin` as a whole.
    pub(crate) fn named(names: &[PathBuf]) -> Result<Self, LoadError> {
        Self::default().with_names(names)
    }

    /// The same, for scenes that may have blanks in place of their expectations.
    pub(crate) fn drafts(names: &[PathBuf]) -> Result<Self, LoadError> {
        let empty = Self {
            is_draft: true,
            ..Self::default()
        };
        empty.with_names(names)
    }

    fn with_names(self, names: &[PathBuf]) -> Result<Self, LoadError> {
        if names.is_empty() {
            return Self::builtin();
        }
        let is_path = |name: &&PathBuf| {
            name.symlink_metadata().is_ok() || name.extension().is_some_and(|end| end == "toml")
        };
        let (paths, ids): (Vec<_>, Vec<_>) = names.iter().partition(is_path);
        let mut suite = self.with_paths(paths)?;
        if ids.is_empty() {
            return Ok(suite);
        }
        let (mut narrowed, mut elsewhere) = (Vec::new(), Discovery::default());
        for id in ids {
            let id = id.to_string_lossy();
            let part = Part::Id(id.trim_end_matches('/').to_owned());
            let holder = suite.cases.iter().find(|case| part.holds(&case.id));
            match holder {
                Some(case) => narrowed.push(Scope::new(&id, case.root.clone(), part)),
                None => elsewhere.add_id(&id, part),
            }
        }
        if !narrowed.is_empty() {
            // A path that none of the ids falls under is still wanted whole.
            let is_narrowed = |scope: &Scope| {
                (scope.among(&suite.cases))
                    .any(|case| narrowed.iter().any(|id| id.part.holds(&case.id)))
            };
            let whole: Vec<_> = suite
                .scopes
                .iter()
                .filter(|scope| !is_narrowed(scope))
                .cloned()
                .collect();
            suite.scopes = [whole, narrowed].concat();
        }
        let suite = suite.with(elsewhere)?;
        suite.keep_only_named()
    }

    /// One area of the built-in suite.
    pub(crate) fn builtin_area(area: &str) -> Result<Self, LoadError> {
        let mut found = Discovery::default();
        found.add_builtin(area, Part::Folder(area.to_owned()));
        Self::default().with(found)
    }

    fn keep_only_named(mut self) -> Result<Self, LoadError> {
        let mut named = BTreeSet::new();
        for scope in &self.scopes {
            let mut ids = scope
                .among(&self.cases)
                .map(|case| case.id.clone())
                .peekable();
            if let (None, Part::Id(id)) = (ids.peek(), &scope.part) {
                return Err(
                    unknown(&scope.name, id, self.cases.iter().map(|case| &*case.id)).into(),
                );
            }
            named.extend(ids);
        }
        self.cases.retain(|case| named.contains(&case.id));
        Ok(self)
    }
}

impl Discovery {
    fn add_id(&mut self, id: &str, part: Part) {
        let (scene, labels) = split_id(id);
        let file = PathBuf::from(format!("{scene}.toml"));
        if file.is_file() {
            self.add_path(id, &file, labels);
        } else if id == "builtin" {
            self.add_builtin(id, Part::whole());
        } else if id.is_empty() || !self.add_builtin(id, part) {
            let scenes = discover::builtin().scenes;
            let known: Vec<_> = scenes
                .keys()
                .map(|path| discover::scene_id(Path::new(path)))
                .collect();
            self.problems
                .push(unknown(id, scene, known.iter().map(String::as_str)));
        }
    }
}

fn unknown<'a>(name: &str, id: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    let message = format!(
        "cannot read this as a path, and it is an {}",
        form::unknown("id", id, known)
    );
    Diagnostic::of_file(name, None, message)
}
