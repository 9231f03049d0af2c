//! `merge`, `path --stream` and the bake's cache.

use crate::{wayglass, write};

fn read(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"))).unwrap()
}

fn plain(wall_end: u32) -> String {
    format!(
        "(version: 1, objects: [Ground(size: (600, 300)), Wall(from: (3, 0, -150), to: (3, 0, {wall_end}), height: 3)])"
    )
}

#[test]
fn a_large_level_is_baked_again_in_part_merged_and_streamed() {
    _ = std::fs::remove_file(format!("{}/plain.wgnav.cache", env!("CARGO_TARGET_TMPDIR")));
    write("plain.ron", &plain(40));
    wayglass("bake plain.ron --mesh-only -o plain.wgnav");
    write("plain.ron", &plain(42));
    let again = wayglass("bake plain.ron --mesh-only -o plain.wgnav --json").json();
    let [baked, reused] = ["tiles_baked", "tiles_reused"].map(|key| again[key].as_u64().unwrap());
    assert!((1..20).contains(&baked) && reused > 1_000, "{again}");

    for (name, bounds) in [("west", "-300,-150,7,150"), ("east", "7,-150,300,150")] {
        assert_eq!(wayglass(&format!("bake plain.ron --mesh-only --bounds {bounds} -o {name}.wgnav")).code, 0);
    }
    assert_eq!(wayglass("merge east.wgnav west.wgnav -o merged.wgnav").code, 0);
    assert!(read("merged.wgnav") == read("plain.wgnav"));
    let refused = wayglass("merge east.wgnav -o merged.wgnav");
    assert!(refused.code == 2 && refused.error.contains("a part is missing"), "{}", refused.error);
    assert!(read("merged.wgnav") == read("plain.wgnav"));

    let query = "path merged.wgnav --from -290,0,0 --to 290,0,0 --json";
    let [whole, streamed] = [query.to_owned(), format!("{query} --stream")].map(|line| wayglass(&line).json());
    assert!(streamed["length"].as_f64().unwrap() < 1.03 * whole["length"].as_f64().unwrap());
    assert!(2 * streamed["tiles_read"].as_u64().unwrap() < streamed["tiles"].as_u64().unwrap(), "{streamed}");
    assert!(whole.get("tiles").is_none());
}

#[test]
fn streaming_a_level_that_is_not_baked_says_how_to_bake_it() {
    let outcome = wayglass("path village --from 0,0,0 --to 1,0,1 --stream");
    assert!(outcome.code == 2 && outcome.error.contains("wayglass bake"), "{}", outcome.error);
}
