@tool
extends RefCounted
## Guesses a preset for each scene that is placed in a level and is not an actor yet.

const Edits := preload("../edits.gd")
const Presets := preload("../presets.gd")

## The words that suggest each preset. An empty name is the default policy.
const WORDS: Dictionary[String, String] = {
	"boss_until_defeated": "boss",
	"player": "player hero",
	"enemy": "enemy enemies monster mob foe",
	"chest": "chest treasure",
	"unique_pickup": "key pickup collectible collectable coin gem item loot powerup",
	"persistent": "door gate lever switch checkpoint npc",
	"destructible_prop": "crate barrel pot vase breakable destructible",
	"puzzle": "puzzle",
	"": "spawner",
}


## One for each scene file, in the order of the level. Each has a `path`, a `count` of its
## instances, a `policy` (null for the default), a `reason`, and `is_advised`.
static func for_level(root: Node) -> Array[Dictionary]:
	var by_path: Dictionary[String, Dictionary] = {}
	_collect(root, by_path)
	var found: Array[Dictionary] = []
	found.assign(by_path.values())
	return found


static func _collect(parent: Node, by_path: Dictionary[String, Dictionary]) -> void:
	for node in parent.get_children():
		# What is inside an actor is saved with it.
		if Edits.state_node_of(node) != null:
			continue
		var path := node.scene_file_path
		if _can_edit(path) and Edits.can_become_level(node):
			if path not in by_path:
				by_path[path] = _guess(node).merged({"path": path, "count": 0})
			by_path[path].count += 1
			if by_path[path].is_advised:
				continue
		_collect(node, by_path)


## The editor cannot save an imported scene, and an upgrade would replace an addon's.
static func _can_edit(path: String) -> bool:
	var is_native := path.get_extension().to_lower() in ["tscn", "scn"]
	return is_native and not path.begins_with("res://addons/")


static func _guess(node: Node) -> Dictionary:
	if node is Control or node is CanvasLayer:
		return _proposal("", "It is part of the interface", false)
	var is_body := _is_a(node, "CharacterBody") or _is_a(node, "RigidBody")
	if not is_body and not _has_script(node, true):
		# Another node's script may still take a coin, so its name counts once the user ticks it.
		var unscripted := _proposal("", "It is scenery, with no script", false)
		unscripted.policy = _by_name(node).get("policy")
		return unscripted
	if not is_body and _is_area_of_level(node):
		return _proposal("", "It is a room, with actors in it", false)
	return _by_name(node).merged(_by_kind(node))


## Empty if no word is known. The last word counts first, since a boss door is a door.
static func _by_name(node: Node) -> Dictionary:
	var path := node.scene_file_path
	var names: Array[Array] = [["Its file's name has", path.get_file().get_basename()]]
	for group in node.get_groups():
		names.append(["Its group's name has", group])
	var script: Script = node.get_script()
	while script != null:
		names.append(["Its script's name has", script.resource_path.get_file().get_basename()])
		script = script.get_base_script()
	names.append(["Its folder's name has", path.get_base_dir().get_file()])
	for named in names:
		var words := str(named[1]).capitalize().to_lower().split(" ", false)
		words.reverse()
		for word in words:
			for preset in WORDS:
				var known := WORDS[preset].split(" ")
				if word in known or word.trim_suffix("s") in known:
					return _proposal(preset, '%s "%s"' % [named[0], word])
	return {}


static func _by_kind(node: Node) -> Dictionary:
	if _is_a(node, "CharacterBody"):
		var has_camera := node.find_children("*", "", true, false).any(_is_a.bind("Camera"))
		if has_camera:
			return _proposal("player", "It is a character with a camera")
		return _proposal("enemy", "It is a character")
	if _is_a(node, "RigidBody"):
		return _proposal("", "Physics moves it")
	if not _has_script(node, false):
		return _proposal("", "Only the scenes in it have scripts", false)
	return _proposal("", "It has a script")


static func _has_script(node: Node, with_inner_scenes: bool) -> bool:
	for inner in node.find_children("*"):
		var is_own := inner.owner == node and inner.scene_file_path.is_empty()
		if inner.get_script() != null and (is_own or with_inner_scenes):
			return true
	return node.get_script() != null


## A room or a camp, with characters or other actors placed in it.
static func _is_area_of_level(node: Node) -> bool:
	for inner in node.find_children("*"):
		var is_placed := not inner.scene_file_path.is_empty()
		if is_placed and (_is_a(inner, "CharacterBody") or Edits.state_node_of(inner) != null):
			return true
	return false


## By name, since the editor may have been built without 3D.
static func _is_a(node: Node, kind: String) -> bool:
	return node.is_class(kind + "2D") or node.is_class(kind + "3D")


static func _proposal(preset: String, reason: String, is_advised := true) -> Dictionary:
	var policy: WsrfResetPolicy = load("%s%s.tres" % [Presets.FOLDER, preset]) if preset else null
	return {"policy": policy, "reason": reason, "is_advised": is_advised}
