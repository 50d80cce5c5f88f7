pub const MAX_MISSED_BEATS: u32 = 10;

pub fn is_dead(missed: u32, grace: u32) -> bool {
    missed >= MAX_MISSED_BEATS + grace
}
