//! What a level is, in memory: its geometry, its annotations and its NPCs.

mod conversion;
mod model_use;
mod moving;
mod npc;
mod ready_made;
mod suggestions;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use glam::{Affine3A, Vec3};

pub use conversion::{LoadOptions, UpAxis};
#[doc(hidden)]
pub use model_use::ModelUse;
pub use moving::{Door, Mover};
pub use npc::{Behaviour, Clock, Npc, Route};
pub use ready_made::{Area, ReadyMade};
pub(crate) use ready_made::{GivenOutline, Layout, fan};
pub use suggestions::Suggestions;

use crate::common::area::AreaType;
use crate::common::files::{Fault, error};
use crate::common::filter::Filter;
use crate::common::link::Link;
use crate::common::settings::BakeSettings;
use crate::common::zone::Zone;

/// Geometry in metres with Y up, and whatever else its file had to say.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The scene's title, or else the file's name.
    pub name: String,
    /// The geometry that stays where it is.
    pub parts: Vec<Part>,
    /// For each of a scene's outermost objects, its parts.
    pub objects: Vec<Range<usize>>,
    /// What opens and shuts.
    pub doors: Vec<Door>,
    /// What runs along tracks.
    pub movers: Vec<Mover>,
    /// Where the floor is not plain ground. Where two overlap, the later one holds.
    pub zones: Vec<Zone>,
    /// What areas cost here, where that is not as usual.
    pub costs: Filter,
    /// The time of day at first, if the scene has a clock.
    pub clock: Option<Clock>,
    /// Points that have names.
    pub places: BTreeMap<String, Vec3>,
    /// Who lives here.
    pub npcs: Vec<Npc>,
    /// Ways that are not over the floor.
    pub links: Vec<Link>,
    /// The walkable space, if the file gives it. The parts are then only for show.
    pub ready_made: Option<ReadyMade>,
    /// The areas of a `.nav` file.
    pub areas: Vec<Area>,
    /// Where a `.nav` file says that players can hide.
    pub hiding_spots: Vec<Vec3>,
    /// How the scene would like to be shown and searched.
    pub suggestions: Suggestions,
    /// The scene's own settings, or else the defaults.
    pub settings: BakeSettings,
    /// The files that parts came from, so that a viewer can show their materials and watch them for changes.
    #[doc(hidden)]
    pub models: Vec<ModelUse>,
    /// What was skipped while reading.
    pub warnings: Vec<String>,
    /// What it was read with.
    pub(crate) load_options: LoadOptions,
    /// The names that the scene gives to custom area types, in order.
    pub(crate) custom_areas: Vec<String>,
}

/// Triangles of one colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Anticlockwise seen from the front.
    pub triangles: Vec<[Vec3; 3]>,
    /// In sRGB, if the file gives one.
    pub colour: Option<[u8; 3]>,
    /// Whether it is baked. Water and leaves are only drawn.
    pub solid: bool,
}

impl Part {
    /// What a flat map looks like. Its walls are only for show.
    pub(crate) fn floor_and_walls(floor: Vec<[Vec3; 3]>, walls: Vec<[Vec3; 3]>) -> Vec<Self> {
        vec![
            Self { triangles: floor, colour: Some([150, 184, 104]), solid: true },
            Self { triangles: walls, colour: Some([126, 122, 128]), solid: false },
        ]
    }
}

impl Level {
    /// The triangles to [`bake`](crate::bake()): those of every solid part, and of the doors and movers as they
    /// are at first.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        self.pieces().collect::<Vec<_>>().concat()
    }

    /// One for each door, then for each mover, and then for each solid part.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = Cow<'_, [[Vec3; 3]]>> {
        let doors = self.doors.iter().map(|door| if door.is_open { &[] } else { &door.leaf.triangles[..] });
        let movers = self.movers.iter().map(|mover| mover.obstacle_at(0.0).into());
        let parts = self.parts.iter().filter(|part| part.solid).map(|part| part.triangles[..].into());
        doors.map(Cow::Borrowed).chain(movers).chain(parts)
    }

    /// The area types that have names here: the built-in ones, and then the scene's own.
    pub fn area_types(&self) -> impl Iterator<Item = (AreaType, &str)> {
        AreaType::all()
            .zip(AreaType::all().map_while(|area| area.name()).chain(self.custom_areas.iter().map(String::as_str)))
    }

    /// Takes its file's name, unless it has a title.
    pub(crate) fn name_after(&mut self, path: &Path) {
        if self.name.is_empty() {
            self.name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        }
    }

    pub(crate) fn from_triangles(triangles: Vec<[Vec3; 3]>) -> Self {
        Self { parts: vec![Part { triangles, colour: None, solid: true }], ..Self::default() }
    }

    pub(crate) fn checked(mut self) -> Result<Self, Fault> {
        self.warnings.iter_mut().for_each(|warning| *warning = error::printable(warning));
        if self.parts.iter().all(|part| are_finite(&part.triangles)) {
            return Ok(self);
        }
        Err(Fault::new("a coordinate is not a finite number once it has been moved and scaled"))
    }
}

pub(crate) fn are_finite(triangles: &[[Vec3; 3]]) -> bool {
    // It does not stop at the first that is not, so that the compiler can test several at once.
    let corners = triangles.as_flattened().iter();
    corners.flat_map(|corner| corner.to_array()).fold(true, |all, coordinate| all & coordinate.is_finite())
}

/// Moves triangles, and keeps their fronts outside if the transform mirrors them.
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
