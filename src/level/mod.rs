//! What a level is, in memory: its geometry, its annotations and its NPCs.

mod check;
mod conversion;
mod model_use;
mod moving;
mod npc;
mod ready_made;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use glam::{Affine3A, Vec3};

pub use check::{Check, Expectation};
pub use conversion::{LoadOptions, UpAxis};
#[doc(hidden)]
pub use model_use::ModelUse;
pub use moving::{Door, Mover, Prop};
pub use npc::{Behaviour, Clock, Npc, Route};
pub use ready_made::{Area, ReadyMade};
pub(crate) use ready_made::{ImportedGrid, ImportedMesh, ImportedPolygon, ReadyMadeKind, fan};

use crate::common::area::AreaType;
use crate::common::files::{Fault, error};
use crate::common::filter::Filter;
use crate::common::link::Link;
use crate::common::obstacle::{NavObstacle, ObstacleError};
use crate::common::settings::BakeSettings;
use crate::common::zone::Zone;

/// A level's geometry, in metres with Y up, and everything else that its file describes.
///
/// A model file fills in only the parts. A scene can add annotations and NPCs. A grid, a navmesh or a baked world sets
/// [`ready_made`](Self::ready_made).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The scene's title, or else the file's name.
    pub name: String,
    /// The static geometry.
    pub parts: Vec<Part>,
    /// For each of a scene's top-level objects, the range of its parts.
    pub objects: Vec<Range<usize>>,
    /// Obstacles that are carved out of the world, and not baked.
    pub obstacles: Vec<Prop>,
    /// Obstacles that open and shut.
    pub doors: Vec<Door>,
    /// Obstacles and platforms that move along tracks.
    pub movers: Vec<Mover>,
    /// The parts of the floor that have an area type. Where two zones overlap, the later one wins.
    pub zones: Vec<Zone>,
    /// The level's own costs for area types.
    pub costs: Filter,
    /// The starting time of day, if the scene has a clock.
    pub clock: Option<Clock>,
    /// Named points.
    pub places: BTreeMap<String, Vec3>,
    /// The scene's characters.
    pub npcs: Vec<Npc>,
    /// Off-mesh links, such as ladders and jumps.
    pub links: Vec<Link>,
    /// The routes that must stay open, shut or short.
    pub checks: Vec<Check>,
    /// The file's own walkable space, if it has one. The parts are then drawn, but not baked.
    pub ready_made: Option<ReadyMade>,
    /// The areas of a `.nav` file.
    pub areas: Vec<Area>,
    /// Where a `.nav` file says that players can hide.
    pub hiding_spots: Vec<Vec3>,
    /// The scene's default algorithm and overlays.
    pub suggestions: Suggestions,
    /// The scene's own settings, or else the defaults.
    pub settings: BakeSettings,
    /// The files that parts came from, so that a viewer can show their materials and watch them for changes.
    #[doc(hidden)]
    pub models: Vec<ModelUse>,
    /// Messages about whatever was skipped while reading.
    pub warnings: Vec<String>,
    /// The options that the level was loaded with.
    pub(crate) load_options: LoadOptions,
    /// The names that the scene gives to custom area types, in order.
    pub(crate) custom_areas: Vec<String>,
}

/// A scene's default algorithm and overlays, which the sandbox and the command line start with.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Suggestions {
    /// The name of the algorithm that the NPCs use.
    pub algorithm: Option<String>,
    /// Whether to search with four neighbours, not eight.
    pub four_neighbours: bool,
    /// The names of the overlays to show.
    pub overlays: Option<Vec<String>>,
    /// Whether the sandbox [streams](crate::streaming) the world, and sends travellers between its places.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stream: bool,
}

/// Triangles of one colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Each triangle is anticlockwise when seen from its front.
    pub triangles: Vec<[Vec3; 3]>,
    /// The colour in sRGB, if the file gives one.
    pub colour: Option<[u8; 3]>,
    /// Whether the part is baked. Decoration, such as water and leaves, is only drawn.
    pub solid: bool,
    /// The runs of triangles that are floor on both sides, in order.
    pub(crate) two_sided: Vec<Range<usize>>,
}

impl Part {
    pub(crate) fn new(triangles: Vec<[Vec3; 3]>, colour: Option<[u8; 3]>, solid: bool) -> Self {
        Self { triangles, colour, solid, two_sided: Vec::new() }
    }

