//! Holds the verdict "compatible", and each witness, against a validator.

use contract_diff::{Diff, Severity};
use fastrand::Rng;
use jsonschema::Validator;
use serde_json::Value;

use crate::{random::Random, schema_diff};

const NEWLY_DECLARED: [&str; 4] = [
    "field-added",
    "required-field-added",
    "free-key-declared",
    "closed-output-grew",
];

/// Set `SOUNDNESS_CASES` for a longer search.
fn cases() -> u64 {
    std::env::var("SOUNDNESS_CASES").map_or(600, |cases| cases.parse().unwrap())
}

/// A schema's validator, and its verdict on each value.
fn verdicts(schema: &Value, values: &[Value]) -> (Validator, Vec<bool>) {
    let options = jsonschema::draft202012::options().should_validate_formats(true);
    let validator = options.build(schema).unwrap();
    let verdicts = values
        .iter()
        .map(|value| validator.is_valid(value))
        .collect();
    (validator, verdicts)
}

/// Whether the value has a field that the report calls newly declared, the one exception.
fn has_new_field(value: &Value, report: &Diff) -> bool {
    let is_new = |key: &str| {
        let mut added = report
            .changes
            .iter()
            .filter(|change| NEWLY_DECLARED.contains(&change.rule));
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
fn no_compatible_change_has_a_witness_and_most_breaks_get_one() {
    let mut random = Random(Rng::with_seed(0));
    let pool: Vec<_> = (0..6_000).map(|_| random.value(2)).collect();
    let (mut put_to_the_test, mut broken, mut proven) = (0, 0, 0);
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
            for (side, (taking, sent), (refusing, accepted)) in
                [("input", before, after), ("output", after, before)]
            {
                let report = schema_diff(side, old, new);
                let witnesses: Vec<_> = report.changes.iter().flat_map(|it| &it.witness).collect();
                for witness in &witnesses {
                    assert!(
                        taking.is_valid(witness) && !refusing.is_valid(witness),
                        "seed {seed}, {side}: {witness}"
                    );
                }
                // Arguments are an object, whether or not the old schema said so.
                let is_typed_at_last =
                    side == "input" && old.get("type").is_none() && new["type"] == "object";
                let can_be_sent =
                    |i: usize| sent[i] && (values[i].is_object() || !is_typed_at_last);
                let breaks = |&i: &usize| {
                    can_be_sent(i) && !accepted[i] && !has_new_field(&values[i], &report)
                };
                let counterexample = (0..values.len()).find(breaks);
                broken += u64::from(counterexample.is_some());
                proven += u64::from(counterexample.is_some() && !witnesses.is_empty());
                if report.worst() > Some(Severity::Compatible) {
                    continue;
                }
                put_to_the_test += u64::from(sent != accepted);
                if let Some(index) = counterexample {
                    panic!(
                        "seed {seed}, {side}: {}\nold {old}\nnew {new}\n{report:#?}",
                        values[index]
                    );
                }
            }
        }
    }
    println!("{proven} of {broken} pairs with a known witness got one");
    assert!(proven * 10 >= broken * 9, "{proven} of {broken}");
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
