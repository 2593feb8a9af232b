@tool
extends EditorProperty
## Picks a state node's policy from the presets, and says what the policy does.

const Look := preload("look.gd")
const Presets := preload("presets.gd")

var choices := OptionButton.new()

var _paths := Presets.paths()
var _summary: Label


func _init() -> void:
	choices.add_item("Default")
	for path in _paths:
		choices.add_item(Presets.title(path))
	choices.add_item("Custom")
	choices.set_item_tooltip(-1, "A copy of the present policy, to edit for this node alone")
	choices.fit_to_longest_item = false
	choices.clip_text = true
	choices.item_selected.connect(_on_selected)
	add_child(choices)
	add_focusable(choices)

	_summary = Look.paragraph(self)
	_summary.modulate.a = 0.7
	set_bottom_editor(_summary)


func _update_property() -> void:
	var policy := _policy()
	if policy == null:
		choices.select(0)
	elif policy.resource_path in _paths:
		choices.select(_paths.find(policy.resource_path) + 1)
	else:
		choices.select(_paths.size() + 1)
	_summary.text = Presets.describe(policy)


func _set_read_only(value: bool) -> void:
	choices.disabled = value


func _on_selected(index: int) -> void:
	var policy: WsrfResetPolicy = null
	if index > _paths.size():
		policy = WsrfResetPolicy.new() if _policy() == null else _policy().duplicate()
	elif index > 0:
		policy = load(_paths[index - 1])
	emit_changed(get_edited_property(), policy)


func _policy() -> WsrfResetPolicy:
	return get_edited_object().get(get_edited_property())
