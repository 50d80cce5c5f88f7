pub mod limits;
pub mod queue;

use queue::{Flush, Queue};

pub fn run(queue: &mut Queue) -> usize {
    let drained = queue.drain();
    queue.flush();
    drained.len()
}
