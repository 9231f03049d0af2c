//! The parts of a glTF file's JSON that bear on geometry. Nothing else is looked at, so nothing else can be wrong.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// Declares an object of which every field may be left out.
macro_rules! object {
    ($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty $(as $reader:literal)?),* $(,)? }) => {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name {
            $($(#[$meta])* $(#[serde(deserialize_with = $reader)])? pub(super) $field: $type,)*
        }
    };
}

object!(Header { asset: Asset });
object!(Asset { version: String, min_version: Option<String> });

object!(Document {
    asset: Asset,
    extensions_required: Vec<String>,
    scene: Option<usize> as "optional_whole",
    scenes: Vec<Scene>,
    nodes: Vec<Node>,
    meshes: Vec<Mesh>,
    accessors: Vec<Accessor>,
    buffer_views: Vec<View>,
    buffers: Vec<Buffer>,
});

object!(Scene { nodes: Vec<usize> as "wholes" });

object!(Node {
    children: Vec<usize> as "wholes",
    mesh: Option<usize> as "optional_whole",
    matrix: Option<Box<[f32; 16]>>,
    translation: [f32; 3],
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
    extensions: NodeExtensions,
});

object!(NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Box<Instancing>>,
});

object!(Instancing { attributes: Attributes });
object!(Mesh { primitives: Vec<Primitive> });
object!(Primitive { attributes: Attributes, indices: Option<usize> as "optional_whole", mode: Option<usize> as "optional_whole", extensions: Extensions });

object!(Attributes {
    #[serde(rename = "POSITION")]
    position: Option<usize> as "optional_whole",
    #[serde(rename = "TRANSLATION")]
    translation: Option<usize> as "optional_whole",
    #[serde(rename = "ROTATION")]
    rotation: Option<usize> as "optional_whole",
    #[serde(rename = "SCALE")]
    scale: Option<usize> as "optional_whole",
});

object!(Accessor {
    buffer_view: Option<usize> as "optional_whole",
    byte_offset: usize as "whole",
    component_type: usize as "whole",
    normalized: bool,
    count: usize as "whole",
    #[serde(rename = "type")]
    shape: String,
    sparse: Option<Box<Sparse>>,
});

object!(Sparse { count: usize as "whole", indices: SparsePart, values: SparsePart });
object!(SparsePart { buffer_view: usize as "whole", byte_offset: usize as "whole", component_type: usize as "whole" });
object!(View { buffer: usize as "whole", byte_offset: usize as "whole", byte_length: usize as "whole", byte_stride: usize as "whole", extensions: Extensions });
object!(Buffer { uri: Option<String> });

/// Only their names matter.
pub(super) type Extensions = BTreeMap<String, IgnoredAny>;

/// An index or a count. glTF allows it a point or an exponent, as in `3.0`.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Whole(usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let is_whole = number >= 0.0 && number.fract() == 0.0;
        is_whole.then_some(Self(number as usize)).ok_or_else(|| format!("{number:?} must be a whole number, 0 or more"))
    }
}

fn whole<'de, D: Deserializer<'de>>(parser: D) -> Result<usize, D::Error> {
    Ok(Whole::deserialize(parser)?.0)
}

fn optional_whole<'de, D: Deserializer<'de>>(parser: D) -> Result<Option<usize>, D::Error> {
    Ok(Option::<Whole>::deserialize(parser)?.map(|whole| whole.0))
}

fn wholes<'de, D: Deserializer<'de>>(parser: D) -> Result<Vec<usize>, D::Error> {
    Ok(Vec::<Whole>::deserialize(parser)?.into_iter().map(|whole| whole.0).collect())
}

/// An item of one of the document's lists.
#[derive(Clone, Copy)]
pub(super) enum Item {
    Scene(usize),
    Node(usize),
    Mesh(usize),
    Accessor(usize),
    View(usize),
    Buffer(usize),
}

/// What is wrong, and with which item.
#[derive(Clone)]
pub(super) struct Flaw {
    pub(super) item: Item,
    pub(super) cause: String,
}

impl Item {
    /// What one is called, the key of its list, and its place there.
    fn parts(self) -> (&'static str, &'static str, usize) {
        match self {
            Self::Scene(index) => ("scene", "scenes", index),
            Self::Node(index) => ("node", "nodes", index),
            Self::Mesh(index) => ("mesh", "meshes", index),
            Self::Accessor(index) => ("accessor", "accessors", index),
            Self::View(index) => ("buffer view", "bufferViews", index),
            Self::Buffer(index) => ("buffer", "buffers", index),
        }
    }

    /// The problem follows the item's name.
    pub(super) fn flaw(self, problem: impl std::fmt::Display) -> Flaw {
        let (name, _, index) = self.parts();
        Flaw { item: self, cause: format!("{name} {index} {problem}") }
    }

    /// Looks it up in its list, on behalf of the item that refers to it.
    pub(super) fn among<T>(self, items: &[T], user: Self) -> Result<&T, Flaw> {
        let missing = || Flaw { item: user, ..self.flaw(format_args!("is used, but there are only {}", items.len())) };
        items.get(self.parts().2).ok_or_else(missing)
    }

    /// Where it begins in the JSON.
    pub(super) fn offset_in(self, json: &str) -> Option<usize> {
        let (_, list, index) = self.parts();
        let lists: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
        let items: Vec<&RawValue> = serde_json::from_str(lists.get(list)?.get()).ok()?;
        items.get(index)?.get().as_ptr().addr().checked_sub(json.as_ptr().addr())
    }
}
