@tool
extends EditorInspectorPlugin
## Puts the pickers on state nodes and policies, and the World State section on actors.

const ActorSection := preload("actor_section.gd")
const Edits := preload("edits.gd")
const ListProperty := preload("list_property.gd")
const Look := preload("look.gd")
const PresetProperty := preload("preset_property.gd")
const Presets := preload("presets.gd")
const PropertyPicker := preload("property_picker.gd")
const TagPicker := preload("tag_picker.gd")

const SHARED := "Presets are shared, and an upgrade replaces them. Choose Custom before editing."


func _can_handle(object: Object) -> bool:
	var is_ours := object is WsrfStateNode or object is WsrfResetPolicy or object is WsrfLevel
	return is_ours or _has_section(object)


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
		add_property_editor(name, ListProperty.new(TagPicker.new(false)))
		return true
	elif object is WsrfStateNode and name in PropertyPicker.LISTS and object.get_parent() != null:
		add_property_editor(name, ListProperty.new(PropertyPicker.new(object, name)))
		return true
	elif _is_list_of_reasons(object, name):
		add_property_editor(name, ListProperty.new(TagPicker.new(true)))
		return true
	return false


func _is_list_of_reasons(object: Object, property: String) -> bool:
	if object is WsrfLevel:
		return property == "clear_spawned_on"
	return object is WsrfResetPolicy and property == "reset_triggers"


func _has_section(object: Object) -> bool:
	var node := object as Node
	return node != null and (Edits.state_node_of(node) != null or node.has_meta(Edits.REGIONS))
