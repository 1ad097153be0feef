//! Contracts.

pub mod descriptor;
pub mod i18n;
pub mod registry;
pub mod tool;

pub use descriptor::Operation;
pub use i18n::Catalogue;
