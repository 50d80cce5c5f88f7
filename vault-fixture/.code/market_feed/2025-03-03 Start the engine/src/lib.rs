pub mod book;
pub mod queue;
pub mod socket;
