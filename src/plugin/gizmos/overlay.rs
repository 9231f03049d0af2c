//! The overlays, with their names and colours.

use bevy::color::Color;
use bevy::reflect::Reflect;

use crate::{AreaType, Island};

// These differ in lightness as well as in hue, so that the colour-blind can tell them apart.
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

/// Something that [`NavGizmosPlugin`](super::NavGizmosPlugin) can draw.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overlay {
    /// The navgrid's nodes, as red boxes.
    Grid,
    /// The moves between them, as cyan lines.
    Edges,
    /// The navmesh's polygons: their borders and their portals.
    Mesh,
    /// The graph that joins the centres of neighbouring polygons.
    Centres,
    /// The outline of each island, in its own colour.
    Islands,
    /// What is left of each agent's path, with its waypoints, in yellow.
    Paths,
    /// Off-mesh links, with an arrow where each leads.
    Links,
    /// The outline of each area that is not plain ground, in the colour of its type.
    Areas,
    /// Each agent's body and velocity, lines to the neighbours that it heeds, and who waits for a turn.
    Velocities,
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
        }
    }

    /// The colours that it draws in, and what each one means.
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
        }
    }

    /// The colour that [`Overlay::Areas`] gives an area type.
    pub fn area_colour(area: AreaType) -> Color {
        match area {
            AreaType::ROAD => Color::srgb(0.9, 0.82, 0.62),
            AreaType::MUD => Color::srgb(0.4, 0.27, 0.16),
            AreaType::WATER => Color::srgb(0.25, 0.6, 0.85),
            // Steps of the golden angle keep any run of hues far apart.
            other => Color::oklch([0.78, 0.5, 0.64][other.index() % 3], 0.15, other.index() as f32 * 137.508 % 360.0),
        }
    }

    /// The colour that [`Overlay::Islands`] gives an island. There are five, which then repeat.
    pub fn island_colour(island: Island) -> Color {
        /// None is yellow, which would hide the paths.
        const COLOURS: [[u8; 3]; 5] = [[0, 65, 225], [199, 96, 142], [111, 215, 255], [135, 30, 0], [45, 0, 115]];
        let [red, green, blue] = COLOURS[island.index() % COLOURS.len()];
        Color::srgb_u8(red, green, blue)
    }
}
