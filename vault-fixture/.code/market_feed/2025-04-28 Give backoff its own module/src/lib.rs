pub mod backoff;
pub mod book;
pub mod queue;
pub mod socket;
