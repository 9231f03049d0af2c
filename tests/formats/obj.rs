//! Wavefront OBJ files.

use std::f32::consts::PI;

use rand::prelude::*;
use wayglass::Level;
use wayglass::glam::Vec3;

use crate::support::*;
use crate::{triangle, upward_area};

const QUAD: &str = "v 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\nf 1 2 3 4\n";

#[test]
fn obj_files_as_people_save_them_read_alike() {
    let expected = Level::load(scratch_file("quad.obj", QUAD)).unwrap().triangles();
    let variants = [
        format!("\u{feff}{}", QUAD.replace('\n', " \r\n").replace(' ', "\t")).into_bytes(),
        QUAD.replace('\n', "\r").trim_end().as_bytes().to_vec(),
        QUAD.replace("f 1 2 3 4", "mtllib absent.mtl\nvt 0 0\nf -4/1/1 -3//1 \\\n -2/1 -1 # a quad").into_bytes(),
        QUAD.replace(" 10\n", " 10 0.5 0.5 0.5\n").into_bytes(),
        [b"# caf\xe9\n", QUAD.as_bytes()].concat(),
        utf16(QUAD),
    ];
    for variant in variants {
        assert_eq!(Level::load(scratch_file("Variant é.OBJ", variant)).unwrap().triangles(), expected);
    }
}

#[test]
fn a_concave_obj_face_covers_only_its_inside() {
    let ell = "v 3 0 1\nv 3 0 0\nv 0 0 0\nv 0 0 3\nv 1 0 3\nv 1 0 1\nf 1 2 3 4 5 6\n";
    let triangles = Level::load(scratch_file("ell.obj", ell)).unwrap().triangles();
    assert_eq!((triangles.len(), upward_area(&triangles)), (4, 5.0));
}

#[test]
fn a_broken_obj_names_its_line_and_cause() {
    let edits = [
        ("3 4", "3 5", Some(5), "vertex 5"),
        ("f 1", "f 0", Some(5), "vertex 0"),
        (" 3 4", "", Some(5), "three corners"),
        ("v 0 0 10", "v 0 nan 10", Some(2), "finite"),
        ("v 0 0 10", "v 0 0,5 10", Some(2), "decimal point"),
        ("v 10 0 0", "v 10 0", Some(4), "three coordinates"),
        ("v 0 0 10", "v 0,0,10", Some(2), "spaces between numbers"),
        ("v 0 0 10", "v0 0 10", Some(2), "begins no OBJ statement"),
        ("3 4", "3 x/4", Some(5), "not a vertex number"),
        ("3 4", "3 -5", Some(5), "vertex -5"),
        ("3 4", &" 1".repeat(10_000), Some(5), "10000 corners"),
        ("f 1", "l 1", None, "no triangles; skipped 1 lines"),
    ];
    for (good, bad, line, cause) in edits {
        let error = Level::load(scratch_file("broken.obj", QUAD.replace(good, bad))).unwrap_err();
        assert!(
            error.line() == line && error.to_string().contains(cause) && error.path().ends_with("broken.obj"),
            "{error}"
        );
    }
}

#[test]
fn a_fault_keeps_its_line_past_continued_statements_with_any_line_ends() {
    let triangles: Vec<Triangle> = (0..80).map(triangle).collect();
    let statements = |(number, corners): (usize, &Triangle)| {
        let vertices = corners.map(|Vec3 { x, y, z }| format!("v {x} \\\n{y} {z} \\\n\n")).concat();
        format!("{vertices}f -3 \\\n{}/1 \\\n-1\n", 3 * number + 2)
    };
    let text: String = triangles.iter().enumerate().map(statements).collect();
    let encodings: [fn(&str) -> Vec<u8>; 4] =
        [|text| text.into(), |text| text.replace('\n', "\r\n").into(), |text| text.replace('\n', "\r").into(), utf16];
    for encode in encodings {
        let load = |ending: &str| Level::load(scratch_file("long.obj", encode(&(text.clone() + ending))));
        assert!(load("").unwrap().triangles() == triangles);
        let error = load("f 1 2 241\nv 0 0 nan").unwrap_err();
        assert!(error.line() == Some(12 * 80 + 1) && error.to_string().contains("only 240 come"), "{error}");
    }
}

