//! Keeps time and memory in proportion to the input, whatever its `$ref`s and unions multiply to.

use std::cell::Cell;

use serde_json::Value;

use crate::json;

const STEPS_PER_VALUE: usize = 32;
const STEPS_PER_SCHEMA: usize = 2_000;
const MOST_STEPS: usize = 20_000_000;
const BYTES_PER_STEP: usize = 32;

/// Steps that all schemas of one diff share, for those that are small but intricate.
pub(crate) struct Reserve(usize);

impl Reserve {
    pub(super) const EMPTY: Self = Self(0);
}

impl Default for Reserve {
    fn default() -> Self {
        Self(3_000_000)
    }
}

pub(super) struct TooComplex;

pub(super) type Bounded<T = ()> = Result<T, TooComplex>;

/// The steps left for one pair of schemas. A step is about one small allocation.
pub(super) struct Budget(Cell<usize>);

impl Budget {
    pub(super) fn new(schemas: &[&Value], reserve: &Reserve) -> Self {
        let size: usize = schemas.iter().copied().map(weight).sum();
        let own = size.saturating_mul(STEPS_PER_VALUE).min(MOST_STEPS) + STEPS_PER_SCHEMA;
        Self(Cell::new(own + reserve.0))
    }

    pub(super) fn spend(&self, steps: usize) -> Bounded {
        let left = self.0.get().checked_sub(steps);
        self.0.set(left.unwrap_or(0));
        left.map(drop).ok_or(TooComplex)
    }

    pub(super) fn spend_on(&self, text: &str) -> Bounded {
        self.spend(1 + text.len() / BYTES_PER_STEP)
    }

    /// The value's canonical text, paid for.
    pub(super) fn canonical(&self, value: &Value) -> Bounded<String> {
        self.spend(weight(value))?;
        Ok(json::canonical(value))
    }

    /// Takes from the reserve what the schemas' own steps did not cover.
    pub(super) fn settle(&self, reserve: &mut Reserve) {
        reserve.0 = reserve.0.min(self.0.get());
    }
}

/// The steps that reading the value once takes.
pub(super) fn weight(value: &Value) -> usize {
    let member = |(key, value): (&String, _)| key.len() / BYTES_PER_STEP + weight(value);
    1 + match value {
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(members) => members.iter().map(member).sum(),
        Value::String(text) => text.len() / BYTES_PER_STEP,
        _ => 0,
    }
}
