//! A navmesh for other programs to open.

use wayglass::NavWorld;

/// One face for each polygon.
pub fn mesh_as_obj(world: &NavWorld) -> String {
    let mut lines = vec!["# A navmesh baked by wayglass, in metres with Y up".to_owned()];
    let mut written = 0;
    for polygon in world.polygons() {
        lines.extend(
            polygon
                .sides()
                .map(|side| side.ends()[0])
                .map(|corner| format!("v {} {} {}", corner.x, corner.y, corner.z)),
        );
        let count = polygon.sides().len();
        // Backwards, so that the face looks up.
        let corners: Vec<String> = (1..=count).rev().map(|corner| (written + corner).to_string()).collect();
        lines.push(format!("f {}", corners.join(" ")));
        written += count;
    }
    lines.join("\n") + "\n"
}
