//! Shows the level's geometry, as far as it is not cut away.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use wayglass::level::ModelUse;
use wayglass::level::Part;
use wayglass::level::looks::Face;

use super::cutaway::{Cut, Cutaway};
use super::low_poly::{LowPoly, Triangle, matt, normal, srgb};
use super::opening::Reloaded;
use super::stage::Revision;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    let systems = (
        take_materials.run_if(resource_changed::<Stage>.or_eager(on_message::<Reloaded>)),
        redraw.run_if(resource_changed::<Cutaway>.or_eager(resource_changed::<Revision>)),
    );
    app.init_resource::<VisibleTriangles>()
        .init_resource::<Palette>()
        .add_systems(Startup, spawn)
        .add_systems(Update, systems.chain().in_set(Phase::Show));
}

/// What is on the screen, for clicks to hit: each part's triangles.
#[derive(Resource, Default)]
pub struct VisibleTriangles(pub Vec<Vec<Triangle>>);

/// It shows whatever has plain colours, and has a child for each material of a model.
#[derive(Component)]
pub struct Scenery;

/// The materials of each model, and whether each is drawn from behind too.
#[derive(Resource, Default)]
struct Palette(HashMap<Arc<Path>, Vec<(Handle<StandardMaterial>, bool)>>);

fn spawn(mut materials: ResMut<Assets<StandardMaterial>>, mut commands: Commands) {
    let material = MeshMaterial3d(materials.add(matt()));
    commands.spawn((Scenery, Mesh3d::default(), material, Visibility::default(), NoFrustumCulling));
}

fn take_materials(
    mut stage: ResMut<Stage>,
    mut palette: ResMut<Palette>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut add = |material: StandardMaterial| {
        let is_double_sided = material.double_sided;
        (materials.add(material), is_double_sided)
    };
    let models = stage.bypass_change_detection().models.take_materials(&mut images);
    palette.0 = models.map(|(path, own)| (path, own.into_iter().map(&mut add).collect())).collect();
}

fn redraw(
    (stage, cutaway, palette): (Res<Stage>, Res<Cutaway>, Res<Palette>),
    scenery: Single<Entity, With<Scenery>>,
    mut visible: ResMut<VisibleTriangles>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let (plain, coated) = default();
    let mut painter = Painter { stage: &stage, palette: &palette, height: cutaway.height(), plain, coated };
    let models: HashMap<usize, &ModelUse> = stage.level.models.iter().map(|model| (model.part, model)).collect();
    let parts = stage.level.parts.iter().enumerate();
    visible.0 = parts.map(|(number, part)| painter.paint(part, models.get(&number).copied())).collect();

    commands.entity(*scenery).despawn_children().insert(Mesh3d(meshes.add(painter.plain.build())));
    for ((path, number), model) in painter.coated {
        let material = MeshMaterial3d(palette.0[path][number].0.clone());
        commands.spawn((Mesh3d(meshes.add(model.build())), material, NoFrustumCulling, ChildOf(*scenery)));
    }
}

struct Painter<'a> {
    stage: &'a Stage,
    palette: &'a Palette,
    height: f32,
    plain: LowPoly,
    /// By the model's file, and the place among its materials.
    coated: BTreeMap<(&'a Path, usize), LowPoly>,
}

impl<'a> Painter<'a> {
    /// Returns the triangles that can be seen. A colour that a scene gives to a model overrules its materials.
    fn paint(&mut self, part: &Part, model: Option<&'a ModelUse>) -> Vec<Triangle> {
        let stage = self.stage;
        let colours = |triangle| part.colour.map_or_else(|| plain_colours(triangle, stage), |colour| [srgb(colour); 3]);
        let cut = Cut::new(&part.triangles, self.height);
        let mut visible = cut.lid();
        visible.iter().for_each(|&triangle| self.plain.add(triangle, colours(triangle)[0].darker(0.12)));
        match model.filter(|_| part.colour.is_none()).and_then(|model| Some((model, stage.models.get(&model.path)?))) {
            Some((model, own)) => {
                for (&whole, face) in std::iter::zip(&part.triangles, &own.faces) {
                    self.paint_face(whole, face, model, &mut visible);
                }
            }
            None => cut.kept.iter().for_each(|&triangle| self.plain.add_shaded(triangle, colours(triangle))),
        }
        visible.extend(cut.kept);
        visible
    }

    fn paint_face(&mut self, whole: Triangle, face: &Face, model: &'a ModelUse, backs: &mut Vec<Triangle>) {
        let face = if model.is_reversed { face.reversed() } else { *face };
        let material = face.material.and_then(|number| Some((number, self.palette.0.get(&model.path)?.get(number)?.1)));
        for triangle @ [a, b, c] in Cut::new(&[whole], self.height).kept {
            let shares = if triangle == whole { Vec3::AXES } else { triangle.map(|corner| barycentric(corner, whole)) };
            let uvs = shares.map(|share| (0..3).map(|corner| face.uvs[corner] * share[corner]).sum());
            let colours = face.colours.map(|own| {
                shares.map(|share| LinearRgba::from_vec4((0..3).map(|corner| own[corner] * share[corner]).sum()).into())
            });
            let Some((number, is_double_sided)) = material else {
                self.plain.add_shaded(triangle, colours.unwrap_or_else(|| plain_colours(triangle, self.stage)));
                continue;
            };
            let coated = self.coated.entry((&model.path, number)).or_default();
            coated.add_textured(triangle, colours.unwrap_or([Color::WHITE; 3]), uvs);
            backs.extend(is_double_sided.then_some([a, c, b]));
        }
    }
}

/// How much each corner of a triangle counts at a point within it.
fn barycentric(point: Vec3, [a, b, c]: Triangle) -> Vec3 {
    let areas = Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (from - point).cross(to - point).length()));
    areas / areas.element_sum().max(f32::MIN_POSITIVE)
}

/// For geometry with no colour of its own: floors warm and walls cool, and both paler higher up, so storeys stand
/// apart.
fn plain_colours(triangle: Triangle, stage: &Stage) -> [Color; 3] {
    let [low, high] = match normal(triangle).y > 0.7 {
        true => [Color::srgb_u8(150, 170, 112), Color::srgb_u8(236, 214, 168)],
        false => [Color::srgb_u8(112, 114, 138), Color::srgb_u8(206, 196, 190)],
    };
    triangle.map(|corner| low.mix(&high, (corner.y - stage.min.y) / (stage.max.y - stage.min.y).max(4.0)))
}
