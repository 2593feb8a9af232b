extends RefCounted
## Gives nodes names that are the same in two processes.
##
## The engine names what code adds by a counter, and a load may add such nodes in another order.
## So they are numbered by where they stand when first seen, and keep that number as they move.

## By the instance ids of a parent and its child.
var _given := {}


## The children by their names, in the order of those.
func of(parent: Node, children: Array[Node]) -> Dictionary[String, Node]:
	var named: Dictionary[String, Node] = {}
	var newcomers: Array[Node] = []
	for child in children:
		if _has_own_name(child):
			named[child.name] = child
		elif _key(parent, child) in _given and _given[_key(parent, child)] not in named:
			named[_given[_key(parent, child)]] = child
		else:
			newcomers.append(child)
	newcomers.sort_custom(func(a: Node, b: Node) -> bool: return _place(a) < _place(b))
	var numbers: Dictionary[String, int] = {}
	for child in newcomers:
		# The lowest free number, so that a node which the game only replaces keeps its name.
		var kind := kind_of(child)
		var number: int = numbers.get(kind, 1)
		while "%s#%d" % [kind, number] in named:
			number += 1
		numbers[kind] = number
		_given[_key(parent, child)] = "%s#%d" % [kind, number]
		named[_given[_key(parent, child)]] = child
	named.sort()
	return named


static func kind_of(node: Node) -> String:
	if node.scene_file_path:
		return node.scene_file_path.get_file()
	var script: Script = node.get_script()
	return script.resource_path.get_file() if script and script.resource_path else node.get_class()


static func is_autoload(node: Node) -> bool:
	var is_on_top := node.get_parent() == node.get_tree().root
	return is_on_top and ProjectSettings.has_setting("autoload/" + node.name)


static func _has_own_name(node: Node) -> bool:
	return node.owner != null or node == node.get_tree().current_scene or is_autoload(node)


static func _key(parent: Node, child: Node) -> Array[int]:
	return [parent.get_instance_id(), child.get_instance_id()]


static func _place(node: Node) -> Array:
	var position := Vector3.ZERO
	if node is Node2D:
		position = Vector3(node.position.x, node.position.y, 0.0).round()
	elif node.is_class("Node3D"):
		position = node.position.snappedf(0.1)
	return [position, node.get_index()]
