//! Gives the agents that share a goal one flow field, in place of a search each.

use std::sync::{Arc, Weak};

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Agent;
use crate::pathfinder::{FlowField, Pathfinder};

/// The fewest agents that make a horde. Smaller groups keep to the algorithm that was chosen for them.
const SMALLEST_HORDE: usize = 64;

/// A field takes about as long as one search for every so many polygons, so a large world needs a larger horde.
const POLYGONS_PER_SEARCH: usize = 10;

/// The most fields that are kept. The oldest makes room.
const MOST_FIELDS: usize = 8;

/// Each agent holds the one for its goal, so the count of references is the number that are going there.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Destination {
    #[serde(skip)]
    count: Arc<()>,
}

struct SharedField {
    destination: Weak<()>,
    field: Arc<FlowField>,
}

#[derive(Default)]
pub(super) struct Hordes {
    /// By an agent's size, and the bits of its goal.
    destinations: FxHashMap<(Option<usize>, [u32; 3]), Weak<()>>,
    fields: Vec<SharedField>,
}

impl Hordes {
    pub(super) fn join(&mut self, agent: &mut Agent, goal: Vec3) {
        if self.destinations.len() == self.destinations.capacity() {
            self.destinations.retain(|_, destination| destination.strong_count() > 0);
            self.destinations.reserve(self.destinations.len());
        }
        let known = self.destinations.entry((agent.size, goal.to_array().map(f32::to_bits))).or_default();
        let count = known.upgrade().unwrap_or_default();
        *known = Arc::downgrade(&count);
        agent.destination = Some(Destination { count });
    }

    /// Whether an agent is to read its path from a field. Only those do that would search the mesh by default.
    pub(super) fn is_in_horde(agent: &Agent, pathfinder: &Pathfinder) -> bool {
        let least = SMALLEST_HORDE.max(pathfinder.world().mesh.polygon_ids().len() / POLYGONS_PER_SEARCH);
        let is_large = agent.destination.as_ref().is_some_and(|own| Arc::strong_count(&own.count) >= least);
        is_large && agent.spec.algorithm.is_none() && pathfinder.algorithm().is_on_mesh()
    }

    /// The field for an agent, if there is one of the world as it is.
    pub(super) fn field_for(&self, agent: &Agent, pathfinder: &Pathfinder) -> Option<Arc<FlowField>> {
        let shared = self.fields.iter().find(|shared| agent.is_served_by(&shared.field, pathfinder))?;
        let own = shared.field.pathfinder();
        (own.shares_world_with(pathfinder) && own.options() == pathfinder.options()).then(|| shared.field.clone())
    }

    pub(super) fn keep(&mut self, field: Arc<FlowField>, agent: &Agent) {
        self.fields.retain(|shared| !agent.is_served_by(&shared.field, field.pathfinder()));
        self.fields.drain(..self.fields.len().saturating_sub(MOST_FIELDS - 1));
        let destination = agent.destination.as_ref().map(|own| Arc::downgrade(&own.count)).unwrap_or_default();
        self.fields.push(SharedField { destination, field });
    }

    pub(super) fn drop_unused(&mut self) {
        self.fields.retain(|shared| shared.destination.strong_count() > 0);
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = (&FlowField, usize)> {
        self.fields.iter().map(|shared| (&*shared.field, shared.destination.strong_count()))
    }
}

impl Agent {
    /// `pathfinder` is the one for its size.
    pub(super) fn is_served_by(&self, field: &FlowField, pathfinder: &Pathfinder) -> bool {
        self.spec.algorithm.is_none() && self.goal.is_some_and(|goal| field.serves(pathfinder, goal, &self.spec.filter))
    }
}
