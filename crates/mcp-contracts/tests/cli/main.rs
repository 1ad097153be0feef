//! The command line, run as its users run it.

mod browse;
mod diff_lint;
mod examples;
mod folder;
mod generate;
mod translations;
mod validate;
