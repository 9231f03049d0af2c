//! The parts of a glTF file's JSON that bear on geometry. Nothing else is looked at, so nothing else can be wrong.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

/// Declares an object of which every field may be left out.
macro_rules! object {
    ($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty),* $(,)? }) => {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name {
            $($(#[$meta])* pub(super) $field: $type,)*
        }
    };
}

object!(Header { asset: Asset });
object!(Asset { version: String, min_version: Option<String> });

object!(Document {
    asset: Asset,
    extensions_required: Vec<String>,
    scene: Option<usize>,
    scenes: Vec<Scene>,
    nodes: Vec<Node>,
    meshes: Vec<Mesh>,
    accessors: Vec<Accessor>,
    buffer_views: Vec<View>,
    buffers: Vec<Buffer>,
});

object!(Scene { nodes: Vec<usize> });

object!(Node {
    children: Vec<usize>,
    mesh: Option<usize>,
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
object!(Primitive { attributes: Attributes, indices: Option<usize>, mode: Option<u32>, extensions: Extensions });

object!(Attributes {
    #[serde(rename = "POSITION")]
    position: Option<usize>,
    #[serde(rename = "TRANSLATION")]
    translation: Option<usize>,
    #[serde(rename = "ROTATION")]
    rotation: Option<usize>,
    #[serde(rename = "SCALE")]
    scale: Option<usize>,
});

object!(Accessor {
    buffer_view: Option<usize>,
    byte_offset: usize,
    component_type: u32,
    normalized: bool,
    count: usize,
    #[serde(rename = "type")]
    shape: String,
    sparse: Option<Box<Sparse>>,
});

object!(Sparse { count: usize, indices: SparsePart, values: SparsePart });
object!(SparsePart { buffer_view: usize, byte_offset: usize, component_type: u32 });
object!(View { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize, extensions: Extensions });
object!(Buffer { uri: Option<String> });

/// Only their names matter.
pub(super) type Extensions = BTreeMap<String, IgnoredAny>;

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
