//! Turns one stretch of a way between two islands into its breaks.
//!
//! The search knows steps, slopes and headroom exactly. It knows gaps only to a cell, and cannot tell a narrow passage
//! from the tread of a high step, so those two are measured again here.

use glam::Vec3;

use super::breaks::{Break, Cause};
use super::moves::{RULES, Rule};
use crate::bake::{SurfaceId, SurfaceMap};
use crate::common::link::{Link, LinkKind};
use crate::common::settings::{BakeSettings, HEIGHT_TOLERANCE};

/// A step that is more than this share of the agent's height needs a link. As a setting it would make crates stairs.
const MAX_STEP_SHARE: f32 = 0.6;

/// The worst that the search found of one rule.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub(super) found: f32,
    pub(super) cost: f32,
    pub(super) between: [SurfaceId; 2],
}

/// One for each of [`RULES`].
pub(super) type Findings = [Option<Finding>; RULES.len()];

pub(super) struct Crossing {
    /// Where it leaves the mesh, unless the way starts outside it.
    pub(super) takeoff: Option<Vec3>,
    /// There is at least one.
    pub(super) surfaces: Vec<SurfaceId>,
    pub(super) findings: Findings,
}

impl Crossing {
    pub(super) fn points(&self, map: &SurfaceMap) -> Vec<Vec3> {
        self.takeoff.into_iter().chain(self.surfaces.iter().map(|&id| map.position(id))).collect()
    }

    /// At most one break for each cause, in the order that they are met.
    pub(super) fn breaks(&self, map: &mut SurfaceMap) -> Vec<Break> {
        let finding = |rule: Rule| self.findings[rule as usize];
        let steps = [Rule::Rise, Rule::Fall].into_iter().filter_map(finding);
        let worst_step = steps.max_by(|a, b| a.found.total_cmp(&b.found));
        let exact = [
            (Cause::Step, worst_step),
            (Cause::Slope, finding(Rule::Slope)),
            (Cause::Headroom, finding(Rule::Headroom)),
        ];
        let mut breaks = Vec::new();
        for (cause, Finding { found, between, .. }) in exact.into_iter().filter_map(|(cause, own)| Some((cause, own?)))
        {
            let [from, to] = between.map(|id| map.position(id));
            breaks.push(measured(map, cause, from.midpoint(to), found));
        }
        breaks.extend(self.widest_gap(map));
        breaks.extend(self.narrowest_passage(map, &breaks));

        let (points, link) = (self.points(map), self.link(map, &breaks));
        let place = |at: Vec3| (0..points.len()).min_by_key(|&index| points[index].distance(at).to_bits());
        breaks.sort_by_key(|own| place(own.at));
        breaks.into_iter().map(|own| Break { link, ..own }).collect()
    }

    fn widest_gap(&self, map: &SurfaceMap) -> Option<Break> {
        let may_have_gap = |&&[from, to]: &&[SurfaceId; 2]| {
            let (here, there) = (map.surfaces[from], map.surfaces[to]);
            !here.is_whole || !there.is_whole || here.cell.manhattan_distance(there.cell) > 1
        };
        let gaps = self.surfaces.array_windows().filter(may_have_gap);
        let gaps = gaps.filter_map(|pair| map.gap_between(pair.map(|id| map.position(id))));
        let (at, width) = gaps.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (width > map.world.settings().jump).then(|| measured(map, Cause::Gap, at, width))
    }

    /// The width is measured for an agent that is allowed the other breaks.
    fn narrowest_passage(&self, map: &mut SurfaceMap, others: &[Break]) -> Option<Break> {
        let settings = *map.world.settings();
        if others.iter().any(|other| other.setting.is_none()) {
            let Finding { found, between, .. } = self.findings[Rule::Width as usize]?;
            return Some(measured(map, Cause::Width, map.position(between[1]), found));
        }
        let mut relaxed = map.for_agent(others.iter().fold(settings, |settings, own| own.relax(settings)).agent);
        let width = |&id: &SurfaceId| {
            let same = relaxed.surface_at(map.position(id))?;
            Some((map.position(id), relaxed.width_at(same)?))
        };
        let (at, found) = self.surfaces.iter().filter_map(width).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let narrow = measured(map, Cause::Width, at, found);
        if found < narrow.limit - HEIGHT_TOLERANCE {
            return Some(narrow);
        }
        // The bake may also close a passage that is less than a cell wider than the agent.
        let limit = narrow.limit + map.cell_size();
        (others.is_empty() && found < limit).then_some(Break { limit, ..narrow })
    }

    fn link(&self, map: &SurfaceMap, breaks: &[Break]) -> Option<Link> {
        let landing = self.surfaces.last().filter(|&&id| map.surfaces[id].island.is_some());
        let (from, to) = (self.takeoff?, map.position(*landing?));
        let kind = match breaks.iter().all(|own| matches!(own.cause, Cause::Headroom | Cause::Width)) {
            true => LinkKind::Walk,
            false if (to.y - from.y).abs() > map.world.settings().agent.height => LinkKind::Ladder,
            false => LinkKind::Jump,
        };
        Some(Link::two_way(kind, from, to))
    }
}

fn measured(map: &SurfaceMap, cause: Cause, at: Vec3, found: f32) -> Break {
    let settings: &BakeSettings = map.world.settings();
    // The top of a carved obstacle is never floor, whatever the step.
    let is_on_obstacle = || map.world.obstacles().iter().any(|obstacle| obstacle.is_within(at, 2.0 * map.cell_size()));
    let is_sensible = |&value: &f32| {
        cause.with_setting(*settings, value).validate().is_ok()
            && (cause != Cause::Step || (value <= MAX_STEP_SHARE * settings.agent.height && !is_on_obstacle()))
    };
    let setting = Some(cause.allowing(found, settings)).filter(is_sensible);
    Break { at, cause, found, limit: cause.limit(settings), setting, link: None }
}
