//! Puts agents on the floor: at first, and again whenever the world changes under them.

use super::escape::{WorldChange, floor_at};
use super::scales::ROUNDING;
use super::terrain::{Footing, Terrain};
use super::{Agent, Control, plan_view};
use crate::world::Costs;

/// An agent that the game moves this many times as fast as it walks has been teleported.
const TELEPORT_SPEED: f64 = 10.0;

impl Agent {
    /// Chooses the world for its size, and finds its floor there.
    pub(super) fn place(&mut self, terrain: &mut Terrain, change: Option<WorldChange>) {
        let old_footing = Footing { barred: Default::default(), ..self.footing() };
        let size = self.spec.size.unwrap_or(terrain.main().world().settings.agent);
        let fitting = self.spec.size.map_or(Some(0), |size| terrain.index_for(size));
        self.size = fitting.or((self.spec.control == Control::Free).then_some(0));
        (self.radius, self.height, self.needs_placing) = (size.radius.into(), size.height, false);
        let costs = Costs::new(terrain.of(self).world(), &self.spec.filter);
        (self.forbidden, self.costly, self.avoided) = (costs.forbidden, costs.dearer_than(1.0), Default::default());
        self.passage.look_again();
        self.rest.tries = 0;

        let ground = terrain.under(self);
        let old_spot = self.spot.filter(|_| self.is_walked_by_crowd() && self.size.is_some());
        let Some((WorldChange { old, exits }, old_spot)) = change.zip(old_spot) else { return self.snap(terrain) };
        // Rounding is no reason to move it.
        if let Some(spot) = floor_at(self.position, ROUNDING as f32, &ground) {
            (self.spot, self.at, self.is_escaping) = (Some(spot), ground.plan(spot), false);
            let floor = ground.position(spot);
            self.position = if floor.distance(self.position) > ROUNDING as f32 { floor } else { self.position };
        } else if let Some(exit) = self.choose_exit(&mut old.ground(old_footing), old_spot, &ground, exits)
            && self.spec.speed > 0.0
        {
            (self.spot, self.is_escaping) = (Some(exit), true);
            exits.push(ground.position(exit));
        } else {
            self.snap(terrain);
        }
    }

    /// Finds its floor as a path's start does, and puts it there at once.
    pub(super) fn snap(&mut self, terrain: &Terrain) {
        (self.avoided, self.is_escaping) = Default::default();
        let ground = terrain.under(self);
        self.spot = ground.locate(self.position, None).filter(|_| self.size.is_some());
        if let Some(spot) = self.spot.filter(|_| self.is_walked_by_crowd()) {
            let floor = ground.position(spot);
            if floor.distance(self.position) > ROUNDING as f32 {
                self.position = floor;
                self.go_astray();
            }
            self.at = ground.plan(spot);
        }
    }

    /// Takes up the position that the game has given it.
    pub(super) fn follow_game(&mut self, terrain: &Terrain, seconds: f64) {
        let at = plan_view(self.position);
        // A teleport is no velocity for the others to reckon with.
        let fastest = TELEPORT_SPEED * self.top_speed().max(super::AgentSpec::default().speed.into());
        self.velocity =
            Some((at - self.at) / seconds).filter(|velocity| velocity.length() < fastest).unwrap_or_default();
        (self.at, self.momentum) = (at, self.velocity);
        let mesh = &terrain.of(self).world().mesh;
        let island = |agent: &Self| agent.spot.map(|spot| mesh.island(spot.polygon));
        let before = island(self);
        self.snap(terrain);
        if self.traversal.is_none() && island(self) != before {
            self.reconsider();
        }
        self.go_astray();
    }
}
