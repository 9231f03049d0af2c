//! Builds meshes of flat-shaded, coloured triangles.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

pub type Triangle = [Vec3; 3];

#[derive(Default)]
pub struct FlatMesh {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colours: Vec<[f32; 4]>,
    /// Empty unless the mesh is textured.
    uvs: Vec<Vec2>,
}

impl FlatMesh {
    pub fn add(&mut self, triangle: Triangle, colour: Color) {
        self.add_shaded(triangle, [colour; 3]);
    }

    /// Adds triangles of one colour, moved by an offset.
    pub fn add_all(&mut self, triangles: impl IntoIterator<Item = Triangle>, offset: Vec3, colour: Color) {
        triangles.into_iter().for_each(|triangle| self.add(triangle.map(|corner| corner + offset), colour));
    }

    pub fn add_shaded(&mut self, triangle: Triangle, colours: [Color; 3]) {
        self.positions.extend(triangle);
        self.normals.extend([normal(triangle); 3]);
        self.colours.extend(colours.map(|colour| colour.to_linear().to_f32_array()));
    }

    /// A mesh must not mix textured and untextured triangles.
    pub fn add_textured(&mut self, triangle: Triangle, colours: [Color; 3], uvs: [Vec2; 3]) {
        self.add_shaded(triangle, colours);
        self.uvs.extend(uvs);
    }

    /// Adds a rectangle that faces up, at the height of `max`.
    pub fn add_quad(&mut self, min: Vec3, max: Vec3, colour: Color) {
        let min = min.with_y(max.y);
        self.add([min, min.with_z(max.z), max], colour);
        self.add([min, max, min.with_x(max.x)], colour);
    }

    /// Adds a quad whose sides hang down by `depth`, so that quads on a slope leave no gaps between them.
    pub fn add_quad_with_skirt(&mut self, min: Vec3, max: Vec3, depth: f32, colour: Color) {
        /// How far the skirt leans out, as a share of its depth. An upright skirt would z-fight with walls.
        const FLARE: f32 = 0.05;

        let min = min.with_y(max.y);
        let top = [min, min.with_z(max.z), max, min.with_x(max.x)];
        let bottom = top.map(|corner| corner + ((corner - min.midpoint(max)).signum() * FLARE).with_y(-1.0) * depth);
        let first = self.normals.len();
        self.add_quad(min, max, colour);
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.add([top[from], bottom[from], bottom[to]], colour);
            self.add([top[from], bottom[to], top[to]], colour);
        }
        self.normals[first..].fill(Vec3::Y);
    }

    pub fn with(mut self, shape: impl Into<Mesh>, transform: Transform, colour: Color) -> Self {
        triangles_of(shape).for_each(|triangle| self.add(triangle.map(|corner| transform * corner), colour));
        self
    }

    pub fn build(mut self) -> Mesh {
        // The renderer logs an error for a mesh with no vertices.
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

pub fn normal([a, b, c]: Triangle) -> Vec3 {
    (b - a).cross(c - a).normalize_or(Vec3::Y)
}

pub fn srgb([red, green, blue]: [u8; 3]) -> Color {
    Color::srgb_u8(red, green, blue)
}

pub fn triangles_of(shape: impl Into<Mesh>) -> impl Iterator<Item = Triangle> {
    let mesh: Mesh = shape.into();
    mesh.triangles().into_iter().flatten().map(|triangle| triangle.vertices).collect::<Vec<_>>().into_iter()
}

/// A sphere of 80 faces.
pub fn ball(radius: f32) -> Mesh {
    Sphere::new(radius).mesh().ico(1).expect("one subdivision is within Bevy's limit")
}