    /// The triangles to give to a [`Baker`](crate::Baker), so that those of a `doubleSided` glTF material are floor on
    /// both sides.
    ///
    /// Each such triangle that faces down is followed by its reverse, and then by itself again. That pair is a closed
    /// sheet with no thickness, so it adds a side that faces up, and a closed solid stays closed.
    pub fn triangles_to_bake(&self) -> Cow<'_, [[Vec3; 3]]> {
        if self.two_sided.is_empty() {
            return Cow::Borrowed(&self.triangles);
        }
        let (mut all, mut runs) = (Vec::with_capacity(self.triangles.len()), self.two_sided.iter().peekable());
        for (index, &[a, b, c]) in self.triangles.iter().enumerate() {
            all.push([a, b, c]);
            runs.next_if(|run| run.end <= index);
            if runs.peek().is_some_and(|run| run.contains(&index)) && (b - a).cross(c - a).y < 0.0 {
                all.extend([[a, c, b], [a, b, c]]);
            }
        }
        Cow::Owned(all)
    }

    /// The parts that show a flat map. The walls are drawn, but not baked.
    pub(crate) fn floor_and_walls(floor: Vec<[Vec3; 3]>, walls: Vec<[Vec3; 3]>) -> Vec<Self> {
        vec![Self::new(floor, Some([150, 184, 104]), true), Self::new(walls, Some([126, 122, 128]), false)]
    }
}

impl Level {
    /// The triangles to [`bake`](crate::bake()): those of every solid part, and of the props, doors and movers in
    /// their starting positions. They do not say which are `doubleSided`, as [`Part::triangles_to_bake`] does.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let doors = self.doors.iter().filter(|door| !door.is_open).flat_map(|door| door.leaf.triangles.iter().copied());
        let movers = self.movers.iter().flat_map(|mover| transformed(mover.obstacle(), mover.transform_at(0.0)));
        let parts = self.parts.iter().chain(self.obstacles.iter().flat_map(|prop| &prop.parts));
        let solid = parts.filter(|part| part.solid).flat_map(|part| part.triangles.iter().copied());
        doors.chain(movers).chain(solid).collect()
    }

    /// The triangles to bake, with a group for each solid part.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = Cow<'_, [[Vec3; 3]]>> {
        self.parts.iter().filter(|part| part.solid).map(Part::triangles_to_bake)
    }

    /// The doors that are shut after this many seconds, if nobody has operated them.
    pub(crate) fn shut_doors(&self, seconds: f64) -> impl Iterator<Item = &Door> {
        self.doors.iter().filter(move |door| !door.is_open_at(seconds))
    }

    /// The level's own links, and those through the doors that start shut.
    pub(crate) fn starting_links(&self, settings: &BakeSettings) -> Vec<Link> {
        self.links.iter().copied().chain(self.shut_doors(0.0).filter_map(|door| door.link(settings))).collect()
    }

    /// What the props, the movers and some shut doors carve after this many seconds.
    pub(crate) fn obstacles_at<'a>(
        &self,
        seconds: f64,
        shut: impl IntoIterator<Item = &'a Door>,
    ) -> Result<Vec<NavObstacle>, ObstacleError> {
        let mut obstacles: Vec<NavObstacle> = self.obstacles.iter().map(|prop| prop.obstacle.clone()).collect();
        for mover in &self.movers {
            obstacles.extend(mover.carving()?.map(|own| own.transformed(mover.transform_at(seconds))).transpose()?);
        }
        for door in shut {
            obstacles.push(door.carving()?);
        }
        Ok(obstacles)
    }

    /// The area types that have names in this level: the built-in ones, and then the scene's own.
    pub fn area_types(&self) -> impl Iterator<Item = (AreaType, &str)> {
        AreaType::all()
            .zip(AreaType::all().map_while(|area| area.name()).chain(self.custom_areas.iter().map(String::as_str)))
    }

    /// Names the level after its file, unless it has a title.
    pub(crate) fn name_after(&mut self, path: &Path) {
        if self.name.is_empty() {
            self.name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        }
    }

    pub(crate) fn from_triangles(triangles: Vec<[Vec3; 3]>) -> Self {
        Self { parts: vec![Part::new(triangles, None, true)], ..Self::default() }
    }

    /// Makes the warnings safe to print, and refuses a level whose coordinates have overflowed.
    pub(crate) fn checked(mut self) -> Result<Self, Fault> {
        self.warnings.iter_mut().for_each(|warning| *warning = error::printable(warning));
        if self.parts.iter().all(|part| are_finite(&part.triangles)) {
            return Ok(self);
        }
        Err(Fault::new("a coordinate is not a finite number once it has been moved and scaled"))
    }
}

pub(crate) fn are_finite(triangles: &[[Vec3; 3]]) -> bool {
    // Unlike `all`, a fold has no early exit, so the compiler can vectorise it.
    let corners = triangles.as_flattened().iter();
    corners.flat_map(|corner| corner.to_array()).fold(true, |all, coordinate| all & coordinate.is_finite())
}

/// Transforms triangles. If the transform is a mirror, their winding is reversed so that they still face outwards.
pub(crate) fn transformed(
    triangles: impl IntoIterator<Item = [Vec3; 3]>,
    transform: Affine3A,
) -> impl Iterator<Item = [Vec3; 3]> {
    let mirrors = transform.matrix3.determinant() < 0.0;
    triangles.into_iter().map(move |[a, b, c]| {
        let (b, c) = if mirrors { (c, b) } else { (b, c) };
        [transform.transform_point3(a), transform.transform_point3(b), transform.transform_point3(c)]
    })
}
