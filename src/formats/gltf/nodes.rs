//! Walks a glTF scene's tree of nodes, and finds where each mesh stands.

use glam::{Affine3A, Mat4, Quat, Vec3};
use rustc_hash::FxHashSet;

use super::accessors::Accessors;
use super::document::{Attributes, Document, Flaw, Item, Node};

/// The most copies that one node may place. Their transforms are all read at once.
const MAX_COPIES: usize = 1_000_000;

/// A node that has a mesh.
pub(super) struct Placed<'a> {
    pub(super) item: Item,
    pub(super) mesh: usize,
    transform: Affine3A,
    /// The accessors that place its copies, if it is instanced.
    instances: Option<&'a Attributes>,
}

/// Those of the default scene, or of the first. In a file with no scenes, all of them.
pub(super) fn placed_meshes(document: &Document) -> Result<Vec<Placed<'_>>, Flaw> {
    let (nodes, has_scenes) = (&document.nodes, document.scene.is_some() || !document.scenes.is_empty());
    let scene = Item::Scene(document.scene.unwrap_or(0));
    let tops: Vec<usize> = if has_scenes {
        scene.among(&document.scenes, Item::Scene(0))?.nodes.clone()
    } else {
        let children: FxHashSet<_> = nodes.iter().flat_map(|node| &node.children).collect();
        (0..nodes.len()).filter(|node| !children.contains(node)).collect()
    };
    let (mut placed, mut visited) = (Vec::new(), vec![false; nodes.len()]);
    let mut pending: Vec<_> = tops.into_iter().rev().map(|node| (node, scene, Affine3A::IDENTITY)).collect();
    while let Some((index, parent, outer)) = pending.pop() {
        let item = Item::Node(index);
        let node = item.among(nodes, parent)?;
        if std::mem::replace(&mut visited[index], true) {
            return Err(item.flaw("is its own ancestor, or has two parents"));
        }
        if node.children.len() + pending.len() > nodes.len() {
            return Err(item.flaw("has more children than there are nodes"));
        }
        let transform = outer * local_transform(node);
        pending.extend(node.children.iter().rev().map(|&child| (child, item, transform)));
        if let Some(mesh) = node.mesh {
            Item::Mesh(mesh).among(&document.meshes, item)?;
            let instances = node.extensions.instancing.as_ref().map(|instancing| &instancing.attributes);
            placed.push(Placed { item, mesh, transform, instances });
        }
    }
    match visited.iter().position(|&is_visited| !is_visited && !has_scenes) {
        Some(node) => Err(Item::Node(node).flaw("is its own ancestor, or descends from one that is")),
        None => Ok(placed),
    }
}

fn local_transform(node: &Node) -> Affine3A {
    match &node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(matrix)),
        None => compose(node.scale, node.rotation, Some(node.translation)),
    }
}

fn compose(scale: Option<[f32; 3]>, rotation: Option<[f32; 4]>, translation: Option<[f32; 3]>) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_array),
        translation.map_or(Vec3::ZERO, Vec3::from),
    )
}

impl Placed<'_> {
    pub(super) fn copies(&self, document: &Document) -> Result<usize, Flaw> {
        let first = self.instances.and_then(|own| own.translation.or(own.rotation).or(own.scale));
        first.map_or(Ok(1), |index| Ok(Item::Accessor(index).among(&document.accessors, self.item)?.count))
    }

    /// One for each copy.
    pub(super) fn transforms(
        &self,
        document: &Document,
        accessors: &mut Accessors,
    ) -> Result<impl Iterator<Item = Affine3A> + use<>, Flaw> {
        let (transform, own) = (self.transform, self.instances);
        let mut attributes = own.into_iter().flat_map(|own| [own.scale, own.translation, own.rotation]).flatten();
        if attributes.any(|index| accessors.count(index) > MAX_COPIES) {
            return Err(self.item.flaw(format_args!("has more than {MAX_COPIES} copies, which is the limit")));
        }
        let mut triples =
            |index: Option<usize>| index.map_or(Ok(Vec::new()), |index| accessors.vectors(index, self.item));
        let scales = triples(own.and_then(|own| own.scale))?;
        let translations = triples(own.and_then(|own| own.translation))?;
        let rotations =
            own.and_then(|own| own.rotation).map_or(Ok(Vec::new()), |index| accessors.vectors(index, self.item))?;
        Ok((0..self.copies(document)?).map(move |copy| {
            transform
                * compose(scales.get(copy).copied(), rotations.get(copy).copied(), translations.get(copy).copied())
        }))
    }
}
