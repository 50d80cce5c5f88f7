pub mod backoff;
pub mod book;
pub mod heartbeat;
pub mod queue;
pub mod socket;
