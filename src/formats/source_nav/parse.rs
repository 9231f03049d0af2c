//! Parses the bytes of a Source-engine `.nav` file, up to version 16. Coordinates here are in inches, with Z up.

use glam::Vec3;

use crate::common::files::limits::{MAX_NAME_BYTES, MAX_NEIGHBOURS};
use crate::common::files::{Bytes, Fault, limits};
use crate::formats::text;

/// The first four bytes of every file.
const MAGIC: u32 = 0xFEED_FACE;

const LATEST_VERSION: u32 = 16;

/// Source 2 keeps the magic number, but has another layout from this version on.
const FIRST_SOURCE_2_VERSION: u32 = 30;

/// The size of an approach record, in bytes: three area ids and two ways of moving.
const APPROACH_BYTES: usize = 14;

/// What a game adds to the end of each area.
#[derive(Clone, Copy)]
enum GameData {
    None,
    /// Counter-Strike's list of approaches. Before version 15, every game had that list earlier in the area.
    Approaches,
    /// Team Fortress 2's four bytes of flags.
    Flags,
}

pub(super) struct NavFile {
    pub(super) places: Vec<String>,
    pub(super) areas: Vec<NavArea>,
    pub(super) ladders: Vec<Ladder>,
}

pub(super) struct NavArea {
    /// Where the area begins in the file.
    pub(super) byte: usize,
    pub(super) id: u32,
    pub(super) flags: u32,
    /// From the one with the least x and the greatest y, clockwise seen from above.
    pub(super) corners: [Vec3; 4],
    pub(super) connections: Vec<u32>,
    pub(super) hiding_spots: Vec<Vec3>,
    /// The number of the area's place, counted from 1, or 0 for none.
    pub(super) place: usize,
}

pub(super) struct Ladder {
    pub(super) top: Vec3,
    pub(super) bottom: Vec3,
    /// The ids of the areas ahead, to the left and to the right at the top. Here and below, 0 means none.
    pub(super) top_areas: [u32; 3],
    /// The area behind the climber at the top.
    pub(super) behind_area: u32,
    pub(super) bottom_area: u32,
}

pub(super) fn parse(bytes: &[u8]) -> Result<NavFile, Fault> {
    let mut file = Reader { bytes: Bytes::new(bytes), version: 0 };
    if file.u32().ok() != Some(MAGIC) {
        return Err(file.bytes.fault("this is not a Source navigation file: it does not begin with 0xFEEDFACE"));
    }
    file.version = file.u32()?;
    if !(1..=LATEST_VERSION).contains(&file.version) {
        let version = file.version;
        let engine = if version >= FIRST_SOURCE_2_VERSION { ", from Source 2" } else { "" };
        let cause = format!("this is .nav version {version}{engine}; versions 1 to {LATEST_VERSION} can be read");
        return Err(file.bytes.fault(cause));
    }
    match file.since(10, Reader::u32)? {
        0 => file.body(GameData::None),
        // Each game numbers its own sub-versions. Counter-Strike and early Team Fortress 2 both use 1, and only the
        // right layout ends exactly where the file does.
        1 => {
            let mut team_fortress = file.clone();
            let as_counter_strike = file.body(GameData::Approaches);
            if as_counter_strike.is_ok() && file.bytes.rest().is_empty() {
                return as_counter_strike;
            }
            match team_fortress.body(GameData::None) {
                Ok(parsed) if team_fortress.bytes.rest().is_empty() => Ok(parsed),
                _ => as_counter_strike,
            }
        }
        2 => file.body(GameData::Flags),
        other => Err(file.bytes.fault(format!(
            "this has the game data of sub-version {other}; only 0 to 2 can be read, as the base engine, \
             Counter-Strike and Team Fortress 2 write them"
        ))),
    }
}

#[derive(Clone)]
struct Reader<'a> {
    bytes: Bytes<'a>,
    version: u32,
}

