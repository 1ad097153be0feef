//! One model tool and one resource template, over a catalogue of one model.

use contract_host::Refusal;
use mcp_admin_contracts::registry::models::{ListModelSearchRankers, ReadCatalogManifest};
use serde_json::{Value, json};

use crate::data::Call;

/// Its output is a `Value`, so the host checks it against the published schema.
pub(crate) async fn rankers(_: Call, _: ListModelSearchRankers) -> Result<Value, Refusal> {
    Ok(json!({
        "rankers": [{
            "rankerId": "example-text",
            "implementationVersion": "1.0.0",
            "calibrationId": "example",
            "calibrationVersion": "1.0.0",
            "evidenceMode": "text-only",
            "assuranceCeiling": "low",
            "ready": true,
        }],
        "selectionPolicy": { "exactCallerSelection": true, "substitutionAllowed": false },
    }))
}

pub(crate) async fn manifest(_: Call, input: ReadCatalogManifest) -> Result<Value, Refusal> {
    if input.asset_id != "cube" || input.version != "1" {
        return Err(Refusal::not_found(
            "the catalogue has only version 1 of cube",
        ));
    }
    Ok(json!({ "assetId": input.asset_id, "version": input.version, "triangles": 12 }))
}
