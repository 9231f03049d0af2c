//! The things that levels are made of. Each is a collider with a mesh, and most say nothing about navigation.

use avian3d::prelude::*;
use bevy::color::palettes::tailwind::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use wayglass::prelude::*;

use crate::doors::door;
use crate::guards::guard;
use crate::lift::{DECK, lift};
use crate::player::{Exit, player};
use crate::saves::SaveSlot;
use crate::screens::Stage;

/// Half the height of a person, in metres.
pub const HALF_HEIGHT: f32 = 0.9;

const WALL_HEIGHT: f32 = 2.2;
const DOOR_WIDTH: f32 = 2.0;

#[derive(SystemParam)]
pub struct Builder<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    settings: Res<'w, BakeSettings>,
    stage: Res<'w, State<Stage>>,
}

impl Builder<'_, '_> {
    fn look(&mut self, mesh: impl Into<Mesh>, colour: impl Into<Color>) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
        let material = StandardMaterial { perceptual_roughness: 0.9, ..colour.into().into() };
        (Mesh3d(self.meshes.add(mesh)), MeshMaterial3d(self.materials.add(material)))
    }

    fn spawn(&mut self, bundle: impl Bundle) -> EntityCommands<'_> {
        self.commands.spawn((DespawnOnExit(*self.stage.get()), bundle))
    }

    /// A box between two opposite corners.
    fn block(&mut self, corner: Vec3, opposite: Vec3, colour: impl Into<Color>) -> EntityCommands<'_> {
        let shape = Cuboid::from_corners(corner, opposite);
        let look = self.look(shape, colour);
        self.spawn((RigidBody::Static, shape.collider(), look, Transform::from_translation(corner.midpoint(opposite))))
    }

    /// A floor whose top is at the height of its two corners.
    pub fn floor(&mut self, corner: Vec3, opposite: Vec3) {
        self.block(corner, opposite.with_y(-1.0), if corner.y > 0.0 { STONE_500 } else { SLATE_600 });
    }

    /// A wall along one of the axes.
    pub fn wall(&mut self, from: Vec3, to: Vec3) {
        let margin = Vec3::new(0.2, 0.0, 0.2);
        self.block(from.min(to) - margin, from.max(to) + margin + Vec3::Y * WALL_HEIGHT, STONE_400);
    }

    /// A door in a wall that runs along X. Only guards can open a locked one.
    pub fn door(&mut self, at: Vec3, is_locked: bool) -> Result {
        let size = Vec3::new(DOOR_WIDTH, WALL_HEIGHT - 0.1, 0.15);
        let look = self.look(Cuboid::from_size(size), if is_locked { RED_700 } else { AMBER_600 });
        self.spawn((door(size, is_locked, look)?, SaveSlot::at(at), Transform::from_translation(at)));
        Ok(())
    }

    /// A dynamic body, so the plugin carves it wherever it is pushed.
    pub fn crate_at(&mut self, at: Vec3) {
        let shape = Cuboid::from_length(1.2);
        let (look, transform) = (self.look(shape, YELLOW_700), Transform::from_translation(at + Vec3::Y * 0.6));
        self.spawn((RigidBody::Dynamic, shape.collider(), ColliderDensity(0.3), look, transform, SaveSlot::at(at)));
    }

    /// A sensor, so it blocks sight but not the way.
    pub fn bush(&mut self, at: Vec3) {
        let shape = Sphere::new(1.6);
        let look = self.look(shape, GREEN_700.with_alpha(0.4));
        self.spawn((Sensor, shape.collider(), look, Transform::from_translation(at + Vec3::Y * 0.5)));
    }

    pub fn exit(&mut self, at: Vec3) {
        let look = self.look(Cylinder::new(1.0, 0.1), Color::linear_rgb(0.1, 1.0, 0.3));
        self.spawn((Exit, look, Transform::from_translation(at)));
    }

    /// Lets guards jump a gap.
    pub fn jump(&mut self, from: Vec3, to: Vec3) {
        self.spawn(NavLink(Link::two_way(LinkKind::Jump, from, to).with_width(3.0)));
    }

    pub fn lift(&mut self, bottom: Vec3, height: f32) -> Result {
        let bundle = (lift(bottom, height, &self.settings)?, self.look(DECK, CYAN_600), SaveSlot::at(bottom));
        self.spawn(bundle);
        Ok(())
    }

    fn person(&mut self, colour: Srgba) -> impl Bundle + use<> {
        let visor = (self.look(Cuboid::new(0.5, 0.15, 0.3), SLATE_900), Transform::from_xyz(0.0, 0.5, -0.3));
        (self.look(Capsule3d::new(0.4, 1.0), colour), children![visor])
    }

    pub fn guard(&mut self, route: &[Vec3]) {
        let look = self.person(ROSE_600);
        self.spawn((guard(route), look, SaveSlot::at(route[0])));
    }

    pub fn player(&mut self, at: Vec3) {
        let look = self.person(SKY_400);
        self.spawn((player(at), look, SaveSlot::at(at)));
    }
}
