//! Ties an operation's types to its definition.

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::Definition;
use crate::tool::{ArgumentError, typed};

/// The input of one operation or resource template, so that the compiler holds a handler to what
/// the contract advertises. [`operations!`](crate::operations) implements it.
pub trait Input: DeserializeOwned + JsonSchema {
    /// What a successful call answers.
    type Output: Serialize + JsonSchema;

    /// The operation that takes this input.
    fn definition() -> Definition;

    /// The typed input, from what [`Definition::read_request`] or [`Definition::read_arguments`]
    /// gave.
    ///
    /// # Errors
    /// When serde refuses it. The error names the field, and repeats no value of a wrong type.
    fn from_value(input: Value) -> Result<Self, ArgumentError> {
        typed(input)
    }
}

/// Declares operations, one statement for each: `Input -> Output = definition;`.
///
/// A first line `fn NAME();` also makes a function that lists them all, for
/// [`ApiBuilder::add_all`](crate::api::ApiBuilder::add_all).
///
/// ```
/// use mcp_admin_contracts::api::{Access, Route, define, operations};
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Flush {}
///
/// static WRITE: Access = Access::mutation(&[], &[], &[]);
///
/// operations! {
///     pub fn all();
///     Flush -> () = define("flush", &WRITE).route(Route::post("/flush")).idempotent();
/// }
///
/// assert!(all()[0].annotations.idempotent_hint);
/// ```
///
/// An input type belongs to one operation:
///
/// ```compile_fail,E0119
/// # use mcp_admin_contracts::api::{Access, define, operations};
/// # #[derive(serde::Deserialize, schemars::JsonSchema)]
/// # struct Flush {}
/// # static WRITE: Access = Access::mutation(&[], &[], &[]);
/// operations! {
///     Flush -> () = define("flush", &WRITE);
///     Flush -> () = define("flushAgain", &WRITE);
/// }
/// ```
#[macro_export]
macro_rules! operations {
    (
        $(#[$attribute:meta])* $visibility:vis fn $all:ident();
        $($input:ident -> $output:ty = $definition:expr;)*
    ) => {
        $(#[$attribute])*
        $visibility fn $all() -> ::std::vec::Vec<$crate::api::Definition> {
            ::std::vec![$(<$input as $crate::api::Input>::definition()),*]
        }

        $crate::operations! { $($input -> $output = $definition;)* }
    };
    ($($input:ident -> $output:ty = $definition:expr;)*) => {$(
        impl $crate::api::Input for $input {
            type Output = $output;

            fn definition() -> $crate::api::Definition {
                $crate::api::Definition::taking::<$input>($definition).returning::<$output>()
            }
        }
    )*};
}
