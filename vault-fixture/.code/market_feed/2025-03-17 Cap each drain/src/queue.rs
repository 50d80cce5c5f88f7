use std::collections::VecDeque;

use crate::book::Tick;

/// Ticks that wait between the socket and the order book.
#[derive(Default)]
pub struct Queue {
    ticks: VecDeque<Tick>,
}

impl Queue {
    pub fn push(&mut self, tick: Tick) {
        self.ticks.push_back(tick);
    }

    pub fn drain(&mut self) -> Vec<Tick> {
        let count = self.ticks.len().min(100);
        self.ticks.drain(..count).collect()
    }
}
