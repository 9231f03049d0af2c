//! Splits a text at whitespace, and tracks the line number for errors.

use std::str::FromStr;

use super::text::shortened;
use crate::common::files::Fault;

/// In each method, `what` describes the expected token, for the error message.
pub(crate) struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    /// The line of the last token, counted from 1.
    pub(crate) fn line(&self) -> usize {
        self.line
    }

    /// An error on the line of the last token.
    pub(crate) fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::new(cause).on_line(self.line)
    }

    /// How many tokens are left.
    pub(crate) fn remaining(&self) -> usize {
        self.rest.split_whitespace().count()
    }

    pub(crate) fn next(&mut self, what: &str) -> Result<&'a str, Fault> {
        let trimmed = self.rest.trim_start();
        if trimmed.is_empty() {
            return Err(self.fault(format!("the file ends where {what} should be")));
        }
        self.line += self.rest[..self.rest.len() - trimmed.len()].matches('\n').count();
        let token;
        (token, self.rest) = trimmed.split_at(trimmed.find(char::is_whitespace).unwrap_or(trimmed.len()));
        Ok(token)
    }

    pub(crate) fn value<T: FromStr>(&mut self, what: &str, is_valid: impl FnOnce(&T) -> bool) -> Result<T, Fault> {
        let token = self.next(what)?;
        let value = token.parse().ok().filter(is_valid);
        value.ok_or_else(|| self.fault(format!("expected {what}, but found {:?}", shortened(token))))
    }

    /// Reads how many items follow. Each takes at least a byte, so a count beyond the rest of the file is refused.
    pub(crate) fn count(&mut self, what: &str) -> Result<usize, Fault> {
        let bytes_left = self.rest.len();
        match self.value(what, |_: &usize| true)? {
            count if count <= bytes_left => Ok(count),
            count => Err(self.fault(format!("{what} is {count}, which is more than the file has room for"))),
        }
    }

    /// Expects this word, in upper or lower case.
    pub(crate) fn keyword(&mut self, keyword: &str) -> Result<(), Fault> {
        self.value(&format!("the word {keyword:?}"), |token: &String| token.eq_ignore_ascii_case(keyword)).map(drop)
    }

    /// Expects the end of the text.
    pub(crate) fn finish(mut self) -> Result<(), Fault> {
        let Ok(extra) = self.next("").map(shortened) else { return Ok(()) };
        Err(self.fault(format!("the file goes on, with {extra:?}, after all that its header counts")))
    }
}
