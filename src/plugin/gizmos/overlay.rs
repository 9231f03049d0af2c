//! The overlays, their names and colours, and the resource that chooses among them.

use bevy::prelude::*;

use crate::common::area::AreaType;
use crate::common::ids::Island;

// The colours differ in lightness as well as in hue, so that colour-blind users can tell them apart.
pub(super) const NODE: Color = Color::srgb(0.93, 0.11, 0.14);
pub(super) const EDGE: Color = Color::srgb(0.0, 0.93, 1.0);
pub(super) const BORDER: Color = Color::srgb(0.05, 0.16, 0.55);
pub(super) const PORTAL: Color = Color::srgb(0.88, 1.0, 0.86);
pub(super) const CENTRE: Color = Color::srgb(0.82, 0.45, 0.86);
pub(super) const ONE_WAY: Color = Color::srgb(0.45, 0.1, 0.14);
pub(super) const TWO_WAY: Color = Color::srgb(0.0, 0.0, 0.0);
pub(super) const PATH: Color = Color::srgb(1.0, 0.9, 0.05);
pub(super) const VELOCITY: Color = Color::srgb(0.02, 0.22, 0.96);
pub(super) const NEIGHBOUR: Color = Color::srgb(1.0, 1.0, 1.0);
pub(super) const WAITING: Color = Color::srgb(1.0, 0.35, 0.0);
pub(super) const FLOW_NEAR: Color = Color::srgb(0.8, 0.1, 0.4);
pub(super) const FLOW_FAR: Color = Color::srgb(0.0, 0.08, 0.3);
pub(super) const TILE: Color = Color::srgba(1.0, 1.0, 1.0, 0.55);
pub(super) const TILE_NEW: Color = Color::srgb(0.1, 1.0, 0.9);
pub(super) const TILE_GONE: Color = Color::srgb(0.75, 0.05, 0.1);

/// Something that [`NavGizmosPlugin`](crate::plugin::NavGizmosPlugin) can draw.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overlay {
    /// The navgrid's nodes, as red boxes.
    Grid,
    /// The moves between the navgrid's nodes, as cyan lines.
    Edges,
    /// The navmesh's polygons: their borders and their portals.
    Mesh,
    /// The graph that joins the centres of neighbouring polygons.
    Centres,
    /// The outline of each island, in its own colour.
    Islands,
    /// What is left of each agent's path, with its waypoints, in yellow.
    Paths,
    /// Off-mesh links, with arrows for their directions.
    Links,
    /// The outline of each area that is not plain ground, in the colour of its type.
    Areas,
    /// Each agent's radius and velocity, lines to the neighbours that it avoids, and whether it is waiting for a turn.
    Velocities,
    /// A flow field, as arrows. It leads to the highlighted agent's goal, or else to the goal of the largest horde.
    Flow,
    /// The outline of each tile that is in memory, and of those that have just come or gone. It also shows the agents'
    /// routes across an open world.
    Tiles,
}

impl Overlay {
    /// Every overlay.
    pub const ALL: &[Self] = &[
        Self::Grid,
        Self::Edges,
        Self::Mesh,
        Self::Centres,
        Self::Islands,
        Self::Paths,
        Self::Links,
        Self::Areas,
        Self::Velocities,
        Self::Flow,
        Self::Tiles,
    ];

