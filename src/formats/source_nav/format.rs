//! The bytes of a Source-engine `.nav` file, up to version 16. Coordinates here are the file's: inches, with Z up.

use glam::Vec3;

use crate::common::files::limits::{MAX_NAME_BYTES, MAX_NEIGHBOURS};
use crate::common::files::{Bytes, Fault, limits};
use crate::formats::text;

const MAGIC: u32 = 0xFEED_FACE;
const LATEST_VERSION: u32 = 16;

pub(super) struct NavFile {
    pub(super) places: Vec<String>,
    pub(super) areas: Vec<NavArea>,
    pub(super) ladders: Vec<Ladder>,
}

pub(super) struct NavArea {
    /// Where it begins in the file.
    pub(super) byte: usize,
    pub(super) id: u32,
    pub(super) flags: u32,
    /// The least x and y, and the greatest. The heights at those two corners are in `z`.
    pub(super) min: Vec3,
    pub(super) max: Vec3,
    /// The heights at (max.x, min.y) and at (min.x, max.y).
    pub(super) other_heights: [f32; 2],
    pub(super) connections: Vec<u32>,
    pub(super) hiding_spots: Vec<Vec3>,
    /// From 1, or 0 for none.
    pub(super) place: usize,
}

pub(super) struct Ladder {
    pub(super) top: Vec3,
    pub(super) bottom: Vec3,
    /// Area ids, or 0 for none.
    pub(super) top_areas: [u32; 4],
    pub(super) bottom_area: u32,
}

pub(super) fn parse(bytes: &[u8]) -> Result<NavFile, Fault> {
    let mut file = Reader { bytes: Bytes::new(bytes), version: 0, game: 0 };
    if file.u32().ok() != Some(MAGIC) {
        return Err(file.bytes.fault("this is not a Source navigation file: it does not begin with 0xFEEDFACE"));
    }
    file.version = file.u32()?;
    if !(1..=LATEST_VERSION).contains(&file.version) {
        let engine = if file.version >= 30 { ", from Source 2" } else { "" };
        return Err(file.bytes.fault(format!(
            "this is .nav version {}{engine}; versions 1 to {LATEST_VERSION} can be read",
            file.version
        )));
    }
    file.game = file.since(10, Reader::u32)?;
    if file.game > 2 {
        let known = "0 (the base engine), 1 (Counter-Strike) and 2 (Team Fortress 2)";
        return Err(file
            .bytes
            .fault(format!("this has the game data of sub-version {}; only {known} can be read", file.game)));
    }
    file.skip_since(4, 4)?; // the size of its map
    file.skip_since(14, 1)?; // whether it was analysed
    let place_count = file.since(5, Reader::u16)?;
    let places = file.list(place_count, |file| {
        let length = file.u16()?;
        file.check(length as usize, MAX_NAME_BYTES, "bytes in a place's name")?;
        Ok(text::decode(file.bytes.take(length as usize)?.to_vec()).trim_end_matches('\0').to_owned())
    })?;
    file.skip_since(12, 1)?; // whether any area has no place
    let area_count = file.u32()?;
    let areas = file.list(area_count, Reader::area)?;
    let ladder_count = file.since(6, Reader::u32)?;
    Ok(NavFile { places, areas, ladders: file.list(ladder_count, Reader::ladder)? })
}

struct Reader<'a> {
    bytes: Bytes<'a>,
    version: u32,
    /// The sub-version, which selects a game's own extra data.
    game: u32,
}

impl Reader<'_> {
    /// Holds a number to a limit, and blames what was last read.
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

    /// A number that earlier versions do not have. In those it is 0.
    fn since(&mut self, version: u32, read: fn(&mut Self) -> Result<u32, Fault>) -> Result<u32, Fault> {
        if self.version >= version { read(self) } else { Ok(0) }
    }

    fn skip_since(&mut self, version: u32, length: usize) -> Result<(), Fault> {
        self.bytes.take(if self.version >= version { length } else { 0 }).map(drop)
    }

    fn skip_list(&mut self, count: fn(&mut Self) -> Result<u32, Fault>, item_length: usize) -> Result<(), Fault> {
        let count = count(self)? as usize;
        self.bytes.take(count.saturating_mul(item_length)).map(drop)
    }

    /// It grows only as items are really read, so a wild count allocates nothing.
    fn list<T>(&mut self, count: u32, mut read: impl FnMut(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        (0..count).map(|_| read(self)).collect()
    }

    fn area(&mut self) -> Result<NavArea, Fault> {
        let (byte, id) = (self.bytes.position(), self.u32()?);
        let flags = self.bytes.unsigned(if self.version >= 13 {
            4
        } else if self.version >= 9 {
            2
        } else {
            1
        })?;
        let (min, max, other_heights) =
            (self.bytes.vec3()?, self.bytes.vec3()?, [self.bytes.f32()?, self.bytes.f32()?]);
        let mut connections = Vec::new();
        for _side in 0..4 {
            let count = self.u32()?;
            self.check(connections.len() + count as usize, MAX_NEIGHBOURS, "connections from one area")?;
            connections.extend(self.list(count, Self::u32)?);
        }
        let spot_count = self.u8()?;
        let hiding_spots = self.list(spot_count, |file| {
            file.skip_since(2, 4)?; // its id
            let position = file.bytes.vec3()?;
            file.skip_since(2, 1).map(|()| position) // its flags
        })?;
        if self.version < 15 {
            self.skip_list(Self::u8, 14)?; // approaches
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
        self.skip_since(11, 16)?; // light
        if self.version >= 16 {
            self.skip_list(Self::u32, 5)?; // areas in sight
            self.bytes.take(4)?; // the area whose sight it shares
        }
        match self.game {
            1 if self.version >= 15 => self.skip_list(Self::u8, 14)?, // approaches
            2 => _ = self.bytes.take(4)?,                             // flags
            _ => {}
        }
        Ok(NavArea { byte, id, flags, min, max, other_heights, connections, hiding_spots, place })
    }

    fn ladder(&mut self) -> Result<Ladder, Fault> {
        self.bytes.take(8)?; // its id and width
        let (top, bottom) = (self.bytes.vec3()?, self.bytes.vec3()?);
        self.bytes.take(if self.version == 6 { 9 } else { 8 })?; // its length and facing
        Ok(Ladder {
            top,
            bottom,
            top_areas: [self.u32()?, self.u32()?, self.u32()?, self.u32()?],
            bottom_area: self.u32()?,
        })
    }
}
