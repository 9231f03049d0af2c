//! Places every instance of every mesh in a glTF scene.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{Affine3A, Vec3};
use gltf::json::{Index, Mesh, mesh};

use super::buffers::Buffers;
use super::document::{Document, Error, Item, Label};
use super::nodes::SceneGraph;
use super::primitives::{self, Primitive};
use super::skins;
use crate::common::files::limits::MAX_TRIANGLES;

/// What the JSON says of a mesh, before any of its data is read.
#[derive(Default)]
struct MeshSummary<'a> {
    /// The primitives that have triangles, each with how many.
    primitives: Vec<(Item<'a, mesh::Primitive>, usize)>,
    triangle_count: usize,
    lines_and_points: usize,
    /// Whether the mesh adds triangles to the scene. If not, its data may be missing.
    is_shown: bool,
}

type Summaries<'a> = BTreeMap<Index<Mesh>, MeshSummary<'a>>;

impl<'a> MeshSummary<'a> {
    fn new(document: &Document<'a>, index: Index<Mesh>, node: Label) -> Result<Self, Error> {
        let mut summary = Self::default();
        for primitive in document.primitives(&document.get(index, node)?)? {
            match primitives::triangle_count(document, &primitive)? {
                None => summary.lines_and_points += 1,
                Some(0) => {}
                Some(count) => {
                    summary.triangle_count = summary.triangle_count.saturating_add(count);
                    summary.primitives.push((primitive, count));
                }
            }
        }
        Ok(summary)
    }
}

/// Converts each of the scene's triangles, and returns the results with any warnings. `convert` is given the
/// triangle's primitive, its vertices there, and its corners in the world.
pub(super) fn collect<'a, T>(
    buffers: &'a Buffers<'a>,
    mut convert: impl FnMut(&Primitive<'a>, [usize; 3], [Vec3; 3]) -> T,
) -> Result<(Vec<T>, Vec<String>), Error> {
    let graph = SceneGraph::new(buffers.document)?;
    let (summaries, mut triangles) = summarise_and_reserve(buffers.document, &graph)?;
    let mut warnings = Vec::new();
    let skipped: usize = graph.mesh_nodes.iter().map(|node| summaries[&node.mesh].lines_and_points).sum();
    if skipped > 0 {
        warnings.push(format!("skipped {skipped} primitives of lines or points, which have no area"));
    }
    if graph.hidden_meshes > 0 {
        warnings.push(format!("left out {} meshes that KHR_node_visibility hides", graph.hidden_meshes));
    }

    let mut meshes = BTreeMap::new();
    for (index, summary) in summaries.into_iter().filter(|(_, summary)| summary.is_shown) {
        let load = |(item, count)| Primitive::load(item, count, buffers).map(|own| (own.joint_sets(), own));
        meshes.insert(index, summary.primitives.into_iter().map(load).collect::<Result<Vec<_>, _>>()?);
    }

    // Any number of nodes may share a skin, so each skin is posed only once.
    let mut poses = BTreeMap::new();
    for node in &graph.mesh_nodes {
        let Some(primitives) = meshes.get(&node.mesh) else { continue };
        let pose = |skin| skins::joint_matrices(skin, &graph, buffers, node.label);
        let joints = node.skin.and_then(|skin| poses.entry(skin).or_insert_with(|| pose(skin)).as_deref().ok());
        for instance in node.instances(buffers)? {
            for (sets, primitive) in primitives {
                let transform =
                    |vertex| joints.map_or(instance, |joints| instance * skins::blend(sets, vertex, joints));
                for number in 0..primitive.triangle_count {
                    let (vertices, corners) = place(primitive, number, transform, node.label)?;
                    triangles.push(convert(primitive, vertices, corners));
                }
            }
        }
    }
    let skin_error = poses.into_values().find_map(Result::err);
    warnings.extend(skin_error.map(|error| format!("left a skinned mesh unposed: {}", error.cause)));
    Ok((triangles, warnings))
}

/// Summarises the scene's meshes, and makes room for its triangles. Instancing lets a tiny file ask for any number of
/// them, so this comes before any data is read.
fn summarise_and_reserve<'a, T>(document: &Document<'a>, graph: &SceneGraph) -> Result<(Summaries<'a>, Vec<T>), Error> {
    let (mut summaries, mut total) = (Summaries::new(), 0usize);
    for node in &graph.mesh_nodes {
        let summary = match summaries.entry(node.mesh) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(entry) => entry.insert(MeshSummary::new(document, node.mesh, node.label)?),
        };
        let count = summary.triangle_count.saturating_mul(node.instance_count(document)?);
        summary.is_shown |= count > 0;
        total = total.saturating_add(count);
        if total > MAX_TRIANGLES {
            let problem = format!("takes the file past {MAX_TRIANGLES} triangles, which is the limit");
            return Err(node.label.error(problem));
        }
    }
    let mut triangles = Vec::new();
    if triangles.try_reserve_exact(total).is_err() {
        return Err(Error { offset: 0, cause: format!("there is not enough memory for {total} triangles") });
    }
    Ok((summaries, triangles))
}

/// A triangle's vertices, and its corners in the world. `transform` gives each vertex's transform.
fn place(
    primitive: &Primitive,
    number: usize,
    transform: impl Fn(usize) -> Affine3A,
    node: Label,
) -> Result<([usize; 3], [Vec3; 3]), Error> {
    let mut vertices = primitive.triangle(number);
    // A mirror would turn the triangle inside out.
    if transform(vertices[0]).matrix3.determinant() < 0.0 {
        vertices.swap(1, 2);
    }
    let mut corners = [Vec3::ZERO; 3];
    for (corner, vertex) in corners.iter_mut().zip(vertices) {
        *corner = transform(vertex).transform_point3(primitive.position(vertex)?);
        if !corner.is_finite() {
            return Err(node.error("moves a vertex to where it is not a finite number"));
        }
    }
    Ok((vertices, corners))
}
