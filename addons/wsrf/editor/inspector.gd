@tool
extends EditorInspectorPlugin
## Puts the pickers on state nodes and policies, and the World State section on actors.

const ActorSection := preload("actor_section.gd")
const Edits := preload("edits.gd")
const Look := preload("look.gd")
const PresetProperty := preload("preset_property.gd")
const Presets := preload("presets.gd")
const TagProperty := preload("tag_property.gd")

const SHARED := "Presets are shared, and an upgrade replaces them. Choose Custom before editing."


func _can_handle(object: Object) -> bool:
	return object is WsrfStateNode or object is WsrfResetPolicy or _has_section(object)


func _parse_begin(object: Object) -> void:
	if _has_section(object):
		add_custom_control(ActorSection.new(object))
	elif object is WsrfResetPolicy and object.resource_path.begins_with(Presets.FOLDER):
		var note := MarginContainer.new()
		Look.paragraph(note, SHARED).add_theme_color_override(
			&"font_color", Look.color(&"warning_color")
		)
		add_custom_control(note)


func _parse_property(
	object: Object,
	_type: Variant.Type,
	name: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if object is WsrfStateNode and name == "reset_policy":
		add_property_editor(name, PresetProperty.new(), false, "Preset")
	elif object is WsrfStateNode and name == "regions":
		add_property_editor(name, TagProperty.new(false))
		return true
	elif object is WsrfResetPolicy and name == "reset_triggers":
		add_property_editor(name, TagProperty.new(true))
		return true
	return false


func _has_section(object: Object) -> bool:
	var node := object as Node
	return node != null and (Edits.state_node_of(node) != null or node.has_meta(Edits.REGIONS))
