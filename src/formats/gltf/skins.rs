//! Poses skinned meshes as their joints stand in the scene. Animations are ignored.
//!
//! The joints cannot be skipped even for a mesh at rest: they carry whatever moves its skeleton, and `gltfpack` keeps
//! the scale of quantised positions in the inverse bind matrices.

use glam::{Affine3A, Mat4};
use gltf::accessor::Dimensions;
use gltf::json::{Index, Skin};

use super::accessors::Elements;
use super::buffers::Buffers;
use super::document::{Error, Label};
use super::nodes::SceneGraph;

/// For each of a skin's joints, the matrix from the mesh's frame to the world's.
pub(super) fn joint_matrices(
    index: Index<Skin>,
    graph: &SceneGraph,
    buffers: &Buffers,
    node: Label,
) -> Result<Vec<Mat4>, Error> {
    let skin = buffers.document.get(index, node)?;
    let read = |accessor| Elements::new(buffers, accessor, Dimensions::Mat4, skin.label);
    let inverse_binds = skin.fields.inverse_bind_matrices.map(read).transpose()?;
    let matrix = |(number, joint): (usize, &Index<_>)| {
        let world = (*graph.transforms.get(joint.value())?)?;
        let inverse_bind =
            inverse_binds.as_ref().map_or(Some(Mat4::IDENTITY.to_cols_array()), |own| own.vector(number))?;
        Some(world * Mat4::from_cols_array(&inverse_bind)).filter(Mat4::is_finite)
    };
    let matrices: Option<_> = skin.fields.joints.iter().enumerate().map(matrix).collect();
    matrices.ok_or_else(|| skin.label.error("has a joint that is not in the scene, or has no valid bind matrix"))
}

/// Blends the joints that move a vertex. `sets` has the joints and the weights of a primitive's vertices. A vertex that
/// no joint moves stays where it is.
pub(super) fn blend(sets: &[(Elements, Elements)], vertex: usize, joint_matrices: &[Mat4]) -> Affine3A {
    let sets = sets.iter().filter_map(|(joints, weights)| joints.vector::<4>(vertex).zip(weights.vector::<4>(vertex)));
    let (mut sum, mut total_weight) = (Mat4::ZERO, 0.0);
    for (joint, weight) in sets.flat_map(|(joints, weights)| joints.into_iter().zip(weights)) {
        if let Some(matrix) = joint_matrices.get(joint as usize) {
            sum += matrix * weight;
            total_weight += weight;
        }
    }
    if total_weight > 0.0 { Affine3A::from_mat4(sum / total_weight) } else { Affine3A::IDENTITY }
}
