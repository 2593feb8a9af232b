@tool
extends RefCounted
## The shipped policies.

const Tools := preload("tools.gd")

const FOLDER := "res://addons/wsrf/presets/"
## By [enum WsrfResetPolicy.RuntimeActorBehavior].
const RUNTIME_FATES: Array[String] = ["removed", "left as it is", "restored", "ignored"]


static func paths() -> PackedStringArray:
	var found := PackedStringArray()
	for file in ResourceLoader.list_directory(FOLDER):
		found.append(FOLDER + file)
	found.sort()
	return found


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
	return text + " If spawned in play, it is %s." % RUNTIME_FATES[policy.runtime_actor_behavior]
