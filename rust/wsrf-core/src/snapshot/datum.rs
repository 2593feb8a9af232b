//! One saved value, as a flat run of tokens. Being flat, it is checked without recursion.
//!
//! The order of the variants and their fields is part of the format.

pub use super::wire::Bytes;
use super::{MAX_NESTING, SnapshotError, check_resource_path, wire};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Token<'a> {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(&'a str),
    StringName(&'a str),
    NodePath(&'a str),
    Vector2([f32; 2]),
    Vector2i([i32; 2]),
    Rect2([f32; 4]),
    Rect2i([i32; 4]),
    Vector3([f32; 3]),
    Vector3i([i32; 3]),
    Transform2D([f32; 6]),
    Vector4([f32; 4]),
    Vector4i([i32; 4]),
    Plane([f32; 4]),
    Quaternion([f32; 4]),
    Aabb([f32; 6]),
    Basis([f32; 9]),
    Transform3D([f32; 12]),
    Projection([f32; 16]),
    Color([f32; 4]),
    /// Little-endian elements, one after another.
    Packed(Packed, Bytes<'a>),
    PackedStrings(Vec<&'a str>),
    /// Followed by `len` values.
    Array {
        element: Typing<'a>,
        len: u32,
    },
    /// Followed by `len` keys, each with its value behind it.
    Dictionary {
        key: Typing<'a>,
        value: Typing<'a>,
        len: u32,
    },
    /// A resource that the game ships.
    Shared {
        uid: i64,
        path: &'a str,
    },
    /// A resource of the actor's own, followed by `len` property names, each with its value.
    /// `script` is a `class_name`, never a path.
    Private {
        class: &'a str,
        script: &'a str,
        len: u32,
    },
    /// Stands for what is never saved, such as a node. The game's own value stays.
    Unsaved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Packed {
    Byte,
    Int32,
    Int64,
    Float32,
    Float64,
    Vector2,
    Vector3,
    Color,
    Vector4,
}

impl Packed {
    pub fn element_bytes(self) -> usize {
        match self {
            Self::Byte => 1,
            Self::Int32 | Self::Float32 => 4,
            Self::Int64 | Self::Float64 | Self::Vector2 => 8,
            Self::Vector3 => 12,
            Self::Color | Self::Vector4 => 16,
        }
    }
}

/// What a typed container may hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Typing<'a> {
    /// Godot's `Variant.Type`; 0 is untyped.
    pub variant_type: u8,
    pub class: &'a str,
    pub script: &'a str,
}

impl<'a> Token<'a> {
    pub fn write(&self, out: &mut Vec<u8>) {
        wire::write(self, out);
    }

    pub fn read(bytes: &mut &'a [u8]) -> Result<Self, SnapshotError> {
        wire::read(bytes)
    }

    /// How many values follow as its contents.
    fn contents(&self) -> Option<u64> {
        match *self {
            Self::Array { len, .. } => Some(len.into()),
            Self::Dictionary { len, .. } | Self::Private { len, .. } => Some(u64::from(len) * 2),
            _ => None,
        }
    }
}

/// Checks that `bytes` is exactly one value within the limits, and passes on each resource it names.
pub fn check<'a>(
    mut bytes: &'a [u8],
    mut named: impl FnMut(i64, &'a str),
) -> Result<(), SnapshotError> {
    let malformed = |cause: &str| Err(SnapshotError::Malformed(cause.to_owned()));
    // How many values each open container still lacks.
    let mut open: Vec<u64> = Vec::new();
    loop {
        let token = Token::read(&mut bytes)?;
        match token {
            Token::Shared { uid, path } => {
                check_resource_path(path)?;
                named(uid, path);
            }
            Token::Packed(kind, Bytes(data)) if data.len() % kind.element_bytes() != 0 => {
                return malformed("a packed array ends inside an element");
            }
            _ => {}
        }
        if let Some(lacking) = open.last_mut() {
            *lacking -= 1;
        }
        if let Some(contents) = token.contents() {
            if open.len() == MAX_NESTING {
                return Err(SnapshotError::TooDeep);
            }
            if contents > bytes.len() as u64 {
                return malformed("a length is greater than the data");
            }
            open.push(contents);
        }
        while open.pop_if(|lacking| *lacking == 0).is_some() {}
        if open.is_empty() {
            return if bytes.is_empty() { Ok(()) } else { malformed("a value has a stray tail") };
        }
    }
}
