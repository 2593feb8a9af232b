//! Lists an object's connections where they lie. The engine's own lists take a dictionary for each.
//!
//! An object has a linked list of the connections to it, and a map from each signal to a map of its
//! listeners. The entries of such a map are linked in the order in which they were added.

use super::memory::{self, Images, Located, WORD, name_word, peek};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Where an object has its list of incoming connections.
    incoming: usize,
    /// Where it points at the first entry of its signals.
    signals: usize,
    /// Where such an entry points at the first entry of its listeners, and then at the last.
    listeners: usize,
    /// Where that has its connection.
    connection: usize,
    /// Where a callable that binds or unbinds arguments has the one that it calls.
    inner: usize,
}

#[inline]
fn layout() -> Option<&'static Layout> {
    super::proven()?.connections.as_ref()
}

// A connection is a signal, a callable and flags. The first two are a name and eight bytes each.
const SOURCE: usize = 8;
const CALLABLE: usize = 16;
const CALLABLE_OBJECT: usize = CALLABLE + 8;
const FLAGS: usize = 32;
const NEXT_IN_LIST: usize = 40;
/// An entry of a map starts with pointers to the next one and to the one before.
const KEY: usize = 2 * WORD;

/// A connection in the engine's memory. It is lent only for as long as no game code runs.
pub struct RawLink(usize);

// SAFETY, throughout: the proof has shown these fields, and the connection is still there.
impl RawLink {
    pub fn source(&self) -> Option<InstanceId> {
        InstanceId::try_from_i64(unsafe { memory::read(self.0 + SOURCE) })
    }

    pub fn signal(&self) -> &StringName {
        unsafe { &*std::ptr::with_exposed_provenance(self.0) }
    }

    pub fn callable(&self) -> &Callable {
        unsafe { &*std::ptr::with_exposed_provenance(self.0 + CALLABLE) }
    }

    pub fn flags(&self) -> ConnectFlags {
        ConnectFlags::from_ord(unsafe { memory::read::<u32>(self.0 + FLAGS) }.into())
    }

    /// Bytes that differ for two connections which exist at the same time.
    pub fn bytes(&self) -> [u64; 4] {
        let name = |at: usize| unsafe { memory::read::<usize>(self.0 + at) } as u64;
        let word = |at: usize| unsafe { memory::read::<u64>(self.0 + at) };
        [name(0), word(SOURCE), name(CALLABLE), word(CALLABLE_OBJECT)]
    }
}

/// A number that all custom callables of one kind share, such as all lambdas. `None` for a method.
#[inline]
pub fn callable_kind(callable: &Callable) -> Option<usize> {
    // SAFETY: that part starts with a pointer to the functions of its class.
    custom_part(callable).map(|part| unsafe { memory::read(part) })
}

/// The address of what the copies of a custom callable share. `None` for a method.
#[inline]
pub fn custom_part(callable: &Callable) -> Option<usize> {
    let at = std::ptr::from_ref(callable).expose_provenance();
    layout()?;
    // SAFETY: the proof has shown that a callable without a name points at its custom part.
    let (name, custom) = unsafe { (memory::read::<usize>(at), memory::read::<usize>(at + 8)) };
    (name == 0 && custom != 0).then_some(custom)
}

/// The name of the method that a callable without a custom part calls.
pub fn method_of(callable: &Callable) -> Option<&StringName> {
    layout()?;
    let at = std::ptr::from_ref(callable).expose_provenance();
    // SAFETY: the proof has shown that a callable starts with that name.
    unsafe { (memory::read::<usize>(at) != 0).then(|| &*std::ptr::with_exposed_provenance(at)) }
}

/// What a callable passes its arguments on to. `bound_kinds` are the [`callable_kind`]s of one that
/// binds arguments and of one that unbinds them.
pub fn inner_callable(callable: &Callable, bound_kinds: [usize; 2]) -> Option<&Callable> {
    let layout = callable_kind(callable).filter(|kind| bound_kinds.contains(kind)).and(layout())?;
    let at = std::ptr::from_ref(callable).expose_provenance();
    // SAFETY: the proof has shown the field for both kinds, and the outer callable keeps it alive.
    Some(unsafe {
        &*std::ptr::with_exposed_provenance(memory::read::<usize>(at + 8) + layout.inner)
    })
}

/// Shows `see` each connection to the object. `None` if they cannot be read.
#[inline]
pub fn visit_incoming(object: impl Located, mut see: impl FnMut(&RawLink)) -> Option<()> {
    incoming(object).map(|links| links.for_each(|link| see(&link)))
}

/// Whether one of the first `most` connections to the object passes `test`. False if they cannot be read.
pub fn has_incoming(object: impl Located, most: usize, test: impl Fn(&RawLink) -> bool) -> bool {
    incoming(object).is_some_and(|links| links.take(most).any(|link| test(&link)))
}

