//! The costs that apply to all of a map's agents.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::common::filter::Filter;
use crate::common::link::LinkId;

/// Overrides the default costs of areas for every agent. An agent's own filter overrides these costs in turn.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(Resource, Default)]
#[type_path = "wayglass::plugin::geometry"]
pub struct AreaCosts(pub Filter);

/// Overrides the costs of single links, with no rebake. A cost of infinity switches a link off.
///
/// [`Link::id`](crate::level::Link::id) names a link, among those of [`NavWorld::links`](crate::NavWorld::links).
#[derive(Resource, Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "SavedLinkCosts", from = "SavedLinkCosts")]
#[reflect(opaque, Resource, Default, Clone)]
#[type_path = "wayglass::plugin::geometry"]
pub struct LinkCosts(pub BTreeMap<LinkId, f32>);

/// A link that is switched off has no cost here, because JSON has no infinity.
type SavedLinkCosts = Vec<(LinkId, Option<f32>)>;

impl From<LinkCosts> for SavedLinkCosts {
    fn from(costs: LinkCosts) -> Self {
        costs.0.into_iter().map(|(link, cost)| (link, cost.is_finite().then_some(cost))).collect()
    }
}

impl From<SavedLinkCosts> for LinkCosts {
    fn from(saved: SavedLinkCosts) -> Self {
        Self(saved.into_iter().map(|(link, cost)| (link, cost.unwrap_or(f32::INFINITY))).collect())
    }
}
