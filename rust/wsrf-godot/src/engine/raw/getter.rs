//! A native getter of one class, which capturers compare through.

use super::method::{Method, Pointer, ReturnKind, Words, at};
use super::{Class, Handle, class_name};
use godot::prelude::*;

#[derive(Clone, Copy)]
pub struct Getter {
    pub(super) class: Class,
    pub(super) method: Method,
    /// Counts the slots that `method` indexes. The reading is then 1 if any holds a resource.
    pub(super) slots: Option<Method>,
    pub(super) spot: Option<crate::engine::internals::Spot>,
}

impl Getter {
    /// The getter of a property, or a getter by its own name, for nodes of `node`'s class.
    pub fn find(node: &Gd<Node>, name: &str) -> Option<Self> {
        let method = Method::find(&crate::engine::reflect::class_ancestry(&class_name(node)), name)
            .filter(|method| method.kind != ReturnKind::Other)?;
        Some(Self { class: Handle::of(node).class(), method, slots: None, spot: None })
    }

    pub fn find_slots(node: &Gd<Node>, count: &str, slot: &str) -> Option<Self> {
        let count = Self::find(node, count).filter(|count| count.kind() == ReturnKind::Int)?;
        let slot = Self::find(node, slot).filter(|slot| slot.kind() == ReturnKind::Resource)?;
        Some(Self { slots: Some(count.method), ..slot })
    }

    /// The same getter, for another of its row of items.
    pub fn of_item(self, index: i32) -> Self {
        Self { method: Method { argument: index.into(), ..self.method }, ..self }
    }

    /// Whether it reads one of a row of items, which another node of the class may have fewer of.
    pub fn is_of_later_item(&self) -> bool {
        self.method.argument != 0
    }

    #[inline]
    pub fn kind(&self) -> ReturnKind {
        if self.slots.is_some() { ReturnKind::List } else { self.method.kind }
    }

    /// Passes the reading on to `take`.
    ///
    /// # Safety
    /// `object` is alive, and `class` is its class.
    #[inline(always)]
    pub(super) unsafe fn call<T>(
        &self,
        object: Pointer,
        class: Class,
        take: impl FnOnce(&[u64]) -> T,
    ) -> T {
        assert!(self.class == class);
        let method = &self.method;
        // SAFETY: the class has these methods, and `Words` is as large as the largest kind.
        unsafe {
            match (&self.slots, method.kind.words()) {
                (None, 1) => take(&[method.word(object, method.argument)]),
                (None, 2) => take(&method.call(object, &[at(&method.argument)], [0; 2])),
                (None, words) => {
                    take(&method.call(object, &[at(&method.argument)], Words::default())[..words])
                }
                (Some(count), _) => {
                    let mut slots = 0..count.word(object, 0) as i64;
                    take(&[slots.any(|slot| method.word(object, slot) != 0).into()])
                }
            }
        }
    }
}
