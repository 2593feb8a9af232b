//! What a scene gives a new actor, so that a spawned one is saved as its difference from that.
//!
//! No call tells the defaults of a script's variables in an export. So one copy of the scene is made
//! outside the tree, read and freed.

use super::entries::{self, Addresses, structure};
use super::site::Site;
use super::traces::{free, without_trace};
use super::values::{self, References};
use crate::build::Blueprint;
use crate::engine::{self, Birth};
use crate::runtime::runtime;
use crate::state::capture::{self, Baseline, Component, Field, Stage};
use crate::state::value::{Contents, NodeRef, ObjectRef, Value, Walker};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use std::sync::Arc;
use wsrf_core::address::NodeAddress;
use wsrf_core::snapshot::Entry;
use wsrf_core::snapshot::datum::{self, NodeBase, Token};

/// It has the digest of the scene's scripts and nodes. The entries before it count only while that is the same.
const FROM_SCENE: &str = "@from_scene";

pub type Cache = FxHashMap<GString, Option<Rc<Sample>>>;

pub struct Sample {
    /// By the path of each component.
    parts: FxHashMap<String, Vec<Authored>>,
    digest: i64,
}

/// One field of the new copy.
struct Authored {
    label: Arc<str>,
    stage: Stage,
    /// With its objects written out. `None` if it cannot be.
    value: Option<Vec<u8>>,
}

/// How an actor's first baseline differs from its scene.
pub struct Differences {
    /// For each component, the fields that differ.
    fields: Vec<Rc<[usize]>>,
    digest: i64,
}

/// Equal components share their values, so one save compares those once. Each is held, so that its
/// address cannot come to mean another.
pub type Compared = FxHashMap<(usize, usize), (Component, Rc<Sample>, Rc<[usize]>)>;

/// A load may follow a change of the scenes.
pub(super) fn forget_all() {
    let in_scenes = runtime().save.defaults.with(|cache| std::mem::take(&mut cache.in_scenes));
    drop((runtime().save.samples.take(), in_scenes));
}

impl Differences {
    pub fn has(&self, (at, field): (usize, usize)) -> bool {
        self.fields[at].binary_search(&field).is_ok()
    }

    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        self.fields
            .iter()
            .enumerate()
            .flat_map(|(at, fields)| fields.iter().map(move |&field| (at, field)))
    }

    pub fn mark(&self) -> Entry {
        structure(".", FROM_SCENE, &self.digest.to_variant())
    }
}

/// `None` if the scene cannot be instantiated. The first call for a scene runs game code.
pub(super) fn compare(
    scene: &GString,
    baseline: &Baseline,
    compared: &mut Compared,
) -> Option<Differences> {
    let (sample, paths) = (sample_of(scene, baseline)?, baseline.paths());
    let nodes = baseline
        .positions()
        .into_iter()
        .map(|(node, at)| (node, paths[at as usize].as_str()))
        .collect();
    let contents = |object: &ObjectRef| {
        let (table, row) = object.row().filter(|(table, _)| baseline.objects.has_alone(table))?;
        Some(table.rows().get(row)?.contents.clone())
    };
    let fields = |(component, path): (&Component, &String)| {
        let part = sample.parts.get(path).map_or(&[][..], Vec::as_slice);
        let differs = |&(at, field): &(usize, &Field)| {
            find(part, at, field).is_none_or(|authored| {
                written_out(&component.captured.value(at), &contents, &nodes).as_deref()
                    != Some(authored)
            })
        };
        let key = (Rc::as_ptr(&component.captured).addr(), part.as_ptr().addr());
        let compare = || {
            (
                component.clone(),
                sample.clone(),
                component.captured.fields().filter(differs).map(|(at, _)| at).collect(),
            )
        };
        compared.entry(key).or_insert_with(compare).2.clone()
    };
    Some(Differences {
        fields: baseline.components.iter().zip(paths.iter()).map(fields).collect(),
        digest: sample.digest,
    })
}

/// Completes a list that was saved as a difference from the scene. The new nodes have not been told
/// what the spawner told the old ones, so their `_ready` may have written elsewhere. Unless an update
/// explains that, they get the scene's values back.
pub(super) fn complete(list: &mut Vec<Entry>, scene: &GString, baseline: &Baseline) {
    let Some(mark) = list.iter().position(|it| &*it.address.property == FROM_SCENE) else {
        return;
    };
    let is_saved =
        |it: &Differences| entries::plain_value(&list[mark]) == Some(it.digest.to_variant());
    let Some((differences, sample)) = compare(scene, baseline, &mut Compared::default())
        .filter(is_saved)
        .zip(sample_of(scene, baseline))
    else {
        return drop(list.drain(..mark));
    };
    let (paths, mut addresses) = (baseline.paths(), Addresses::default());
    for (at, index) in differences.places() {
        let layout = &baseline.components[at].captured.layout;
        let field = &layout.fields[index];
        let is_alone = |value: &&[u8]| {
            datum::tokens(value).all(|it| !matches!(it, Token::Node { .. } | Token::Unsaved))
        };
        // Of two entries for one value, the first counts.
        if let Some(value) =
            sample.parts.get(&paths[at]).and_then(|part| find(part, index, field)).filter(is_alone)
        {
            list.push(Entry {
                address: addresses.of(&paths[at], &layout.class, field, 1),
                value: value.to_vec(),
            });
        }
    }
}

