//! The library without Bevy: levels, the bake and the searches.

mod baking;
mod benchmarks;
mod links;
mod options;
mod paths;
mod public_data;
mod random_levels;
mod reading;
mod ready_made;
mod support;
