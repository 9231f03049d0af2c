//! Builds meshes of flat-shaded, coloured triangles.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

pub type Triangle = [Vec3; 3];

#[derive(Default)]
pub struct LowPoly {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colours: Vec<[f32; 4]>,
    /// Empty unless the model is textured.
    uvs: Vec<Vec2>,
}

pub fn normal([a, b, c]: Triangle) -> Vec3 {
    (b - a).cross(c - a).normalize_or(Vec3::Y)
}

pub fn srgb([red, green, blue]: [u8; 3]) -> Color {
    Color::srgb_u8(red, green, blue)
}

/// A matt surface that shows the mesh's own colours.
pub fn matt() -> StandardMaterial {
    StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..default() }
}

/// A see-through colour that takes no light, for overlays.
pub fn wash() -> StandardMaterial {
    StandardMaterial { unlit: true, alpha_mode: AlphaMode::Blend, ..default() }
}

/// The one entity with this mark, which shows a model in a [`wash`]. [`spawn_wash`] makes it.
#[derive(SystemParam)]
pub struct Wash<'w, 's, Mark: Component> {
    mesh: Single<'w, 's, &'static mut Mesh3d, With<Mark>>,
    meshes: ResMut<'w, Assets<Mesh>>,
}

impl<Mark: Component> Wash<'_, '_, Mark> {
    pub fn show(&mut self, model: LowPoly) {
        self.mesh.0 = self.meshes.add(model.build());
    }
}

pub fn spawn_wash<Mark: Component + Default>(mut materials: ResMut<Assets<StandardMaterial>>, mut commands: Commands) {
    let material = MeshMaterial3d(materials.add(wash()));
    commands.spawn((Mark::default(), Mesh3d::default(), material, NotShadowCaster, NoFrustumCulling));
}

impl LowPoly {
    /// Adds a level rectangle that faces up.
    pub fn add_patch(&mut self, min: Vec3, max: Vec3, colour: Color) {
        let min = min.with_y(max.y);
        self.add([min, min.with_z(max.z), max], colour);
        self.add([min, max, min.with_x(max.x)], colour);
    }

    /// Adds a patch with a skirt, so that patches on a slope leave no gaps for the ground to flicker through.
    pub fn add_terrace(&mut self, min: Vec3, max: Vec3, depth: f32, colour: Color) {
        let min = min.with_y(max.y);
        let rim = [min, min.with_z(max.z), max, min.with_x(max.x)];
        // It flares a little, so that it never lies in the plane of a wall.
        let hem = rim.map(|corner| corner + (corner - min.midpoint(max)).signum().with_y(-20.0) * depth / 20.0);
        let first = self.normals.len();
        self.add_patch(min, max, colour);
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.add([rim[from], hem[from], hem[to]], colour);
            self.add([rim[from], hem[to], rim[to]], colour);
        }
        self.normals[first..].fill(Vec3::Y);
    }

    pub fn add(&mut self, triangle: Triangle, colour: Color) {
        self.add_shaded(triangle, [colour; 3]);
    }

    pub fn add_shaded(&mut self, triangle: Triangle, colours: [Color; 3]) {
        self.positions.extend(triangle);
        self.normals.extend([normal(triangle); 3]);
        self.colours.extend(colours.map(|colour| colour.to_linear().to_f32_array()));
    }

    /// Every triangle of a model must be added in this way, or none.
    pub fn add_textured(&mut self, triangle: Triangle, colours: [Color; 3], uvs: [Vec2; 3]) {
        self.add_shaded(triangle, colours);
        self.uvs.extend(uvs);
    }

    pub fn with(mut self, shape: impl Into<Mesh>, transform: Transform, colour: Color) -> Self {
        triangles_of(shape).for_each(|triangle| self.add(triangle.map(|corner| transform * corner), colour));
        self
    }

    pub fn build(mut self) -> Mesh {
        // The renderer complains of a mesh with no vertices at all.
        if self.positions.is_empty() {
            self.add([Vec3::ZERO; 3], Color::NONE);
        }
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours);
        if self.uvs.is_empty() { mesh } else { mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs) }
    }
}

pub fn triangles_of(shape: impl Into<Mesh>) -> impl Iterator<Item = Triangle> {
    let mesh: Mesh = shape.into();
    mesh.triangles().into_iter().flatten().map(|triangle| triangle.vertices).collect::<Vec<_>>().into_iter()
}

/// A ball of 80 faces.
pub fn ball(radius: f32) -> Mesh {
    Sphere::new(radius).mesh().ico(1).expect("one subdivision is few enough")
}
