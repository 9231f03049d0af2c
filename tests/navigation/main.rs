//! The library without Bevy: levels, the bake and the searches.

mod baking;
mod paths;
mod public_data;
mod random_levels;
mod reading;
mod support;
