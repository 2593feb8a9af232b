//! The objects that the proofs search, whose contents are known.

use crate::engine::{call, name, signals};
use godot::classes::GDScript;
use godot::prelude::*;

/// The first variable of each probe has this value, and each further one the next.
pub const FIRST_VALUE: i64 = 0x5752_4653;

/// How many variables each of [`Probes::objects`] has.
pub const VARIABLES: [usize; 2] = [2, 3];

/// It is a tool so that it runs in the editor too, and is typed since a project may insist on that.
const SCRIPT: &str = "@tool
class Small:
	signal resumed
	var first: int = 0x57524653
	var second: int = 0x57524654: set = take
	func take(value: int) -> void:
		second = value
	func wait(argument: int) -> void:
		if argument == 0x57524653:
			await resumed
			return
		await resumed
class Large extends Small:
	var third: int = 0x57524655
static func make() -> Array:
	var objects: Array = [Small.new(), Large.new()]
	for object: Object in objects:
		object.call(&\"wait\", 0x57524653)
		object.call(&\"wait\", 0x57524654)
	return objects
";

/// Any of these may be another object than it should be, and no proof may crash for that.
#[derive(Clone)]
pub struct Probes {
    /// Two script objects of different classes, the older first.
    pub objects: [InstanceId; 2],
    /// The class of each.
    pub classes: [InstanceId; 2],
    /// The script in which both classes are written.
    pub outer: InstanceId,
    /// The two waiting functions of each object, the older first.
    pub coroutines: [[InstanceId; 2]; 2],
    /// An array and a dictionary that nothing else holds.
    pub containers: [Variant; 2],
    _alive: std::rc::Rc<Alive>,
}

struct Alive(Vec<Gd<RefCounted>>, #[expect(dead_code)] Gd<GDScript>);

/// A coroutine that never ends would leak.
impl Drop for Alive {
    fn drop(&mut self) {
        for object in &mut self.0 {
            object.emit_signal(name!("resumed"), &[]);
        }
    }
}

impl Probes {
    pub fn new() -> Option<Self> {
        let mut script = GDScript::new_gd();
        script.set_source_code(SCRIPT);
        script.reload();
        let made: VarArray = call(&script, name!("make"), &[]).try_to().ok()?;
        let made: Vec<Gd<RefCounted>> =
            made.iter_shared().filter_map(|object| object.try_to().ok()).collect();
        let [small, large] = <&[_; 2]>::try_from(&made[..]).ok()?;
        let waiting = |object: &Gd<RefCounted>| {
            let links = signals::listeners(object.instance_id(), name!("resumed"));
            Some([links.first()?.callable.object_id()?, links.get(1)?.callable.object_id()?])
        };
        Some(Self {
            objects: [small.instance_id(), large.instance_id()],
            classes: [small.get_script()?.instance_id(), large.get_script()?.instance_id()],
            outer: script.instance_id(),
            coroutines: [waiting(small)?, waiting(large)?],
            containers: [VarArray::new().to_variant(), VarDictionary::new().to_variant()],
            _alive: Alive(made, script).into(),
        })
    }

    /// Calls `prove` several times, and each time with other objects in every role.
    pub fn with_wrong_objects(&self, mut prove: impl FnMut(&Self)) {
        let (bare, node, resource) = (Object::new_alloc(), Node::new_alloc(), Resource::new_gd());
        let freed = Object::new_alloc();
        let mut wrong = vec![freed.instance_id(), self.coroutines[0][0], self.classes[1]];
        wrong.extend([self.outer, bare.instance_id(), node.instance_id(), resource.instance_id()]);
        freed.free();
        let shared = self.containers.clone();
        for (&one, &other) in wrong.iter().zip(wrong.iter().cycle().skip(1)) {
            let newer_first = |pair: [InstanceId; 2]| super::birth::newer_first(pair);
            prove(&Self {
                objects: newer_first([one, other]),
                classes: [one, other],
                outer: self.objects[0],
                coroutines: [[other, one]; 2],
                containers: shared.clone(),
                ..self.clone()
            });
        }
        bare.free();
        node.free();
    }
}
