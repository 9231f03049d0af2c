//! Geometry from components that the plugin does not know, such as a physics engine's colliders.

use std::any::{TypeId, type_name};
use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::{ReadOnlySystemParam, StaticSystemParam, SystemParamItem};
use bevy::prelude::*;
use rustc_hash::FxHashMap;

use super::changes::{LevelWatch, NewGeometry};
use super::shape::Shape;
use crate::plugin::sets::NavSystems;
use crate::plugin::timing::SetTimer;

/// How long a source may keep the bake waiting before a warning.
const PATIENCE: Duration = Duration::from_secs(20);

/// Turns a component of your own into level geometry. Add it with [`NavSourcePlugin`].
///
/// Its entities need no [`NavGeometry`](super::NavGeometry). `NavIgnore`, `NavCarve`, doors and maps apply to them as to
/// any others, and their shapes are used in place of their meshes.
///
/// ```
/// use bevy::prelude::*;
/// use wayglass::plugin::{NavSource, NavSourcePlugin};
///
/// #[derive(Component)]
/// struct Terrain(Vec<[Vec3; 3]>);
///
/// #[derive(Resource, Clone)]
/// struct TerrainSource;
///
/// impl NavSource for TerrainSource {
///     type Shape = Terrain;
///     type Context = ();
///
///     fn parts(&self, _: Entity, terrain: &Terrain, _: &()) -> Vec<Vec<[Vec3; 3]>> {
///         vec![terrain.0.clone()]
///     }
/// }
///
/// App::new().add_plugins(NavSourcePlugin(TerrainSource));
/// ```
pub trait NavSource: Resource + Clone {
    /// The component that has a shape.
    type Shape: Component;
    /// Whatever else the source needs to read, such as a `Query` of layers.
    type Context: ReadOnlySystemParam + 'static;

    /// The shape's triangles, relative to the entity's transform. This is asked again when the component or the source
    /// changes. A shape that carves does so with the convex hull of each part.
    fn parts(
        &self,
        entity: Entity,
        shape: &Self::Shape,
        context: &SystemParamItem<Self::Context>,
    ) -> Vec<Vec<[Vec3; 3]>>;

    /// What to do with an entity's shape. This is asked in every frame.
    fn use_of(&self, _entity: Entity, _context: &SystemParamItem<Self::Context>) -> ShapeUse {
        ShapeUse::Bake
    }

    /// Whether some shapes are still to come, so that the bake should wait.
    fn is_loading(&self, _context: &SystemParamItem<Self::Context>) -> bool {
        false
    }
}

/// What the plugin does with a shape from a [`NavSource`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeUse {
    /// It is floor and walls.
    Bake,
    /// It is an obstacle that may move.
    Carve,
    /// It is left out.
    Ignore,
}

/// Adds a [`NavSource`], beside the [`WayglassPlugin`](crate::plugin::WayglassPlugin). The source becomes a resource,
/// which you may change.
#[derive(Default)]
pub struct NavSourcePlugin<Source>(pub Source);

impl<Source: NavSource> Plugin for NavSourcePlugin<Source> {
    fn build(&self, app: &mut App) {
        let timer = SetTimer::new(app, NavSystems::Gather);
        app.insert_resource(self.0.clone())
            .add_observer(notice_new_shape::<Source>)
            .add_systems(PostUpdate, timer.time(read_source::<Source>).in_set(ReadSources));
    }
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ReadSources;

pub(super) struct SourcedShape {
    pub(super) parts: Vec<Arc<Shape>>,
    pub(super) carves: bool,
}

#[derive(Default)]
struct SourceState {
    shapes: EntityHashMap<SourcedShape>,
    is_loading: bool,
}

/// What each source has given.
#[derive(Resource, Default)]
pub(super) struct Sources(FxHashMap<TypeId, SourceState>);

impl Sources {
    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.0.values().flat_map(|source| source.shapes.keys().copied())
    }

    pub(super) fn shapes_of(&self, entity: Entity) -> impl Iterator<Item = &SourcedShape> {
        self.0.values().filter_map(move |source| source.shapes.get(&entity))
    }

    pub(super) fn is_loading(&self) -> bool {
        self.0.values().any(|source| source.is_loading)
    }
}

fn notice_new_shape<Source: NavSource>(
    added: On<Add, Source::Shape>,
    source: Res<Source>,
    context: StaticSystemParam<Source::Context>,
    mut new: NewGeometry,
) {
    if source.use_of(added.entity, &context) == ShapeUse::Bake {
        new.add(added.entity);
    }
}

fn read_source<Source: NavSource>(
    shapes: Query<(Entity, Ref<Source::Shape>)>,
    source: Res<Source>,
    context: StaticSystemParam<Source::Context>,
    mut sources: ResMut<Sources>,
    mut watch: ResMut<LevelWatch>,
    (time, mut waited): (Res<Time<Real>>, Local<Duration>),
) {
    let state = sources.0.entry(TypeId::of::<Source>()).or_default();
    let (mut count, is_loading) = (0, source.is_loading(&context));
    watch.is_dirty |= std::mem::replace(&mut state.is_loading, is_loading) != is_loading;
    let before = *waited;
    *waited = if is_loading { before + time.delta() } else { Duration::ZERO };
    if (before..*waited).contains(&PATIENCE) {
        warn!("the bake is still waiting for {}; check that its assets are loading", type_name::<Source>());
    }
    for (entity, shape) in &shapes {
        let carves = match source.use_of(entity, &context) {
            ShapeUse::Ignore => {
                watch.is_dirty |= state.shapes.remove(&entity).is_some();
                continue;
            }
            other => other == ShapeUse::Carve,
        };
        count += 1;
        let mut is_stale = shape.is_changed() || source.is_changed();
        let known = state.shapes.entry(entity).or_insert_with(|| {
            is_stale = true;
            SourcedShape { parts: Vec::new(), carves }
        });
        watch.is_dirty |= std::mem::replace(&mut known.carves, carves) != carves;
        // An engine may write to a collider without changing its shape.
        if let Some(parts) = is_stale.then(|| source.parts(entity, &shape, &context))
            && !parts.iter().eq(known.parts.iter().map(|part| &part.triangles))
        {
            (known.parts, watch.is_dirty) = (parts.into_iter().map(Shape::new).collect(), true);
        }
    }
    if state.shapes.len() > count {
        state.shapes.retain(|&entity, _| shapes.contains(entity));
        watch.is_dirty = true;
    }
}
