//! Finding the few facts that failing cases have in common and passing cases lack.
//!
//! A rule is scored by how much likelier the verdicts are if the cases that it covers fail at a
//! rate of their own, less a price for each fact, since among thousands some fit by chance. So a
//! lone defect gets one broad rule, while among many defects only a precise rule stands out.

use super::facts::{Book, Fact, Origin};
use super::witness::Witness;

const MOST_FACTS: usize = 3;
/// How many of the best single facts are tried with more.
const TRIES: usize = 4;
/// A rule is precise if this share of its cases fail.
const PRECISE: f64 = 0.75;
/// Any other must cover this share of the failures, and more by the rate at which cases fail outside
/// it. Else it is likely to be a mere neighbourhood of several defects.
const BROAD: f64 = 0.3;
/// Scattered defects seldom fail more than this share of cases, so a higher one has a common cause.
const BACKGROUND: f64 = 0.25;

/// What a fact must add to the log-likelihood to be believed.
fn price(origin: Origin) -> f64 {
    match origin {
        Origin::Contract => 1.0,
        Origin::Draw => 3.0,
        Origin::Call | Origin::Id => 3.5,
        Origin::Detail => 4.5,
        Origin::Usual => 6.0,
    }
}

/// Facts that together go with failing. There are none if nearly everything fails.
#[derive(Clone, Debug)]
pub struct Rule {
    pub facts: Vec<Fact>,
    covered: Tally,
    score: f64,
}

/// The weights of some failing and passing cases.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub failed: f64,
    pub passed: f64,
}

impl Tally {
    /// The share that fail.
    pub fn rate(self) -> f64 {
        self.failed / (self.failed + self.passed).max(f64::MIN_POSITIVE)
    }

    /// The log-likelihood of these verdicts, at the rate up to `highest` that fits them best.
    fn fit(self, highest: f64) -> f64 {
        let rate = self.rate().min(highest);
        let term = |weight: f64, chance: f64| match weight > 1e-9 {
            true => weight * libm::log(chance),
            false => 0.0,
        };
        term(self.failed, rate) + term(self.passed, 1.0 - rate)
    }
}

/// The passing cases that failing ones are compared with.
pub struct Contrast<'a> {
    book: &'a Book,
    passed: Vec<&'a Witness<'a>>,
    weight: f64,
    weights: Vec<f64>,
}

impl<'a> Contrast<'a> {
    pub fn new(book: &'a Book, passed: Vec<&'a Witness<'a>>) -> Self {
        Self {
            weight: weight(&passed),
            weights: weights_by_fact(&passed, book),
            book,
            passed,
        }
    }

    /// The rule of `allowed` facts that best accounts for some of `failed`, if any is worth its
    /// price. They are what is left of failures that weighed `total`.
    pub fn best_rule(
        &self,
        failed: &[&Witness],
        total: f64,
        allowed: &dyn Fn(Fact) -> bool,
    ) -> Option<Rule> {
        let search = Search {
            book: self.book,
            allowed,
            all: Tally {
                failed: weight(failed),
                passed: self.weight,
            },
        };
        let mut rules = search.extensions(&[], failed, &self.weights);
        rules.sort_by(|a, b| b.score.total_cmp(&a.score));
        let tried = rules.iter().take(TRIES).cloned();
        let narrowed = Vec::from_iter(tried.map(|rule| search.narrow(rule, failed, &self.passed)));
        rules.extend(narrowed);
        rules.push(search.rule(Vec::new(), search.all));
        rules.retain(|rule| {
            let is_contract = |fact: &Fact| self.book.origin(*fact) == Origin::Contract;
            let broad = BROAD + search.rest(rule.covered).rate();
            let is_apt = rule.covered.rate() >= PRECISE
                || rule.facts.iter().any(is_contract)
                || (rule.covered.failed >= broad * total && !rule.facts.is_empty());
            is_apt && rule.score > 0.0
        });
        best(rules)
    }
}

struct Search<'a> {
    book: &'a Book,
    allowed: &'a dyn Fn(Fact) -> bool,
    all: Tally,
}

impl Search<'_> {
    /// Adds facts to a rule for as long as that improves it.
    fn narrow(&self, rule: Rule, failed: &[&Witness], passed: &[&Witness]) -> Rule {
        if rule.facts.len() == MOST_FACTS || rule.covered.passed == 0.0 {
            return rule;
        }
        let (failed, passed) = (having(failed, &rule.facts), having(passed, &rule.facts));
        let passing = weights_by_fact(&passed, self.book);
        match best(self.extensions(&rule.facts, &failed, &passing)) {
            Some(best) if best.score > rule.score => self.narrow(best, &failed, &passed),
            _ => rule,
        }
    }

    /// Every rule that is `facts` and one more. `failed` and `passing` are what `facts` cover.
    fn extensions(&self, facts: &[Fact], failed: &[&Witness], passing: &[f64]) -> Vec<Rule> {
        let failing = weights_by_fact(failed, self.book);
        let candidates = self.book.facts().filter(|fact| failing[fact.index()] > 0.0);
        let rules = candidates.filter(|fact| (self.allowed)(*fact)).map(|fact| {
            let (failed, passed) = (failing[fact.index()], passing[fact.index()]);
            self.rule([facts, &[fact]].concat(), Tally { failed, passed })
        });
        rules.collect()
    }

    fn rest(&self, covered: Tally) -> Tally {
        Tally {
            failed: self.all.failed - covered.failed,
            passed: self.all.passed - covered.passed,
        }
    }

    fn rule(&self, facts: Vec<Fact>, covered: Tally) -> Rule {
        let rest = self.rest(covered);
        let gain = match covered.rate() > rest.rate().min(BACKGROUND) {
            true => covered.fit(1.0) + rest.fit(BACKGROUND) - self.all.fit(BACKGROUND),
            false => 0.0,
        };
        let prices = facts.iter().map(|fact| price(self.book.origin(*fact)));
        Rule {
            // Saying "everything" costs as much as naming a contract, and loses a tie with one.
            score: gain - prices.sum::<f64>().max(1.0),
            facts,
            covered,
        }
    }
}

/// The first of the best.
fn best(rules: Vec<Rule>) -> Option<Rule> {
    (rules.into_iter()).min_by(|a, b| b.score.total_cmp(&a.score))
}

fn having<'a, 'b>(cases: &[&'a Witness<'b>], facts: &[Fact]) -> Vec<&'a Witness<'b>> {
    let cases = cases.iter().copied();
    cases.filter(|case| case.has(facts)).collect()
}

pub fn weight(cases: &[&Witness]) -> f64 {
    cases.iter().map(|case| case.weight).sum()
}

/// For each fact, the weight of the cases that have it.
pub fn weights_by_fact(cases: &[&Witness], book: &Book) -> Vec<f64> {
    let mut weights = vec![0.0; book.len()];
    for case in cases {
        for fact in &case.facts {
            weights[fact.index()] += case.weight;
        }
    }
    weights
}
