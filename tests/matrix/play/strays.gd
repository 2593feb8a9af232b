extends RefCounted
## Finds what play has added to a level and no actor answers for, such as a bullet in flight.
## WSRF does not promise to keep these, so the matrix takes them from both sides.

enum Kind {
	NONE,
	## Those without a state node, which no save holds.
	PLAIN,
	## Those with one too, since a level that is left forgets them.
	ALL,
}

const Portrait := preload("../portrait.gd")

var _level: Node
var _set_up: Array[Node]


## Whatever the level holds now is part of it.
func _init(level: Node) -> void:
	_level = level
	_set_up = level.get_children()


func find(kind: Kind) -> Array[Node]:
	var found: Array[Node] = []
	for node in _level.get_children():
		var is_of_kind := kind == Kind.ALL or (kind == Kind.PLAIN and not _is_actor(node))
		if is_of_kind and node.owner == null and node not in _set_up and not _is_tied(node):
			found.append(node)
	return found


func remove(kind: Kind) -> void:
	for node in find(kind):
		node.free()


static func _is_actor(node: Node) -> bool:
	return node.has_node("WsrfStateNode")


func _is_tied(stray: Node) -> bool:
	var holders := _level.find_children("*")
	holders.append(_level)
	for holder in holders:
		if _listens_to(holder, stray) or _listens_to(stray, holder):
			return true
		for property in holder.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				if _holds(holder.get(property.name), stray):
					return true
	return false


static func _listens_to(listener: Node, emitter: Node) -> bool:
	for connection in listener.get_incoming_connections():
		if connection.signal.get_object() == emitter:
			if (
				Portrait.scripted_method(connection.callable)
				or "lambda" in str(connection.callable)
			):
				return true
	return false


static func _holds(value: Variant, node: Node) -> bool:
	if typeof(value) == TYPE_DICTIONARY:
		value = value.keys() + value.values()
	if typeof(value) == TYPE_ARRAY:
		return value.any(func(entry: Variant) -> bool: return is_same(entry, node))
	return is_same(value, node)
