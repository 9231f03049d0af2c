//! A glTF file's JSON. An item is parsed only when it is used, and only the fields that bear on geometry, so a fault
//! anywhere else cannot stop the file from loading.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Display;

use gltf::json::{Accessor, Buffer, Index, Mesh, Node, Scene, Skin, buffer, mesh};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::common::files::limits::MEGABYTE;

/// The most bytes that may be read, parsed and decompressed for one file. A small file could ask for any amount, since
/// it can use the same data many times. This is enough for a model at the limits on size and on triangles.
const MAX_EXPANDED_BYTES: u64 = 4096 * MEGABYTE;

/// The fields of a node's transform.
const TRANSFORM_FIELDS: &str = "matrix translation rotation scale";

/// The other fields that bear on geometry, over all kinds of item. Any number in them is whole.
const GEOMETRY_FIELDS: &str = "nodes children mesh joints inverseBindMatrices attributes indices mode bufferView \
    byteOffset componentType normalized count type sparse buffer byteLength byteStride uri";

/// A kind of item that the document has a list of.
pub(super) trait Listed: DeserializeOwned {
    /// The key of the list, and what an error calls one of its items.
    const NAMES: (&str, &str);
}

macro_rules! listed {
    ($($type:ty => $names:expr),*) => { $(impl Listed for $type { const NAMES: (&str, &str) = $names; })* };
}

listed!(
    Scene => ("scenes", "scene"),
    Node => ("nodes", "node"),
    Mesh => ("meshes", "mesh"),
    Skin => ("skins", "skin"),
    Accessor => ("accessors", "accessor"),
    buffer::View => ("bufferViews", "buffer view"),
    Buffer => ("buffers", "buffer")
);

/// What is wrong with a file.
#[derive(Clone)]
pub(super) struct Error {
    /// The byte of the JSON at which the fault lies.
    pub(super) offset: usize,
    pub(super) cause: String,
}

/// Names an item in errors.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Label {
    kind: &'static str,
    index: usize,
    offset: usize,
}

impl Label {
    /// `problem` follows the item's name, as in "buffer 3 has no data".
    pub(super) fn error(self, problem: impl Display) -> Error {
        Error { offset: self.offset, cause: format!("{} {} {problem}", self.kind, self.index) }
    }
}

type Object<'a> = BTreeMap<String, &'a RawValue>;

pub(super) struct Item<'a, T> {
    pub(super) label: Label,
    /// The fields that bear on geometry.
    pub(super) fields: T,
    object: Object<'a>,
}

impl<T> Item<'_, T> {
    /// One of the other fields, such as `extensions`. It is null if it is absent or malformed.
    pub(super) fn other(&self, key: &str) -> Value {
        lenient_field(&self.object, key)
    }
}

pub(super) struct Document<'a> {
    json: &'a str,
    root: Object<'a>,
    lists: BTreeMap<String, Vec<&'a RawValue>>,
    bytes_left: Cell<u64>,
}

impl<'a> Document<'a> {
    pub(super) fn parse(json: &'a str) -> Result<Self, Error> {
        let root: Object = serde_json::from_str(json).map_err(|error| {
            let line_start: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            Error { offset: line_start + error.column().saturating_sub(1), cause: format!("not valid glTF: {error}") }
        })?;
        let lists = root.iter().filter_map(|(key, &list)| Some((key.clone(), Vec::deserialize(list).ok()?))).collect();
        let document = Self { json, root, lists, bytes_left: Cell::new(MAX_EXPANDED_BYTES) };
        document.check_version().map(|()| document)
    }

    fn check_version(&self) -> Result<(), Error> {
        let Some(&asset) = self.root.get("asset") else {
            return Err(Error { offset: 0, cause: "not valid glTF: it has no \"asset\" with a version".into() });
        };
        let fields = Object::deserialize(asset).unwrap_or_default();
        let [version, needed] = ["version", "minVersion"].map(|key| lenient_field(&fields, key));
        let version = match version.as_str() {
            Some(version) if version.starts_with("2.") && (needed.is_null() || needed == "2.0") => return Ok(()),
            Some(version) if version.starts_with("2.") => needed,
            _ => version,
        };
        let cause = format!("this is glTF {version}, but only version 2.0 can be read");
        Err(Error { offset: self.offset(asset), cause })
    }

