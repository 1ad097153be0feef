//! Typed handlers, paired with the contract's operations.

use std::{collections::HashMap, sync::Arc};

use mcp_admin_contracts::{
    Api,
    api::{Definition, Input, define},
};
use serde_json::Value;

use crate::{
    Call, Refusal, SetupError,
    operation::{Answer, Handler, Operation},
};

pub(crate) struct Added<S> {
    pub(crate) definition: Definition,
    answer: Box<dyn Fn(Call<S>, Value) -> Answer + Send + Sync>,
    is_typed: bool,
    takes_route: bool,
}

impl<S: Send + Sync + 'static> Added<S> {
    pub(crate) fn new<I, F, Reply>(handler: F, takes_route: bool) -> Self
    where
        I: Input + Send + 'static,
        F: Fn(Call<S>, I) -> Reply + Send + Sync + 'static,
        Reply: Future<Output = Result<I::Output, Refusal>> + Send + 'static,
    {
        let (definition, handler) = (I::definition(), Arc::new(handler));
        let by_type = define("", &definition.access).returning::<I::Output>();
        let answer = move |call, input| -> Answer {
            let handler = handler.clone();
            Box::pin(async move {
                let input = I::from_value(input)?;
                // Through text, for `to_value` would widen an `f32` of 0.1 to 0.10000000149011612.
                let output = serde_json::to_vec(&handler(call, input).await?)?;
                Ok(serde_json::from_slice(&output)?)
            })
        };
        Self {
            is_typed: by_type.output_schema() == definition.output_schema(),
            definition,
            answer: Box::new(answer),
            takes_route,
        }
    }
}

pub(crate) fn operations<S: Send + Sync + 'static>(
    api: &Api,
    added: Vec<Added<S>>,
    state: &Arc<S>,
) -> Result<Vec<Arc<Operation>>, SetupError> {
    let (mut handlers, mut faults) = (HashMap::new(), Vec::new());
    for one in added {
        let (name, state) = (one.definition.name, state.clone());
        let is_same = |listed: &Definition| {
            listed.input_schema() == one.definition.input_schema()
                && listed.output_schema() == one.definition.output_schema()
        };
        if !api.operation(name).is_some_and(is_same) {
            faults.push(format!(
                "{name}: it has a handler, and is not the contract's"
            ));
        }
        let handler = Handler {
            answer: Box::new(move |context, input| {
                let state = state.clone();
                (one.answer)(Call { state, context }, input)
            }),
            is_typed: one.is_typed,
            takes_route: one.takes_route,
        };
        if handlers.insert(name, handler).is_some() {
            faults.push(format!("{name}: it has two handlers"));
        }
    }
    let mut operations = Vec::new();
    for definition in api.operations().chain(api.resources()) {
        match Operation::new(definition, handlers.remove(definition.name)) {
            Ok(operation) => operations.push(Arc::new(operation)),
            Err(fault) => faults.push(fault),
        }
    }
    if faults.is_empty() {
        Ok(operations)
    } else {
        Err(SetupError(faults))
    }
}
