//! Counts an OBJ file's triangles, which is much quicker than reading them.

use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::level::disk;
use crate::level::error::Fault;
use crate::level::limits::{self, MAX_MODEL_BYTES, MAX_TRIANGLES};

/// Refuses a file with too many triangles at once. What it lets through, the reader still refuses in its own time.
pub(super) fn check(path: &Path) -> Result<(), Fault> {
    let (mut file, length) = open(path)?;
    // A triangle takes at least a space and a digit.
    if length / 2 <= MAX_TRIANGLES as u64 {
        return Ok(());
    }
    // A face has two more gaps than triangles. These sums take far less time than telling faces from other lines.
    let (mut gaps, mut lines) = (0usize, 0);
    while let bytes @ [_, ..] = file.fill_buf().map_err(disk::unreadable)? {
        for stretch in bytes.chunks(u8::MAX.into()) {
            gaps += usize::from(stretch.iter().map(|&byte| u8::from(byte == b' ' || byte == b'\t')).sum::<u8>());
            lines += usize::from(stretch.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>());
        }
        let length = bytes.len();
        file.consume(length);
        if gaps.saturating_sub(2 * lines) > MAX_TRIANGLES {
            return count(path).map(drop);
        }
    }
    Ok(())
}

/// How many triangles there are, but for those on continued lines. A file with too many is refused.
pub(in crate::level) fn count(path: &Path) -> Result<usize, Fault> {
    let (mut file, _) = open(path)?;
    let checked = |count, line| limits::check_triangles(count).map(|()| count).map_err(|fault| fault.on_line(line));
    let (mut triangles, mut line, mut words, mut is_face, mut last) = (0, 1, 0, false, b'\n');
    loop {
        let bytes = file.fill_buf().map_err(disk::unreadable)?;
        // In UTF-16, every other byte is 0.
        for &byte in bytes.iter().filter(|&&byte| byte != 0) {
            if byte == b'\n' || byte == b'\r' {
                if triangles > MAX_TRIANGLES {
                    return checked(triangles, line);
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
            0 => return checked(triangles, line),
            length => file.consume(length),
        }
    }
}

fn open(path: &Path) -> Result<(impl BufRead, u64), Fault> {
    disk::open(path, MAX_MODEL_BYTES).map(|(file, length)| (BufReader::with_capacity(1 << 16, file), length))
}
