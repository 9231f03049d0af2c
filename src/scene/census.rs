//! Counts what a scene asks for before any of it is made. A few lines of prefabs can ask for more than any machine has.

use std::collections::BTreeMap;

use super::builder::named;
use super::format::{Object, Scene};
use super::models::Shelf;
use super::shapes;
use crate::common::files::{Fault, limits};

/// How deep groups and prefabs may nest.
pub(super) const MAX_DEPTH: usize = 32;

/// How many objects there may be once every prefab has been copied.
const MAX_OBJECTS: usize = 200_000;

/// Each takes a square root and a cosine.
const MAX_HILL_SAMPLES: usize = 10_000_000;

#[derive(Clone, Copy, Default)]
struct Size {
    objects: usize,
    /// No fewer than there will be.
    triangles: usize,
    hill_samples: usize,
    depth: usize,
}

impl Size {
    fn of_shape(triangles: usize) -> Self {
        Self { triangles, ..Self::default() }
    }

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
pub(super) fn check(scene: &Scene, shelf: &mut Shelf) -> Result<(), Fault> {
    let mut census = Census { scene, shelf, prefabs: BTreeMap::new() };
    let mut lists = scene.movers.iter().map(|mover| &mover.objects).chain([&scene.objects]);
    lists
        .try_fold(Size::default(), |total, objects| total.plus(census.list(objects, 0)?, 1))
        .map(drop)
        .map_err(|fault| fault.about_field("objects"))
}

pub(super) fn too_deep() -> Fault {
    Fault::new(format!("groups and prefabs nest more than {MAX_DEPTH} deep, which is the limit"))
}

struct Census<'a, 'b> {
    scene: &'a Scene,
    shelf: &'a mut Shelf<'b>,
    /// `None` while it is being counted.
    prefabs: BTreeMap<&'a str, Option<Size>>,
}

impl<'a> Census<'a, '_> {
    /// `depth` is how many lists there are around this one.
    fn list(&mut self, objects: &'a [Object], depth: usize) -> Result<Size, Fault> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let own = Size::default().plus(Size { objects: objects.len().max(1), ..Size::default() }, 1)?;
        let size = objects.iter().try_fold(own, |total, object| total.plus(self.object(object, depth + 1)?, 1))?;
        if depth + size.depth > MAX_DEPTH { Err(too_deep()) } else { Ok(Size { depth: size.depth + 1, ..size }) }
    }

    fn object(&mut self, object: &'a Object, depth: usize) -> Result<Size, Fault> {
        const BOX: usize = 12;
        Ok(match object {
            Object::Ground(_) => Size::of_shape(2),
            Object::Box(_) | Object::Roof(_) | Object::Ramp(_) => Size::of_shape(BOX),
            Object::Cylinder(cylinder) => Size::of_shape(4 * shapes::side_count(cylinder)? as usize),
            Object::Stairs(stairs) => Size::of_shape(BOX * shapes::step_count(stairs) as usize),
            Object::Prism(prism) => Size::of_shape(4 * prism.outline.len()),
            Object::Wall(wall) => Size::of_shape(BOX * (1 + 3 * wall.openings.len())),
            Object::Model(model) => Size::of_shape(self.shelf.find(model)?.triangle_count),
            Object::Terrain(terrain) => {
                let quads = super::terrain::quads(terrain)?;
                let (hill_samples, quads) = (super::terrain::hill_samples(terrain, quads), quads.as_usizevec2());
                let skirt = terrain.depth.map_or(0, |_| 6 * quads.element_sum());
                Size { hill_samples, ..Size::of_shape(2 * quads.element_product() + skirt) }
            }
            Object::Group(group) => self.list(&group.objects, depth)?,
            Object::Decor(objects) => self.list(objects, depth)?,
            Object::Prefab(prefab) => self.prefab(&prefab.name, depth)?,
            Object::Row(row) => {
                let row_of =
                    |size| Size::default().plus(size, row.count.0 as usize).map_err(|fault| fault.about(&row.prefab));
                row_of(self.prefab(&row.prefab, depth)?)?
            }
        })
    }

    fn prefab(&mut self, name: &'a str, depth: usize) -> Result<Size, Fault> {
        if let Some(known) = self.prefabs.get(name) {
            return known.ok_or_else(|| {
                Fault::new(format!("the prefab {name:?} may not use itself, even through others")).about(name)
            });
        }
        self.prefabs.insert(name, None);
        let size = self.list(named("prefab", name, &self.scene.prefabs)?, depth).map_err(|fault| fault.about(name))?;
        self.prefabs.insert(name, Some(size));
        Ok(size)
    }
}
