//! Walks a glTF scene's tree of nodes, and finds where each mesh stands.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::json::{Accessor, Index, Mesh, Node, Scene, Skin};
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::accessors::Elements;
use super::buffers::Buffers;
use super::document::{Document, Error, Label};

pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";

/// The default scene, or else the first. In a file with no scenes, it has all the nodes.
pub(super) struct SceneGraph {
    /// The nodes that have meshes, in depth-first order.
    pub(super) mesh_nodes: Vec<MeshNode>,
    /// The world transform of each node that is in the scene, by node.
    pub(super) transforms: Vec<Option<Affine3A>>,
    pub(super) hidden_meshes: usize,
}

pub(super) struct MeshNode {
    pub(super) label: Label,
    pub(super) mesh: Index<Mesh>,
    pub(super) skin: Option<Index<Skin>>,
    transform: Affine3A,
    instancing: Instancing,
}

/// The accessors that place a node's instances. A node that has none is a single instance.
#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Instancing {
    translation: Option<Index<Accessor>>,
    rotation: Option<Index<Accessor>>,
    scale: Option<Index<Accessor>>,
}

impl SceneGraph {
    pub(super) fn new(document: &Document) -> Result<Self, Error> {
        let has_scenes = document.count::<Scene>() > 0 || !document.field("scene").is_null();
        let (roots, scene) =
            if has_scenes { scene_roots(document)? } else { (parentless(document)?, Label::default()) };
        let mut graph =
            Self { mesh_nodes: Vec::new(), transforms: vec![None; document.count::<Node>()], hidden_meshes: 0 };
        let mut pending: Vec<_> =
            roots.into_iter().rev().map(|root| (root, scene, Affine3A::IDENTITY, false)).collect();
        while let Some((index, parent, parent_transform, is_parent_hidden)) = pending.pop() {
            let node = document.get(index, parent)?;
            let (label, transform) = (node.label, parent_transform * local_transform(&node.fields));
            // Nodes that shared children could double the scene at every level.
            if graph.transforms[index.value()].replace(transform).is_some() {
                return Err(label.error("is its own ancestor, or has two parents"));
            }
            let extensions = node.other("extensions");
            let is_hidden = is_parent_hidden || extensions[VISIBILITY]["visible"] == false;
            let children = node.fields.children.iter().flatten().rev();
            pending.extend(children.map(|&child| (child, label, transform, is_hidden)));

            let Some(mesh) = node.fields.mesh else { continue };
            if is_hidden {
                graph.hidden_meshes += 1;
                continue;
            }
            let instancing = Option::<Instancing>::deserialize(&extensions[INSTANCING]["attributes"]);
            let instancing = instancing.map_err(|error| label.error(format_args!("has bad instances: {error}")))?;
            let instancing = instancing.unwrap_or_default();
            let skin = Index::deserialize(node.other("skin")).ok();
            // Only its joints move a skinned mesh.
            let transform = if skin.is_some() { Affine3A::IDENTITY } else { transform };
            graph.mesh_nodes.push(MeshNode { label, mesh, skin, transform, instancing });
        }
        if !has_scenes && let Some(unreached) = graph.transforms.iter().position(Option::is_none) {
            let node = document.get(Index::<Node>::new(unreached as u32), scene)?;
            return Err(node.label.error("is its own ancestor, or descends from a node that is"));
        }
        Ok(graph)
    }
}

fn scene_roots(document: &Document) -> Result<(Vec<Index<Node>>, Label), Error> {
    let index = Option::<Index<Scene>>::deserialize(document.field("scene"));
    let index =
        index.map_err(|error| Error { offset: 0, cause: format!("the default scene is not valid: {error}") })?;
    let scene = document.get(index.unwrap_or(Index::new(0)), Label::default())?;
    Ok((scene.fields.nodes, scene.label))
}

fn parentless(document: &Document) -> Result<Vec<Index<Node>>, Error> {
    let nodes = (0..document.count::<Node>() as u32).map(Index::<Node>::new);
    let mut children = FxHashSet::default();
    for node in nodes.clone() {
        children.extend(document.get(node, Label::default())?.fields.children.into_iter().flatten());
    }
    Ok(nodes.filter(|node| !children.contains(node)).collect())
}

fn local_transform(node: &Node) -> Affine3A {
    match &node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(matrix)),
        None => compose(node.scale, node.rotation.map(|rotation| rotation.0), node.translation),
    }
}

fn compose(scale: Option<[f32; 3]>, rotation: Option<[f32; 4]>, translation: Option<[f32; 3]>) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_array),
        translation.map_or(Vec3::ZERO, Vec3::from),
    )
}

impl MeshNode {
    pub(super) fn instance_count(&self, document: &Document) -> Result<usize, Error> {
        let Instancing { translation, rotation, scale } = self.instancing;
        let Some(accessor) = translation.or(rotation).or(scale) else { return Ok(1) };
        Ok(document.get(accessor, self.label)?.fields.count.0 as usize)
    }

    /// The world transform of each instance.
    pub(super) fn instances(&self, buffers: &Buffers) -> Result<impl Iterator<Item = Affine3A>, Error> {
        let read =
            |index: Option<_>, shape| index.map(|index| Elements::new(buffers, index, shape, self.label)).transpose();
        let scales = read(self.instancing.scale, Dimensions::Vec3)?;
        let rotations = read(self.instancing.rotation, Dimensions::Vec4)?;
        let translations = read(self.instancing.translation, Dimensions::Vec3)?;
        Ok((0..self.instance_count(buffers.document)?).map(move |instance| {
            let [scale, translation] = [&scales, &translations].map(|elements| elements.as_ref()?.vector(instance));
            let rotation = rotations.as_ref().and_then(|rotations| match rotations.component {
                DataType::F32 => rotations.vector(instance),
                // Rounding to integers changes a quaternion's length, which would distort the instance.
                _ => Vec4::from(rotations.vector(instance)?).try_normalize().map(Into::into),
            });
            self.transform * compose(scale, rotation, translation)
        }))
    }
}
