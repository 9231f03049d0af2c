//! One search that serves every start.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::handover::Handover;
use super::wide::SizeKey;
use super::{Path, PathRequest, Pathfinder};
use crate::common::filter::Filter;
use crate::mesh::MeshLocation;
use crate::search::{Algorithm, FlowSearch};
use crate::world::{Costs, NavWorld};

/// The ways from all of a mesh to one goal, from [`Pathfinder::flow_field`]. It keeps the world that it was made on.
///
/// A [`Crowd`](crate::crowd::Crowd) makes its own when many agents share a goal.
///
/// ```
/// use wayglass::{Filter, Level, Pathfinder};
///
/// let level = Level::load("barnyard")?;
/// let field = Pathfinder::new(level.bake()?).flow_field(level.places["goal"], Filter::default());
/// let (path, flow) = (field.path_from(level.places["start"]), field.flow_at(level.places["start"]).ok_or("cut off")?);
/// assert!(path.is_complete() && flow.cost >= path.cost - 0.001);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct FlowField {
    pathfinder: Pathfinder,
    goal: Vec3,
    filter: Filter,
    costs: Costs,
    /// It is `None` if the goal is off the mesh.
    search: Option<FlowSearch>,
}

/// A field as it is saved.
#[derive(Serialize, Deserialize)]
pub(crate) struct FieldRecipe {
    size: SizeKey,
    goal: Vec3,
    filter: Filter,
    /// The expansions made so far, or `u64::MAX` once the field is complete.
    effort: u64,
}

impl FieldRecipe {
    pub(crate) fn make(mut self, pathfinder: &Pathfinder) -> FlowField {
        let mut field = FlowField::begin(&pathfinder.for_key(self.size), self.goal, self.filter);
        if self.effort > 0 {
            field.advance(&mut self.effort);
        }
        field
    }
}

/// What a [`FlowField`] says of one place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flow {
    /// The level unit vector to walk along. It is zero at the goal.
    pub direction: Vec3,
    /// The cost of the rest of the way. A path from there may cost a little less.
    pub cost: f32,
}

impl Pathfinder {
    /// Searches the whole mesh backwards from a goal. That takes about as long as one path for every ten polygons.
    pub fn flow_field(&self, goal: Vec3, filter: Filter) -> FlowField {
        let mut field = FlowField::begin(self, goal, filter);
        field.advance(&mut { u64::MAX });
        field
    }
}

impl FlowField {
    pub(crate) fn begin(pathfinder: &Pathfinder, goal: Vec3, filter: Filter) -> Self {
        let costs = Costs::new(pathfinder.world(), &filter);
        let location = pathfinder.world().locate_on_mesh(goal, None, costs.forbidden);
        let search = location.map(|goal| FlowSearch::begin(&pathfinder.prepared.context(&costs, None), goal));
        Self { pathfinder: pathfinder.clone(), goal, filter, costs, search }
    }

    /// Searches for up to a budget of expansions. Returns whether the field is complete.
    pub(crate) fn advance(&mut self, budget: &mut u64) -> bool {
        let context = self.pathfinder.prepared.context(&self.costs, None);
        self.search.as_mut().is_none_or(|search| search.advance(&context, budget))
    }

    /// What it takes to make this field again, as far as it has got.
    pub(crate) fn recipe(&self) -> FieldRecipe {
        let effort = self.search.as_ref().map_or(0, FlowSearch::effort);
        FieldRecipe { size: self.pathfinder.size, goal: self.goal, filter: self.filter, effort }
    }

    pub(crate) fn pathfinder(&self) -> &Pathfinder {
        &self.pathfinder
    }

    /// Whether it leads to a goal for an agent of a pathfinder's size, with a filter. Its world may be older.
    pub(crate) fn serves(&self, pathfinder: &Pathfinder, goal: Vec3, filter: &Filter) -> bool {
        (self.pathfinder.size, self.goal, &self.filter) == (pathfinder.size, goal, filter)
    }

    /// The world that it was made on.
    pub fn world(&self) -> &NavWorld {
        self.pathfinder.world()
    }

    /// The goal, as it was given.
    pub fn goal(&self) -> Vec3 {
        self.goal
    }

    /// Which way to go from a position, or `None` if that is off the mesh or cut off from the goal.
    pub fn flow_at(&self, position: Vec3) -> Option<Flow> {
        self.flow_from(self.world().locate_on_mesh(position, None, self.costs.forbidden)?)
    }

    pub(crate) fn flow_from(&self, location: MeshLocation) -> Option<Flow> {
        let (direction, cost) = self.search.as_ref()?.flow_at(location)?;
        let direction = Vec3::new(direction.x as f32, 0.0, direction.y as f32);
        Some(Flow { direction, cost: self.world().grid.lattice.metres(cost) as f32 })
    }

    /// The path from a position to the goal. It needs no search, unless the field does not reach that far.
    pub fn path_from(&self, start: Vec3) -> Path {
        let request = PathRequest { filter: self.filter, ..PathRequest::new(start, self.goal) };
        self.read(&request).unwrap_or_else(|| self.pathfinder.find(&request))
    }

    /// The path for a request with the field's own goal and filter, if the field has one.
    pub(crate) fn read(&self, request: &PathRequest) -> Option<Path> {
        let (search, pathfinder) = (self.search.as_ref()?, &self.pathfinder);
        let mut solver = pathfinder.solvers.take();
        let has_path = solver.accept(&pathfinder.prepared, Algorithm::MeshAStar, request, &[self.goal])
            && solver.follow_flow(&pathfinder.prepared, search).is_some();
        let path = has_path.then(|| {
            solver.list_waypoints(self.world(), true);
            solver.restore_ends(self.world());
            Path { handover: Some(Handover::FlowField(pathfinder.algorithm)), ..solver.path.clone() }
        });
        pathfinder.solvers.put_back(solver);
        path
    }
}

impl std::fmt::Debug for FlowField {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("FlowField").field("goal", &self.goal).finish_non_exhaustive()
    }
}
