//! The list of tools, and their settings. `clicks` and `drags` say what each tool does.

use wayglass::level::Item;
use wayglass::plugin::LinkCosts;

use crate::sandbox::npcs::Npc;
use crate::sandbox::prelude::*;

/// How far an NPC goes to wander or to hide, in metres, when the editor gives it that behaviour.
pub const ROAM_RADIUS: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Move,
    Crate,
    Pillar,
    Wall,
    Outline,
    Door,
    Paint,
    Link,
    Platform,
    Npc,
    Route,
    Erase,
}

/// Each tool with its name, in the order of the buttons.
pub const TOOLS: [(Tool, &str); 12] = [
    (Tool::Move, "Move"),
    (Tool::Crate, "Crate"),
    (Tool::Pillar, "Pillar"),
    (Tool::Wall, "Wall"),
    (Tool::Outline, "Outline"),
    (Tool::Door, "Door"),
    (Tool::Paint, "Paint"),
    (Tool::Link, "Link"),
    (Tool::Platform, "Platform"),
    (Tool::Npc, "NPC"),
    (Tool::Route, "Route"),
    (Tool::Erase, "Erase"),
];

impl Tool {
    /// The first hint is also the tooltip of the tool's button.
    pub fn hints(self) -> &'static [Hint] {
        match self {
            Self::Move => {
                &[("Drag", "move"), ("Q and E", "turn"), ("Delete", "remove"), ("Shift", "take the ground too")]
            }
            Self::Crate => &[("Click", "drop a crate"), ("Q and E", "turn it"), ("Delete", "remove it")],
            Self::Pillar => &[("Click", "put up a pillar"), ("Delete", "remove it")],
            Self::Wall => &[("Drag", "from one end of the wall to the other")],
            Self::Outline => &[("Drag", "round the floor to block")],
            Self::Door => &[("Drag across a doorway", "hang a door"), ("Click a doorway", "open or shut it")],
            Self::Paint => &[("Drag", "paint an area"), ("Paint with ground", "rub it out")],
            Self::Link => {
                &[("Drag", "from the take-off to the landing"), ("Click an arrow's tip", "switch it off or on")]
            }
            Self::Platform => &[("Drag", "from one stop to the other")],
            Self::Npc => &[("Click", "add an NPC"), ("Then choose Route", "give it stops")],
            Self::Route => &[
                ("Click an NPC", "select"),
                ("Click the ground", "add a stop"),
                ("Drag or click a flag's foot", "move or remove it"),
            ],
            Self::Erase => &[("Click", "remove an object, door, mover, area, link or NPC")],
        }
    }
}

/// The active tool, and the settings of every tool. Sizes are in metres.
#[derive(Resource)]
pub struct Toolbox {
    pub tool: Tool,
    pub obstacle_width: f32,
    pub obstacle_height: f32,
    /// Whether a new obstacle is carved out of the world, and not baked into it.
    pub carves: bool,
    pub wall_height: f32,
    pub wall_thickness: f32,
    /// Whether new and moved things land on a grid of `snap_step`.
    pub snaps: bool,
    pub snap_step: f32,
    pub platform_side: f32,
    pub brush_area: AreaType,
    pub brush_width: f32,
    pub link_kind: LinkKind,
    pub is_link_two_way: bool,
    pub link_width: f32,
    /// The links that are switched off for now. That is no part of the scene.
    pub switched_off: Vec<Link>,
    /// The item that the keys turn and delete.
    pub selected_item: Option<Item>,
}

impl Toolbox {
    /// The nearest point of the grid at the same height, if snapping is on.
    pub fn snapped(&self, point: Vec3) -> Vec3 {
        if self.snaps { ((point / self.snap_step).round() * self.snap_step).with_y(point.y) } else { point }
    }
}

/// Selects an NPC as soon as it has been placed, ready for the Route tool.
pub fn select_new_npc(new: Query<Entity, Added<Npc>>, toolbox: Res<Toolbox>, mut selection: ResMut<Selection>) {
    if let Some(npc) = new.single().ok().filter(|_| toolbox.tool == Tool::Npc) {
        selection.npcs = vec![npc];
    }
}

pub fn forget_links(mut toolbox: ResMut<Toolbox>) {
    toolbox.switched_off.clear();
}

pub fn switch_links(toolbox: Res<Toolbox>, mut costs: ResMut<LinkCosts>) {
    costs.set_if_neq(LinkCosts(toolbox.switched_off.iter().map(|link| (link.id(), f32::INFINITY)).collect()));
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            obstacle_width: 2.0,
            obstacle_height: 1.5,
            carves: true,
            wall_height: 2.5,
            wall_thickness: 0.3,
            snaps: false,
            snap_step: 0.5,
            platform_side: 3.0,
            brush_area: AreaType::MUD,
            brush_width: 2.5,
            link_kind: LinkKind::Jump,
            is_link_two_way: false,
            link_width: 0.0,
            switched_off: Vec::new(),
            selected_item: None,
        }
    }
}
