//! Counts an OBJ file's triangles, which is much quicker than reading them.

use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::level::disk;
use crate::level::error::Fault;
use crate::level::limits::{self, MAX_MODEL_BYTES, MAX_TRIANGLES};

/// Refuses a file with too many triangles. It misses those on continued lines.
pub(super) fn check(path: &Path) -> Result<(), Fault> {
    let (file, length) = disk::open(path, MAX_MODEL_BYTES)?;
    // A triangle takes at least a space and a digit.
    if length / 2 <= MAX_TRIANGLES as u64 {
        return Ok(());
    }
    let mut file = BufReader::with_capacity(1 << 16, file);
    let (mut triangles, mut line, mut words, mut is_face, mut last) = (0, 1, 0, false, b'\n');
    loop {
        let bytes = file.fill_buf().map_err(disk::unreadable)?;
        for &byte in bytes {
            if byte == b'\n' || byte == b'\r' {
                if triangles > MAX_TRIANGLES {
                    return limits::check_triangles(triangles).map_err(|fault| fault.on_line(line));
                }
                (line, words) = (line + usize::from((last, byte) != (b'\r', b'\n')), 0);
            } else if byte > b' ' && last <= b' ' {
                is_face = if words == 0 { byte == b'f' } else { is_face && !b"#\\".contains(&byte) };
                words += 1;
                triangles += usize::from(is_face && words > 3);
            }
            last = byte;
        }
        match bytes.len() {
            0 => return limits::check_triangles(triangles).map_err(|fault| fault.on_line(line)),
            length => file.consume(length),
        }
    }
}