#[test]
fn any_spelling_of_an_objs_numbers_reads_as_the_standard_library_reads_it() {
    let mut random = StdRng::seed_from_u64(1);
    let (mut text, mut expected) = (String::new(), Vec::new());
    for number in 0..2000 {
        let mut pick = |choices: &[&'static str]| *choices.choose(&mut random).unwrap();
        let gaps = [(); 4].map(|()| pick(&[" ", "\t", "  ", "\u{a0}", "\\\n", " \\ # why\r\n"]));
        let end = pick(&["\n", "\r\n", "\r", " \n", "#C:\\\n", " 1 0 0\n\no Tür\\1\n", "\nvt 0 \\\n0\n"]);
        let value = f64::from_bits(random.random::<u64>() >> 12 | 1 << 62) * 10f64.powi(random.random_range(-46..37));
        let words =
            [format!("{value:.0$}", number % 30), format!("{:e}", -value), format!("{value:+.0$E}", number % 12)];
        text += &format!("v{}{}{}{}{}{}{end}", gaps[0], words[0], gaps[1], words[1], gaps[2], words[2]);
        text += &format!("f -1//1{}+{1} {1:022}/1/1{end}", gaps[3], number + 1).replace(" 1 0 0", "");
        expected.push([Vec3::from(words.map(|word| word.parse().unwrap())); 3]);
    }
    assert!(Level::load(scratch_file("spellings.obj", text)).unwrap().triangles() == expected);
}

#[test]
fn any_kind_of_space_parts_the_words_of_an_obj() {
    let text = "o\u{3000}floor\nv 0 0 0\u{2009}\n\u{b}\nv 0\u{b}0 1\nv 1 0 0\nf 1 2 3";
    assert_eq!(Level::load(scratch_file("spaces.obj", text)).unwrap().triangles(), [triangle(0)]);
}

#[test]
fn a_stray_mark_does_not_cut_an_objs_number_in_two() {
    let load =
        |mark: char| Level::load(scratch_file("marks.obj", format!("v 0 0 0\nv 0 0 0{mark}1\nv 1 0 0\nf 1 2 3")));
    assert_eq!(load('\u{feff}').unwrap().triangles(), [triangle(0)]);
    assert_eq!(load('\u{1a}').unwrap_err().line(), Some(2));
    let joined = "v 0 0 0\u{feff}# more\n\u{feff}v 0 0 1\nv 1 0 0\nf 1 2 3\u{1a}\u{1a}";
    assert_eq!(Level::load(scratch_file("marks.obj", joined)).unwrap().triangles(), [triangle(0)]);
}

fn load(name: &str, text: &str) -> Level {
    Level::load(scratch_file(name, text)).unwrap()
}

#[test]
fn nul_bytes_are_ignored_at_the_end_but_not_before() {
    assert_eq!(upward_area(&Level::load(fixture("ends-in-nul.obj")).unwrap().triangles()), 64.0);
    for ending in ["\0", "\n\0\0\0", "\0\r\n", "\n\0\n\u{1a}", " # end\0"] {
        assert_eq!(upward_area(&load("nul.obj", &(QUAD.trim_end().to_owned() + ending)).triangles()), 100.0);
    }
    let zeroed = Level::load(scratch_file("nul.obj", QUAD.replace("v 10 0 0", "\0\0\0"))).unwrap_err();
    assert_eq!(zeroed.line(), Some(4));
}

#[test]
fn fo_is_a_face() {
    let level = Level::load(fixture("fo-faces.obj")).unwrap();
    assert_eq!((upward_area(&level.triangles()), level.warnings.len()), (128.0, 0));
}

#[test]
fn geometry_that_is_skipped_gets_a_warning() {
    for (statement, warning) in [
        ("call other.obj", "1 files included with `call`"),
        ("cstype bezier\ndeg 1\ncurv 0 1 1 2\nparm u 0 1\nend", "1 lines, points or curves"),
        ("cdc 1 2 3 4", "1 lines, points or curves"),
        ("surf 0 1 0 1 1 2 3 4", "1 free-form surfaces"),
        ("bsp 1 2 3 4\nbzp 1 2 3 4\ncdp 1 2 3 4", "3 free-form surfaces"),
    ] {
        let warnings = load("skipped.obj", &format!("{QUAD}{statement}")).warnings;
        assert!(matches!(&warnings[..], [only] if only.contains(warning)), "{warnings:?}");
    }
}

fn split_face(name: &str, outline: &[Vec3]) -> Vec<Triangle> {
    let vertices: String = outline.iter().map(|Vec3 { x, y, z }| format!("v {x} {y} {z}\n")).collect();
    let face: String = (1..=outline.len()).map(|number| format!(" {number}")).collect();
    load(name, &format!("{vertices}f{face}")).triangles()
}

/// Whether each side of the outline is a side of a triangle, whichever way that faces.
fn has_every_side(triangles: &[Triangle], outline: &[Vec3]) -> bool {
    let mut sides = outline.iter().zip(outline.iter().cycle().skip(1));
    sides.all(|(a, b)| triangles.iter().any(|triangle| triangle.contains(a) && triangle.contains(b)))
}

#[test]
fn a_twisted_face_of_any_size_loses_no_triangles() {
    assert_eq!(Level::load(fixture("twisted-quad.obj")).unwrap().triangles().len(), 2);
    let mut random = StdRng::seed_from_u64(0);
    for corners in [4, 5, 6, 9, 30].repeat(100).into_iter().chain([101, 1000]) {
        let outline: Vec<_> = (0..corners).map(|_| Vec3::from_array(random.random()) * 10.0).collect();
        let [a, b, c] = [1, 2, 3].map(|corner| outline[corner] - outline[0]);
        if corners == 4 && a.cross(b).normalize().dot(c).abs() < 0.5 {
            // This quad is all but flat, and a flat face that crosses itself has no right answer.
            continue;
        }
        let triangles = split_face("twisted.obj", &outline);
        assert!(triangles.len() == corners - 2 && has_every_side(&triangles, &outline), "{outline:?}");
    }
}

#[test]
fn a_spiral_ramp_made_of_one_face_covers_only_the_ramp() {
    // One and a half turns, between radii of 8 and 10.
    for steps in [24, 200] {
        let edge = |radius: f32| {
            let angles = (0..=steps).map(move |step| 3.0 * PI * step as f32 / steps as f32);
            angles.map(move |angle| Vec3::new(radius * angle.cos(), angle / 2.0, -radius * angle.sin()))
        };
        let triangles = split_face("spiral.obj", &edge(10.0).chain(edge(8.0).rev()).collect::<Vec<_>>());
        let expected = steps as f32 * (3.0 * PI / steps as f32).sin() / 2.0 * (100.0 - 64.0);
        assert_eq!(triangles.len(), 2 * steps);
        assert_near(upward_area(&triangles), expected, 0.01 * f64::from(expected));
    }
}

#[test]
fn a_repeated_corner_does_not_change_how_a_bent_face_is_split() {
    let ell = [at(3.0, 1.0), at(3.0, 0.0), at(0.0, 0.0), at(0.0, 3.0), Vec3::new(1.0, 0.5, 3.0), at(1.0, 1.0)];
    let triangles = split_face("bent.obj", &[&ell[..], &ell[..1]].concat());
    assert_eq!((triangles.len(), upward_area(&triangles)), (4, 5.0));
}
