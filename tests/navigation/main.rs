//! The library without Bevy: levels, the bake and the searches.

mod absurd;
mod any_radius;
mod areas;
mod baking;
mod benchmarks;
mod carving;
mod diagnosing;
mod edits;
mod explaining;
mod generated_links;
mod imperfect_geometry;
mod labels;
mod links;
mod many_goals;
mod mesh_alone;
mod options;
mod parts;
mod path_query;
mod paths;
mod pruning;
mod public_data;
mod queries;
mod random_levels;
mod reach;
mod ready_made;
mod saving;
mod streaming;
#[allow(dead_code, reason = "the tests of file formats share these helpers")]
mod support;
