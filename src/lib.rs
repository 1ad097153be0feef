//! Contracts for admin agents.
