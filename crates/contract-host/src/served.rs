//! All that a running host holds. None of it changes, so any replica can answer any request.

use std::{collections::HashMap, sync::Arc};

use axum::http::{HeaderMap, header};
use mcp_admin_contracts::{Api, api::Access, document::Languages, i18n::LanguageIdentifier};

use crate::{
    Caller, Refusal, SetupError, access::Lack, audit::Audit, door::Door, oauth::spaced,
    operation::Operation,
};

pub(crate) struct Served {
    pub(crate) door: Door,
    pub(crate) source: Source,
    /// The contract in each language, its own first.
    pub(crate) editions: Vec<Api>,
    /// Operations and resource templates, in the contract's order.
    pub(crate) operations: Vec<Arc<Operation>>,
    pub(crate) by_name: HashMap<&'static str, Arc<Operation>>,
    pub(crate) offers_step_up: bool,
}

pub(crate) enum Source {
    Own(Api),
    Admin(Arc<Admin>),
}

/// The built-in contract, which has documents of its own.
pub(crate) struct Admin {
    pub(crate) languages: Languages,
    pub(crate) is_discoverable: Box<dyn Fn() -> bool + Send + Sync>,
}

impl Source {
    pub(crate) fn editions(&self) -> Result<Vec<Api>, SetupError> {
        match self {
            Self::Own(api) => Ok(api.languages().collect()),
            Self::Admin(admin) => (admin.languages.iter())
                .map(|contract| contract.api().map_err(SetupError::new))
                .collect(),
        }
    }

    fn locale_for(&self, wanted: &str) -> LanguageIdentifier {
        match self {
            Self::Own(api) => api.negotiate(wanted).catalogue().locale().clone(),
            Self::Admin(it) => it.languages.negotiate(wanted).catalogue().locale().clone(),
        }
    }
}

impl Served {
    /// Which of the editions a request asks for.
    pub(crate) fn language(&self, headers: &HeaderMap) -> usize {
        if self.editions.len() == 1 {
            return 0;
        }
        let locale = self.source.locale_for(accepted_languages(headers));
        let is_it = |edition: &Api| *edition.catalogue().locale() == locale;
        self.editions.iter().position(is_it).unwrap_or(0)
    }

    /// Whether lists and documents show it.
    pub(crate) fn shows(&self, caller: &Caller, access: &Access) -> bool {
        match caller.lack(access) {
            None => true,
            Some(Lack::Scopes) => self.offers_step_up,
            Some(Lack::Flag | Lack::Capability(_)) => false,
        }
    }

    /// Whether the caller may call it. A refusal is logged.
    pub(crate) fn permit(
        &self,
        caller: &Caller,
        operation: &Operation,
        audit: Audit,
    ) -> Result<(), (Lack, Refusal)> {
        let (name, access) = (operation.definition.name, &operation.definition.access);
        let Some(lack) = caller.lack(access) else {
            return Ok(());
        };
        let refusal = self.refusal(caller, access, lack);
        Err((lack, audit.of(name).refused(Some(caller), refusal)))
    }

    fn refusal(&self, caller: &Caller, access: &Access, lack: Lack) -> Refusal {
        let refusal = match lack {
            Lack::Flag => return Refusal::not_found("there is no such route"),
            Lack::Capability(capability) => {
                let message = format!("this needs the capability {capability}");
                Refusal::forbidden("missing_capability", message)
            }
            Lack::Scopes => {
                let message = format!("this needs the scopes {}", spaced(access.oauth_scopes));
                let challenge = self.door.resource.step_up(access.oauth_scopes);
                Refusal::forbidden("insufficient_scope", message).challenging(challenge)
            }
        };
        // The code that clients of the built-in contract already match on.
        match self.source {
            Source::Admin(_) if !caller.has_scopes(access) => refusal.recoded("missing_scope"),
            _ => refusal,
        }
    }
}

pub(crate) fn accepted_languages(headers: &HeaderMap) -> &str {
    let wanted = headers.get(header::ACCEPT_LANGUAGE);
    wanted.and_then(|it| it.to_str().ok()).unwrap_or_default()
}
