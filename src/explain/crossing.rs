//! Turns one stretch of a way between two islands into its breaks.
//!
//! The search knows steps, slopes and headroom exactly. It knows gaps only to a cell, and cannot tell a narrow passage
//! from the tread of a high step, so those two are measured again here.

use glam::Vec3;

use super::breaks::{Break, Cause};
use super::moves::{RULES, cost};
use crate::bake::{SurfaceId, SurfaceMap};
use crate::common::link::{Link, LinkKind};
use crate::common::settings::{BakeSettings, HEIGHT_TOLERANCE};

/// A step that is more than this share of the agent's height needs a link. As a setting it would make crates stairs.
const MAX_STEP_SHARE: f32 = 0.6;

/// For each of [`RULES`] that one move breaks, what was measured.
pub(super) type Findings = [Option<f32>; RULES.len()];

pub(super) struct Crossing {
    /// Where it leaves the mesh, unless the way starts outside it.
    pub(super) takeoff: Option<Vec3>,
    /// Where it comes onto the mesh again, unless the way ends outside it.
    pub(super) landing: Option<Vec3>,
    /// There is at least one.
    pub(super) surfaces: Vec<SurfaceId>,
    /// One for the move to each surface.
    pub(super) findings: Vec<Findings>,
}

impl Crossing {
    pub(super) fn points(&self, map: &SurfaceMap) -> Vec<Vec3> {
        self.takeoff.into_iter().chain(self.surfaces.iter().map(|&id| map.position(id))).collect()
    }

    /// In the order that they are met.
    pub(super) fn breaks(&self, map: &mut SurfaceMap) -> Vec<Break> {
        let exact = [Cause::Step, Cause::Slope, Cause::Headroom];
        let mut breaks: Vec<Break> = exact.into_iter().flat_map(|cause| self.found_by_search(map, cause)).collect();
        breaks.extend(self.widest_gap(map));
        breaks.extend(self.narrowest_passage(map, &breaks));

        let (points, link) = (self.points(map), self.link(map, &breaks));
        let place = |at: Vec3| (0..points.len()).min_by_key(|&index| points[index].distance(at).to_bits());
        breaks.sort_by_key(|own| place(own.at));
        breaks.into_iter().map(|own| Break { link, ..own }).collect()
    }

    /// Moves that break one rule within the agent's height of each other are one break, at their worst.
    fn found_by_search(&self, map: &SurfaceMap, cause: Cause) -> Vec<Break> {
        let (settings, mut all) = (map.world.settings(), Vec::new());
        for (&[from, to], findings) in self.surfaces.array_windows().zip(&self.findings[1..]) {
            let at = map.position(from).midpoint(map.position(to));
            let of_cause = RULES.into_iter().zip(findings).filter(|&(own, _)| own == cause);
            all.extend(of_cause.filter_map(|(_, &found)| Some((at, found?))));
        }
        let runs = all.chunk_by(|a, b| a.0.distance(b.0) < settings.agent.height);
        let worst = runs.filter_map(|run| run.iter().max_by_key(|own| cost(cause, own.1, settings).to_bits()));
        worst.map(|&(at, found)| measured(map, cause, at, found)).collect()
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
            return self.found_by_search(map, Cause::Width).into_iter().min_by(|a, b| a.found.total_cmp(&b.found));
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
        let (from, to) = (self.takeoff?, self.landing?);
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