    /// A field at the top of the document. It is null if it is absent or malformed.
    pub(super) fn field(&self, key: &str) -> Value {
        lenient_field(&self.root, key)
    }

    fn list<T: Listed>(&self) -> &[&'a RawValue] {
        self.lists.get(T::NAMES.0).map_or(&[], Vec::as_slice)
    }

    pub(super) fn count<T: Listed>(&self) -> usize {
        self.list::<T>().len()
    }

    /// `user` is the item that refers to this one. Its line is blamed if there is no such item.
    pub(super) fn get<T: Listed>(&self, index: Index<T>, user: Label) -> Result<Item<'a, T>, Error> {
        let label = Label { kind: T::NAMES.1, index: index.value(), ..user };
        match self.list::<T>().get(index.value()) {
            Some(item) => self.parse_item(item, label),
            None => Err(label.error(format_args!("is used, but there are only {}", self.count::<T>()))),
        }
    }

    /// Errors in a primitive name its mesh.
    pub(super) fn primitives(&self, mesh: &Item<'a, Mesh>) -> Result<Vec<Item<'a, mesh::Primitive>>, Error> {
        let list = mesh.object.get("primitives").map_or(Ok(Vec::new()), |&list| Vec::deserialize(list));
        let list = list.map_err(|_| mesh.label.error("has primitives that are not a list"))?;
        list.into_iter().map(|primitive| self.parse_item(primitive, mesh.label)).collect()
    }

    fn parse_item<T: DeserializeOwned>(&self, item: &'a RawValue, label: Label) -> Result<Item<'a, T>, Error> {
        let label = Label { offset: self.offset(item), ..label };
        self.spend(item.get().len() as u64, label)?;
        // Lua and PHP write an empty object as an empty list.
        let object = if item.get() == "[]" { Ok(Object::new()) } else { Object::deserialize(item) };
        let object = object.map_err(|_| label.error("is not a JSON object"))?;
        let fields = geometry_fields(&object).and_then(serde_json::from_value);
        Ok(Item { label, fields: fields.map_err(|error| label.error(format_args!("is not valid: {error}")))?, object })
    }

    fn offset(&self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.json.as_ptr().addr()
    }

    /// Counts bytes towards [`MAX_EXPANDED_BYTES`], on behalf of an item.
    pub(super) fn spend(&self, bytes: u64, item: Label) -> Result<(), Error> {
        let left = self.bytes_left.get().checked_sub(bytes).ok_or_else(|| {
            item.error(format_args!("expands the file past {} MB, which is the limit", MAX_EXPANDED_BYTES / MEGABYTE))
        })?;
        self.bytes_left.set(left);
        Ok(())
    }
}

/// The fields of an item that bear on geometry, in the form that the schema expects.
fn geometry_fields(object: &Object) -> serde_json::Result<Value> {
    // The schema requires these, but some exporters leave out whatever is empty or zero. It ignores those that an item
    // has no use for.
    let mut fields = json!({"nodes": [], "primitives": [], "attributes": {}, "buffer": 0, "byteLength": 0, "count": 0});
    for (key, &value) in object.iter().filter(|(_, value)| value.get() != "null") {
        if TRANSFORM_FIELDS.split(' ').any(|field| field == key) {
            fields[key] = Value::deserialize(value)?;
        } else if GEOMETRY_FIELDS.split(' ').any(|field| field == key) {
            fields[key] = with_integers(Value::deserialize(value)?);
        }
    }
    if let Value::Object(attributes) = &mut fields["attributes"] {
        attributes.retain(|name, accessor| accessor.is_u64() || name == "POSITION" && !accessor.is_null());
    }
    Ok(fields)
}

fn lenient_field(object: &Object, key: &str) -> Value {
    object.get(key).and_then(|&value| Value::deserialize(value).ok()).map(with_integers).unwrap_or_default()
}

/// glTF allows an integer to be written `3.0`, which the schema refuses. The schema would also wrap an index that is
/// too large for 32 bits, so such numbers are capped here, and are then out of range.
fn with_integers(value: Value) -> Value {
    match (value.as_f64(), value) {
        (Some(number), _) if number >= 0.0 && number.fract() == 0.0 => (number as u32).into(),
        (_, Value::Array(items)) => items.into_iter().map(with_integers).collect(),
        (_, Value::Object(fields)) => fields.into_iter().map(|(key, field)| (key, with_integers(field))).collect(),
        (_, value) => value,
    }
}
