//! Compares what stands around the entries.

use super::{log::Log, protocol, rest};
use crate::{
    Contract, Kind,
    contract::facts::Reader,
    rules::{self, Direction},
};

pub(super) fn compare(log: &mut Log, old: &Contract<'_>, new: &Contract<'_>) {
    if old.kind() == Kind::ToolList {
        return server(log, old, new);
    }
    // A first version has nothing to differ from.
    if old.document.is_null() && old.entries.is_empty() {
        return;
    }
    let [(old_context, old_rest), (new_context, new_rest)] = [old, new].map(|contract| {
        let mut reader = Reader::new(&contract.document);
        (reader.fields(&["contextShape"]), reader.understood)
    });
    log.schemas(
        "contextShape",
        Direction::Output,
        old_context.as_deref(),
        new_context.as_deref(),
    );
    rest::compare(log, (&old.document, &old_rest), (&new.document, &new_rest));
}

/// The rest of a reply is its envelope, and no part of the contract.
fn server(log: &mut Log, old: &Contract<'_>, new: &Contract<'_>) {
    for (age, list) in [("old", old), ("new", new)] {
        if list.is_incomplete() {
            let message = format!("The {age} list is one page of a longer one.");
            log.add(rules::LIST_INCOMPLETE, "nextCursor", message);
        }
    }
    let (old, new) = (&old.document, &new.document);
    rest::prose(
        log,
        "instructions",
        &old["instructions"],
        &new["instructions"],
    );
    // A bare `tools/list` says nothing of capabilities.
    if old["capabilities"].is_object() && new["capabilities"].is_object() {
        protocol::capabilities(log, &old["capabilities"], &new["capabilities"]);
    }
}
