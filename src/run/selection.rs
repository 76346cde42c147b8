//! Which cases to run.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use glob::Pattern;
use serde::{Deserialize, Serialize};

use crate::scene::{Authority, Case, Contract, Suite, split_id};

/// Which cases to run. The default is all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Selection {
    /// Only cases whose id, scene or folder matches one of these globs.
    pub filters: Vec<String>,
    /// Only cases that cite a contract that matches one of these globs.
    pub contracts: Vec<String>,
    /// Only cases owed under one of these authorities.
    pub authorities: Vec<Authority>,
    /// Only cases that cite no contract that rests on decompiled XNA.
    pub clean_room: bool,
    /// Only cases with exactly these ids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ids: Option<BTreeSet<String>>,
    /// Only this one of several equal parts.
    #[serde(skip)]
    pub shard: Option<Shard>,
}

/// Something that was asked for holds no case, so a run could not say that it passed.
#[derive(Debug, thiserror::Error)]
#[error("no case is selected{}", .0.as_ref().map_or(String::new(), |by| format!(" by {by}")))]
pub struct NothingSelected(pub(crate) Option<String>);

/// A glob that also matches its own text: an id with brackets in it is no glob for itself.
pub struct Glob<'a>(pub &'a str, Option<Pattern>);

impl<'a> Glob<'a> {
    pub fn all(texts: &'a [String]) -> Vec<Self> {
        let texts = texts.iter().map(|text| text.trim_end_matches('/'));
        texts
            .map(|text| Self(text, Pattern::new(text).ok()))
            .collect()
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0 == name || self.1.as_ref().is_some_and(|glob| glob.matches(name))
    }

    /// Whether it matches this id, its scene or one of its folders.
    fn names(&self, id: &str) -> bool {
        let mut ends = id.match_indices(['/', '@']).map(|(end, _)| end);
        self.matches(id) || ends.any(|end| self.matches(&id[..end]))
    }

    fn is_cited_by(&self, case: &Case) -> bool {
        case.contracts.iter().any(|(id, _)| self.matches(id))
    }
}

impl Selection {
    /// The chosen cases, in order of id. Every path, filter and contract must select one.
    pub(crate) fn choose<'a>(&self, suite: &'a Suite) -> Result<Vec<&'a Case>, NothingSelected> {
        Ok(self.shard_of(&self.before_sharding(suite)?)?.collect())
    }

    /// This selection's shard of `all`.
    pub(super) fn shard_of<'a>(
        &self,
        all: &[&'a Case],
    ) -> Result<impl Iterator<Item = &'a Case>, NothingSelected> {
        let shard = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        if shard.index > all.len() {
            return Err(NothingSelected(Some(format!("shard {shard}"))));
        }
        // Dealing cases out in turn spreads each scene's, and so the slow ones, over all shards.
        Ok(all
            .iter()
            .copied()
            .skip(shard.index - 1)
            .step_by(shard.count))
    }

    /// The cases of all shards together.
    pub(crate) fn before_sharding<'a>(
        &self,
        suite: &'a Suite,
    ) -> Result<Vec<&'a Case>, NothingSelected> {
        let (filters, contracts) = (Glob::all(&self.filters), Glob::all(&self.contracts));
        let is_chosen = |case: &&Case| {
            (filters.is_empty() || filters.iter().any(|glob| glob.names(&case.id)))
                && (contracts.is_empty() || contracts.iter().any(|glob| glob.is_cited_by(case)))
                && self.is_admitted(case)
                && self.ids.as_ref().is_none_or(|ids| ids.contains(&case.id))
        };
        let chosen: Vec<_> = suite.cases.iter().filter(is_chosen).collect();

        let nothing = |by: String| Err(NothingSelected(Some(by)));
        for authority in &self.authorities {
            if let Err(unknown) = authority.check(&suite.own_authorities) {
                return nothing(format!("an {unknown}"));
            }
        }
        if let Some(Glob(text, _)) =
            (filters.iter()).find(|glob| !chosen.iter().any(|case| glob.names(&case.id)))
        {
            return nothing(format!("the filter `{text}`"));
        }
        if let Some(Glob(text, _)) =
            (contracts.iter()).find(|glob| !chosen.iter().any(|case| glob.is_cited_by(case)))
        {
            return nothing(format!("the contract `{text}`"));
        }
        if let Some(id) = self
            .ids
            .iter()
            .flatten()
            .find(|id| suite.case(id).is_none())
        {
            return nothing(format!("the id `{id}`"));
        }
        if self.ids.as_ref().is_some_and(BTreeSet::is_empty) {
            return nothing("the earlier results, in which none failed".into());
        }
        if chosen.is_empty() {
            return Err(NothingSelected(None));
        }
        // A list of ids says by itself what is wanted, and the paths only say where to look.
        let paths = suite
            .scopes
            .chunk_by(|a, b| a.name == b.name)
            .filter(|_| self.ids.is_none());
        for scopes in paths {
            if scopes
                .iter()
                .all(|scope| scope.among(&chosen).next().is_none())
            {
                return nothing(format!("`{}`", scopes[0].name));
            }
        }
        Ok(chosen)
    }

    /// Whether a case with this id would be chosen, if `suite` still had one.
    pub(super) fn would_choose(&self, suite: &Suite, id: &str) -> bool {
        // What it cited is not known, unless its scene has other cases.
        let sibling = suite.scene(split_id(id).0);
        let (filters, contracts) = (Glob::all(&self.filters), Glob::all(&self.contracts));
        let cites = |case| contracts.iter().any(|glob| glob.is_cited_by(case));
        self.ids.is_none()
            && (filters.is_empty() || filters.iter().any(|glob| glob.names(id)))
            && (contracts.is_empty() || sibling.is_some_and(cites))
            && sibling.is_none_or(|case| self.is_admitted(case))
    }

    fn is_admitted(&self, case: &Case) -> bool {
        (self.authorities.is_empty() || self.authorities.contains(&case.authority()))
            && (!self.clean_room || case.known_contracts().all(Contract::is_clean_room))
    }
}

/// One of several equal parts of a run, written `2/3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(super) index: usize,
    pub(super) count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected I/N with I from 1 to N, such as 1/3")
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
