//! Reads the geometry of a glTF or GLB file's scene. Textures and materials are not needed, and may be missing.
//!
//! The `gltf` crate parses the file. Its validation and its accessor readers panic on some broken files, so every index
//! and range is checked here instead.

mod accessors;

use std::path::Path;

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Index, Node, Root};

use super::error::Fault;
use super::{Level, check_triangle_count, text, transformed};
use accessors::Accessors;

const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(super) fn read(bytes: &[u8], folder: &Path) -> Result<Level, Fault> {
    let (root, blob) = parse(bytes)?;
    if let Some(name) = root.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str())) {
        return Err(Fault::new(format!("the geometry is compressed with {name}; export it again without compression")));
    }
    let accessors = Accessors::new(&root, blob, folder);

    let mut triangles = Vec::new();
    let mut skipped = 0;
    let mut visited = vec![false; root.nodes.len()];
    let mut pending: Vec<_> = top_nodes(&root)?.into_iter().rev().map(|node| (node, Affine3A::IDENTITY)).collect();
    while let Some((index, parent)) = pending.pop() {
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(Fault::new(format!("node {index} is its own ancestor, or has two parents")));
        }
        let transform = parent * local_transform(node);
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, transform)));
        let Some(mesh) = node.mesh else { continue };
        for primitive in &item(&root.meshes, mesh, "mesh")?.primitives {
            match primitive_triangles(primitive, &accessors)? {
                Some(own) => triangles.extend(transformed(own, transform)),
                None => skipped += 1,
            }
            check_triangle_count(triangles.len())?;
        }
    }
    let warnings =
        (skipped > 0).then(|| format!("skipped {skipped} primitives of lines or points, which have no area"));
    Ok(Level::from_triangles(triangles, warnings.into_iter().collect()))
}

fn parse(bytes: &[u8]) -> Result<(Root, Option<Vec<u8>>), Fault> {
    let (json, blob) = if bytes.starts_with(b"glTF") {
        let stated = bytes.get(8..).and_then(|rest| rest.first_chunk()).map_or(0, |&length| u32::from_le_bytes(length));
        if !(12..=bytes.len()).contains(&(stated as usize)) {
            let length = bytes.len();
            return Err(Fault::new(format!(
                "the file is cut short or corrupt: it has {length} bytes, but its header says {stated}"
            )));
        }
        let glb = gltf::Glb::from_slice(bytes).map_err(|error| Fault::new(format!("not a valid GLB file: {error}")))?;
        (text::decode(&glb.json), glb.bin.map(|blob| blob.into_owned()))
    } else {
        (text::decode(bytes), None)
    };
    let root = Root::from_str(&json).map_err(|error| Fault::new(format!("not valid glTF: {error}")))?;
    if !root.asset.version.starts_with("2.") {
        return Err(Fault::new(format!("this is glTF {:?}, but only version 2 can be read", root.asset.version)));
    }
    Ok((root, blob))
}

fn item<'a, T>(items: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T, Fault> {
    items
        .get(index.value())
        .ok_or_else(|| Fault::new(format!("{kind} {index} is used, but there are only {}", items.len())))
}

/// The nodes of the default scene, or of the first. In a file with no scenes, every node that has no parent.
fn top_nodes(root: &Root) -> Result<Vec<Index<Node>>, Fault> {
    if root.scene.is_some() || !root.scenes.is_empty() {
        return Ok(item(&root.scenes, root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let children: rustc_hash::FxHashSet<_> =
        root.nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
    Ok((0..root.nodes.len() as u32).map(Index::new).filter(|node| !children.contains(node)).collect())
}

fn local_transform(node: &Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => Affine3A::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

/// `None` for lines and points.
fn primitive_triangles(primitive: &Primitive, accessors: &Accessors) -> Result<Option<Vec<[Vec3; 3]>>, Fault> {
    let Checked::Valid(mode) = primitive.mode else { return Err(Fault::new("a primitive has an unknown mode")) };
    let corners_of: fn(usize) -> [usize; 3] = match mode {
        Mode::Triangles => |n| [3 * n, 3 * n + 1, 3 * n + 2],
        Mode::TriangleStrip => |n| [n, n + 1 + n % 2, n + 2 - n % 2],
        Mode::TriangleFan => |n| [n + 1, n + 2, 0],
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => return Ok(None),
    };
    let Some(&positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else { return Ok(None) };
    let mut vertices = accessors.positions(positions)?;
    if let Some(indices) = primitive.indices {
        let look_up = |index: usize| {
            let count = vertices.len();
            let missing = || Fault::new(format!("accessor {indices} uses vertex {index}, but there are only {count}"));
            vertices.get(index).copied().ok_or_else(missing)
        };
        vertices = accessors.indices(indices)?.into_iter().map(look_up).collect::<Result<_, _>>()?;
    }
    let triangles = (0..).map(corners_of).take_while(|corners| corners.iter().all(|&corner| corner < vertices.len()));
    Ok(Some(triangles.map(|corners| corners.map(|corner| vertices[corner])).collect()))
}
