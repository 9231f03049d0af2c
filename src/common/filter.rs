//! The query filter: area costs, and the areas and kinds of link that an agent may not use.

use super::area::AreaType;
use super::link::LinkKind;

/// Overrides area costs, and forbids areas or kinds of link, like Detour's query filter. The default changes nothing.
///
/// ```
/// use wayglass::level::LinkKind;
/// use wayglass::{AreaType, Filter};
///
/// let horse = Filter::default().with_cost(AreaType::MUD, 1.5).forbidding(AreaType::WATER);
/// let horse = horse.without_links(LinkKind::Ladder);
/// assert_eq!((horse.cost(AreaType::MUD), horse.cost(AreaType::ROAD)), (Some(1.5), None));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::level::filter")]
pub struct Filter {
    /// The cost per metre of each area type, or 0 where the filter does not override it.
    costs: [f32; AreaType::COUNT],
    /// One bit for each forbidden [`LinkKind`].
    pub(crate) links: u8,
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

    /// Combines two filters. The costs of `other` win, and a kind of link that either forbids stays forbidden.
    pub(crate) fn overridden_by(self, other: Self) -> Self {
        let costs =
            std::array::from_fn(|area| if other.costs[area] > 0.0 { other.costs[area] } else { self.costs[area] });
        Self { costs, links: self.links | other.links }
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
