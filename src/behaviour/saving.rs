//! Saves a director, and restores it.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use serde::{Deserialize, Serialize};

use super::following::Trail;
use super::{BehaviourState, Clock, Director, Habits};
use crate::common::saved::{RestoreError, Saved};
use crate::crowd::AgentId;

#[derive(Serialize, Deserialize)]
pub(crate) struct DirectorState {
    clock: Clock,
    states: BTreeMap<AgentId, BehaviourState>,
    habits: BTreeMap<AgentId, Habits>,
    trails: BTreeMap<AgentId, Trail>,
    /// The generator's seed, and how many words it has given.
    random: ([u8; 32], u64),
}

impl Director {
    /// The director's whole state. Save its [crowd](crate::crowd::Crowd::save) at the same moment.
    pub fn save(&self) -> Saved<Self> {
        Saved::seal(&self.state())
    }

    /// The director that was saved. It makes the same choices as the original would have.
    pub fn restore(saved: &Saved<Self>) -> Result<Self, RestoreError> {
        saved.open().map(Self::from_state)
    }

    pub(crate) fn state(&self) -> DirectorState {
        DirectorState {
            clock: self.clock,
            states: self.states.clone(),
            habits: self.habits.clone(),
            trails: self.trails.clone(),
            random: (self.random.get_seed(), self.random.get_word_pos() as u64),
        }
    }

    pub(crate) fn from_state(DirectorState { clock, states, habits, trails, random }: DirectorState) -> Self {
        let (mut generator, position) = (ChaCha12Rng::from_seed(random.0), random.1);
        generator.set_word_pos(position.into());
        Self { clock, states, habits, trails, random: generator }
    }
}
