//! The mistakes that can be seen before the game runs. Each message says how to fix one.

mod actor;
mod level;
mod scripts;

use crate::runtime::runtime;
use std::rc::Rc;

use godot::classes::{EditorInterface, Engine};
use godot::prelude::*;
use rustc_hash::FxHashMap;

pub use level::lacks_uid;

use super::outline::{At, Ids, Outline, ROOT};

/// One scene, ready to be checked.
pub struct CheckedScene {
    pub outline: Outline,
    pub ids: Ids,
    scripts: scripts::Scripts,
}

impl CheckedScene {
    /// Derives the scene's ids.
    pub fn new(outline: Outline) -> Self {
        Self { ids: Ids::of(&outline), outline, scripts: scripts::Scripts::default() }
    }

    /// The problems of a state node or a level marker. `node_at` is asked only where an outline
    /// cannot answer.
    pub fn problems(&self, at: At, node_at: &dyn Fn(At) -> Option<Gd<Node>>) -> Vec<String> {
        let item = &self.outline[at];
        let (candidate, first) = match item.parent {
            _ if !item.is_state_node() && !item.is_level_marker() => return Vec::new(),
            Some(parent) if item.is_state_node() => (parent, self.outline.state_node(parent)),
            Some(parent) => (parent, self.outline.level_marker(parent)),
            None => {
                return vec![format!(
                    "A {} acts on its parent, and this one has none. Make it a child of that node.",
                    item.class
                )];
            }
        };
        if first != Some(at) {
            vec![format!(
                "Its parent already has a {}, and only the first counts. Remove one.",
                item.class
            )]
        } else if item.is_state_node() {
            actor::problems(self, candidate, at, node_at)
        } else {
            level::problems(self, candidate)
        }
    }

    /// A clash on the node's own id, or on that of a scene instance around it.
    fn duplicate_id(&self, at: At) -> Option<String> {
        let scopes = std::iter::successors(Some(at), |&at| self.outline[at].owner);
        let (later, first) =
            scopes.filter_map(|at| Some((at, self.ids.get(at)?.first_claimant?))).last()?;
        Some(format!(
            "Duplicate id: \"{}\" claims the same wsrf_id as \"{}\". Give it another in the inspector.",
            self.outline.path(ROOT, later),
            self.outline.path(ROOT, first),
        ))
    }
}

/// The edited scene, read once for all the nodes that the editor asks about in one frame.
pub struct Edited {
    pub checked: CheckedScene,
    places: FxHashMap<InstanceId, At>,
    frame: u64,
}

impl Edited {
    /// `None` unless the node is saved with the edited scene.
    pub fn around(node: &Gd<Node>) -> Option<(Rc<Self>, At)> {
        let engine = Engine::singleton();
        let root = engine
            .is_editor_hint()
            .then(|| EditorInterface::singleton().get_edited_scene_root())??;
        let (frame, id) = (engine.get_process_frames(), node.instance_id());
        let recent = runtime().editor.edited.take();
        let recent = recent.filter(|it| it.frame == frame && it.places.contains_key(&id));
        let edited = recent.unwrap_or_else(|| Rc::new(Self::read(&root, frame)));
        runtime().editor.edited.set(Some(edited.clone()));
        let at = *edited.places.get(&id)?;
        Some((edited, at))
    }

    /// Call this when the scene has changed, and before the engine shuts down.
    pub fn forget() {
        runtime().editor.edited.take();
    }

    /// The problems of a state node or a level marker of the edited scene.
    pub fn problems(&self, at: At) -> Vec<String> {
        let node_at = |at: At| self.checked.outline[at].node.clone().filter(Gd::is_instance_valid);
        self.checked.problems(at, &node_at)
    }

    fn read(root: &Gd<Node>, frame: u64) -> Self {
        let outline = Outline::of_nodes(root);
        let place = |at: At| Some((outline[at].node.as_ref()?.instance_id(), at));
        Self {
            places: outline.in_tree_order().into_iter().filter_map(place).collect(),
            checked: CheckedScene::new(outline),
            frame,
        }
    }
}

/// The configuration warnings of a state node or a level marker.
pub fn warnings_for(node: &Gd<Node>) -> PackedStringArray {
    let problems = Edited::around(node).map(|(edited, at)| edited.problems(at));
    problems.iter().flatten().map(GString::from).collect()
}