impl Reader<'_> {
    /// Refuses a count above its limit, at the byte that was last read.
    fn check(&self, count: usize, limit: usize, what: &str) -> Result<(), Fault> {
        limits::check(count, limit, what).map_err(|fault| self.bytes.fault(fault.cause()))
    }

    fn u8(&mut self) -> Result<u32, Fault> {
        self.bytes.unsigned(1)
    }

    fn u16(&mut self) -> Result<u32, Fault> {
        self.bytes.unsigned(2)
    }

    fn u32(&mut self) -> Result<u32, Fault> {
        self.bytes.unsigned(4)
    }

    /// Reads a number that was added in `version`. It is 0 in older files.
    fn since(&mut self, version: u32, read: fn(&mut Self) -> Result<u32, Fault>) -> Result<u32, Fault> {
        if self.version >= version { read(self) } else { Ok(0) }
    }

    /// Skips `length` bytes that were added in `version`.
    fn skip_since(&mut self, version: u32, length: usize) -> Result<(), Fault> {
        self.bytes.take(if self.version >= version { length } else { 0 }).map(drop)
    }

    /// Skips a count and that many items of `item_length` bytes.
    fn skip_list(&mut self, count: fn(&mut Self) -> Result<u32, Fault>, item_length: usize) -> Result<(), Fault> {
        let count = count(self)? as usize;
        self.bytes.take(count.saturating_mul(item_length)).map(drop)
    }

    /// The list grows only as items are read, so a corrupt count cannot exhaust the memory.
    fn list<T>(&mut self, count: u32, mut read: impl FnMut(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        (0..count).map(|_| read(self)).collect()
    }

    /// Everything after the sub-version.
    fn body(&mut self, game_data: GameData) -> Result<NavFile, Fault> {
        self.skip_since(4, 4)?; // the size of the map's BSP file
        self.skip_since(14, 1)?; // whether the mesh was analysed
        let place_count = self.since(5, Self::u16)?;
        let places = self.list(place_count, Self::place_name)?;
        self.skip_since(12, 1)?; // whether any area has no place
        let area_count = self.u32()?;
        let areas = self.list(area_count, |file| file.area(game_data))?;
        let ladder_count = self.since(6, Self::u32)?;
        Ok(NavFile { places, areas, ladders: self.list(ladder_count, Self::ladder)? })
    }

    fn place_name(&mut self) -> Result<String, Fault> {
        let length = self.u16()? as usize;
        self.check(length, MAX_NAME_BYTES, "bytes in a place's name")?;
        Ok(text::decode(self.bytes.take(length)?).trim_end_matches('\0').to_owned())
    }

    fn area(&mut self, game_data: GameData) -> Result<NavArea, Fault> {
        let (byte, id) = (self.bytes.position(), self.u32()?);
        let flags = match self.version {
            ..9 => self.u8()?,
            9..13 => self.u16()?,
            13.. => self.u32()?,
        };
        // Two opposite corners are stored whole, and the other two only as heights.
        let (min, max, north_east, south_west) =
            (self.bytes.vec3()?, self.bytes.vec3()?, self.bytes.f32()?, self.bytes.f32()?);
        let corners = [Vec3::new(min.x, max.y, south_west), max, Vec3::new(max.x, min.y, north_east), min];
        let mut connections = Vec::new();
        for _side in 0..4 {
            let count = self.u32()?;
            self.check(connections.len() + count as usize, MAX_NEIGHBOURS, "connections from one area")?;
            connections.extend(self.list(count, Self::u32)?);
        }
        let spot_count = self.u8()?;
        let hiding_spots = self.list(spot_count, |file| {
            file.skip_since(2, 4)?; // the spot's id
            let position = file.bytes.vec3()?;
            file.skip_since(2, 1).map(|()| position) // the spot's flags
        })?;
        if self.version < 15 {
            self.skip_list(Self::u8, APPROACH_BYTES)?;
        }
        for _encounter in 0..self.u32()? {
            // Before version 3 an encounter has two ids and two points, and each of its spots a point and a fraction.
            let (header, spot) = if self.version >= 3 { (10, 5) } else { (32, 16) };
            self.bytes.take(header)?;
            self.skip_list(Self::u8, spot)?;
        }
        let place = self.since(5, Self::u16)? as usize;
        if self.version >= 7 {
            self.skip_list(Self::u32, 4)?; // ladders up, which the ladders themselves repeat
            self.skip_list(Self::u32, 4)?; // ladders down
        }
        self.skip_since(8, 8)?; // when each team can first be here
        self.skip_since(11, 16)?; // the light at each corner
        if self.version >= 16 {
            self.skip_list(Self::u32, 5)?; // the visible areas
            self.bytes.take(4)?; // the area from which visibility is inherited
        }
        match game_data {
            GameData::Approaches if self.version >= 15 => self.skip_list(Self::u8, APPROACH_BYTES)?,
            GameData::Flags => _ = self.bytes.take(4)?,
            GameData::Approaches | GameData::None => {}
        }
        Ok(NavArea { byte, id, flags, corners, connections, hiding_spots, place })
    }

    fn ladder(&mut self) -> Result<Ladder, Fault> {
        self.bytes.take(8)?; // the ladder's id and width
        let (top, bottom) = (self.bytes.vec3()?, self.bytes.vec3()?);
        self.bytes.take(if self.version == 6 { 9 } else { 8 })?; // the ladder's length and direction
        let top_areas = [self.u32()?, self.u32()?, self.u32()?];
        Ok(Ladder { top, bottom, top_areas, behind_area: self.u32()?, bottom_area: self.u32()? })
    }
}
