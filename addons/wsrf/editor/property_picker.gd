@tool
extends "list_picker.gd"
## Edits one of a state node's lists of properties, such as `excluded_properties`.

const PropertyDialog := preload("property_dialog.gd")

const LISTS: Array[String] = ["extra_properties", "excluded_properties", "owned_resources"]

var browse: Button
## It is made when it is first needed.
var dialog: PropertyDialog

var _state: Node
var _list: String


func _init(state: Node = null, list := "") -> void:
	super()
	_state = state
	_list = list
	field.placeholder_text = "Add Node:property"
	browse = Look.icon_button(bar, &"ListSelect", "Choose from the actor's properties", _browse)


func _key_of(entry: String) -> String:
	return entry.replace(" ", "").trim_prefix("./").trim_prefix(".").trim_prefix(":").to_lower()


func _browse() -> void:
	if dialog == null:
		dialog = PropertyDialog.new()
		dialog.entry_toggled.connect(toggle)
		add_child(dialog)
	var keys := {}
	for entry in entries:
		keys[_key_of(entry)] = true
	dialog.ask(
		_state.get_parent(), _list, func(entry: String) -> bool: return _key_of(entry) in keys
	)
