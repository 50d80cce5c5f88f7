#[macro_use]
pub mod limits;
pub mod queue;
pub mod sizes;

use queue::{Flush, Queue};

pub fn run(queue: &mut Queue) -> usize {
    let drained = queue.drain();
    queue.flush();
    drained.len()
}
