pub mod sink;

use sink::Sink;

pub struct Set<T>(pub T);

impl<T> Set<T> {
    pub fn new<I>(items: I) -> usize
    where
        I: Iterator<Item = T>,
    {
        check(items.count())
    }
}

impl<T> Sink for Set<T> {
    fn close(&self) {}
}

pub struct Null;

impl sink::Sink for Null {
    fn close(&self) {
        usage();
    }
}

pub fn usage() -> usize {
    let text = "
Usage: globs PATTERN
";
    check(text.len())
}

pub fn check(count: usize) -> usize {
    sink::limit(count)
}

#[cfg(test)]
mod tests {
    fn check() {
        super::usage();
    }

    #[test]
    fn counts() {
        check();
    }
}
