//! Seeded damage to a file of every kind. Each loads or is refused, and nothing panics then or later.

use std::path::Path;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use wayglass::level::LoadError;
use wayglass::{Level, NavWorld};

use crate::support::*;

const ROUNDS: usize = 300;

fn damage(bytes: &mut Vec<u8>, random: &mut StdRng) {
    const WORDS: [&str; 10] =
        ["-1", "0", "NaN", "inf", "1e38", "1e-38", "4294967295", "99999999999999999999", "\"", "\u{1b}["];
    const NUMBERS: [u32; 6] = [0, u32::MAX, i32::MAX as u32, f32::NAN.to_bits(), f32::MAX.to_bits(), 1e9f32.to_bits()];
    let digits: Vec<usize> = (0..bytes.len()).filter(|&place| bytes[place].is_ascii_digit()).collect();
    let place = random.random_range(0..bytes.len());
    let digit = *digits.choose(random).unwrap_or(&place);
    let stretch = place..bytes.len().min(place + random.random_range(1..40));
    match random.random_range(0..10) {
        0 => bytes.truncate(place),
        1 => bytes[place] = random.random(),
        2 => bytes[place] ^= 1 << random.random_range(0..8),
        3 => bytes[place] = bytes[place].wrapping_add(*[1, 255].choose(random).unwrap()),
        4 => drop(bytes.drain(stretch)),
        5 => drop(bytes.splice(place..place, bytes[stretch].to_vec())),
        6 => bytes[place..]
            .iter_mut()
            .zip(NUMBERS.choose(random).unwrap().to_le_bytes())
            .for_each(|(old, new)| *old = new),
        7 => drop(bytes.splice(digit..=digit, WORDS.choose(random).unwrap().bytes())),
        _ => bytes[digit] = random.random_range(b'0'..=b'9'),
    }
}

/// Some of the damaged files must load and some must not, or the test would show little.
fn survives(original: &[u8], mut try_out: impl FnMut(Vec<u8>) -> Result<(), LoadError>) {
    try_out(original.to_vec()).unwrap();
    let rounds = ROUNDS * std::env::var("WAYGLASS_SEEDS").map_or(1, |times| times.parse().unwrap());
    let (mut random, mut refused) = (StdRng::seed_from_u64(0), 0);
    for _ in 0..rounds {
        let mut bytes = original.to_vec();
        damage(&mut bytes, &mut random);
        if let Err(error) = try_out(bytes) {
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
            refused += 1;
        }
    }
    assert!((1..rounds).contains(&refused), "{refused} of {rounds} were refused");
}

fn load_and_use(path: impl AsRef<Path>) -> Result<(), LoadError> {
    Level::load(path).map(exercise::level)
}

#[test]
fn damaged_levels() {
    scratch_file("mutations/deck.obj", read_fixture("deck.obj"));
    for name in ["version-1.ron", "deck.obj", "quads.gltf", "quads.glb", "rooms.map", "ell.mesh", "ledge.nav"] {
        survives(&read_fixture(name), |bytes| load_and_use(scratch_file(&format!("mutations/damaged-{name}"), bytes)));
    }
}

#[test]
fn damaged_compressed_models() {
    let draco = ["ground-draco-standard", "ground-draco-valence", "ground-draco-sequential"];
    for name in draco.into_iter().chain(["ground-meshopt-khr", "copies-meshopt", "skinned-meshopt"]) {
        let original = read_fixture(&format!("compressed/{name}.glb"));
        survives(&original, |bytes| load_and_use(scratch_file("mutations/compressed.glb", bytes)));
    }
}

#[test]
fn damaged_files_of_points() {
    let level = Level::load(fixture("rooms.map")).unwrap();
    for name in ["pairs.csv", "pairs.scen"] {
        survives(&read_fixture(name), |bytes| {
            let read = level.read_pairs(scratch_file("mutations/damaged.txt", bytes))?;
            assert!(read.pairs.as_flattened().iter().all(|point| point.is_finite()));
            Ok(())
        });
    }
}

#[test]
fn damaged_worlds_with_a_right_checksum() {
    for name in ["version-1.wgnav", "version-1-map.wgnav", "version-1-mesh.wgnav", "version-2.wgnav"] {
        survives(&read_fixture(name), |mut bytes| {
            exercise::seal(&mut bytes);
            NavWorld::from_bytes(&bytes).map(exercise::world)
        });
    }
}

#[test]
fn no_damage_to_a_world_gets_past_its_checksum() {
    let original = read_fixture("version-1-map.wgnav");
    for place in 0..original.len() {
        let mut flipped = original.clone();
        flipped[place] ^= 1;
        for bytes in [&flipped, &original[..place]] {
            assert!(NavWorld::from_bytes(bytes).unwrap_err().byte().is_some_and(|byte| byte < 24));
        }
    }
}