/// `at` is where the field is likely to be.
fn find<'a>(part: &'a [Authored], at: usize, field: &Field) -> Option<&'a [u8]> {
    part.get(at)
        .into_iter()
        .chain(part)
        .find(|it| it.label == field.label && it.stage == field.stage)?
        .value
        .as_deref()
}

/// `baseline` is that of any actor of the scene. It tells which fields to read.
fn sample_of(scene: &GString, baseline: &Baseline) -> Option<Rc<Sample>> {
    runtime().save.samples.read(|all| all.get(scene).cloned()).unwrap_or_else(|| {
        let sample = without_trace(|| {
            let since = Birth::now();
            let root = Blueprint::File(scene.clone()).build().ok()?.root;
            let sample = read(&root, baseline);
            free(root.upcast(), since);
            Some(Rc::new(sample))
        });
        runtime().save.samples.with(|all| all.insert(scene.clone(), sample.clone()));
        sample
    })
}

fn read(root: &Gd<Node>, baseline: &Baseline) -> Sample {
    let found: std::collections::BTreeMap<_, _> =
        capture::nodes_by_path(root).into_iter().collect();
    let nodes = found.iter().map(|(path, node)| (node.instance_id(), path.as_str())).collect();
    let contents = |object: &ObjectRef| Contents::read(&object.live(), &mut Walker::deep()).ok();
    let part = |(component, path): (&Component, &String)| {
        let authored = |((_, field), live): ((_, &Field), Option<Variant>)| {
            let value = live.and_then(|live| {
                Walker::deep().member(&live, field.stage == Stage::Script, field.is_direct).ok()
            });
            Authored {
                label: field.label.clone(),
                stage: field.stage,
                value: value.and_then(|it| written_out(&it, &contents, &nodes)),
            }
        };
        Some((
            path.clone(),
            component
                .captured
                .fields()
                .zip(component.read_alike(found.get(path)?))
                .map(authored)
                .collect(),
        ))
    };
    let code = entries::digest_of_scripts(found.values().filter_map(engine::raw::script_id));
    let shape = engine::packed(found.keys()).to_variant().hash_u32();
    Sample {
        parts: baseline.components.iter().zip(baseline.paths().iter()).filter_map(part).collect(),
        digest: (code ^ shape) as i32 as i64,
    }
}

/// The same bytes for equal values of two copies of a scene. `nodes` has the paths of the copy's own.
fn written_out(
    value: &Value,
    contents: &dyn Fn(&ObjectRef) -> Option<Contents>,
    nodes: &FxHashMap<InstanceId, &str>,
) -> Option<Vec<u8>> {
    let (mut bytes, mut inline) =
        (Vec::new(), Inline { contents, nodes, seen: FxHashSet::default(), is_whole: true });
    values::write(value, &Site::default(), &mut bytes, &mut inline);
    inline.is_whole.then_some(bytes)
}

struct Inline<'a> {
    contents: &'a dyn Fn(&ObjectRef) -> Option<Contents>,
    nodes: &'a FxHashMap<InstanceId, &'a str>,
    seen: FxHashSet<ObjectRef>,
    is_whole: bool,
}

impl References for Inline<'_> {
    fn written_out(&mut self, object: &ObjectRef) -> Option<Contents> {
        // The limit on their count bounds how deep they lie.
        let is_new =
            self.seen.len() < wsrf_core::snapshot::MAX_NESTING && self.seen.insert(object.clone());
        let contents = is_new.then(|| (self.contents)(object)).flatten();
        self.is_whole &= contents.is_some();
        contents
    }

    fn node(&mut self, node: &NodeRef) -> Option<Rc<NodeAddress>> {
        let path = self.nodes.get(&node.id());
        self.is_whole &= path.is_some();
        Some(Rc::new(NodeAddress { base: NodeBase::Actor([0; 16]), path: (*path?).to_owned() }))
    }

    fn is_as_authored(&mut self, object: &ObjectRef) -> bool {
        object.is_in_file()
    }

    fn class_name(&mut self, script: &Gd<godot::classes::Script>) -> String {
        super::classes::name_of(script)
    }

    fn lose(&mut self, _what: String) {
        self.is_whole = false;
    }
}
