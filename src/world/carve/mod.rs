//! Derives one world from another by cutting its floor: for obstacles, zones and platforms, or for a wider agent.
//!
//! `shapes` and `widen` say what to cut. `tiles` makes the cuts in the mesh, and `nodes` makes them in the grid. A
//! carved world keeps its source, so taking an obstacle away brings back the very tiles that were there.

mod nodes;
mod shapes;
mod tiles;
mod widen;

use std::sync::Arc;

pub(crate) use widen::{Radius, WideWorld};

use super::{Emptiness, NavWorld, Platform};
use crate::common::obstacle::NavObstacle;
use crate::common::zone::Zone;
use shapes::Shape;

/// What has been put on a baked world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Additions {
    pub(crate) obstacles: Vec<NavObstacle>,
    pub(crate) zones: Vec<Zone>,
    pub(crate) platforms: Vec<Platform>,
}

#[derive(Debug)]
pub(crate) struct Carving {
    /// The world as it was baked, without its other sizes.
    source: Arc<NavWorld>,
    additions: Additions,
    shapes: Vec<Shape>,
}

impl Carving {
    pub(super) fn without_grid(&self) -> Self {
        let source = NavWorld::clone(&self.source).without_grid().into();
        Self { source, additions: self.additions.clone(), shapes: self.shapes.clone() }
    }
}

impl NavWorld {
    /// Replaces the obstacles that are carved out of the world. This needs no triangles, and redoes only the tiles
    /// under those that have come, gone or moved. With none, the world is exactly as it was baked.
    ///
    /// An obstacle takes away the floor within the agent's radius of it, wherever the agent can neither step over it
    /// nor pass beneath it. It also blocks generated drops and jumps. Its own top is not floor.
    ///
    /// ```
    /// use wayglass::{Level, NavObstacle, glam::Vec3};
    ///
    /// let world = Level::from_scene("(version: 1, objects: [Ground(size: (20, 20))])")?.bake()?;
    /// let carved = world.clone().with_obstacles(&[NavObstacle::cylinder(Vec3::ZERO, 1.0, 2.0)?]);
    /// assert!(carved.area() < world.area() - 6.0);
    /// assert_eq!(carved.with_obstacles(&[]).area(), world.area());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_obstacles(self, obstacles: &[NavObstacle]) -> Self {
        let additions = Additions { obstacles: obstacles.to_vec(), ..self.additions() };
        self.with_additions(&additions, None)
    }

    /// Replaces the zones that are painted onto the world, over those that it was baked with. Where two overlap, the
    /// later one wins. Like [`with_obstacles`](Self::with_obstacles), this needs no triangles and can be undone.
    pub fn with_zones(self, zones: &[Zone]) -> Self {
        let additions = Additions { zones: zones.to_vec(), ..self.additions() };
        self.with_additions(&additions, None)
    }

    /// Replaces the platforms that agents can ride. The floor under each one's stops is carved away.
    pub fn with_platforms(self, platforms: &[Platform]) -> Self {
        let additions = Additions { platforms: platforms.to_vec(), ..self.additions() };
        self.with_additions(&additions, None)
    }

    /// The obstacles that are carved out of the world.
    pub fn obstacles(&self) -> &[NavObstacle] {
        self.carving.as_ref().map_or(&[], |carving| &carving.additions.obstacles)
    }

    /// The world as it was baked.
    pub(crate) fn uncarved(&self) -> &Self {
        self.carving.as_ref().map_or(self, |carving| &carving.source)
    }

    fn additions(&self) -> Additions {
        self.carving.as_ref().map(|carving| carving.additions.clone()).unwrap_or_default()
    }

    /// Replaces all the additions. The tiles that need no change are taken from `last`, or else from this world. It must
    /// have the same settings.
    pub(crate) fn with_additions(mut self, additions: &Additions, last: Option<&Self>) -> Self {
        let shapes = shapes::of(additions, &self);
        if shapes.is_empty() && self.carving.is_none() {
            return self;
        }
        let other_sizes = std::mem::take(&mut self.other_sizes).into_iter().enumerate().map(|(size, other)| {
            let platforms = additions.platforms.iter().map(|platform| platform.for_other_size(size)).collect();
            let last = last.and_then(|last| last.other_sizes.get(size)).map(Arc::as_ref);
            Arc::unwrap_or_clone(other).with_additions(&Additions { platforms, ..additions.clone() }, last).into()
        });
        let other_sizes = other_sizes.collect();
        let source = self.carving.as_ref().map_or_else(|| self.clone().into(), |carving| carving.source.clone());

        let last = last.unwrap_or(&self);
        let (last_source, last_shapes) =
            last.carving.as_ref().map_or((last, &[][..]), |carving| (&carving.source, &carving.shapes));
        let mut changed = tiles::replaced(last_source, &source);
        changed.extend(shapes::changed(last_shapes, &shapes).map(Shape::bounds));
        let (mesh, grid) = tiles::recut(last, &source, &changed, &shapes::Carver { world: &source, shapes: &shapes });

        let links = source.mesh.links().flat_map(|link| shapes::unblocked(link, &shapes, &source)).collect();
        let mut carved = Self {
            emptiness: source.emptiness.or((mesh.tiles.item_count == 0).then_some(Emptiness::AllCarved)),
            platforms: additions.platforms.as_slice().into(),
            carving: (!shapes.is_empty()).then(|| Carving { source, additions: additions.clone(), shapes }.into()),
            mesh,
            grid,
            other_sizes,
            ..self
        };
        carved.set_generated_links(links);
        carved.with_links_attached()
    }
}
