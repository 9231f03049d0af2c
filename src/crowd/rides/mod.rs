//! Carries agents on platforms. `queue` holds them at a dock and calls them aboard, and `deck` walks them on, across and
//! off.
//!
//! Each deck has a crowd of its own, in the deck's frame. A rider has a stand-in there, and is put wherever that is.

mod deck;
mod queue;

use glam::{Affine3A, DVec2, Vec3};
use serde::{Deserialize, Serialize};

pub(super) use deck::{Deck, DeckState};

use super::{Crowd, members};
use crate::world::{Dock, NavWorld, Platform};

/// An agent's part in a ride.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Ride {
    /// No ride is near on its path.
    #[default]
    None,
    /// It is walking up to the queue at a dock.
    Approaching,
    /// It is standing in the queue.
    Waiting,
    /// It is waiting too near the edge, and backs away from it in this direction.
    Backing(DVec2),
    /// It may go up to the edge and step aboard.
    Called,
    Aboard,
    /// It is stepping off, or stands ready to. Its landing is kept clear.
    Leaving,
}

impl Ride {
    pub(super) fn is_in_queue(self) -> bool {
        matches!(self, Self::Waiting | Self::Backing(_))
    }

    pub(super) fn is_on_deck(self) -> bool {
        matches!(self, Self::Aboard | Self::Leaving)
    }
}

/// The dock that has a gate nearest to a point of the floor, among those that a test allows.
fn dock_at(world: &NavWorld, floor: Vec3, is_allowed: impl Fn(&Dock) -> bool) -> Option<(usize, &Dock)> {
    let distance = |dock: &Dock| dock.nearest(|gate| gate.floor.distance(floor)).floor.distance(floor);
    let docks = world.links.docks.iter().enumerate().filter(|(_, dock)| is_allowed(dock));
    let nearest = docks.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
    nearest.filter(|(_, dock)| distance(dock) <= world.snap_range())
}

impl Crowd {
    /// Says where one of the world's platforms is. Call it before each step.
    ///
    /// `stays_for` is how many more seconds the platform is sure to stand still. An agent steps on or off only while the
    /// platform is at a stop, and only if that time is enough to finish the step.
    pub fn move_platform(&mut self, platform: &Platform, pose: Affine3A, stays_for: f32) {
        if let Some(deck) = self.decks.iter_mut().find(|deck| deck.platform == *platform && pose.is_finite()) {
            (deck.pose, deck.stays_for) = (pose, stays_for);
        }
    }

    /// Each of the world's platforms, with its position and rotation as the crowd was last told them.
    pub fn platforms(&self) -> impl Iterator<Item = (&Platform, Affine3A)> {
        self.decks.iter().map(|deck| (&deck.platform, deck.pose))
    }

    /// Gives each of the world's platforms a deck.
    pub(super) fn match_decks(&mut self) {
        let mut old = std::mem::take(&mut self.decks);
        for platform in self.terrain.main().world().platforms() {
            let known = old.iter().position(|deck| deck.platform == *platform).map(|index| old.remove(index));
            self.decks.push(known.unwrap_or_else(|| Deck::new(platform, self.seed)));
        }
        if !old.is_empty() {
            self.return_stranded_riders();
        }
    }

    /// Puts the riders of a platform that has gone back where they boarded.
    pub(super) fn return_stranded_riders(&mut self) {
        for (id, agent) in members(&mut self.slots).filter(|(_, agent)| agent.ride.is_on_deck()) {
            if let Some(crossing) = agent.crossing()
                && !self.decks.iter().flat_map(Deck::riders).any(|rider| rider == id)
            {
                agent.teleport(crossing.from);
            }
        }
    }

    pub(super) fn step_rides(&mut self, seconds: f32) {
        let mut decks = std::mem::take(&mut self.decks);
        for (index, deck) in decks.iter_mut().enumerate() {
            deck.step(index, self, seconds);
        }
        if !decks.is_empty() {
            queue::serve(self, &mut decks);
        }
        decks.iter_mut().for_each(|deck| deck.stays_for -= seconds);
        self.decks = decks;
    }
}
