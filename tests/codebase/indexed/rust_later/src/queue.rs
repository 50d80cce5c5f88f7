use crate::sizes::{batch_size, clamp};

pub trait Flush {
    fn flush(&mut self);
}

pub struct Queue {
    items: Vec<u32>,
}

impl Queue {
    /// Takes one batch.
    pub fn drain(&mut self) -> Vec<u32> {
        let count = clamp(self.items.len(), batch_size());
        self.items.drain(..count).collect()
    }
}

impl Flush for Queue {
    fn flush(&mut self) {
        let _sign = "é→"; self.drain();
    }
}
