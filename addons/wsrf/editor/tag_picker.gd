@tool
extends "list_picker.gd"
## Edits a list of regions or reasons: a menu of known tags, and a field for any other.

const Tools := preload("tools.gd")

var menu := MenuButton.new()

var _for_reasons: bool


func _init(for_reasons := false) -> void:
	super()
	_for_reasons = for_reasons
	field.placeholder_text = "Add a reason" if for_reasons else "Add a region"
	menu.tooltip_text = "The shipped tags, and those under wsrf/tags in the project settings"
	menu.about_to_popup.connect(_fill_menu)
	menu.theme_changed.connect(func() -> void: menu.icon = Look.icon(&"GuiDropdown"))
	menu.get_popup().hide_on_checkable_item_selection = false
	menu.get_popup().index_pressed.connect(_on_menu_pressed)
	bar.add_child(menu)


func _key_of(tag: String) -> String:
	return Tools.parse_tag(tag, _for_reasons).key


func _error_of(tag: String) -> String:
	return Tools.parse_tag(tag, _for_reasons).error


func _title_of(tag: String) -> String:
	return Tools.short_tag(tag)


func _fill_menu() -> void:
	var listed := Tools.offered_tags(_for_reasons)
	for tag in entries:
		if find(listed, tag) < 0:
			listed.append(tag)
	var popup := menu.get_popup()
	popup.clear()
	for tag in listed:
		popup.add_check_item(Tools.short_tag(tag))
		popup.set_item_metadata(-1, tag)
		popup.set_item_checked(-1, find(entries, tag) >= 0)


func _on_menu_pressed(index: int) -> void:
	menu.get_popup().toggle_item_checked(index)
	toggle(menu.get_popup().get_item_metadata(index))