#[inline]
fn incoming(object: impl Located) -> Option<impl Iterator<Item = RawLink>> {
    let layout = layout()?;
    // SAFETY: the object lives, and the proof has shown its list.
    let follow = |at: usize| Some(unsafe { memory::read::<usize>(at) }).filter(|&it| it != 0);
    let first = object.address().and_then(|it| follow(it + layout.incoming)).and_then(follow);
    Some(std::iter::successors(first, move |link| follow(link + NEXT_IN_LIST)).map(RawLink))
}

/// Shows `see` each connection from the object, or only those of one signal, in the order of
/// calling. `None` if they cannot be read.
#[inline]
pub fn visit_outgoing(
    object: impl Located,
    only: Option<&StringName>,
    mut see: impl FnMut(&RawLink),
) -> Option<()> {
    let (layout, only) = (layout()?, only.map(name_word));
    // SAFETY: the object lives, and the proof has shown both maps.
    unsafe {
        let mut signal = object.address().map_or(0, |it| memory::read(it + layout.signals));
        while signal != 0 {
            let is_wanted = only.is_none_or(|name| name == memory::read(signal + KEY));
            let mut listener = if is_wanted { memory::read(signal + layout.listeners) } else { 0 };
            while listener != 0 {
                see(&RawLink(listener + layout.connection));
                listener = memory::read(listener);
            }
            signal = memory::read(signal);
        }
    }
    Some(())
}

/// Shows `see` the connection of the signal that is called last. `None` if there is none, or if it
/// cannot be read.
pub fn last_listener<T>(
    object: impl Located,
    signal: &StringName,
    see: impl FnOnce(&RawLink) -> T,
) -> Option<T> {
    let layout = layout()?;
    // SAFETY: the object lives, and the proof has shown both maps.
    let follow = |at: usize| Some(unsafe { memory::read::<usize>(at) }).filter(|&it| it != 0);
    let mut entries =
        std::iter::successors(follow(object.address()? + layout.signals), |&it| follow(it));
    let entry = entries.find(|entry| follow(entry + KEY) == Some(name_word(signal)))?;
    Some(see(&RawLink(follow(entry + layout.listeners + WORD)? + layout.connection)))
}

/// `None` if only the engine can tell.
#[inline]
pub fn has_listeners(object: impl Located, signal: &StringName) -> Option<bool> {
    layout().map(|_| last_listener(object, signal, |_| ()).is_some())
}

/// What lies at an address that [`visit_all`] has yet to read.
#[derive(Clone, Copy)]
enum Place {
    ListOfIncoming(InstanceId),
    Incoming(InstanceId),
    Signal,
    Listener,
}

/// Shows `see` each connection to these objects, with its receiver, and each from those that come
/// with `true`. The order is the same for as long as the connections are. `None` if they cannot be read.
///
/// It takes one step along each list in turn, so that the processor fetches many parts side by side.
#[inline]
pub fn visit_all(
    objects: impl Iterator<Item = (InstanceId, bool)>,
    see: impl FnMut(&RawLink, Option<InstanceId>),
) -> Option<()> {
    walk(objects, see, |address| crate::engine::raw::prefetch(address, 1))
}

/// Shows `see` the address and the size of each place that [`visit_all`] reads beyond these objects.
pub fn visit_connection_memory(
    objects: impl Iterator<Item = (InstanceId, bool)>,
    mut see: impl FnMut(usize, usize),
) {
    walk(objects, |_, _| {}, |address| see(address, 1));
}

#[inline]
fn walk(
    objects: impl Iterator<Item = (InstanceId, bool)>,
    mut see: impl FnMut(&RawLink, Option<InstanceId>),
    mut fetch: impl FnMut(usize),
) -> Option<()> {
    let (layout, mut waiting) = (layout()?, smallvec::SmallVec::<[(usize, Place); 256]>::new());
    let mut add = |waiting: &mut smallvec::SmallVec<_>, at: usize, place| {
        if at != 0 {
            let far = match place {
                Place::ListOfIncoming(_) => 0,
                Place::Incoming(_) => NEXT_IN_LIST,
                Place::Signal => layout.listeners,
                Place::Listener => layout.connection + FLAGS,
            };
            fetch(at);
            crate::engine::raw::lines(at, far + 1).skip(1).last().into_iter().for_each(&mut fetch);
            waiting.push((at, place));
        }
    };
    // SAFETY: the objects live, and the proof has shown the list and both maps.
    unsafe {
        for (id, with_outgoing) in objects {
            if let Some(at) = id.address() {
                add(&mut waiting, memory::read(at + layout.incoming), Place::ListOfIncoming(id));
                add(
                    &mut waiting,
                    if with_outgoing { memory::read(at + layout.signals) } else { 0 },
                    Place::Signal,
                );
            }
        }
        let mut next = 0;
        while let Some(&(at, place)) = waiting.get(next) {
            match place {
                Place::ListOfIncoming(id) => {
                    add(&mut waiting, memory::read(at), Place::Incoming(id))
                }
                Place::Incoming(id) => {
                    add(&mut waiting, memory::read(at + NEXT_IN_LIST), place);
                    see(&RawLink(at), Some(id));
                }
                Place::Signal => {
                    add(&mut waiting, memory::read(at), place);
                    add(&mut waiting, memory::read(at + layout.listeners), Place::Listener);
                }
                Place::Listener => {
                    add(&mut waiting, memory::read(at), place);
                    see(&RawLink(at + layout.connection), None);
                }
            }
            next += 1;
        }
    }
    Some(())
}

