//! The two kinds of server that can be served.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Registry {
    Pulse,
    Admin,
}
