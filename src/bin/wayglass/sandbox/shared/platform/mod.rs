//! What differs between a desktop and a browser: files, preferences and the clipboard. Both have the same items.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use desktop::*;
#[cfg(target_family = "wasm")]
pub use web::*;

pub const IS_WEB: bool = cfg!(target_family = "wasm");
