//! Holds the released interface still: the library's public items, the command line's flags, and the keys and columns
//! that the program writes.
//!
//! These tests are only ever added to. If one fails to compile or to pass, a user's game or script would break too, so
//! restore the old name, with a re-export or a deprecated alias, and leave the test as it is.
//!
//! The library's part is checked by the compiler, and has nothing to run. `macros.rs` explains its notation.
#![allow(deprecated)]

#[macro_use]
mod macros;

mod added_library;
mod bake;
mod crowd;
mod editing;
mod level;
mod paths;
mod study;
mod world;

#[cfg(feature = "cli")]
mod flags;
#[cfg(feature = "cli")]
mod program;
#[cfg(feature = "cli")]
mod reports;

#[cfg(feature = "bevy")]
mod added_plugin;
#[cfg(feature = "bevy")]
mod plugin;
#[cfg(feature = "sandbox")]
mod window;
