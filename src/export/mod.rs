//! Writes a baked world for other programs and engines.

mod detour;
mod gltf;
mod godot;
mod obj;
mod pieces;

use std::path::Path;

use crate::common::link::Link;
use crate::world::NavWorld;

/// A kind of file that a world can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// wayglass's own `.wgnav`, which has everything.
    Wgnav,
    /// An `.obj` of triangles that follow the floor.
    Obj,
    /// A `.glb` of the same triangles, with a coloured material for each area type.
    Gltf,
    /// Godot 4's `NavigationMesh` resource, as a `.tres`.
    Godot,
    /// Detour's tiles as RecastDemo saves them, as a `.navmesh`.
    Detour,
}

impl ExportFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Wgnav, Self::Obj, Self::Gltf, Self::Godot, Self::Detour];

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Wgnav => "wgnav",
            Self::Obj => "obj",
            Self::Gltf => "glb",
            Self::Godot => "tres",
            Self::Detour => "navmesh",
        }
    }

    /// The format that a file's extension stands for, in upper or lower case.
    pub fn of(path: &Path) -> Result<Self, ExportError> {
        let is_own = |format: &&Self| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(format.extension()));
        Self::ALL.iter().find(is_own).copied().ok_or(ExportError::UnknownFormat)
    }
}

/// A world as a file's contents.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// What to write.
    pub bytes: Vec<u8>,
    /// How many of the world's [links](NavWorld::links) the file does not have.
    pub links_left_out: usize,
}

/// Why a world cannot be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// A file's extension is not that of any format.
    #[error("a bake can only be written as a .wgnav, .obj, .glb, .tres or .navmesh file")]
    UnknownFormat,
    /// The format cannot hold a mesh with no polygons.
    #[error("there is no walkable floor to write")]
    Empty,
    /// The mesh has more polygons than the format can number.
    #[error("the mesh has too many polygons for Detour's 32-bit references; bake it in parts")]
    TooLarge,
}

impl NavWorld {
    /// The world in one of the formats. All but `.wgnav` hold only the navmesh of the main agent size.
    pub fn export(&self, format: ExportFormat) -> Result<Export, ExportError> {
        let without_links = |bytes| Export { bytes, links_left_out: self.links().len() };
        Ok(match format {
            ExportFormat::Wgnav => {
                let is_lost = |link: &&Link| link.kind.needs_game();
                Export { bytes: self.to_bytes(), links_left_out: self.links().iter().filter(is_lost).count() }
            }
            ExportFormat::Obj => without_links(obj::write(self)),
            _ if self.polygons().len() == 0 => return Err(ExportError::Empty),
            ExportFormat::Gltf => without_links(gltf::write(self)),
            ExportFormat::Godot => without_links(godot::write(self)),
            ExportFormat::Detour => detour::write(self)?,
        })
    }
}
