use std::net::TcpStream;
use std::thread::sleep;
use std::time::Duration;

pub fn connect(address: &str) -> TcpStream {
    let mut attempt = 0;
    loop {
        match TcpStream::connect(address) {
            Ok(stream) => return stream,
            Err(_) => sleep(retry_delay(attempt)),
        }
        attempt += 1;
    }
}

pub fn retry_delay(attempt: u32) -> Duration {
    let millis = 250 * 2u64.pow(attempt.min(7));
    Duration::from_millis(millis.min(30_000))
}
