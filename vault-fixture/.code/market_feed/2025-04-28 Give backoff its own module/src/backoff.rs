use std::time::Duration;

pub fn retry_delay(attempt: u32) -> Duration {
    let millis = 250 * 2u64.pow(attempt.min(7));
    Duration::from_millis(millis.min(30_000))
}
