@tool
extends RefCounted
## The shipped policies.

const Tools := preload("tools.gd")

const FOLDER := "res://addons/wsrf/presets/"
## The heading of the presets of each persistence mode, in the order of the menus.
const GROUPS: Dictionary[int, String] = {
	WsrfResetPolicy.MODE_RESETTABLE: "Comes back in a reset",
	WsrfResetPolicy.MODE_UNTIL_DESTROYED: "Resets until it is destroyed",
	WsrfResetPolicy.MODE_PERSISTENT: "Never resets, and is saved",
	WsrfResetPolicy.MODE_ONE_SHOT: "Never resets, and is used up once",
}
## By [enum WsrfResetPolicy.RuntimeActorBehavior].
const RUNTIME_OUTCOMES: Array[String] = ["removed", "left as it is", "restored", "ignored"]


static func paths() -> PackedStringArray:
	var found := PackedStringArray()
	for file in ResourceLoader.list_directory(FOLDER):
		found.append(FOLDER + file)
	found.sort()
	return found


## Adds the presets to `menu`, in groups. Returns the policies by index. Null is the default.
static func fill(menu: PopupMenu) -> Dictionary[int, WsrfResetPolicy]:
	var all: Array[WsrfResetPolicy] = [null]
	for path in paths():
		var policy := load(path) as WsrfResetPolicy
		if policy != null:
			all.append(policy)
	var by_index: Dictionary[int, WsrfResetPolicy] = {}
	for mode in GROUPS:
		menu.add_separator(GROUPS[mode])
		for policy in all:
			if mode == (WsrfResetPolicy.new() if policy == null else policy).persistence_mode:
				by_index[menu.item_count] = policy
				menu.add_item("Default" if policy == null else title(policy.resource_path))
				menu.set_item_tooltip(-1, describe(policy))
	return by_index


static func title(path: String) -> String:
	return path.get_file().get_basename().capitalize()


## What a policy does, in a sentence. Null is the default policy.
static func describe(policy: WsrfResetPolicy) -> String:
	if policy == null:
		policy = WsrfResetPolicy.new()
	if policy.persistence_mode == WsrfResetPolicy.MODE_PERSISTENT:
		return "Never reset. Its state is saved."
	if policy.persistence_mode == WsrfResetPolicy.MODE_ONE_SHOT:
		return "Never reset. Once freed or consumed, it stays so, in saves too."
	if policy.reset_triggers.is_empty():
		return "Answers no reset."
	var text := "Reset by %s." % ", ".join(Array(policy.reset_triggers).map(Tools.short_tag))
	var is_automatic := policy.restore_strategy != WsrfResetPolicy.STRATEGY_INTERFACE_ONLY
	if is_automatic and policy.recreate == WsrfResetPolicy.RECREATE_IF_CHANGED:
		text += " Recreated if it has changed."
	if policy.on_return == WsrfResetPolicy.RETURN_AT_BASELINE:
		text += " Returns with its level at its baseline."
	if policy.on_return == WsrfResetPolicy.RETURN_WHERE_PLACED:
		text += " Returns as it was left, but where its level puts it."
	if policy.persistence_mode == WsrfResetPolicy.MODE_UNTIL_DESTROYED:
		return text + " Once freed, it stays so, in saves too."
	return text + " If spawned in play, it is %s." % RUNTIME_OUTCOMES[policy.runtime_actor_behavior]
