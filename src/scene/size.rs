//! Counts what a scene expands to before any of it is built. A few nested prefabs can ask for more memory than any
//! machine has.

use std::collections::BTreeMap;
use std::path::Path;

use super::models::ModelCache;
use super::schema::{Object, Scene};
use super::shapes;
use super::terrain::TerrainGrid;
use super::values::look_up;
use crate::common::files::limits::{MAX_HILL_SAMPLES, MAX_NESTING, MAX_OBJECTS};
use crate::common::files::{Fault, limits};

const TRIANGLES_PER_BOX: usize = 12;

/// What some objects expand to.
#[derive(Clone, Copy, Default)]
struct Size {
    objects: usize,
    /// An upper bound.
    triangles: usize,
    hill_samples: usize,
    /// How many lists of objects are nested here.
    depth: usize,
}

impl Size {
    fn of_shape(triangles: usize) -> Self {
        Self { triangles, ..Self::default() }
    }

    /// Adds `times` copies of `other`, unless the sum is past a limit.
    fn plus(self, other: Self, times: usize) -> Result<Self, Fault> {
        let sum = |own: usize, each: usize| own.saturating_add(each.saturating_mul(times));
        let total = Self {
            objects: sum(self.objects, other.objects),
            triangles: sum(self.triangles, other.triangles),
            hill_samples: sum(self.hill_samples, other.hill_samples),
            depth: self.depth.max(other.depth),
        };
        limits::check(total.objects, MAX_OBJECTS, "objects")?;
        limits::check_triangles(total.triangles)?;
        limits::check(total.hill_samples, MAX_HILL_SAMPLES, "points of terrain under hills").map(|()| total)
    }
}

/// Refuses a scene that is past a limit, or whose prefabs use themselves. It reads the scene's models.
pub(super) fn check(scene: &Scene, folder: &Path, models: &mut ModelCache) -> Result<(), Fault> {
    let mut counter = Counter { scene, folder, models, prefabs: BTreeMap::new() };
    let mut lists = scene.movers.iter().map(|mover| &mover.objects).chain([&scene.objects, &scene.obstacles]);
    let total = lists.try_fold(Size::default(), |total, objects| total.plus(counter.list(objects, 0)?, 1));
    total.and_then(|total| limits::check_memory(total.triangles)).map_err(|fault| fault.at_field("objects"))
}

pub(super) fn too_deep() -> Fault {
    Fault::new(format!("groups and prefabs nest more than {MAX_NESTING} deep, which is the limit"))
}

struct Counter<'a> {
    scene: &'a Scene,
    folder: &'a Path,
    models: &'a mut ModelCache,
    /// The size of each prefab met so far. It is `None` while that prefab is being counted, which reveals a cycle.
    prefabs: BTreeMap<&'a str, Option<Size>>,
}

impl<'a> Counter<'a> {
    /// `depth` is the number of lists around this one.
    fn list(&mut self, objects: &'a [Object], depth: usize) -> Result<Size, Fault> {
        if depth > MAX_NESTING {
            return Err(too_deep());
        }
        let own = Size::default().plus(Size { objects: objects.len().max(1), ..Size::default() }, 1)?;
        let size = objects.iter().try_fold(own, |total, object| total.plus(self.object(object, depth + 1)?, 1))?;
        if depth + size.depth > MAX_NESTING { Err(too_deep()) } else { Ok(Size { depth: size.depth + 1, ..size }) }
    }

    fn object(&mut self, object: &'a Object, depth: usize) -> Result<Size, Fault> {
        Ok(match object {
            Object::Ground(_) => Size::of_shape(2),
            Object::Box(_) | Object::Roof(_) | Object::Ramp(_) => Size::of_shape(TRIANGLES_PER_BOX),
            Object::Cylinder(cylinder) => Size::of_shape(4 * shapes::side_count(cylinder)? as usize),
            Object::Stairs(stairs) => Size::of_shape(TRIANGLES_PER_BOX * shapes::step_count(stairs) as usize),
            Object::Prism(prism) => Size::of_shape(4 * prism.outline.len()),
            Object::Wall(wall) => Size::of_shape(TRIANGLES_PER_BOX * (1 + 3 * wall.openings.len())),
            Object::Model(model) => Size::of_shape(self.models.get(self.folder, &model.path)?.triangles.len()),
            Object::Terrain(terrain) => {
                let grid = TerrainGrid::new(terrain)?;
                Size { hill_samples: grid.hill_samples(), ..Size::of_shape(grid.triangle_count()) }
            }
            Object::Continent(continent) => Size::of_shape(continent.triangle_count()?),
            Object::Group(group) => self.list(&group.objects, depth)?,
            Object::Decor(objects) => self.list(objects, depth)?,
            Object::Prefab(prefab) => self.prefab(&prefab.name, depth)?,
            Object::Row(row) => {
                let each = self.prefab(&row.prefab, depth)?;
                Size::default().plus(each, row.count.0 as usize).map_err(|fault| fault.at_name(&row.prefab))?
            }
        })
    }

    fn prefab(&mut self, name: &'a str, depth: usize) -> Result<Size, Fault> {
        if let Some(known) = self.prefabs.get(name) {
            return known.ok_or_else(|| {
                Fault::new(format!("the prefab {name:?} may not use itself, even through others")).at_name(name)
            });
        }
        self.prefabs.insert(name, None);
        let size =
            self.list(look_up("prefab", name, &self.scene.prefabs)?, depth).map_err(|fault| fault.at_name(name))?;
        self.prefabs.insert(name, Some(size));
        Ok(size)
    }
}
