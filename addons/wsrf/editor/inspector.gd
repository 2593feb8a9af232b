@tool
extends EditorInspectorPlugin
## Puts the pickers on state nodes and policies, and the World State section on actors.

const ActorSection := preload("actor_section.gd")
const Edits := preload("edits.gd")
const PresetProperty := preload("preset_property.gd")
const TagProperty := preload("tag_property.gd")


func _can_handle(object: Object) -> bool:
	return object is WsrfStateNode or object is WsrfResetPolicy or _has_section(object)


func _parse_begin(object: Object) -> void:
	if _has_section(object):
		add_custom_control(ActorSection.new(object))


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
