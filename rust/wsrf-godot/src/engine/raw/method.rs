//! One native method, and how what it returns is read.

use super::interface::originals;
use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};
use std::sync::LazyLock;

pub type Pointer = sys::GDExtensionObjectPtr;

/// What a getter returns, and how that is stored in 64-bit words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReturnKind {
    Bool,
    Int,
    Float,
    Vector2,
    Vector3,
    Color,
    Quaternion,
    Transform3D,
    Rect2,
    Aabb,
    /// The address of its data, which copies share.
    NodePath,
    /// Its address, which is unique while someone holds the name.
    StringName,
    /// Its instance id, or 0.
    Resource,
    /// Its instance id, or 0.
    Node,
    /// Its length in the top bits, and the sum of its elements' hashes. Zero if it is empty.
    List,
    /// Not a getter. Only this module calls it.
    Other,
}

impl ReturnKind {
    /// Whether a reading is the address of a text, which has to be kept beside it.
    pub fn is_text(self) -> bool {
        matches!(self, Self::StringName | Self::NodePath)
    }

    /// How many words a reading takes. Vectors take more in a double-precision build.
    #[inline]
    pub fn words(self) -> usize {
        let bytes = match self {
            Self::Vector2 => size_of::<Vector2>(),
            Self::Vector3 => size_of::<Vector3>(),
            Self::Color => size_of::<Color>(),
            Self::Quaternion => size_of::<Quaternion>(),
            Self::Rect2 => size_of::<godot::builtin::Rect2>(),
            Self::Aabb => size_of::<godot::builtin::Aabb>(),
            Self::Transform3D => size_of::<Transform3D>(),
            _ => WORD,
        };
        bytes.div_ceil(WORD)
    }
}

const WORD: usize = size_of::<u64>();

/// Where the reading of a list has its length.
pub(super) const LENGTH_SHIFT: u32 = 48;

/// Room for the largest reading.
pub type Words = [u64; size_of::<Transform3D>() / WORD];

/// Class, property or method, its getter, that getter's hash and argument; sorted.
type Row = (&'static str, &'static str, &'static str, i64, i64, ReturnKind);
const TABLE: &[Row] = include!(concat!(env!("OUT_DIR"), "/getters.rs"));

fn row(class: &str, name: &str) -> Option<&'static Row> {
    TABLE.binary_search_by(|row| (row.0, row.1).cmp(&(class, name))).ok().map(|at| &TABLE[at])
}

#[derive(Clone, Copy)]
pub(super) struct Method {
    pub bind: sys::GDExtensionMethodBindPtr,
    pub argument: i64,
    pub kind: ReturnKind,
    pub row: &'static Row,
}

// SAFETY: a method bind is immutable, and lives as long as the engine.
unsafe impl Send for Method {}
unsafe impl Sync for Method {}

macro_rules! node_methods {
    ($($name:ident),+) => {
        pub(super) struct NodeMethods {
            $(pub $name: Method),+
        }

        pub(super) static NODE: LazyLock<NodeMethods> = LazyLock::new(|| NodeMethods {
            $($name: Method::find(&["Node", "Object"], stringify!($name)).expect("every Godot 4 has it")),+
        });
    };
}

node_methods!(
    get,
    set,
    get_script,
    has_meta,
    has_connections,
    is_queued_for_deletion,
    is_inside_tree,
    is_node_ready,
    get_scene_file_path,
    get_parent,
    get_owner,
    get_name,
    get_index,
    get_child,
    get_child_count,
    get_multiplayer_authority
);

impl Method {
    /// The method, or the getter of the property, of the first of these classes that has it.
    pub fn find(classes: &[impl AsRef<str>], name: &str) -> Option<Self> {
        Self::bind(classes.iter().find_map(|class| row(class.as_ref(), name))?)
    }

    /// A method that this very class declares, and that no build of the engine leaves out.
    pub fn of_every_engine(class: &str, name: &str) -> Self {
        row(class, name).and_then(Self::bind).expect("every Godot 4 has it")
    }

