//! What a level is, and how one is read from a file.

mod error;
mod features;
mod files;
mod gltf;
mod map;
mod obj;
mod pairs;
mod polyanya;
mod scene;
mod source_nav;
mod text;
mod triangulate;
mod words;

use std::collections::BTreeMap;
use std::path::Path;

use glam::{Affine3A, Mat3, Vec3};

pub use error::LoadError;
pub use features::{Area, Link, LinkKind, ReadyMade, Suggestions};
pub(crate) use features::{Layout, fan};
pub use pairs::Pairs;

use crate::settings::BakeSettings;
use error::Fault;

/// The most triangles that a level may have.
const MAX_TRIANGLES: usize = 20_000_000;

/// Geometry in metres with Y up, and whatever else its file had to say.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The scene's title, or else the file's name.
    pub name: String,
    /// The geometry.
    pub parts: Vec<Part>,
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
    /// What was skipped while reading.
    pub warnings: Vec<String>,
    /// The scale that it was read with, which its scenario files need too.
    scale: Option<f32>,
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
    fn floor_and_walls(floor: Vec<[Vec3; 3]>, walls: Vec<[Vec3; 3]>) -> Vec<Self> {
        vec![
            Self { triangles: floor, colour: Some([150, 184, 104]), solid: true },
            Self { triangles: walls, colour: Some([126, 122, 128]), solid: false },
        ]
    }
}

/// A character in a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Npc {
    /// What it is called.
    pub name: String,
    /// In sRGB, if the scene gives one.
    pub colour: Option<[u8; 3]>,
    /// In metres a second.
    pub speed: f32,
    /// Where it walks. It starts at the route's first point.
    pub route: Route,
}

/// Where an NPC walks when left alone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Route {
    /// Through the points to the last, and back the same way.
    Patrol(Vec<Vec3>),
    /// Through the points, and from the last on to the first.
    Loop(Vec<Vec3>),
    /// To one random point after another.
    Wander {
        /// The middle of the ground that it covers.
        around: Vec3,
        /// How far from there it goes, in metres.
        radius: f32,
    },
}

/// Which axis is up in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
pub enum UpAxis {
    /// As in glTF and Bevy.
    #[default]
    Y,
    /// As in Blender. The file's (x, y, z) becomes (x, z, −y).
    Z,
}

/// How a file's coordinates become metres with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Metres for each of the file's units: 0.01 for centimetres.
    pub scale: f32,
    /// Which of the file's axes is up.
    pub up: UpAxis,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { scale: 1.0, up: UpAxis::Y }
    }
}

impl LoadOptions {
    /// Sets [`scale`](Self::scale).
    pub fn with_scale(mut self, scale: f32) -> Self {
        self.scale = scale;
        self
    }

    /// Sets [`up`](Self::up).
    pub fn with_up(mut self, up: UpAxis) -> Self {
        self.up = up;
        self
    }
}

impl UpAxis {
    fn to_y_up(self) -> Affine3A {
        match self {
            Self::Y => Affine3A::IDENTITY,
            Self::Z => Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y)),
        }
    }
}

impl Level {
    /// Reads a `.ron`, `.obj`, `.gltf`, `.glb`, `.map`, `.mesh` or `.nav` file, or takes the built-in scene of that
    /// name.
    pub fn load(source: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_with(source, &LoadOptions::default())
    }

    /// Like [`load`](Self::load), for a file that is not in metres with Y up.
    pub fn load_with(source: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        let path = source.as_ref();
        files::read(path, options).map_err(|fault| fault.in_file(path))
    }

    /// Reads a scene from its text. Paths to models are taken from the working directory.
    pub fn from_scene(text: &str) -> Result<Self, LoadError> {
        scene::read(text, Path::new("")).and_then(Self::checked).map_err(|fault| fault.in_file(Path::new("scene")))
    }

    /// The names that [`load`](Self::load) takes in place of a path.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        files::BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// The triangles to [`bake`](crate::bake()): those of every solid part.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        self.parts.iter().filter(|part| part.solid).flat_map(|part| &part.triangles).copied().collect()
    }

    fn from_triangles(triangles: Vec<[Vec3; 3]>, warnings: Vec<String>) -> Self {
        Self { parts: vec![Part { triangles, colour: None, solid: true }], warnings, ..Self::default() }
    }

    fn convert(&mut self, options: &LoadOptions) {
        let transform = Affine3A::from_scale(Vec3::splat(options.scale)) * options.up.to_y_up();
        let convert = |point: &mut Vec3| *point = transform.transform_point3(*point);
        self.parts.iter_mut().flat_map(|part| part.triangles.as_flattened_mut()).for_each(convert);
        self.places.values_mut().chain(&mut self.hiding_spots).for_each(convert);
        self.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]).for_each(convert);
        self.areas.iter_mut().flat_map(|area| &mut area.corners).for_each(convert);
        if let Some(ready_made) = &mut self.ready_made {
            ready_made.scale(options.scale);
            let BakeSettings { cell, tile, .. } = &mut self.settings;
            cell.iter_mut().chain(tile).for_each(|size| *size *= options.scale);
            self.scale = Some(options.scale);
        }
        for npc in &mut self.npcs {
            match &mut npc.route {
                Route::Patrol(points) | Route::Loop(points) => points.iter_mut().for_each(convert),
                Route::Wander { around, radius } => {
                    convert(around);
                    *radius *= options.scale;
                }
            }
        }
    }

    fn checked(self) -> Result<Self, Fault> {
        if self.parts.iter().flat_map(|part| part.triangles.as_flattened()).all(|corner| corner.is_finite()) {
            return Ok(self);
        }
        Err(Fault::new("a coordinate is not a finite number once it has been moved and scaled"))
    }
}

/// Moves triangles, and keeps their fronts outside if the transform mirrors them.
pub(crate) fn transformed(
    triangles: impl IntoIterator<Item = [Vec3; 3]>,
    transform: Affine3A,
) -> impl Iterator<Item = [Vec3; 3]> {
    let mirrors = transform.matrix3.determinant() < 0.0;
    triangles.into_iter().map(move |triangle| {
        let [a, b, c] = triangle.map(|corner| transform.transform_point3(corner));
        if mirrors { [a, c, b] } else { [a, b, c] }
    })
}

fn check_triangle_count(count: usize) -> Result<(), Fault> {
    match count <= MAX_TRIANGLES {
        true => Ok(()),
        false => Err(Fault::new(format!("there are more than {MAX_TRIANGLES} triangles, which is the limit"))),
    }
}
