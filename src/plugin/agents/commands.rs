//! Orders as methods of `EntityCommands`.

use bevy::math::Affine3A;
use bevy::prelude::*;

use super::agent::NavAgent;
use super::orders::{Follow, Goal, NavStopped};
use super::status::AgentProgress;

/// Gives an agent orders, as in `commands.entity(guard).go_to(noise)`. An order to an entity that has gone is ignored.
pub trait NavCommands {
    /// Sends the agent to a [`Goal`], in place of anything that it follows.
    fn go_to(&mut self, goal: Vec3) -> &mut Self;

    /// Makes the agent [`Follow`] an entity to within some metres, in place of any goal.
    fn follow(&mut self, target: Entity, metres: f32) -> &mut Self;

    /// Removes the agent's goal and what it follows, so that it goes back to its [behaviour](super::NavBehaviour).
    fn cancel_orders(&mut self) -> &mut Self;

    /// Makes the agent [brake and stand](NavStopped) until it is resumed.
    fn stop(&mut self) -> &mut Self;

    /// Lets a stopped agent go on.
    fn resume(&mut self) -> &mut Self;

    /// Puts the agent's feet at a position in world space. It keeps its orders, and plans again from there.
    fn warp(&mut self, feet: Vec3) -> &mut Self;
}

impl NavCommands for EntityCommands<'_> {
    fn go_to(&mut self, goal: Vec3) -> &mut Self {
        self.try_remove::<Follow>().try_insert(Goal(goal))
    }

    fn follow(&mut self, target: Entity, metres: f32) -> &mut Self {
        self.try_remove::<Goal>().try_insert(Follow::new(target).within(metres))
    }

    fn cancel_orders(&mut self) -> &mut Self {
        self.try_remove::<(Goal, Follow)>()
    }

    fn stop(&mut self) -> &mut Self {
        self.try_insert(NavStopped)
    }

    fn resume(&mut self) -> &mut Self {
        self.try_remove::<NavStopped>()
    }

    fn warp(&mut self, feet: Vec3) -> &mut Self {
        self.queue_silenced(move |entity: EntityWorldMut| warp(entity, feet))
    }
}

fn warp(mut entity: EntityWorldMut, feet: Vec3) {
    let world = entity.world();
    let parent = |entity: &Entity| world.get::<ChildOf>(*entity).map(ChildOf::parent);
    let ancestors = std::iter::successors(parent(&entity.id()), parent).filter_map(|own| world.get::<Transform>(own));
    let to_world = ancestors.fold(Affine3A::IDENTITY, |inner, outer| outer.compute_affine() * inner);
    let space = entity.get::<AgentProgress>().map(|progress| progress.space).unwrap_or_default();
    let height = entity.get::<NavAgent>().map_or(0.0, |agent| agent.origin_height);
    if let Some(mut transform) = entity.get_mut::<Transform>() {
        let origin = space.origin(space.to_map(feet), height, to_world.transform_point3(transform.translation));
        transform.translation = to_world.inverse().transform_point3(origin);
    }
}
