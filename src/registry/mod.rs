//! The operations, as statics with their payload types, one module to a domain.
//!
//! ```
//! use mcp_admin_contracts::{descriptor::Capability, registry};
//!
//! let action = registry::action("proposeTokenCredit").unwrap();
//! assert_eq!(action.access.capabilities, [Capability::FINANCE_ADJUST]);
//! assert!(registry::actions_in(action.domain).any(|it| it.name == "reverseTokenCredit"));
//! ```

pub mod analytics;
pub mod assets;
pub mod capabilities;
pub(crate) mod definition;
pub mod feature_flags;
pub mod feedback;
mod grants;
pub mod models;
pub mod pulse;
mod subunits;
pub mod surface;
pub(crate) mod texts;
pub mod token_finance;
pub mod token_reporting;
pub mod users;

pub use subunits::{PositiveSubunits, Sequence, Subunits};

use crate::descriptor::{Action, Domain, Flag};

/// A family that the contract reserves, with no action yet.
pub static PRODUCTION_READINESS: Domain =
    Domain::new("productionReadiness", Flag::PRODUCTION_READINESS);

/// Every family of actions, in the order of the context document.
pub static DOMAINS: &[&Domain] = &[
    &feature_flags::DOMAIN,
    &capabilities::DOMAIN,
    &analytics::DOMAIN,
    &users::DOMAIN,
    &token_reporting::DOMAIN,
    &feedback::DOMAIN,
    &assets::CATALOG,
    &assets::SOURCE,
    &assets::PIPELINE,
    &assets::REVIEW,
    &token_finance::DOMAIN,
    &PRODUCTION_READINESS,
];

macro_rules! action_sets {
    ($($module:ident),+) => {
        &[$((
            $module::ACTIONS,
            include_str!(concat!("../../i18n/en-GB/", stringify!($module), ".ftl")),
        )),+]
    };
}

/// Each module's actions with its Fluent source, in the order of the discovery document.
static ACTION_SETS: &[(&[&Action], &str)] = action_sets!(
    feature_flags,
    capabilities,
    analytics,
    users,
    token_reporting,
    assets,
    token_finance,
    feedback
);

/// Every admin action, in the published order.
pub fn actions() -> impl Iterator<Item = &'static Action> {
    ACTION_SETS.iter().flat_map(|(set, _)| set.iter().copied())
}

/// The actions of one family.
pub fn actions_in(domain: &Domain) -> impl Iterator<Item = &'static Action> {
    actions().filter(move |action| action.domain == domain)
}

/// The admin action of that name.
pub fn action(name: &str) -> Option<&'static Action> {
    actions().find(|action| action.name == name)
}
