pub trait Sink {
    fn close(&self);
}

pub fn limit(count: usize) -> usize {
    count
}

pub fn finish(sink: &dyn Sink) {
    sink.close();
}
