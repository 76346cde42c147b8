use rayon::prelude::*;

use super::oracle::Oracle;
use super::scope::Scope;
use super::*;
use crate::api::{Call, Feature, Named, Script, wire_value};
use crate::audit::generated::{self, Rehearsal};
use crate::audit::{faults, variation};

fn everything() -> Scope {
    Scope::new(Feature::ALL.iter().copied().collect(), &[])
}

/// The part of a case that is judged.
fn judged(draft: &draft::Draft) -> Option<Script> {
    let script = &draft.plan()?.script;
    let replies = everything().replies(script, &mut variation::plain_reference());
    Some(script.prefix(replies.len()))
}

#[test]
fn every_case_is_valid_and_together_they_draw_with_every_family_of_calls() {
    let (mut used, mut text) = (BTreeSet::new(), String::new());
    for case in 0..400 {
        let draft = generate::draft(1, case, &everything());
        let script = judged(&draft).unwrap_or_else(|| panic!("{}", draft.text("invalid")));
        let calls: Vec<_> = script.calls().collect();
        let is_read = |call: &&Call| matches!(call, Call::ReadPixels(_));
        for call in calls[..calls.iter().rposition(is_read).unwrap_or(0)]
            .iter()
            .take(200)
        {
            used.extend(call.needs());
            text += &wire_value(call).to_string();
        }
    }
    use Feature::*;
    let wanted = [
        Msaa,
        MultipleTargets,
        Formats,
        CompressedFormats,
        FloatFormats,
        DataRegions,
        TargetMipmaps,
        Streams,
        DeviceReset,
        VertexTextures,
        SlotEffects,
        Lines,
        DrawRanges,
    ];
    assert_eq!(wanted.iter().find(|feature| !used.contains(feature)), None);
    let words = [
        "WireFrame",
        "MinLinearMagPoint",
        "MinPointMagLinear",
        "\"slot\":15",
    ];
    assert_eq!(words.iter().find(|word| !text.contains(*word)), None);
}

#[test]
fn a_case_makes_the_same_calls_once_it_is_pruned() {
    for case in 0..60 {
        let mut draft = generate::draft(2, case, &everything());
        let script = |draft: &draft::Draft| draft.plan().map(|plan| plan.script.clone());
        let before = script(&draft);
        draft.prune();
        assert!(
            before.is_some() && script(&draft) == before,
            "{}",
            draft.text("pruned")
        );
    }
}

/// The fuzzer's own measure, with no help from the scenes. docs/auditing.md has the figures.
#[test]
#[ignore = "takes a few minutes"]
fn the_fuzzer_finds_most_seeded_faults_and_shrinks_them() {
    let fuzzer = Fuzzer {
        seed: 11,
        cases: 5000,
        time: None,
        most_wrong_frames: 1,
        stop: Arc::default(),
        authorities: Vec::new(),
        clean_room: false,
        jobs: thread::available_parallelism().unwrap(),
    };
    let (mut steps, mut missed) = (Vec::new(), Vec::new());
    for fault in faults::all() {
        let report = fuzzer.run(&*fault.launcher(), &|_, _| {});
        match report
            .findings
            .iter()
            .find(|finding| finding.scene.is_some())
        {
            Some(finding) => steps.push(finding.steps),
            None => missed.push(fault.id),
        }
    }
    steps.sort();
    let (found, all, median) = (steps.len(), faults::all().len(), steps[steps.len() / 2]);
    println!("found {found} of {all}; median {median} steps; missed {missed:?}");
    assert!(found * 4 >= all * 3 && median <= 5);
}

/// The same for a sample of the generated faults. `SEED` chooses both the sample and the cases.
///
/// Each case is traced once for all the faults, and the oracle judges those that change a reply.
#[test]
#[ignore = "takes a minute"]
fn the_fuzzer_finds_most_generated_faults() {
    let seed = std::env::var("SEED").map_or(101, |seed| seed.parse().unwrap());
    let harmful = generated::all()
        .iter()
        .filter(|fault| fault.harmless.is_none());
    let mut missed = fastrand::Rng::with_seed(seed).choose_multiple(harmful, 300);
    let (all, mut done) = (missed.len(), 0);
    for cases in [2000, 5000, 20_000] {
        for hundred in (done..cases).step_by(100) {
            let hunt = |oracle: &mut Oracle, case| {
                let draft = generate::draft(seed, case, &everything());
                let rehearsal = judged(&draft).and_then(|script| Rehearsal::new(&script));
                let mut found = missed.clone();
                found.retain(|fault| {
                    rehearsal
                        .as_ref()
                        .is_some_and(|case| case.with(fault).is_some())
                        && (oracle.compare(&draft, &mut *fault.launcher().launch().unwrap()))
                            .difference
                            .is_some()
                });
                found
            };
            let found = (hundred..hundred + 100).into_par_iter();
            let found: Vec<_> = found
                .map_init(|| Oracle::new(everything()), hunt)
                .flatten()
                .collect();
            missed.retain(|fault| found.iter().all(|found| found.id != fault.id));
        }
        println!("found {} of {all} in {cases} cases", all - missed.len());
        done = cases;
    }
    let ids: Vec<_> = missed.iter().map(|fault| &fault.id).collect();
    println!("missed {ids:?}");
    assert!(missed.len() * 100 <= all * 15);
}
