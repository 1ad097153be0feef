//! The model tools and resource templates as definitions.

use serde_json::{Value, json};

use super::{DOMAIN, ModelResource, ModelTool, ROUTE, ViewKind, meta::ModelToolMeta, resource::*};
use crate::{
    api::{Definition, Input, define},
    descriptor::prelude::*,
};

impl ModelTool {
    /// The tool as an operation of an [`Api`](crate::Api). Its output is a `Value`.
    pub fn definition(&self) -> Definition {
        let meta = json!(ModelToolMeta::new(self));
        let mut definition = in_family(self.name, self.access)
            .returning_schema(self.output_schema().clone())
            .with_meta(meta.as_object().cloned().unwrap_or_default());
        definition.annotations = self.annotations;
        (self.with_input)(definition)
    }
}

impl ModelResource {
    /// The template as a definition of an [`Api`](crate::Api). Its content is a `Value`: JSON, or
    /// an image as base64 text.
    pub fn definition(&self) -> Definition {
        let definition = in_family(self.name, self.access);
        with_input(self, definition.resource(self.uri_template, self.mime_type))
    }
}

fn in_family(name: &'static str, access: &Access) -> Definition {
    let mut definition = define(name, access).group(DOMAIN.name);
    definition.availability = ROUTE.availability();
    definition
}

/// Declares each template's input, from its placeholders.
macro_rules! uris {
    ($($resource:ident: $input:ident { $($(#[$doc:meta])+ $field:ident: $kind:ty),+ })+) => {
        $(
            #[doc = concat!("The placeholders of [`", stringify!($resource), "`].")]
            #[apply(closed!)]
            pub struct $input {
                $($(#[$doc])+ pub $field: $kind),+
            }

            impl Input for $input {
                type Output = Value;

                fn definition() -> Definition {
                    $resource.definition()
                }
            }
        )+

        fn with_input(resource: &ModelResource, definition: Definition) -> Definition {
            $(if *resource == $resource {
                return definition.taking::<$input>();
            })+
            definition
        }
    };
}

uris! {
    MODEL_RESOLUTION: ReadModelResolution {
        /// The job.
        resolution_id: String
    }
    MODEL_CANDIDATE_MANIFEST: ReadCandidateManifest {
        /// The job.
        resolution_id: String,
        /// The model that it offers.
        candidate_id: String
    }
    MODEL_CONFIRMATION_ORIGINAL: ReadCandidateView {
        /// The job.
        resolution_id: String,
        /// The model that it offers.
        candidate_id: String,
        /// The side from which it is seen.
        view_kind: ViewKind
    }
    MODEL_CATALOG_CONFIRMATION_ORIGINAL: ReadCatalogView {
        /// The published model.
        asset_id: String,
        /// Its exact version.
        version: String,
        /// The side from which it is seen.
        view_kind: ViewKind
    }
    MODEL_CATALOG_MANIFEST: ReadCatalogManifest {
        /// The published model.
        asset_id: String,
        /// Its exact version.
        version: String
    }
}
