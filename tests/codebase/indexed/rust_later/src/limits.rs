macro_rules! limit {
    ($name:ident, $value:expr) => {
        pub fn $name() -> usize {
            $value
        }
    };
}
