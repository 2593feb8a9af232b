//! One saved value, as a flat run of tokens. Being flat, it is checked without recursion.
//!
//! The order of the variants and their fields is part of the format.

pub use super::wire::Bytes;
use super::{MAX_NAME_BYTES, MAX_NESTING, ObjectName, SnapshotError, check_resource_path, wire};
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
    /// Followed by `len` keys, each followed by its value.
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
    /// A private resource or a script object, followed by `len` property names, each with its value.
    /// `script` is looked up among the classes that the game declares, and never loaded as a path.
    Private {
        class: &'a str,
        script: &'a str,
        len: u32,
    },
    /// Stands for what cannot be saved, such as a lambda. The game's own value stays.
    Unsaved,
    /// One of the save's objects.
    Object(ObjectName),
    /// The node at `path` below `base`.
    Node {
        base: NodeBase,
        path: &'a str,
    },
    /// A method, followed by its object and then by `bound` arguments.
    Callable {
        method: &'a str,
        bound: u32,
        unbound: u32,
    },
    /// A signal, followed by its object.
    Signal(&'a str),
    /// A value of a double-precision build, with the numbers of its 32-bit token in their order.
    Doubles(Shape, Bytes<'a>),
    /// A value of an enum that had `count` of them. The name outlasts a change of the numbers.
    Enum {
        name: &'a str,
        number: i64,
        count: u32,
    },
    /// The last key of a dictionary that stands for an authored one. Its value is an array of the
    /// authored keys that play has erased. It has how many keys were authored, and a digest of the
    /// actor's scripts.
    ErasedKeys {
        authored: u32,
        code: u32,
    },
    /// The first key of a dictionary that no baseline has. Its value is an array of the keys that it
    /// lacks of those that its variable starts with. It has a digest of that variable's name, and one of
    /// the script if that has an `_init`, or else 0.
    ErasedDefaults {
        variable: u32,
        code: u32,
    },
}

/// The node that a saved path starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NodeBase {
    /// The actor with this Stable ID.
    Actor([u8; 16]),
    /// The root of the container with this id.
    Container([u8; 16]),
}

/// The types that are made of the engine's `real_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Vector2,
    Rect2,
    Vector3,
    Transform2D,
    Vector4,
    Plane,
    Quaternion,
    Aabb,
    Basis,
    Transform3D,
    Projection,
    PackedVector2,
    PackedVector3,
    PackedVector4,
}

impl Shape {
    /// How many numbers make one value, or one element of a packed array.
    pub fn numbers(self) -> usize {
        match self {
            Self::Vector2 | Self::PackedVector2 => 2,
            Self::Vector3 | Self::PackedVector3 => 3,
            Self::Rect2 | Self::Vector4 | Self::Plane | Self::Quaternion | Self::PackedVector4 => 4,
            Self::Transform2D | Self::Aabb => 6,
            Self::Basis => 9,
            Self::Transform3D => 12,
            Self::Projection => 16,
        }
    }

    fn fits(self, bytes: usize) -> bool {
        match self {
            Self::PackedVector2 | Self::PackedVector3 | Self::PackedVector4 => {
                bytes.is_multiple_of(8 * self.numbers())
            }
            _ => bytes == 8 * self.numbers(),
        }
    }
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
    pub fn contents(&self) -> Option<u64> {
        match *self {
            Self::Array { len, .. } => Some(len.into()),
            Self::Dictionary { len, .. } | Self::Private { len, .. } => Some(u64::from(len) * 2),
            Self::Callable { bound, .. } => Some(u64::from(bound) + 1),
            Self::Signal(_) => Some(1),
            _ => None,
        }
    }
}

/// The tokens of a value that has been checked.
pub fn tokens(mut bytes: &[u8]) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || (!bytes.is_empty()).then(|| Token::read(&mut bytes).ok()).flatten())
}

/// Takes one value that has been checked off the front of `bytes`, and returns its bytes.
pub fn take<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let (whole, mut lacking) = (*bytes, 1);
    while let Some(token) = (lacking > 0).then(|| Token::read(bytes).ok()).flatten() {
        lacking = lacking - 1 + token.contents().unwrap_or(0);
    }
    &whole[..whole.len() - bytes.len()]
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
            Token::Doubles(shape, Bytes(data)) if !shape.fits(data.len()) => {
                return malformed("a value has the wrong count of numbers");
            }
            Token::Node { path: name, .. }
            | Token::Callable { method: name, .. }
            | Token::Signal(name)
                if name.len() > MAX_NAME_BYTES =>
            {
                return Err(SnapshotError::long_name());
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
