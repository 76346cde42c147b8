//! Results as text for insta, free of driver noise.

use std::collections::BTreeMap;

use super::observation::Observation;
use crate::judge::Status;
use crate::run::{CaseResult, Results};
use crate::scene::split_id;

fn listing(case: &CaseResult) -> String {
    let observations = case.outcome.failures.iter().map(Observation::without_noise);
    let lines: String = observations
        .map(|observation| format!("  {observation}\n"))
        .collect();
    format!("{} {}\n{lines}", case.outcome.status, case.id)
}

impl Results {
    /// What does not pass, and how: a short text for insta. Like a baseline, it leaves out tentative cases.
    pub fn snapshot(&self) -> String {
        let is_unsupported = |case: &&CaseResult| case.outcome.status == Status::Unsupported;
        let mut gating: Vec<_> = self
            .results
            .iter()
            .filter(|case| self.gates(case))
            .collect();
        gating.sort_by_key(|case| case.scene());
        let mut text = String::new();
        if gating.iter().all(is_unsupported) {
            text += "every case is unsupported\n";
            gating.clear();
        }
        for scene in gating.chunk_by(|a, b| a.scene() == b.scene()) {
            let (unsupported, others): (Vec<&CaseResult>, Vec<_>) =
                scene.iter().copied().partition(is_unsupported);
            let labels = unsupported.iter().filter_map(|case| split_id(&case.id).1);
            let labels = if others.is_empty() {
                String::new()
            } else {
                labels.map(|labels| format!(" @{labels}")).collect()
            };
            text.extend(
                unsupported
                    .first()
                    .map(|case| format!("unsupported {}{labels}\n", case.scene())),
            );
            text.extend(
                others
                    .into_iter()
                    .filter(|case| !case.passed())
                    .map(listing),
            );
        }
        text.extend(self.no_verdict());
        if text.is_empty() {
            "every case passes\n".to_owned()
        } else {
            text
        }
    }

    /// For each area, the verdict of every case, passing and tentative ones too, and how it failed.
    pub fn snapshots(&self) -> BTreeMap<String, String> {
        let mut areas: BTreeMap<String, String> = BTreeMap::new();
        for case in &self.results {
            let area = Some(case.area())
                .filter(|area| !area.is_empty())
                .unwrap_or("_root");
            *areas.entry(area.to_owned()).or_default() += &listing(case);
        }
        areas.extend(self.no_verdict().map(|why| ("_run".to_owned(), why)));
        areas
    }
}