    /// The name that the command line uses, such as `grid`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Edges => "edges",
            Self::Mesh => "mesh",
            Self::Centres => "centres",
            Self::Islands => "islands",
            Self::Paths => "paths",
            Self::Links => "links",
            Self::Areas => "areas",
            Self::Velocities => "velocities",
            Self::Flow => "flow",
            Self::Tiles => "tiles",
        }
    }

    /// The colours that the overlay uses, each with its meaning.
    pub fn legend(self) -> Vec<(Color, &'static str)> {
        match self {
            Self::Grid => vec![(NODE, "node")],
            Self::Edges => vec![(EDGE, "move")],
            Self::Mesh => vec![(BORDER, "border"), (PORTAL, "portal")],
            Self::Centres => vec![(CENTRE, "neighbours")],
            Self::Islands => (0..)
                .zip(["", "", "one each"])
                .map(|(island, text)| (Self::island_colour(Island(island)), text))
                .collect(),
            Self::Paths => vec![(PATH, "waypoints")],
            Self::Links => vec![(ONE_WAY, "one-way"), (TWO_WAY, "both")],
            Self::Areas => {
                AreaType::all().skip(1).map_while(|area| Some((Self::area_colour(area), area.name()?))).collect()
            }
            Self::Velocities => vec![(NEIGHBOUR, "near"), (WAITING, "waits")],
            Self::Flow => vec![(FLOW_NEAR, "near"), (FLOW_FAR, "far")],
            Self::Tiles => vec![(TILE_NEW, "new"), (TILE_GONE, "gone")],
        }
    }

    /// The colour that [`Overlay::Areas`] gives an area type.
    pub fn area_colour(area: AreaType) -> Color {
        /// The hue step between custom area types, in degrees. It keeps any run of hues far apart.
        const GOLDEN_ANGLE: f32 = 137.508;
        /// Custom area types take these Oklch lightnesses in turn, so that they differ in more than hue.
        const LIGHTNESSES: [f32; 3] = [0.78, 0.5, 0.64];
        /// A moderate Oklch chroma, which most hues can reach on a screen.
        const CHROMA: f32 = 0.15;

        match area {
            AreaType::ROAD => Color::srgb(0.9, 0.82, 0.62),
            AreaType::MUD => Color::srgb(0.4, 0.27, 0.16),
            AreaType::WATER => Color::srgb(0.25, 0.6, 0.85),
            other => {
                let lightness = LIGHTNESSES[other.index() % LIGHTNESSES.len()];
                Color::oklch(lightness, CHROMA, other.index() as f32 * GOLDEN_ANGLE % 360.0)
            }
        }
    }

    /// The colour that [`Overlay::Islands`] gives an island. Five colours are used in turn.
    pub fn island_colour(island: Island) -> Color {
        /// Yellow is left out, because it would hide the paths, and pale blue, because it would look like sky.
        const COLOURS: [[u8; 3]; 5] = [[0, 65, 225], [199, 96, 142], [60, 235, 160], [135, 30, 0], [45, 0, 115]];
        let [red, green, blue] = COLOURS[island.index() % COLOURS.len()];
        Color::srgb_u8(red, green, blue)
    }
}

/// Which overlays are drawn, and how. By default only the paths are drawn.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default)]
#[type_path = "wayglass::plugin::gizmos"]
#[non_exhaustive]
pub struct NavOverlays {
    shown: Vec<Overlay>,
    /// The point that the camera looks at. The grid is drawn in full detail around it, and more coarsely farther away.
    pub focus: Vec3,
    /// How far the camera is from the focus, in metres. From far away, even the grid at the focus is drawn coarsely.
    pub view_distance: f32,
    /// Nothing above this height is drawn, so that upper floors can be cut away.
    pub max_height: f32,
    /// An agent whose path is drawn thicker than the others, and through walls.
    pub highlighted: Option<Entity>,
}

impl Default for NavOverlays {
    fn default() -> Self {
        Self {
            shown: vec![Overlay::Paths],
            focus: Vec3::ZERO,
            view_distance: 0.0,
            max_height: f32::INFINITY,
            highlighted: None,
        }
    }
}

impl NavOverlays {
    /// Shows only these overlays.
    pub fn showing(overlays: impl IntoIterator<Item = Overlay>) -> Self {
        Self { shown: overlays.into_iter().collect(), ..Self::default() }
    }

    /// Whether an overlay is drawn.
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.shown.contains(&overlay)
    }

    /// Turns an overlay on or off.
    pub fn set(&mut self, overlay: Overlay, shown: bool) {
        self.shown.retain(|&other| other != overlay);
        self.shown.extend(shown.then_some(overlay));
    }
}
