//! Times `diff` from JSON text to a finished report: `cargo bench -p contract-diff`.

use std::{
    fs,
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use contract_diff::{Contract, Format, Severity, diff};
use serde_json::{Value, json};

const RUNS: usize = 9;

fn main() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schemas/schema.json");
    let old =
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut new: Value = serde_json::from_str(&old).unwrap();
    let largest_schema = "/modelTools/resolve_model_request/outputSchema";
    new.pointer_mut(largest_schema).expect(largest_schema)["maxProperties"] = 99.into();
    let time = measure(&old, &new.to_string(), 1);
    println!("our schema document, one change: {time:.1?} (target: 50 ms)");

    for (what, every, target) in [
        ("one changed", usize::MAX, "300 ms"),
        ("all changed", 1, "3 s"),
    ] {
        let [few, many] = [1_000, 10_000].map(|count| {
            let new = tools(count, |n| if n % every == 0 { 50 } else { 100 });
            measure(&tools(count, |_| 100), &new, count.div_ceil(every))
        });
        let growth = many.as_secs_f64() / few.as_secs_f64();
        println!("1,000 tools, {what}: {few:.1?}");
        println!(
            "10,000 tools, {what}: {many:.1?} (target: {target}), {growth:.1} times as long (target: 12)"
        );
    }
}

/// The median time to parse both texts, compare them, prove each break and write the report.
fn measure(old: &str, new: &str, changes: usize) -> Duration {
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        let [old, new] = [old, new].map(|text| Contract::parse(text).unwrap());
        let report = diff(&old, &new).unwrap();
        black_box(report.render(Format::Text));
        assert_eq!(report.changes.len(), changes);
        assert!(
            report
                .changes
                .iter()
                .all(|it| it.witness.is_some() || it.severity < Severity::Breaking)
        );
        start.elapsed()
    });
    times.sort_unstable();
    times[RUNS / 2]
}

fn tools(count: usize, most: impl Fn(usize) -> u8) -> String {
    let tool = |n| {
        json!({
            "name": format!("search_{n}"),
            "description": "Finds the records that match a query, newest first.",
            "annotations": {"readOnlyHint": true},
            "inputSchema": {"type": "object", "additionalProperties": false, "required": ["query"], "properties": {
                "query": {"type": "string", "minLength": 1, "description": "What to look for."},
                "limit": {"type": "integer", "minimum": 1, "maximum": most(n)},
                "state": {"anyOf": [{"type": "string", "enum": ["open", "closed"]}, {"type": "null"}]},
                "labels": {"type": "array", "items": {"type": "string"}},
            }},
            "outputSchema": {"type": "object", "properties": {"ids": {"type": "array", "items": {"type": "string"}}}},
        })
    };
    json!({"tools": (0..count).map(tool).collect::<Value>()}).to_string()
}
