use std::collections::BTreeMap;

pub struct Tick {
    pub sequence: u64,
    pub price: i64,
    pub size: u32,
}

pub struct Gap {
    pub expected: u64,
    pub got: u64,
}

#[derive(Default)]
pub struct Book {
    levels: BTreeMap<i64, u32>,
    sequence: u64,
}

impl Book {
    pub fn apply(&mut self, tick: Tick) -> Result<(), Gap> {
        // After a gap the book is wrong, and the caller must fetch a snapshot.
        if tick.sequence != self.sequence + 1 {
            return Err(Gap {
                expected: self.sequence + 1,
                got: tick.sequence,
            });
        }
        self.sequence = tick.sequence;
        match tick.size {
            0 => self.levels.remove(&tick.price),
            size => self.levels.insert(tick.price, size),
        };
        Ok(())
    }
}