    /// The class that declares it, and its own name.
    pub fn name(&self) -> (&'static str, &'static str) {
        (self.row.0, self.row.2)
    }

    fn bind(row: &'static Row) -> Option<Self> {
        let &(class, _, method, hash, argument, kind) = row;
        let (class, method) = (StringName::from(class), StringName::from(method));
        // SAFETY: both names outlive the call.
        let bind =
            unsafe { (originals().find_method)(class.string_sys(), method.string_sys(), hash) };
        (!bind.is_null()).then_some(Self { bind, argument, kind, row })
    }

    /// # Safety
    /// `object` is alive and has this method, `arguments` point at what it takes, and `out` is
    /// an empty value of what it returns.
    #[inline(always)]
    pub unsafe fn call<T>(
        &self,
        object: Pointer,
        arguments: &[sys::GDExtensionConstTypePtr],
        mut out: T,
    ) -> T {
        unsafe {
            interface_fn!(object_method_bind_ptrcall)(
                self.bind,
                object,
                arguments.as_ptr(),
                (&raw mut out).cast(),
            )
        };
        out
    }

    /// # Safety
    /// `object` is alive and has this method, which is a getter of one word.
    #[inline(always)]
    pub unsafe fn word(&self, object: Pointer, argument: i64) -> u64 {
        let arguments = &[at(&argument)];
        // SAFETY: all zeros is a null reference, an empty name and an array that is yet to be
        // assigned. What the engine puts there is released.
        unsafe {
            match self.kind {
                ReturnKind::Bool => self.call(object, arguments, 0_u8).into(),
                ReturnKind::StringName => address_of(&self.owned(object, arguments)),
                ReturnKind::NodePath => self
                    .owned::<godot::builtin::NodePath>(object, arguments)
                    .sys()
                    .cast::<usize>()
                    .read() as u64,
                ReturnKind::List => {
                    // An index past the end gives null. This is several times cheaper than `len`.
                    let mut list = self.call(object, arguments, 0_usize);
                    let element =
                        |index| interface_fn!(array_operator_index_const)(at(&list), index);
                    let elements = (0..).map(element).take_while(|it| !it.is_null());
                    let hashes =
                        elements.map(|it| u64::from(interface_fn!(variant_hash)(it) as u32));
                    let sum =
                        hashes.fold(0, |sum: u64, hash| sum.wrapping_add(hash | 1 << LENGTH_SHIFT));
                    sys::builtin_fn!(array_destroy)((&raw mut list).cast());
                    sum
                }
                ReturnKind::Resource | ReturnKind::Node => {
                    let mut target: Pointer = self.call(object, arguments, std::ptr::null_mut());
                    if target.is_null() {
                        return 0;
                    }
                    let id = interface_fn!(object_get_instance_id)(target);
                    if self.kind == ReturnKind::Resource {
                        interface_fn!(ref_set_object)(
                            (&raw mut target).cast(),
                            std::ptr::null_mut(),
                        );
                    }
                    id
                }
                _ => self.call(object, arguments, 0_u64),
            }
        }
    }

    /// # Safety
    /// As `call`, and the method returns a `T`, which is one pointer.
    #[inline(always)]
    pub unsafe fn owned<T: GodotFfi>(
        &self,
        object: Pointer,
        arguments: &[sys::GDExtensionConstTypePtr],
    ) -> T {
        unsafe {
            T::new_with_uninit(|out| out.cast::<usize>().write(self.call(object, arguments, 0)))
        }
    }
}

/// An integer or a bool, as an argument.
#[inline(always)]
pub(super) fn at<T>(value: &T) -> sys::GDExtensionConstTypePtr {
    std::ptr::from_ref(value).cast()
}

/// What a [`ReturnKind::StringName`] getter reads for `name`.
#[inline]
pub(super) fn address_of(name: &StringName) -> u64 {
    // SAFETY: a StringName is one pointer.
    unsafe { name.string_sys().cast::<usize>().read() as u64 }
}