/// Two objects each connect both of their signals to two methods of the other.
pub(super) fn prove() -> Option<Layout> {
    let mut objects = [RefCounted::new_gd(), RefCounted::new_gd()];
    let ids = [objects[0].instance_id(), objects[1].instance_id()];
    let signals = ["script_changed", "property_list_changed"].map(StringName::from);
    let methods = ["get_class", "to_string"].map(StringName::from);
    let flags = [ConnectFlags::ONE_SHOT, ConnectFlags::DEFERRED];
    let callable = |of: &Gd<RefCounted>, at: usize| Callable::from_object_method(of, &methods[at]);
    for (from, signal, method) in (0..8).map(|at| (at / 4, at / 2 % 2, at % 2)) {
        let callable = callable(&objects[1 - from], method);
        objects[from].connect_flags(&signals[signal], &callable, flags[method]);
    }
    let is_link = |at: usize, from: usize, signal: usize, method: usize| {
        let names = [&signals[signal], &methods[method]].map(|name| Some(name_word(name)));
        [peek(at, 0), peek(at, CALLABLE)] == names
            && [peek(at, SOURCE), peek(at, CALLABLE_OBJECT)]
                == [ids[from], ids[1 - from]].map(|id| Some(id.to_i64()))
            && peek(at, FLAGS) == Some(flags[method].ord() as u32)
    };
    // The entries from `first` on, if there are exactly `count`.
    let chain = |first: usize, next: usize, count: usize| {
        let all = std::iter::successors(Some(first), |&at| peek(at, next)).take(count + 1);
        Some(Vec::from_iter(all)).filter(|all| all.get(count) == Some(&0))
    };
    let images = Images::of(ids)?;
    let incoming = images.find_by(0, |_, heads: [usize; 2]| {
        (0..2).all(|to| {
            let links = peek(heads[to], 0).and_then(|first| chain(first, NEXT_IN_LIST, 4));
            links.is_some_and(|all| (0..4).all(|at| is_link(all[at], 1 - to, at / 2, at % 2)))
        })
    })?;
    let entries = |first: usize| {
        let has_keys =
            |all: &Vec<usize>| (0..2).all(|at| peek(all[at], KEY) == Some(name_word(&signals[at])));
        peek::<usize>(first, KEY).and_then(|_| chain(first, 0, 2)).filter(has_keys)
    };
    let of_signals = images
        .find_by(0, |_, firsts: [usize; 2]| firsts.iter().all(|&it| entries(it).is_some()))?;
    let all = images.get::<usize>(of_signals)?.map(entries);
    let fits = |listeners: usize, connection: usize| {
        (0..4).all(|at| {
            let end =
                |field| all[at / 2].as_ref().and_then(|all| peek::<usize>(all[at % 2], field));
            end(listeners).and_then(|first| chain(first, 0, 2)).is_some_and(|all| {
                end(listeners + WORD) == Some(all[1])
                    && (0..2).all(|method| {
                        is_link(all[method].wrapping_add(connection), at / 2, at % 2, method)
                    })
            })
        })
    };
    let is_listener = |&(_, first): &(usize, usize)| {
        first != 0 && peek(first, KEY) == Some(name_word(&methods[0]))
    };
    // A map's table starts with whatever lay there before, which may look like a listener too.
    let (listeners, connection) =
        memory::fields(all[0].as_ref()?[0]).filter(is_listener).find_map(|(listeners, _)| {
            Some((listeners, (KEY..KEY + 64).step_by(WORD).find(|&at| fits(listeners, at))?))
        })?;
    let plain = callable(&objects[0], 0);
    let inner_of = |bound: Callable| {
        let at = std::ptr::from_ref(&bound).expose_provenance();
        let custom = peek(at, 8).filter(|_| peek(at, 0) == Some(0_usize))?;
        let is_plain = |&(at, name): &(usize, usize)| {
            name == name_word(&methods[0]) && peek(custom, at + 8) == Some(ids[0].to_i64())
        };
        memory::fields(custom).take(8).find(is_plain).map(|(at, _)| at)
    };
    let inner = inner_of(plain.unbind(1))
        .filter(|&at| inner_of(plain.bindv(&godot::builtin::varray![0])) == Some(at))?;
    Some(Layout { incoming, signals: of_signals, listeners, connection, inner })
}
