//! Files for other engines, read back by small readers of their own. `benches/rivals` loads the tiles into the real Detour.

use std::collections::{BTreeSet, HashMap};

use wayglass::glam::{Vec3, Vec3Swizzles};
use wayglass::{ExportError, ExportFormat, Level, NavWorld, Polygon};

use crate::support::*;

/// Flat floors, stairs, storeys, areas, links and a hill.
fn worlds() -> impl Iterator<Item = (&'static str, NavWorld)> {
    let hill = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/hill.obj");
    ["village", "tower", "harbour", hill].into_iter().map(|name| (name, Level::load(name).unwrap().bake().unwrap()))
}

/// In plan view. It is positive if the outline runs anticlockwise from above.
fn area(outline: &[Vec3]) -> f64 {
    let fan = outline[1..].windows(2).map(|pair| (pair[0] - outline[0]).cross(pair[1] - outline[0]).y);
    fan.map(f64::from).sum::<f64>() / 2.0
}

/// How many groups some polygons make, if those that have an edge with the same two vertices are joined.
fn count_islands(polygons: &[Vec<usize>]) -> usize {
    let edges = |polygon: &[usize]| {
        (0..polygon.len()).map(|at| [polygon[at], polygon[(at + 1) % polygon.len()]]).collect::<Vec<_>>()
    };
    let mut owners = HashMap::new();
    for (index, polygon) in polygons.iter().enumerate() {
        edges(polygon)
            .into_iter()
            .for_each(|edge| assert_eq!(owners.insert(edge, index), None, "an edge is used twice"));
    }
    let (mut unseen, mut islands) = ((0..polygons.len()).collect::<BTreeSet<_>>(), 0);
    while let Some(first) = unseen.pop_first() {
        let mut open = vec![first];
        while let Some(polygon) = open.pop() {
            let across =
                edges(&polygons[polygon]).into_iter().filter_map(|[from, to]| owners.get(&[to, from]).copied());
            open.extend(across.filter(|other| unseen.remove(other)));
        }
        islands += 1;
    }
    islands
}

#[test]
fn a_glb_opens_as_the_very_triangles_of_the_mesh() {
    for (name, world) in worlds() {
        let file = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
        std::fs::write(&file, world.export(ExportFormat::Gltf).unwrap().bytes).unwrap();
        let sorted = |triangles: Vec<[Vec3; 3]>| {
            let bits = triangles
                .into_iter()
                .map(|triangle| triangle.map(|corner| (corner + 0.0).to_array().map(f32::to_bits)));
            bits.collect::<BTreeSet<_>>()
        };
        let read = Level::load(file.path()).unwrap().triangles();
        assert!(sorted(read) == sorted(world.polygons().flat_map(Polygon::surface).collect()), "{name}");
    }
}

#[test]
fn godots_polygons_cover_the_floor_clockwise_and_are_joined_by_their_vertices_alone() {
    for (name, world) in worlds() {
        let export = world.export(ExportFormat::Godot).unwrap();
        let text = String::from_utf8(export.bytes).unwrap();
        let lists = |kind: &str| -> Vec<Vec<f32>> {
            let lists = text.split(kind).skip(1).map(|rest| rest.split(')').next().unwrap());
            lists.map(|list| list.split(", ").map(|number| number.parse().unwrap()).collect()).collect()
        };
        let vertices: Vec<Vec3> = lists("PackedVector3Array(")[0].chunks(3).map(Vec3::from_slice).collect();
        let polygons: Vec<Vec<usize>> = lists("PackedInt32Array(")
            .into_iter()
            .map(|list| list.into_iter().map(|index| index as usize).collect())
            .collect();
        let outlines: Vec<Vec<Vec3>> =
            polygons.iter().map(|own| own.iter().map(|&index| vertices[index]).collect()).collect();
        assert_near(outlines.iter().map(|outline| -area(outline)).sum::<f64>() / world.area(), 1.0, 1e-3);
        assert_eq!(
            (count_islands(&polygons), export.links_left_out),
            (world.island_count(), world.links().len()),
            "{name}"
        );
        for outline in outlines.iter().filter(|outline| area(outline) < -0.01) {
            let middle = outline.iter().sum::<Vec3>() / outline.len() as f32;
            let floor = world.nearest_point(middle).unwrap();
            assert!(
                floor.xz().distance(middle.xz()) < ROUNDING && (floor.y - middle.y).abs() < 0.2,
                "{name}: {middle}"
            );
        }
    }
}

#[test]
fn detours_polygons_cover_the_floor_and_each_neighbour_names_its_neighbour_back() {
    for (name, world) in worlds() {
        let bytes = world.export(ExportFormat::Detour).unwrap().bytes;
        let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
        let short = |at: usize| usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
        // The set's header takes 40 bytes, a tile's reference and size 8, and the tile's own header 100.
        assert_eq!(
            (&bytes[..4], word(8), word(44) as usize, &bytes[48..52]),
            (&b"TESM"[..], 1, bytes.len() - 48, &b"VAND"[..])
        );
        let (vertices, floors) = (word(48 + 28) as usize, word(48 + 56) as usize);
        let vertex =
            |index: usize| Vec3::from_array([0, 4, 8].map(|axis| f32::from_bits(word(148 + 12 * index + axis))));
        let list = |polygon: usize, offset: usize| {
            let at = 148 + 12 * vertices + 32 * polygon;
            (0..usize::from(bytes[at + 30])).map(move |corner| short(at + offset + 2 * corner))
        };
        let total: f64 = (0..floors).map(|polygon| area(&list(polygon, 4).map(vertex).collect::<Vec<_>>())).sum();
        assert_near(total / world.area(), 1.0, 1e-4);
        for polygon in 0..floors {
            let mut neighbours = list(polygon, 16).filter(|&code| code > 0);
            assert!(neighbours.all(|code| list(code - 1, 16).any(|back| back == polygon + 1)), "{name}");
        }
        assert_eq!(word(48 + 52) == 0, world.links().is_empty(), "{name}");
    }
}

#[test]
fn an_export_says_what_it_cannot_hold() {
    let ferry = Level::load("ferry").unwrap().bake().unwrap();
    let rides = ferry.links().iter().filter(|link| link.kind == wayglass::level::LinkKind::Ride).count();
    assert!(rides > 0 && ferry.export(ExportFormat::Detour).unwrap().links_left_out == rides);
    assert_eq!(NavWorld::default().export(ExportFormat::Detour), Err(ExportError::Empty));
    assert_eq!(
        ["a.GLB", "a.fbx"].map(|name| ExportFormat::of(name.as_ref())),
        [Ok(ExportFormat::Gltf), Err(ExportError::UnknownFormat)]
    );
}
