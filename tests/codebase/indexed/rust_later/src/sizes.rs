limit!(batch_size, 100);

pub fn clamp(wanted: usize, most: usize) -> usize {
    if wanted > most { most } else { wanted }
}
