//! Holds the verdict "compatible" against an independent validator.

use contract_diff::{Diff, Severity};
use fastrand::Rng;
use serde_json::Value;

use crate::{random::Random, schema_diff};

/// Set `SOUNDNESS_CASES` for a longer search.
fn cases() -> u64 {
    std::env::var("SOUNDNESS_CASES").map_or(2_000, |cases| cases.parse().unwrap())
}

fn verdicts(schema: &Value, values: &[Value]) -> Vec<bool> {
    let validator = jsonschema::draft202012::options()
        .should_validate_formats(true)
        .build(schema)
        .unwrap();
    values
        .iter()
        .map(|value| validator.is_valid(value))
        .collect()
}

/// Whether the value has a field that the report calls newly declared, the one exception.
fn has_new_field(value: &Value, report: &Diff) -> bool {
    let is_new = |key: &str| {
        let mut added = report
            .changes
            .iter()
            .filter(|change| change.rule.ends_with("field-added"));
        added.any(|change| change.path.ends_with(&format!(".{key}")))
    };
    match value {
        Value::Array(items) => items.iter().any(|item| has_new_field(item, report)),
        Value::Object(members) => members
            .iter()
            .any(|(key, member)| is_new(key) || has_new_field(member, report)),
        _ => false,
    }
}

#[test]
fn a_compatible_change_refuses_no_input_and_allows_no_new_output() {
    let mut random = Random(Rng::with_seed(0));
    let pool: Vec<_> = (0..6_000).map(|_| random.value(2)).collect();
    let mut put_to_the_test = 0;
    for seed in 0..cases() {
        let mut random = Random(Rng::with_seed(seed));
        let a = random.document();
        let mut b = a.clone();
        (0..=seed % 2).for_each(|_| random.edit(&mut b));
        let values = &pool[random.0.usize(..5_600)..][..400];
        let (in_a, in_b) = (verdicts(&a, values), verdicts(&b, values));

        for ((old, before), (new, after)) in
            [((&a, &in_a), (&b, &in_b)), ((&b, &in_b), (&a, &in_a))]
        {
            for (side, sent, accepted) in [("input", before, after), ("output", after, before)] {
                let report = schema_diff(side, old, new);
                if report.worst() > Some(Severity::Compatible) {
                    continue;
                }
                put_to_the_test += u64::from(sent != accepted);
                let breaks =
                    |&i: &usize| sent[i] && !accepted[i] && !has_new_field(&values[i], &report);
                if let Some(index) = (0..values.len()).find(breaks) {
                    panic!(
                        "seed {seed}, {side}: {}\nold {old}\nnew {new}\n{report:#?}",
                        values[index]
                    );
                }
            }
        }
    }
    // Calling everything "review" would be sound too.
    assert!(
        put_to_the_test > cases() / 8,
        "only {put_to_the_test} real changes were called compatible"
    );
}

#[test]
fn another_spelling_is_no_change() {
    for seed in 0..cases() {
        let mut random = Random(Rng::with_seed(seed));
        let old = random.document();
        let mut new = old.clone();
        random.respell(&mut new);
        // These two depend on how the schemas around them are written.
        if !old.to_string().contains("unevaluated") {
            assert_eq!(
                schema_diff("input", &old, &new).changes,
                [],
                "seed {seed}\nold {old}\nnew {new}"
            );
        }
    }
}
