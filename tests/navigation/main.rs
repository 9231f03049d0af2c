//! The library without Bevy: levels, the bake and the searches.

mod absurd;
mod areas;
mod baking;
mod benchmarks;
mod diagnosing;
mod drafts;
mod edits;
mod large_files;
mod limits;
mod links;
mod mutations;
mod options;
mod paths;
mod public_data;
mod queries;
mod random_levels;
mod reading;
mod ready_made;
mod saving;
mod support;
