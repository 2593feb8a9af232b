@tool
extends RefCounted
## The shipped policies.

const Tools := preload("tools.gd")

const FOLDER := "res://addons/wsrf/presets/"
## The heading of the presets of each persistence mode.
const GROUPS: Dictionary[int, String] = {
	WsrfResetPolicy.MODE_RESETTABLE: "Saved, and back at the resets that it answers",
	WsrfResetPolicy.MODE_UNTIL_DESTROYED: "Saved, and reset until it is destroyed",
	WsrfResetPolicy.MODE_PERSISTENT: "Saved, and never reset",
	WsrfResetPolicy.MODE_ONE_SHOT: "Saved, and used up once",
}
const RESET_MODES: Array[int] = [
	WsrfResetPolicy.MODE_RESETTABLE, WsrfResetPolicy.MODE_UNTIL_DESTROYED
]
const KEPT_MODES: Array[int] = [WsrfResetPolicy.MODE_PERSISTENT, WsrfResetPolicy.MODE_ONE_SHOT]
## By [enum WsrfResetPolicy.RuntimeActorBehavior].
const RUNTIME_OUTCOMES: Array[String] = ["removed", "left as it is", "restored", "ignored"]


## By name, after null, which is the default policy.
static func all() -> Array[WsrfResetPolicy]:
	var files := ResourceLoader.list_directory(FOLDER)
	files.sort()
	var found: Array[WsrfResetPolicy] = [null]
	for file in files:
		var policy := load(FOLDER + file) as WsrfResetPolicy
		if policy != null:
			found.append(policy)
	return found


## Adds the presets of `modes` to `menu`. Returns the policies by index. Null is the default.
static func fill(menu: PopupMenu, modes: Array = GROUPS.keys()) -> Dictionary[int, WsrfResetPolicy]:
	var policies := all()
	var by_index: Dictionary[int, WsrfResetPolicy] = {}
	for mode: int in modes:
		menu.add_separator(GROUPS[mode])
		for policy in policies:
			if mode == (WsrfResetPolicy.new() if policy == null else policy).persistence_mode:
				by_index[menu.item_count] = policy
				menu.add_item(title(policy))
				menu.set_item_tooltip(-1, describe(policy).replace(". ", ".\n    "))
	return by_index


static func title(policy: WsrfResetPolicy) -> String:
	return policy.resource_path.get_file().get_basename().capitalize() if policy else "Default"


## What a reset, a level's return and a save do, a line each. Null is the default policy.
static func describe(policy: WsrfResetPolicy) -> String:
	if policy == null:
		policy = WsrfResetPolicy.new()
	var parts := [_at_a_reset(policy), _at_a_return(policy), _in_a_save(policy)]
	return "A reset: %s\nA return to its level: %s\nA save: %s" % parts


static func _at_a_reset(policy: WsrfResetPolicy) -> String:
	if not _is_ever_reset(policy) or policy.reset_triggers.is_empty():
		return "leaves it as it is."
	var reasons := ", ".join(Array(policy.reset_triggers).map(Tools.short_tag))
	if policy.reset_triggers == WsrfResetPolicy.new().reset_triggers:
		reasons = "any shipped reason"
	var is_automatic := policy.restore_strategy != WsrfResetPolicy.STRATEGY_INTERFACE_ONLY
	var is_replaced := is_automatic and policy.recreate == WsrfResetPolicy.RECREATE_IF_CHANGED
	var verb := "makes it anew" if is_replaced else "restores it"
	var is_mortal := policy.persistence_mode == WsrfResetPolicy.MODE_UNTIL_DESTROYED
	var when := "while it lives" if is_mortal else "even if it was freed"
	var spawned := RUNTIME_OUTCOMES[policy.runtime_actor_behavior]
	return "%s %s, for %s. One that code spawned is %s." % [verb, when, reasons, spawned]


static func _at_a_return(policy: WsrfResetPolicy) -> String:
	var choice := policy.on_return if _is_ever_reset(policy) else WsrfResetPolicy.RETURN_AS_LEFT
	var is_replaced := policy.recreate == WsrfResetPolicy.RECREATE_IF_CHANGED
	if choice == WsrfResetPolicy.RETURN_AUTO and is_replaced:
		choice = WsrfResetPolicy.RETURN_AT_BASELINE
	match choice:
		WsrfResetPolicy.RETURN_AT_BASELINE:
			return "finds it as it began, unless it was freed."
		WsrfResetPolicy.RETURN_WHERE_PLACED:
			return "finds it as it was left, but where the level puts it."
	return "finds it as it was left."


static func _in_a_save(policy: WsrfResetPolicy) -> String:
	match policy.persistence_mode:
		WsrfResetPolicy.MODE_ONE_SHOT, WsrfResetPolicy.MODE_UNTIL_DESTROYED:
			return "holds it as it is. Once freed or consumed, it stays so."
		WsrfResetPolicy.MODE_RESETTABLE:
			if policy.runtime_actor_behavior == WsrfResetPolicy.RUNTIME_IGNORE:
				return "holds it as it is, unless code spawned it."
	return "holds it as it is."


static func _is_ever_reset(policy: WsrfResetPolicy) -> bool:
	return policy.persistence_mode in RESET_MODES
