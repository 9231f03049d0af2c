//! A path with no engine: load a level, bake it, and ask for the path.
//!
//! `cargo run --no-default-features --example path`

use wayglass::{Level, Pathfinder};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // "village" is a built-in scene. A file's path, such as "castle.glb", works too.
    let level = Level::load("village")?;
    let pathfinder = Pathfinder::new(level.bake()?);
    let path = pathfinder.find_path(level.places["market"], level.places["balcony"]);

    println!("{}: {:.1} m", path.status, path.length);
    for waypoint in path.waypoints {
        println!("  {waypoint:.1}");
    }
    Ok(())
}
