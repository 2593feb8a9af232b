@tool
extends RefCounted
## The likely fix for each kind of difference.

const Comparison := preload("judge/comparison.gd")

const EVERYTHING := "turn on the project setting wsrf/tracking/everything."
const NO_ACTOR := (
	"No actor holds this. Add a WsrfStateNode to the node or to its scene's root, or " + EVERYTHING
)
const SPAWNED := (
	"Play spawned this, and it is not an actor. Add a WsrfStateNode to its scene's root, or "
	+ EVERYTHING
)
const FREED := (
	"Play freed this, or set-up made it, and it is not an actor. Add a WsrfStateNode to it, or "
	+ EVERYTHING
)
const NOT_MADE := (
	"The load did not make this node. See the warnings, and give its script a class_name. If it is"
	+ " only an effect, add it to the group wsrf_ignore."
)
const LOOSE := (
	"A load cannot make a node without a scene file under the tree's root. Add it to the level or to"
	+ " an autoload instead, or make it from a scene."
)
const MADE_AGAIN := (
	"A script probably makes this node again after the load, as from a signal or a deferred call."
	+ " Let it check whether the node is still needed."
)
const OUT_OF_SCOPE := (
	"Its state node's capture_scope leaves this out. List it in extra_properties, or use"
	+ " SCOPE_STANDARD."
)
const LAMBDA := "A save cannot hold a lambda. Use a method, and bind() what the lambda captured."
const NOT_RESTORED := (
	"A save cannot hold this, or a script changes it during the load. See the warnings. To keep it"
	+ " yourself, use _wsrf_capture_state() and _wsrf_restore_state()."
)
const OF_THE_TREE := (
	"A script changes this for the whole game. Let an actor keep it, with _wsrf_capture_state()"
	+ " and _wsrf_restore_state()."
)
const WENT_ASTRAY := (
	"This matched at first, and went wrong within two seconds. Fix any other differences"
	+ " first. Then look at what moves it: a tween, a long await, a connected lambda, or the clock."
)
const SCRIPT_ERROR := (
	"Only the loaded game had this error. Look for a reference that is set outside _ready, to"
	+ " something that is not saved."
)


static func of(found: Dictionary) -> String:
	var about: Dictionary = found.about
	if found.is_late:
		return WENT_ASTRAY
	if not found.fact:
		if found.got == Comparison.MISSING:
			return _of_missing_node(about)
		return MADE_AGAIN if about.is_saved else FREED
	return _of_value(about, found.due)


static func _of_missing_node(about: Dictionary) -> String:
	if not about.is_saved:
		return SPAWNED
	return LOOSE if about.is_loose else NOT_MADE


static func _of_value(about: Dictionary, due: Variant) -> String:
	if about.is_tree:
		return OF_THE_TREE
	if not about.is_saved:
		return NO_ACTOR
	if about.has_narrow_scope:
		return OUT_OF_SCOPE
	return LAMBDA if is_same(due, "a lambda") else NOT_RESTORED
