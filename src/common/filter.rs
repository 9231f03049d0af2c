//! The query filter: area costs, the areas and kinds of link that an agent may not use, and its keys.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::area::AreaType;
use super::door::Key;
use super::link::{LinkClasses, LinkKind, link_classes};

/// Overrides area costs, forbids areas or kinds of link, and holds keys, like Detour's query filter. The default
/// changes nothing.
///
/// ```
/// use wayglass::level::LinkKind;
/// use wayglass::{AreaType, Filter};
///
/// let horse = Filter::default().with_cost(AreaType::MUD, 1.5).forbidding(AreaType::WATER);
/// let horse = horse.without_links(LinkKind::Ladder);
/// assert_eq!((horse.cost(AreaType::MUD), horse.cost(AreaType::ROAD)), (Some(1.5), None));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "SavedFilter", from = "SavedFilter")]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::level::filter")]
pub struct Filter {
    /// The cost per metre of each area type, or 0 where the filter does not override it.
    costs: [f32; AreaType::COUNT],
    /// One bit for each forbidden [`LinkKind`].
    links: u8,
    /// One bit for each [`Key`] that the agent has.
    #[cfg_attr(feature = "bevy", reflect(default))]
    pub(crate) keys: u32,
}

impl Filter {
    /// The range of allowed costs per metre.
    pub const COSTS: std::ops::RangeInclusive<f32> = 0.01..=10_000.0;

    /// Sets an area's cost per metre, clamped to [`COSTS`](Self::COSTS). A cost of infinity or NaN forbids the area.
    pub fn with_cost(mut self, area: AreaType, cost: f32) -> Self {
        let (min, max) = Self::COSTS.into_inner();
        self.costs[area.index()] = if cost < f32::INFINITY { cost.clamp(min, max) } else { f32::INFINITY };
        self
    }

    /// Forbids an area, so that paths never enter it.
    pub fn forbidding(self, area: AreaType) -> Self {
        self.with_cost(area, f32::INFINITY)
    }

    /// Forbids every link of one kind.
    pub fn without_links(mut self, kind: LinkKind) -> Self {
        self.links |= 1 << kind as u8;
        self
    }

    /// Gives the agent a key, so that it plans through the doors that need it.
    pub fn with_key(mut self, key: Key) -> Self {
        self.keys |= key.bit();
        self
    }

    /// Takes a key away.
    pub fn without_key(mut self, key: Key) -> Self {
        self.keys &= !key.bit();
        self
    }

    /// Whether the filter has a key.
    pub fn has_key(&self, key: Key) -> bool {
        self.keys & key.bit() != 0
    }

    /// The kinds of link that this filter or a world's forbids, and the keys that neither has.
    pub(crate) fn forbidden_links(&self, world: &Self) -> LinkClasses {
        link_classes(self.links | world.links, !(self.keys | world.keys))
    }

    /// Combines two filters. The costs of `other` win, and a kind of link that either forbids stays forbidden.
    pub(crate) fn overridden_by(self, other: Self) -> Self {
        let costs =
            std::array::from_fn(|area| if other.costs[area] > 0.0 { other.costs[area] } else { self.costs[area] });
        Self { costs, links: self.links | other.links, keys: self.keys | other.keys }
    }

    /// The cost per metre that the filter sets for an area: infinity if the area is forbidden, and `None` if the filter
    /// leaves it alone.
    pub fn cost(&self, area: AreaType) -> Option<f32> {
        Some(self.costs[area.index()]).filter(|&cost| cost > 0.0)
    }

    /// Whether the filter allows links of this kind.
    pub fn takes_links(&self, kind: LinkKind) -> bool {
        self.links >> kind as u8 & 1 == 0
    }
}

/// A filter as it is serialised. Forbidden areas are listed apart, because JSON has no infinity.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Filter", default, deny_unknown_fields)]
struct SavedFilter {
    costs: BTreeMap<AreaType, f32>,
    forbidden: Vec<AreaType>,
    without_links: Vec<LinkKind>,
    keys: Vec<Key>,
}

impl From<Filter> for SavedFilter {
    fn from(filter: Filter) -> Self {
        let costs = || AreaType::all().filter_map(|area| Some((area, filter.cost(area)?)));
        Self {
            costs: costs().filter(|(_, cost)| cost.is_finite()).collect(),
            forbidden: costs().filter(|(_, cost)| !cost.is_finite()).map(|(area, _)| area).collect(),
            without_links: LinkKind::ALL.iter().copied().filter(|&kind| !filter.takes_links(kind)).collect(),
            keys: Key::all().filter(|&key| filter.has_key(key)).collect(),
        }
    }
}

impl From<SavedFilter> for Filter {
    fn from(saved: SavedFilter) -> Self {
        let filter = saved.costs.into_iter().fold(Self::default(), |filter, (area, cost)| filter.with_cost(area, cost));
        let filter = saved.forbidden.into_iter().fold(filter, Self::forbidding);
        let filter = saved.without_links.into_iter().fold(filter, Self::without_links);
        saved.keys.into_iter().fold(filter, Self::with_key)
    }
}
