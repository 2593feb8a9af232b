//! What a callable calls.

use super::object;
use crate::engine::IsA;
use crate::engine::internals::{self};
use crate::engine::name;
use crate::runtime::runtime;
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// What a callable calls.
pub enum Callee {
    Method(BoundMethod),
    /// A lambda or a C# delegate, with its name.
    Lambda(StringName),
    /// Another signal's `emit`. The engine does not tell whose.
    Relay,
    /// A coroutine that awaits the signal. The callable's object is its state.
    Await,
    /// One of the engine's own, or one whose object is gone.
    Other,
}

/// A method with its arguments, from which an equal callable can be made.
pub struct BoundMethod {
    pub target: InstanceId,
    pub name: StringName,
    pub bound: Vec<Variant>,
    pub unbound: usize,
}

impl Callee {
    pub fn of(callable: &Callable) -> Self {
        let method = |target, name, bound, unbound| {
            Self::Method(BoundMethod { target, name, bound, unbound })
        };
        if !callable.is_custom() {
            let parts = callable.object_id().zip(method_name(callable));
            return parts.map_or(Self::Other, |(target, name)| method(target, name, Vec::new(), 0));
        }
        let is_state = |id: InstanceId| {
            id.is_ref_counted() && object(id).is_some_and(|it| it.is_a("GDScriptFunctionState"))
        };
        let inner = without_arguments(callable);
        if !inner.is_custom()
            && let Some((target, name)) = inner.object_id().zip(method_name(inner))
        {
            if is_state(target) {
                return Self::Await;
            }
            return method(target, name, bound_arguments(callable), unbound_count(callable));
        }
        // Asking the engine's own callables for their method is an error, so their text must tell.
        // In a release build they have none.
        let text = callable.to_string();
        if text.ends_with("lambda)") || text == "Delegate::Invoke" {
            return Self::Lambda(text.as_str().into());
        }
        let Some(target) = callable.object_id() else {
            return if text == "Signal::emit" { Self::Relay } else { Self::Other };
        };
        if is_state(target) {
            return Self::Await;
        }
        let Some((_, name)) = text.trim_end_matches(" (rpc)").rsplit_once("::") else {
            return Self::Other;
        };
        let name = StringName::from(name);
        let bound = bound_arguments(callable);
        let unbound = unbound_count(callable);
        let is_wrapped = !bound.is_empty() || unbound > 0 || text.ends_with(" (rpc)");
        let is_there = !target.lookup_validity()
            || object(target).is_some_and(|target| target.has_method(&name));
        if is_wrapped && is_there { method(target, name, bound, unbound) } else { Self::Other }
    }
}

fn method_name(plain: &Callable) -> Option<StringName> {
    internals::method_of(plain).cloned().or_else(|| plain.method_name())
}

pub fn bound_arguments(callable: &Callable) -> Vec<Variant> {
    callable.get_bound_arguments().iter_shared().collect()
}

pub fn unbound_count(callable: &Callable) -> usize {
    let binds = with_kinds(|kinds| kinds.bound[0]);
    if internals::inner_callable(callable, [binds; 2])
        .is_some_and(|it| internals::method_of(it).is_some())
    {
        return 0;
    }
    callable.to_variant().call(name!("get_unbound_arguments_count"), &[]).to::<i64>() as usize
}

impl BoundMethod {
    /// `None` if the target has been freed.
    pub fn callable(&self) -> Option<Callable> {
        let mut callable = Callable::from_object_method(&object(self.target)?, &self.name);
        if !self.bound.is_empty() {
            callable = callable.bindv(&self.bound.iter().cloned().collect::<VarArray>());
        }
        Some(if self.unbound > 0 { callable.unbind(self.unbound) } else { callable })
    }
}

/// What WSRF's own callables are called.
pub(super) const OWN: &str = "WSRF";

/// What can be told of a callable without asking it anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A method of the engine or of an extension that has no name for scripts.
    Engines,

    /// A method of a value that is no object.
    OfValue,
    Other,
}

/// What is known of the kinds of custom callables.
pub struct Kinds {
    all: FxHashMap<usize, Kind>,
    /// Those that bind and unbind arguments.
    bound: [usize; 2],
}

impl Kinds {
    fn new() -> Self {
        let of_value = Callable::from_variant_method(&VarArray::new().to_variant(), "clear");
        let number = |it: &Callable| internals::callable_kind(it).unwrap_or_default();
        let all = [
            (number(&of_value), Kind::OfValue),
            (number(&Callable::from_fn(OWN, |_| ())), Kind::Engines),
        ];
        Self {
            all: FxHashMap::from_iter(all),
            bound: [of_value.bindv(&varray![0]), of_value.unbind(1)].map(|it| number(&it)),
        }
    }
}

fn with_kinds<T>(work: impl FnOnce(&mut Kinds) -> T) -> T {
    runtime().engine.callable_kinds.with(|known| work(known.get_or_insert_with(Kinds::new)))
}

/// The callable that is left when no arguments are bound or unbound, as far as that can be seen.
pub(super) fn without_arguments(mut callable: &Callable) -> &Callable {
    if internals::callable_kind(callable).is_some() {
        let bound = with_kinds(|kinds| kinds.bound);
        while let Some(inner) = internals::inner_callable(callable, bound) {
            callable = inner;
        }
    }
    callable
}

#[inline]
pub(super) fn kind_of(callable: &Callable) -> Kind {
    let Some(number) = internals::callable_kind(callable) else {
        return Kind::Other;
    };
    let known = with_kinds(|kinds| kinds.all.get(&number).copied());
    known.unwrap_or_else(|| find_kind(callable, number))
}

/// For a kind that is new, and for those that bind arguments, which depend on what they wrap.
fn find_kind(callable: &Callable, number: usize) -> Kind {
    let inner = without_arguments(callable);
    if !std::ptr::eq(inner, callable) {
        return kind_of(inner);
    }
    let is_engines =
        matches!(Callee::of(callable), Callee::Other) && callable.object_id().is_some();
    let kind = if is_engines && !callable.to_string().ends_with(" (rpc)") {
        Kind::Engines
    } else {
        Kind::Other
    };
    // One whose object is gone tells nothing of the others.
    if callable.is_valid() {
        with_kinds(|kinds| kinds.all.insert(number, kind));
    }
    kind
}
