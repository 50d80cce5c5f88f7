pub const MAX_MISSED_BEATS: u32 = 3;

pub fn is_dead(missed: u32) -> bool {
    missed >= MAX_MISSED_BEATS
}
