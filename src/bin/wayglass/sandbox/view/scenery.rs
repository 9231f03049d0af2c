//! Draws the level's geometry, as far as it is not cut away.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use bevy::camera::visibility::NoFrustumCulling;
use wayglass::level::looks::Face;
use wayglass::level::{ModelUse, Part};

use super::clipping::Clipped;
use super::cutaway::Cutaway;
use super::picking::VisibleTriangles;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

/// The entity that draws all geometry without a material. It has a child for each material of each model.
#[derive(Component)]
pub struct Scenery;

/// The materials of each model file, each with whether it is double-sided.
#[derive(Resource, Default)]
pub struct ModelMaterials(HashMap<Arc<Path>, Vec<(Handle<StandardMaterial>, bool)>>);

pub fn spawn(mut commands: Commands) {
    commands.spawn((Scenery, Transform::default(), Visibility::default()));
}

pub fn add_materials(
    mut current: ResMut<CurrentLevel>,
    mut model_materials: ResMut<ModelMaterials>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut add = |material: StandardMaterial| {
        let is_double_sided = material.double_sided;
        (materials.add(material), is_double_sided)
    };
    let models = current.bypass_change_detection().materials.take_materials(&mut images);
    model_materials.0 = models.map(|(path, own)| (path, own.into_iter().map(&mut add).collect())).collect();
}

pub fn redraw(
    (current, cutaway, materials): (Res<CurrentLevel>, Res<Cutaway>, Res<ModelMaterials>),
    scenery: Single<Entity, With<Scenery>>,
    mut visible: ResMut<VisibleTriangles>,
    mut assets: MeshAssets,
    mut commands: Commands,
) {
    let (plain, by_material) = default();
    let mut builder =
        SceneryBuilder { current: &current, materials: &materials, cut_height: cutaway.height(), plain, by_material };
    let models: HashMap<usize, &ModelUse> = current.level.models.iter().map(|model| (model.part, model)).collect();
    let parts = current.level.parts.iter().enumerate();
    visible.0 = parts.map(|(index, part)| builder.add_part(part, models.get(&index).copied())).collect();

    commands.entity(*scenery).despawn_children().insert(assets.matte(builder.plain));
    for ((path, index), mesh) in builder.by_material {
        let material = MeshMaterial3d(materials.0[path][index].0.clone());
        commands.spawn((Mesh3d(assets.meshes.add(mesh.build())), material, NoFrustumCulling, ChildOf(*scenery)));
    }
}

struct SceneryBuilder<'a> {
    current: &'a CurrentLevel,
    materials: &'a ModelMaterials,
    cut_height: f32,
    /// The geometry that has no material.
    plain: FlatMesh,
    /// The rest, by the model's file and the index among its materials.
    by_material: BTreeMap<(&'a Path, usize), FlatMesh>,
}

impl<'a> SceneryBuilder<'a> {
    /// Returns the triangles that can be seen. A colour that a scene gives to a model overrules its materials.
    fn add_part(&mut self, part: &Part, model: Option<&'a ModelUse>) -> Vec<Triangle> {
        let current = self.current;
        // Converting each corner's colour would take most of the time.
        let own = part.colour.map(|colour| Color::from(srgb(colour).to_linear()));
        let colours = |triangle| own.map_or_else(|| default_colours(triangle, current), |colour| [colour; 3]);
        let clipped = Clipped::new(&part.triangles, self.cut_height);
        let mut visible = clipped.cap();
        visible.iter().for_each(|&triangle| self.plain.add(triangle, colours(triangle)[0].darker(0.12)));
        let model = model.filter(|_| part.colour.is_none());
        match model.and_then(|model| Some((model, current.materials.faces(&model.path)?))) {
            Some((model, faces)) => {
                for (&triangle, face) in std::iter::zip(&part.triangles, faces) {
                    self.add_face(triangle, face, model, &mut visible);
                }
            }
            None => clipped.triangles.iter().for_each(|&triangle| self.plain.add_shaded(triangle, colours(triangle))),
        }
        visible.extend(clipped.triangles);
        visible
    }

    /// Also adds the triangle's back to `back_faces`, if its material is double-sided.
    fn add_face(&mut self, whole: Triangle, face: &Face, model: &'a ModelUse, back_faces: &mut Vec<Triangle>) {
        let face = if model.is_reversed { face.reversed() } else { *face };
        let material = face.material.and_then(|index| Some((index, self.materials.0.get(&model.path)?.get(index)?.1)));
        for triangle @ [a, b, c] in Clipped::new(&[whole], self.cut_height).triangles {
            let weights =
                if triangle == whole { Vec3::AXES } else { triangle.map(|corner| barycentric(corner, whole)) };
            let uvs = weights.map(|weight| (0..3).map(|corner| face.uvs[corner] * weight[corner]).sum());
            let colours = face.colours.map(|own| {
                let mix = |weight: Vec3| (0..3).map(|corner| own[corner] * weight[corner]).sum();
                weights.map(|weight| LinearRgba::from_vec4(mix(weight)).into())
            });
            let Some((index, is_double_sided)) = material else {
                self.plain.add_shaded(triangle, colours.unwrap_or_else(|| default_colours(triangle, self.current)));
                continue;
            };
            let mesh = self.by_material.entry((&model.path, index)).or_default();
            mesh.add_textured(triangle, colours.unwrap_or([Color::WHITE; 3]), uvs);
            back_faces.extend(is_double_sided.then_some([a, c, b]));
        }
    }
}

fn barycentric(point: Vec3, [a, b, c]: Triangle) -> Vec3 {
    let areas = Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (from - point).cross(to - point).length()));
    areas / areas.element_sum().max(f32::MIN_POSITIVE)
}

/// Colours geometry that has no colour: floors warm and walls cool, and both paler higher up, so storeys stand apart.
fn default_colours(triangle: Triangle, current: &CurrentLevel) -> [Color; 3] {
    let [low, high] = match normal(triangle).y > 0.7 {
        true => [Color::linear_rgb(0.305, 0.402, 0.162), Color::linear_rgb(0.839, 0.672, 0.392)],
        false => [Color::linear_rgb(0.162, 0.168, 0.254), Color::linear_rgb(0.617, 0.552, 0.515)],
    };
    triangle.map(|corner| low.mix(&high, (corner.y - current.min.y) / (current.max.y - current.min.y).max(4.0)))
}
