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
    pub(crate) const EMPTY: Self = Self(0);

    /// Has the work done with its own steps and half of the reserve, so that some is always left.
    pub(crate) fn lend<T>(&mut self, own: usize, work: impl FnOnce(&Budget) -> T) -> T {
        let loan = self.0 / 2;
        let budget = Budget::new(own + loan);
        let result = work(&budget);
        self.0 -= loan.saturating_sub(budget.left());
        result
    }
}

impl Default for Reserve {
    fn default() -> Self {
        Self(6_000_000)
    }
}

/// The steps that the size of these schemas warrants.
pub(crate) fn steps_for(schemas: &[&Value]) -> usize {
    let size: usize = schemas.iter().copied().map(weight).sum();
    size.saturating_mul(STEPS_PER_VALUE).min(MOST_STEPS) + STEPS_PER_SCHEMA
}

pub(crate) struct TooComplex;

pub(crate) type Bounded<T = ()> = Result<T, TooComplex>;

/// The steps left for one pair of schemas. A step is about one small allocation.
pub(crate) struct Budget(Cell<usize>);

impl Budget {
    pub(crate) fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    pub(crate) fn left(&self) -> usize {
        self.0.get()
    }

    pub(crate) fn grant(&self, steps: usize) {
        self.0.set(self.left() + steps);
    }

    /// Has the work done with no more than these steps of the budget.
    pub(crate) fn within<T>(&self, allowance: usize, work: impl FnOnce() -> T) -> T {
        let held = self.left().saturating_sub(allowance);
        self.0.set(self.left() - held);
        let result = work();
        self.grant(held);
        result
    }

    /// Has the work done with steps of its own, whatever is left.
    pub(crate) fn aside<T>(&self, steps: usize, work: impl FnOnce() -> T) -> T {
        let left = self.0.replace(steps);
        let result = work();
        self.0.set(left);
        result
    }

    pub(crate) fn spend(&self, steps: usize) -> Bounded {
        let left = self.0.get().checked_sub(steps);
        self.0.set(left.unwrap_or(0));
        left.map(drop).ok_or(TooComplex)
    }

    pub(crate) fn spend_on(&self, text: &str) -> Bounded {
        self.spend(1 + text.len() / BYTES_PER_STEP)
    }

    /// The value's canonical text, paid for.
    pub(crate) fn canonical(&self, value: &Value) -> Bounded<String> {
        self.spend(weight(value))?;
        Ok(json::canonical(value))
    }
}

/// The steps that reading the value once takes.
pub(crate) fn weight(value: &Value) -> usize {
    let member = |(key, value): (&String, _)| key.len() / BYTES_PER_STEP + weight(value);
    1 + match value {
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(members) => members.iter().map(member).sum(),
        Value::String(text) => text.len() / BYTES_PER_STEP,
        _ => 0,
    }
}
