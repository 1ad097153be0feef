//! What it costs a host to answer one request for a document.

use std::{error::Error, hint::black_box, time::Instant};

use mcp_admin_contracts::{
    Contract,
    descriptor::{Flag, Listing},
    document::{AuthenticatedUser, Rollout, Surface},
};

const BATCHES: usize = 31;
const CALLS_PER_BATCH: u32 = 200;

fn main() -> Result<(), Box<dyn Error>> {
    let started = Instant::now();
    let contract = Contract::en_gb()?;
    let _ = black_box((contract.discovery_json(), contract.schema_json()));
    println!("first use, both documents: {:.1?}\n", started.elapsed());

    // Nearly everything stays listed, which is the costly case.
    let shown = |operation: Listing| !operation.access.rollout_flags.contains(&Flag::FEEDBACK);
    let narrowed = || black_box(contract).narrowed(shown);
    let context = || {
        let surface = Surface::at(black_box("https://admin.example")).expect("an origin");
        let user = AuthenticatedUser::builder().id("owner-1").build();
        let (contract, rollout) = (narrowed(), Rollout::new(true, "stored"));
        contract.context_json(&surface, &user, &rollout)
    };

    println!(
        "{:20}{:>10}{:>13}{:>10}{:>10}",
        "", "median", "allocations", "bytes", "baseline"
    );
    report("ready discovery", 420, || {
        black_box(contract).discovery_json().len()
    });
    report("ready schema", 3900, || {
        black_box(contract).schema_json().len()
    });
    report("narrowed discovery", 420, || {
        black_box(narrowed().discovery_json()).len()
    });
    report("narrowed schema", 3900, || {
        black_box(narrowed().schema_json()).len()
    });
    report("narrowed context", 36, || black_box(context()).len());
    Ok(())
}

fn report(name: &str, baseline_micros: u32, document_length: impl Fn() -> usize) {
    let mut bytes = 0;
    let allocations = allocation_counter::measure(|| bytes = document_length()).count_total;
    let mut batches = [(); BATCHES].map(|()| {
        let started = Instant::now();
        for _ in 0..CALLS_PER_BATCH {
            black_box(document_length());
        }
        started.elapsed() / CALLS_PER_BATCH
    });
    batches.sort();
    let median = batches[BATCHES / 2];
    println!("{name:20}{median:>10.1?}{allocations:>13}{bytes:>10}{baseline_micros:>7} µs");
}
