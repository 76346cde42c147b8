//! What the user named: which suite, and which part of it.

use std::path::Path;
use std::sync::Arc;

use super::case::Case;

/// Where a suite's ids start from.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Root {
    #[default]
    Builtin,
    /// A folder, by its canonical path.
    Folder(Arc<Path>),
}

/// Some of a suite's ids.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Folder(String),
    Scene(String),
    /// The case, scene or folder with this id.
    Id(String),
}

impl Part {
    pub fn whole() -> Self {
        Self::Folder(String::new())
    }

    pub fn holds(&self, case_id: &str) -> bool {
        let (start, separators, may_be_whole): (_, &[char], _) = match self {
            Self::Folder(folder) if folder.is_empty() => return true,
            Self::Folder(folder) => (folder, &['/'], false),
            Self::Scene(scene) => (scene, &['@'], true),
            Self::Id(id) => (id, &['/', '@'], true),
        };
        case_id
            .strip_prefix(start)
            .is_some_and(|rest| rest.starts_with(separators) || (may_be_whole && rest.is_empty()))
    }

    /// Whether it may hold a case of this scene.
    pub fn overlaps_scene(&self, scene_id: &str) -> bool {
        self.holds(scene_id)
            || matches!(self, Self::Id(id) if Self::Scene(scene_id.into()).holds(id))
    }
}

/// A part of a suite that was asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Scope {
    /// The path or id, as it was given. One that spans several suites has a scope in each.
    pub name: String,
    pub root: Root,
    pub part: Part,
}

impl Scope {
    pub fn new(name: &str, root: Root, part: Part) -> Self {
        Self {
            name: name.to_owned(),
            root,
            part,
        }
    }

    /// Those of `cases`, which are in order of id, that it holds.
    pub fn among<'a, C: AsRef<Case>>(&'a self, cases: &'a [C]) -> impl Iterator<Item = &'a Case> {
        let (Part::Folder(start) | Part::Scene(start) | Part::Id(start)) = &self.part;
        let first = cases.partition_point(|case| case.as_ref().id < *start);
        (cases[first..].iter().map(AsRef::as_ref))
            .take_while(move |case| case.id.starts_with(start))
            .filter(|case| case.root == self.root && self.part.holds(&case.id))
    }
}

impl AsRef<Case> for Case {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// The two parts of a case's id: its scene's id, and its labels if it has any.
pub fn split_id(case_id: &str) -> (&str, Option<&str>) {
    match case_id.split_once('@') {
        Some((scene, labels)) => (scene, Some(labels)),
        None => (case_id, None),
    }
}

/// The first folder of a case's id, or nothing for a scene at the root.
pub fn area_of(case_id: &str) -> &str {
    let (scene, _) = split_id(case_id);
    scene.split_once('/').map_or("", |(area, _)| area)
}
