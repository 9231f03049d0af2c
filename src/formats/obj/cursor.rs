//! Walks through the words of OBJ statements, past comments and over the ends of continued lines.
//!
//! It works on bytes and looks at each about once, and its steps are inlined, since a file may have hundreds of millions.

use crate::common::files::Fault;
use crate::formats::text;
use crate::formats::text::shortened;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
    /// How many line ends it has passed.
    pub(super) lines: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0, lines: 0 }
    }

    /// Whether the statement goes on after this line, which comes with its end.
    pub(super) fn is_continued(line: &'a [u8]) -> bool {
        let mut cursor = Self::new(line);
        cursor.skip_words();
        cursor.lines > 0
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Goes to the statement's next word, or else to its end.
    #[inline(always)]
    pub(super) fn find_word(&mut self) -> bool {
        loop {
            self.at += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            match self.rest() {
                [byte, ..] if is_plain(*byte) => return true,
                [] | [b'\n' | b'\r', ..] => return false,
                _ => match self.past_filler() {
                    Some(beyond) => *self = beyond,
                    None => return true,
                },
            }
        }
    }

    /// Goes past the end of the statement, whatever is left of it.
    #[inline(always)]
    pub(super) fn finish_statement(&mut self) {
        if !self.skip_line_end() {
            self.skip_words();
            self.skip_line_end();
        }
    }

    /// The rest of the word that it is in.
    #[inline(always)]
    pub(super) fn word(&mut self) -> &'a [u8] {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| is_plain(byte)).count();
        while !self.is_after_word() {
            self.at += text::first_symbol(self.rest()).1;
        }
        &self.text[start..self.at]
    }

    #[inline(always)]
    pub(super) fn coordinate(&mut self) -> Result<f32, Fault> {
        let start = self.at;
        if let Ok((number, length)) = fast_float2::parse_partial::<f32, _>(self.rest()) {
            self.at += length;
            if number.is_finite() && self.is_after_word() {
                return Ok(number);
            }
        }
        text::coordinate(&self.odd_word(start))
    }

    /// Of a corner, which is `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    #[inline(always)]
    pub(super) fn vertex_number(&mut self) -> Result<i64, Fault> {
        let (start, is_negative) = (self.at, self.rest().starts_with(b"-"));
        self.at += usize::from(is_negative);
        let digits = self.rest().iter().take(18).take_while(|byte| byte.is_ascii_digit());
        let (number, length) =
            digits.fold((0, 0), |(number, length), digit| (10 * number + i64::from(digit - b'0'), length + 1));
        self.at += length;
        if length > 0 && (self.is_after_word() || self.word().starts_with(b"/")) {
            return Ok(if is_negative { -number } else { number });
        }
        let word = self.odd_word(start);
        let number = word.split('/').next().and_then(|number| number.parse().ok());
        number.ok_or_else(|| Fault::new(format!("{:?} is not a vertex number", shortened(&word))))
    }

    #[cold]
    fn odd_word(&mut self, start: usize) -> String {
        self.at = start;
        text::decode(self.word().to_vec())
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    #[inline(always)]
    fn is_after_word(&self) -> bool {
        matches!(self.rest(), [] | [b' ' | b'\t' | b'\n' | b'\r', ..]) || self.past_filler().is_some()
    }

    #[inline(always)]
    fn skip_line_end(&mut self) -> bool {
        self.at += match self.rest() {
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => return false,
        };
        self.lines += 1;
        true
    }

    /// Goes to the end of the statement.
    fn skip_words(&mut self) {
        let rest = self.rest();
        match memchr::memchr3(b'\n', b'\r', b'\\', rest) {
            Some(place) if rest[place] == b'\\' => {
                while self.find_word() {
                    self.word();
                }
            }
            place => self.at += place.unwrap_or(rest.len()),
        }
    }

    /// If it is at one of the rarer things that part words.
    #[cold]
    fn past_filler(mut self) -> Option<Self> {
        if !self.rest().starts_with(b"\\") {
            return self.skip_space_or_comment().then_some(self);
        }
        self.at += 1;
        while self.skip_space_or_comment() {}
        (self.skip_line_end() || self.is_at_end()).then_some(self)
    }

    fn skip_space_or_comment(&mut self) -> bool {
        let (before, rest) = self.text.split_at(self.at);
        let is_in_word = |byte: Option<&u8>| byte.copied().is_some_and(is_plain);
        self.at += match text::first_symbol(rest) {
            ('#', _) if text::begins_comment(before, rest) => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            ('\n' | '\r', _) => return false,
            // Marks come in the middle of files that were joined, but must not cut a word in two.
            ('\u{feff}', length) if !(is_in_word(before.last()) && is_in_word(rest.get(length))) => length,
            // DOS ended its files with this.
            ('\u{1a}', _) if rest.iter().rev().all(|&byte| byte == 0x1A) => rest.len(),
            (symbol, length) if symbol.is_whitespace() => length,
            _ => return false,
        };
        true
    }
}

/// Whether it is part of a word wherever it stands.
#[inline(always)]
fn is_plain(byte: u8) -> bool {
    matches!(byte, b'$'..=b'[' | b']'..=b'~')
}
