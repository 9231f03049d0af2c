//! What floor and links are worth to one kind of traveller.

use super::area::AreaType;
use super::link::LinkKind;

/// Changes what areas cost, and forbids areas or kinds of link. The default changes nothing.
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
pub struct Filter {
    /// 0 where the cost is left as it is.
    costs: [f32; AreaType::COUNT],
    /// A bit for each forbidden kind.
    pub(crate) links: u8,
}

impl Filter {
    /// The least and the greatest cost of a metre.
    pub const COSTS: std::ops::RangeInclusive<f32> = 0.01..=10_000.0;

    /// Sets what a metre of an area costs, within [`COSTS`](Self::COSTS). Infinity and NaN forbid it.
    pub fn with_cost(mut self, area: AreaType, cost: f32) -> Self {
        let (least, most) = Self::COSTS.into_inner();
        self.costs[area.index()] = if cost < f32::INFINITY { cost.clamp(least, most) } else { f32::INFINITY };
        self
    }

    /// Keeps out of an area altogether.
    pub fn forbidding(self, area: AreaType) -> Self {
        self.with_cost(area, f32::INFINITY)
    }

    /// Takes no link of a kind.
    pub fn without_links(mut self, kind: LinkKind) -> Self {
        self.links |= 1 << kind as u8;
        self
    }

    /// This, with whatever another sets or forbids laid over it.
    pub(crate) fn overridden_by(self, other: Self) -> Self {
        let costs =
            std::array::from_fn(|area| if other.costs[area] > 0.0 { other.costs[area] } else { self.costs[area] });
        Self { costs, links: self.links | other.links }
    }

    /// The cost that it sets for an area, which is infinite if it forbids it.
    pub fn cost(&self, area: AreaType) -> Option<f32> {
        Some(self.costs[area.index()]).filter(|&cost| cost > 0.0)
    }

    /// Whether it takes links of a kind.
    pub fn takes_links(&self, kind: LinkKind) -> bool {
        self.links >> kind as u8 & 1 == 0
    }
}
