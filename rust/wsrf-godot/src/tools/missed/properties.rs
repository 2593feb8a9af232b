//! The stored properties of a node that no capturer has.

use super::{Occasion, Watch};
use crate::engine::raw::{Class, Getter, Probe, ReturnKind};
use crate::engine::{self, Handle};
use crate::state::capture::Component;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The uncaptured properties of one kind of component.
struct List {
    /// Most have a native getter, which is many times faster than reading by name.
    native: Vec<(StringName, Getter)>,
    probe: Probe,
    by_name: Vec<StringName>,
    /// Keeps the address in this list's key from being used again.
    _layout: Rc<dyn std::any::Any>,
}

/// By scene, path, class and the address of the layout. Listing a node's properties is slow.
#[derive(Default)]
pub struct Lists(FxHashMap<(String, String, Class, usize), Rc<List>>);

pub struct WatchedNode {
    handle: Handle,
    path: String,
    list: Rc<List>,
    words: Box<[u64]>,
    hashes: Box<[u32]>,
}

impl List {
    fn of(component: &Component, node: &Gd<Node>) -> Self {
        let (mut native, mut by_name) = (Vec::new(), Vec::new());
        for name in component.uncaptured_properties() {
            match Getter::find(node, &name.to_string()).filter(|it| it.kind() != ReturnKind::List) {
                Some(getter) => native.push((name, getter)),
                None => by_name.push(name),
            }
        }
        let probe = Probe::new(native.iter().map(|(_, getter)| (*getter, 1)));
        Self { native, probe, by_name, _layout: component.captured.layout.clone() }
    }
}

impl WatchedNode {
    pub fn of(component: &Component, scene: &str, path: &str) -> Option<Self> {
        let (handle, node) = (component.handle()?, component.node()?);
        let layout = Rc::as_ptr(&component.captured.layout).addr();
        let key = (scene.to_owned(), path.to_owned(), handle.class(), layout);
        let list = super::with(|watcher| watcher.lists.0.get(&key).cloned()).unwrap_or_else(|| {
            let list = Rc::new(List::of(component, &node));
            super::with(|watcher| watcher.lists.0.insert(key, list.clone()));
            list
        });
        let words = handle.read_all(&list.probe)?[..].into();
        let hashes = list.by_name.iter().map(|name| engine::get(&node, name).hash_u32()).collect();
        Some(Self { handle, path: path.to_owned(), list, words, hashes })
    }

    fn changed(&self) -> Option<Vec<&StringName>> {
        let node = self.handle.node()?;
        let mut changed = Vec::new();
        if self.handle.examine(&self.list.probe, &self.words)?.1 != 0 {
            let mut words = &self.words[..];
            for (name, getter) in &self.list.native {
                let before = words.split_off(..getter.kind().words())?;
                changed.extend((!self.handle.read(getter)?.starts_with(before)).then_some(name));
            }
        }
        let by_name = self.list.by_name.iter().zip(&self.hashes);
        let differing =
            by_name.filter(|(name, hash)| engine::get(&node, name).hash_u32() != **hash);
        changed.extend(differing.map(|(name, _)| name));
        Some(changed)
    }

    pub(super) fn check(&self, watch: &Watch, occasion: Occasion) {
        for name in self.changed().unwrap_or_default() {
            let entry = super::entry(&self.path, name);
            watch.warn(&entry, || {
                format!(
                    "\"{entry}\" has changed but is not captured, so {}. Add it to the state \
                     node's extra_properties, or to excluded_properties if that is what you want",
                    occasion.describe()
                )
            });
        }
    }
}
