macro_rules! limit {
    ($name:ident, $value:expr) => {
        pub fn $name() -> usize {
            $value
        }
    };
}

limit!(batch_size, 100);

limit!(
    retry_count,
    3
);

pub fn clamp(wanted: usize, most: usize) -> usize {
    if wanted > most { most } else { wanted }
}
