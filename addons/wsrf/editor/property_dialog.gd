@tool
extends AcceptDialog
## Lists the properties of an actor's components, each with a box to tick.
##
## The editor's own property selector would not do: it leaves out variables that are not exported.

signal entry_toggled(entry: String)

const Edits := preload("edits.gd")
const Look := preload("look.gd")

const WHOLE_NODE := "(this node and all below it)"
const NEVER_OFFERED: Array[String] = ["script", "unique_name_in_owner"]

var search := LineEdit.new()
var list := Tree.new()


func _init() -> void:
	ok_button_text = "Close"
	var column := VBoxContainer.new()
	add_child(column)
	search.placeholder_text = "Filter by node or property"
	search.clear_button_enabled = true
	search.text_changed.connect(_filter.unbind(1))
	column.add_child(search)
	list.hide_root = true
	list.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	list.size_flags_vertical = Control.SIZE_EXPAND_FILL
	list.item_edited.connect(func() -> void: entry_toggled.emit(list.get_edited().get_metadata(0)))
	column.add_child(list)


## `property` is the state node's list, and `is_listed` says whether that has an entry.
func ask(actor: Node, property: String, is_listed: Callable) -> void:
	title = "%s of %s" % [property.capitalize(), actor.name]
	list.clear()
	list.create_item()
	for node in _components(actor):
		var path := "" if node == actor else "%s:" % actor.get_path_to(node)
		var heading := list.create_item()
		heading.set_text(0, actor.name if node == actor else path.trim_suffix(":"))
		heading.set_icon(0, Look.class_icon(node))
		heading.set_selectable(0, false)
		var names := _property_names(node, property == "owned_resources")
		if property == "excluded_properties" and node != actor:
			names.insert(0, "")
		for name in names:
			var row := heading.create_child()
			row.set_cell_mode(0, TreeItem.CELL_MODE_CHECK)
			row.set_text(0, WHOLE_NODE if name.is_empty() else name)
			row.set_metadata(0, path + name)
			row.set_checked(0, is_listed.call(path + name))
			row.set_editable(0, true)
	search.clear()
	_filter()
	popup_centered(Vector2i(Look.scaled(420), Look.scaled(520)))
	search.grab_focus()


func _filter() -> void:
	var words := Array(search.text.split(" ", false))
	for heading in list.get_root().get_children():
		heading.visible = false
		# With no filter, the properties of the first node would push all other nodes out of view.
		heading.collapsed = words.is_empty() and list.get_root().get_child_count() > 1
		for row in heading.get_children():
			var text := "%s:%s" % [heading.get_text(0), row.get_text(0)]
			row.visible = words.all(text.containsn)
			heading.visible = heading.visible or row.visible


## The actor and its descendants, down to but not into another actor.
func _components(node: Node) -> Array[Node]:
	var found: Array[Node] = [node]
	for child in node.get_children():
		if (
			child.owner != null
			and child is not WsrfStateNode
			and Edits.state_node_of(child) == null
		):
			found.append_array(_components(child))
	return found


## The script's variables come first, since those are what people mostly look for.
func _property_names(node: Node, only_resources: bool) -> PackedStringArray:
	const WANTED := PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_EDITOR | PROPERTY_USAGE_SCRIPT_VARIABLE
	var script: Script = node.get_script()
	var properties := node.get_property_list()
	if script != null:
		properties = script.get_script_property_list() + properties
	var names := {}
	for property in properties:
		var is_offered: bool = property.usage & WANTED and property.name not in NEVER_OFFERED
		if is_offered and not property.name.begins_with("metadata/"):
			if not only_resources or _may_hold_resource(property):
				names[property.name] = true
	return PackedStringArray(names.keys())


func _may_hold_resource(property: Dictionary) -> bool:
	if property.type != TYPE_OBJECT:
		return property.type in [TYPE_NIL, TYPE_ARRAY, TYPE_DICTIONARY]
	var type: StringName = property["class_name"]
	var is_node := ClassDB.class_exists(type) and ClassDB.is_parent_class(type, &"Node")
	return not is_node and property.hint != PROPERTY_HINT_NODE_TYPE
