use std::net::TcpStream;
use std::thread::sleep;

use crate::backoff::retry_delay;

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
