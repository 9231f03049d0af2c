//! Parses a scene's RON text, and writes it.

use ron::extensions::Extensions;

use super::schema::{Scene, VERSION};
use super::shapes::Segment;
use super::size::too_deep;
use super::terrain::TerrainGrid;
use super::values::Check;
use super::{schema, shapes};
use crate::common::files::limits::{MAX_NESTING, MAX_SCENE_BYTES};
use crate::common::files::{Fault, limits};

/// The RON parser's limit on recursion. It counts six levels for each group, and a few more for the scene and a shape.
const RECURSION_LIMIT: usize = 6 * MAX_NESTING + 32;

fn ron() -> ron::Options {
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    ron::Options::default().with_default_extension(extensions).with_recursion_limit(RECURSION_LIMIT)
}

pub(super) fn parse(text: &str) -> Result<Scene, Fault> {
    limits::check_bytes(text.len() as u64, MAX_SCENE_BYTES)?;
    let (ron, text) = (ron(), text.trim_start_matches('\u{feff}'));
    let scene = ron.from_str::<Scene>(text);
    // A later version may not parse at all, and then its number explains more than the first unknown field does.
    let version = scene.as_ref().map(|scene| scene.version).ok().or_else(|| stated_version(text));
    if let Some(version) = version.filter(|&version| version != VERSION) {
        let cause = format!("the scene has version {version}, but this release of wayglass reads version {VERSION}");
        return Err(Fault::new(cause).at_field("version"));
    }
    scene.map_err(|error| {
        let fault = if error.code == ron::Error::ExceededRecursionLimit { too_deep() } else { Fault::new(error.code) };
        fault.on_line(error.span.end.line)
    })
}

/// Finds `version: N` in a scene that does not parse.
fn stated_version(text: &str) -> Option<u32> {
    text.lines().find_map(|line| {
        let (_, rest) = line.split("//").next()?.split_once("version")?;
        let number = rest.trim_start().strip_prefix(':')?.trim_start();
        number.split(|symbol: char| !symbol.is_ascii_digit()).next()?.parse().ok()
    })
}

/// Writes a scene with one line for each object, place and NPC.
pub(super) fn to_text(scene: &Scene) -> String {
    let style = ron::ser::PrettyConfig::new().depth_limit(2).new_line("\n");
    ron().without_recursion_limit().to_string_pretty(scene, style).expect("a scene holds nothing that RON cannot write")
        + "\n"
}

macro_rules! checks {
    ($($name:ident: $check:expr),* $(,)?) => {
        $(impl Check for schema::$name {
            fn check(&self) -> Result<(), Fault> {
                $check(self).map(drop)
            }
        })*
    };
}

checks!(
    Terrain: TerrainGrid::new,
    Cylinder: shapes::side_count,
    Ramp: shapes::ramp,
    Stairs: |stairs: &Self| Segment::new("Stairs", stairs.from, stairs.to),
    Prism: shapes::prism_outline,
    Wall: shapes::wall,
    Row: |row: &Self| Segment::new("Row", row.from, row.to),
);
