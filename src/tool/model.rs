//! A model tool in the form of any other.

use serde_json::{Map, Value};

use super::{Dispatch, Tool, Unportable, describe, portable};
use crate::{
    i18n::Catalogue,
    registry::models::{DOMAIN, ModelTool},
};

impl Tool {
    /// `meta` is the tool's published `_meta`.
    pub(crate) fn of_model(
        tool: &ModelTool,
        catalogue: &Catalogue,
        meta: Map<String, Value>,
    ) -> Result<Self, Unportable> {
        let ModelTool {
            name,
            access,
            annotations,
            ..
        } = *tool;
        let input = portable::input(tool.input_schema().clone());
        let input = input.map_err(|reason| Unportable { name, reason })?;
        let description = catalogue.text(&tool.description_key());
        Ok(Self {
            name: name.to_owned(),
            title: catalogue.text(&tool.title_key()),
            description: describe::paragraph(&[&description, &input.rule]),
            input_schema: input.schema,
            output_schema: portable::output(tool.output_schema().clone()),
            annotations,
            meta,
            category: DOMAIN.name.to_owned(),
            scopes: access
                .oauth_scopes
                .iter()
                .map(ToString::to_string)
                .collect(),
            dispatch: Dispatch::Host,
        })
    }
}
