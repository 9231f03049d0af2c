//! Exports a navmesh for other programs to open.

use wayglass::NavWorld;

/// One face for each polygon.
pub fn mesh_as_obj(world: &NavWorld) -> String {
    let mut lines = vec!["# A navmesh baked by wayglass, in metres with Y up".to_owned()];
    let mut written = 0;
    for polygon in world.polygons() {
        let corners = polygon.sides().map(|side| side.ends()[0]);
        lines.extend(corners.map(|corner| format!("v {} {} {}", corner.x, corner.y, corner.z)));
        let count = polygon.sides().len();
        // The corners are reversed, so that the face points up.
        let corners: Vec<String> = (1..=count).rev().map(|corner| (written + corner).to_string()).collect();
        lines.push(format!("f {}", corners.join(" ")));
        written += count;
    }
    lines.join("\n") + "\n"
}
