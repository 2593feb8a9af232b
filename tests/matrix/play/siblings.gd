extends RefCounted
## WSRF makes spawned actors again in the order of their Stable IDs, which are random. So that no
## cell passes by luck, both sides put such siblings in one order before they go on.


static func sort_spawned_actors(parent: Node) -> void:
	var children := parent.get_children()
	var spawned := children.filter(_is_spawned_actor)
	if spawned.size() > 1:
		var sorted := spawned.duplicate()
		sorted.sort_custom(func(a: Node, b: Node) -> bool: return _rank(a) < _rank(b))
		for index in children.size():
			var child: Node = sorted.pop_front() if children[index] in spawned else children[index]
			parent.move_child(child, index)
	for child in children:
		sort_spawned_actors(child)


static func _is_spawned_actor(node: Node) -> bool:
	return node.owner == null and node.has_node("WsrfStateNode")


static func _rank(actor: Node) -> Array:
	return [actor.scene_file_path, actor.get("position"), actor.get("velocity")]
