//! Files of starts and goals.

use wayglass::Level;
use wayglass::glam::Vec3;

use crate::support::*;

fn read(name: &str, text: &str) -> Result<Vec<[Vec3; 2]>, String> {
    let read = Level::load(fixture("rooms.map")).unwrap().read_pairs(scratch_file(name, text));
    read.map(|read| read.pairs).map_err(|error| error.to_string())
}

#[test]
fn a_table_reads_alike_however_it_was_typed_or_saved() {
    for text in [
        "# a note\n\n0.5 0 -1.5 4.5 0 0.5 99 extra\n",
        "sx,sy,sz,gx,gy,gz\r\n0.5,0,-1.5,4.5,0,0.5",
        "0.5, 0, -1.5; 4.5, 0, 0.5",
        "0.5\t\t0\t-1.5 \t4.5\t0\t0.5",
        "\u{feff}Trips of day 2\n\nx1;y1;z1;x2;y2;z2;note\n;;;;;;\n0.5;0;-1.5;4.5;0;0.5;there, and back\n",
        r#""0.5","0","-1.5","4.5","0","0.5","a long note""#,
        "name,GX,GY,GZ,SX,SY,SZ\nOld Tom,4.5,0,0.5,0.5,0,-1.5",
        "name,sx,sy,sz,gx,gy,gz\n\"Tom, \"\"the 2 of 3\"\"\",0.5,0,-1.5,4.5,0,0.5",
        "full name\tsx\tsy\tsz\tgx\tgy\tgz\nAgent 7\t0.5\t0\t-1.5\t4.5\t0\t0.5",
        "sx,sy,sz,gx,gy,gz,note\n0.5,0,-1.5,4.5,0,0.5,\"a note\n\non three\nlines\"",
        "sx\tsy\tsz\tgx\tgy\tgz\n0.5,\t0,\t-1.5,\t4.5,\t0,\t0.5",
        // Decimal commas.
        "0,5;0;-1,5;4,5;0;0,5",
        "0,500;0,000;-1,500;4,500;0,000;0,500;a note.",
        "0,5\t0\t-1,5\t4,5\t0,0\t0,5",
        r#""0,5",0,"-1,5","4,5",0,"0,5""#,
        // Minus signs.
        "0.5 0 \u{2212}1.5 4.5 0 5e\u{2212}1",
        "0,5;0;\u{2013}1,5;4,5;0;0,5",
        // Empty columns.
        ",0.5,0,-1.5,4.5,0,0.5,",
        "Trips;;;;;;;\n;x1;y1;z1;;x2;y2;z2\n;0.5;0;-1.5;;4.5;0;0.5",
        ",sx,sy,sz,,gx,gy,gz\n,0.5,0,-1.5,,4.5,0,0.5",
        // Markdown.
        "Here they are:\n```csv\n0.5,0,-1.5,4.5,0,0.5\n```\nThat is all.",
        "~~~\n0.5 0 -1.5 4.5 0 0.5\n~~~",
        "| sx | sy | sz | gx | gy | gz |\n|---|---|---|---|---|---|\n| 0.5 | 0 | -1.5 | 4.5 | 0 | 0.5 |",
    ] {
        assert_eq!(read("table.txt", text), Ok(vec![[at(0.5, -1.5), at(4.5, 0.5)]]), "{text}");
    }
}

#[test]
fn a_stray_quote_in_a_note_does_not_hide_the_rows_below() {
    assert_eq!(read("quote.csv", "1,0,1,2,0,2,\"room #1\"\n1,0,1,2,0,2,\"open\n1,0,1,2,0,2").unwrap().len(), 3);
}

#[test]
fn a_scenario_of_either_version_names_the_centres_of_cells() {
    for (name, text) in [
        ("scenario.txt", "version 1\n0\tmy map\t5\t3\t0\t1\t4\t0\t4.41\n"),
        ("scenario.txt", "version 0\n0\tmy map\t0\t1\t4\t0\t4.41\n"),
        ("scenario.txt", "```\nVersion 0.0\n0 rooms 0 1 4 0 4.41\n```"),
        ("scenario.txt", "0 maps/rooms.map 0 1 4 0 4.41\n"),
        ("scenario.scen", "0 rooms 0 1 4 0 4.41\n"),
    ] {
        assert_eq!(read(name, text), Ok(vec![[at(0.5, 1.5), at(4.5, 0.5)]]), "{text}");
    }
}

#[test]
fn what_could_be_misread_is_refused_with_its_line() {
    for (text, cause) in [
        ("\n1 2 3 4 5", "line 2: a start and a goal need 6"),
        ("1,0,1,2,0", "need 6 numbers, but this line has 5"),
        ("1.5;0;1;2;0;2\n1,250;0;1;2;0;2", "line 2: \"1,250\" has a comma, but other numbers have a decimal point"),
        ("1,250 0 1 2 0 2", "line 1: \"1,250\" has a comma, which might separate thousands"),
        ("1.250,5;0;1;2;0;2", "line 1: the coordinate \"1.250,5\""),
        ("1;0;1;2;0;2;7\n0.5;;1.5;4.5;0;0.5;7", "line 2: the coordinate \"\""),
        ("x1;y1;z1;x2;y2;z2;cost\n0.5;;1.5;4.5;0;0.5;7", "line 2: the coordinate \"\""),
        ("x1\ty1\tz1\tx2\ty2\tz2\tcost\n0.5\t\t1.5\t4.5\t0\t0.5\t7", "line 2: the coordinate \"\""),
        ("O.5 0 1.5 4.5 0 0.5\n1 0 1 2 0 2", "line 1: the coordinate \"O.5\""),
        ("id,x1,y1,z1,x2,y2,z2\n7,0.5,0,1.5,4.5,0,0.5", "line 1: the first column, \"id\""),
        (",x1,y1,z1,x2,y2,z2\n7,0.5,0,1.5,4.5,0,0.5", "line 1: the first column, \"\""),
        ("7 Tom 0.5 0 1.5 4.5 0 0.5", "line 1: the coordinate \"Tom\""),
        ("1,0,1,2,0,2\n#N/A,0,1.5,4.5,0,0.5", "line 2: the coordinate \"#N/A\""),
        ("1,0,1,2,0,2,\"two\nlines\"\nno,numbers", "line 3: the coordinate \"no\""),
        ("version 1\n0 rooms.map 7 6 0 1 4", "line 2: this scenario needs 9 columns"),
        ("", "the file is empty"),
        ("# none", "no start and goal"),
    ] {
        let error = read("refused.txt", text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
