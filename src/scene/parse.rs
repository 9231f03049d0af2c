//! A scene's text, both ways.

use ron::extensions::Extensions;
use serde::{Deserialize, Deserializer};

use super::census::{MAX_DEPTH, too_deep};
use super::format::{Scene, VERSION};
use super::shapes::Run;
use super::{format, shapes, terrain};
use crate::common::files::{Fault, limits};

fn ron() -> ron::Options {
    /// The parser counts several levels for each group.
    const LEVELS: usize = 6 * MAX_DEPTH + 32;
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    ron::Options::default().with_default_extension(extensions).with_recursion_limit(LEVELS)
}

pub(super) fn parse(text: &str) -> Result<Scene, Fault> {
    limits::check_bytes(text.len() as u64, limits::max_bytes("ron"))?;
    let (ron, text) = (ron(), text.trim_start_matches('\u{feff}'));
    let scene = ron.from_str::<Scene>(text);
    // A later version may not parse at all, and then its number explains more than the first unknown field does.
    let version = scene.as_ref().map(|scene| scene.version).ok().or_else(|| stated_version(text));
    if let Some(version) = version.filter(|&version| version != VERSION) {
        let cause = format!("the scene has version {version}, but this release of wayglass reads version {VERSION}");
        return Err(Fault::new(cause).about_field("version"));
    }
    scene.map_err(|error| {
        let fault = if error.code == ron::Error::ExceededRecursionLimit { too_deep() } else { Fault::new(error.code) };
        fault.on_line(error.span.end.line)
    })
}

/// The version of a scene that does not parse.
fn stated_version(text: &str) -> Option<u32> {
    text.lines().find_map(|line| {
        let (_, rest) = line.split("//").next()?.split_once("version")?;
        rest.trim_start()
            .strip_prefix(':')?
            .trim_start()
            .split(|symbol: char| !symbol.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    })
}

/// One line for each object, place and NPC.
pub(super) fn text_of(scene: &Scene) -> String {
    let style = ron::ser::PrettyConfig::new().depth_limit(2).new_line("\n");
    ron().without_recursion_limit().to_string_pretty(scene, style).expect("a scene holds nothing that RON cannot write")
        + "\n"
}

/// Something whose fields must agree with each other.
pub(super) trait Check {
    fn check(&self) -> Result<(), Fault>;
}

/// Checks a value as it is parsed, so that an error has a line number.
pub(super) fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de> + Check>(parser: D) -> Result<T, D::Error> {
    let value = T::deserialize(parser)?;
    value.check().map(|()| value).map_err(|fault| serde::de::Error::custom(fault.cause()))
}

macro_rules! checks {
    ($($name:ident: $check:expr),* $(,)?) => {
        $(impl Check for format::$name {
            fn check(&self) -> Result<(), Fault> {
                $check(self).map(drop)
            }
        })*
    };
}

checks!(
    Terrain: terrain::quads,
    Cylinder: shapes::side_count,
    Ramp: shapes::ramp,
    Stairs: |stairs: &Self| Run::new("Stairs", stairs.from, stairs.to),
    Prism: shapes::prism_outline,
    Wall: shapes::wall,
    Row: |row: &Self| Run::new("Row", row.from, row.to),
);
