@tool
extends EditorProperty
## Picks a state node's policy from the presets, and says what the policy does.

const Look := preload("look.gd")
const PresetButton := preload("preset_button.gd")
const Presets := preload("presets.gd")

var choices := PresetButton.new()

var _summary: Label


func _init() -> void:
	choices.picked.connect(_on_picked)
	add_child(choices)
	add_focusable(choices)

	_summary = Look.paragraph(self)
	_summary.modulate.a = 0.7
	set_bottom_editor(_summary)


func _update_property() -> void:
	choices.policy = get_edited_object().get(get_edited_property())
	_summary.text = Presets.describe(choices.policy)


func _set_read_only(value: bool) -> void:
	choices.disabled = value


func _on_picked(policy: WsrfResetPolicy) -> void:
	emit_changed(get_edited_property(), policy)
