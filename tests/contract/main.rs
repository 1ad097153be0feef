//! The library, through its public API.

mod docs;
mod documents;
mod model_tools;
mod own_actions;
mod pulse;
mod requests;
mod rules;
mod samples;
mod support;
mod sweeps;
mod tools;
mod translations;
