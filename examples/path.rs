//! A path with no engine: load a level, bake it, and ask.
//!
//! `cargo run --no-default-features --example path`

use wayglass::{Level, Pathfinder};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A file's name works too, such as "castle.glb".
    let level = Level::load("village")?;
    let pathfinder = Pathfinder::new(level.bake()?);
    let path = pathfinder.find_path(level.places["market"], level.places["balcony"]);

    println!("{}: {:.1} m", path.status, path.length);
    for waypoint in path.waypoints {
        println!("  {waypoint:.1}");
    }
    Ok(())
}
