//! The library without Bevy: levels, the bake and the searches.

mod areas;
mod baking;
mod benchmarks;
mod drafts;
mod edits;
mod links;
mod options;
mod paths;
mod public_data;
mod queries;
mod random_levels;
mod reading;
mod ready_made;
mod support;
