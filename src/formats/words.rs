//! Reads a text word by word, and knows which line it is on.

use std::str::FromStr;

use super::text::shortened;
use crate::common::files::Fault;

pub(crate) struct Words<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Words<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    pub(crate) fn line(&self) -> usize {
        self.line
    }

    pub(crate) fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::new(cause).on_line(self.line)
    }

    /// `what` says what was expected, for the error.
    pub(crate) fn word(&mut self, what: &str) -> Result<&'a str, Fault> {
        let trimmed = self.rest.trim_start();
        if trimmed.is_empty() {
            return Err(self.fault(format!("the file ends where {what} should be")));
        }
        self.line += self.rest[..self.rest.len() - trimmed.len()].matches('\n').count();
        let word;
        (word, self.rest) = trimmed.split_at(trimmed.find(char::is_whitespace).unwrap_or(trimmed.len()));
        Ok(word)
    }

    pub(crate) fn value<T: FromStr>(&mut self, what: &str, is_valid: impl FnOnce(&T) -> bool) -> Result<T, Fault> {
        let word = self.word(what)?;
        word.parse()
            .ok()
            .filter(is_valid)
            .ok_or_else(|| self.fault(format!("expected {what}, but found {:?}", shortened(word))))
    }

    /// A number of things, each of which takes at least a byte of what is left.
    pub(crate) fn count(&mut self, what: &str) -> Result<usize, Fault> {
        let room = self.rest.len();
        match self.value(what, |_: &usize| true)? {
            count if count <= room => Ok(count),
            count => Err(self.fault(format!("{what} is {count}, which is more than the file has room for"))),
        }
    }

    pub(crate) fn keyword(&mut self, keyword: &str) -> Result<(), Fault> {
        self.value(&format!("the word {keyword:?}"), |word: &String| word.eq_ignore_ascii_case(keyword)).map(drop)
    }

    pub(crate) fn finish(mut self) -> Result<(), Fault> {
        match self.word("") {
            Ok(word) => {
                Err(self
                    .fault(format!("the file goes on, with {:?}, after all that its header counts", shortened(word))))
            }
            Err(_) => Ok(()),
        }
    }
}
