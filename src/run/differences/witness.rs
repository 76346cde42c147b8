//! Each case that was judged, in the form that the grouping works on.

use std::collections::HashMap;

use rayon::prelude::*;

use super::facts::{Book, Fact, Origin, Profile, Profiler};
use super::rules::{Tally, weights_by_fact};
use super::symptom::{Symptom, telling_failure};
use crate::judge::Status;
use crate::run::CaseResult;
use crate::scene::{Case, Suite, split_id};

/// Cases are profiled in parts of a fixed size, so that facts are numbered alike on any machine.
const PART: usize = 400;

/// A case that passed or failed.
#[derive(Clone)]
pub struct Witness<'a> {
    pub result: &'a CaseResult,
    /// What is true of it, as far as its failure if it has one. Sorted.
    pub facts: Vec<Fact>,
    /// How much it counts. The cases of one scene are much alike, so each of many counts for less.
    pub weight: f64,
    /// How many calls it takes to get that far, or steps if its scene is not at hand.
    pub size: usize,
    /// Why the reference throws, if the case fails where it should.
    pub refusal: Option<String>,
    /// Nothing if it passed.
    pub symptom: Option<Symptom>,
}

impl<'a> Witness<'a> {
    fn new(
        result: &'a CaseResult,
        case: Option<&Case>,
        weight: f64,
        profiler: &mut Profiler,
    ) -> Self {
        let failure = telling_failure(&result.outcome);
        let last = failure.map_or(u32::MAX, |failure| failure.step.number);
        let mut profile = match case.and_then(|case| case.plan().ok()) {
            Some(plan) => profiler.profile(&plan, last),
            None => Profile {
                facts: facts_of_id(result, profiler),
                refusal: None,
                calls: last as usize,
            },
        };
        for id in &result.contracts {
            let cites = profiler.fact(Origin::Contract, format_args!("{id}"));
            profile.facts.push(cites);
        }
        profile.facts.sort_unstable();
        profile.facts.dedup();
        let symptom = || Symptom::of(&result.outcome, profile.refusal.clone());
        Self {
            symptom: (!result.passed()).then(symptom),
            result,
            facts: profile.facts,
            weight,
            size: profile.calls,
            refusal: profile.refusal,
        }
    }

    pub fn has(&self, facts: &[Fact]) -> bool {
        (facts.iter()).all(|fact| self.facts.binary_search(fact).is_ok())
    }

    pub fn scene(&self) -> &'a str {
        self.result.scene()
    }

    /// What it is about: its contracts, or its scene if it cites none.
    pub fn subjects(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let contracts = self.result.contracts.iter().map(String::as_str);
        contracts.chain(self.result.contracts.is_empty().then_some(self.scene()))
    }
}

/// Everything that there is to go on.
pub struct Record<'a> {
    pub book: Book,
    pub failed: Vec<Witness<'a>>,
    pub passed: Vec<Witness<'a>>,
    pub has_scenes: bool,
    /// For each fact, the weight of the passing cases that have it.
    pub passing: Vec<f64>,
}

impl<'a> Record<'a> {
    pub fn new(results: &[&'a CaseResult], suite: Option<&Suite>) -> Self {
        let mut judged = results.to_vec();
        judged.retain(|result| result.outcome.status != Status::Unsupported);
        let mut scene_sizes: HashMap<&str, f64> = HashMap::new();
        for result in &judged {
            *scene_sizes.entry(result.scene()).or_default() += 1.0;
        }
        let cases = suite.iter().flat_map(|suite| &suite.cases);
        let cases: HashMap<_, _> = cases.map(|case| (&case.id, case)).collect();
        let parts = judged.par_chunks(PART).map(|part| {
            let mut profiler = Profiler::default();
            let witnesses = Vec::from_iter(part.iter().map(|result| {
                let weight = libm::pow(scene_sizes[result.scene()], -0.75);
                let case = cases.get(&result.id).copied();
                Witness::new(result, case, weight, &mut profiler)
            }));
            (witnesses, profiler.into_book())
        });
        let (mut book, mut failed, mut passed) = (Book::default(), Vec::new(), Vec::new());
        for (witnesses, own_book) in parts.collect::<Vec<_>>() {
            let numbers = book.take_in(&own_book);
            for mut witness in witnesses {
                (witness.facts.iter_mut()).for_each(|fact| *fact = numbers[fact.index()]);
                witness.facts.sort_unstable();
                match witness.symptom {
                    Some(_) => failed.push(witness),
                    None => passed.push(witness),
                }
            }
        }
        Self {
            passing: weights_by_fact(&Vec::from_iter(&passed), &book),
            has_scenes: suite.is_some(),
            book,
            failed,
            passed,
        }
    }

    /// Failing cases of this weight, against all the passing ones that have `fact`.
    pub fn tally(&self, fact: Fact, failed: f64) -> Tally {
        let passed = self.passing[fact.index()];
        Tally { failed, passed }
    }
}

fn facts_of_id(result: &CaseResult, profiler: &mut Profiler) -> Vec<Fact> {
    let (_, labels) = split_id(&result.id);
    let labels = labels.into_iter().flat_map(|labels| labels.split(','));
    let folder = result.area();
    let clues = labels.chain((!folder.is_empty()).then_some(folder));
    clues
        .map(|clue| profiler.fact(Origin::Id, format_args!("@{clue}")))
        .collect()
}
