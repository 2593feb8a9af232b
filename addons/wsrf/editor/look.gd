@tool
extends RefCounted
## The editor's theme, and the small controls that the panels share.


static func icon(name: StringName) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(name, &"EditorIcons")


## The icon of the node's engine class, or of a plain node if the theme has none.
static func class_icon(node: Node) -> Texture2D:
	var is_known := EditorInterface.get_editor_theme().has_icon(node.get_class(), &"EditorIcons")
	return icon(node.get_class() if is_known else "Node")


static func color(name: StringName) -> Color:
	return EditorInterface.get_editor_theme().get_color(name, &"Editor")


static func scaled(pixels: float) -> int:
	return roundi(pixels * EditorInterface.get_editor_scale())


static func label(parent: Node, text := "") -> Label:
	var made := Label.new()
	made.text = text
	parent.add_child(made)
	return made


static func paragraph(parent: Node, text := "") -> Label:
	var made := label(parent, text)
	made.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.custom_minimum_size.x = scaled(60)
	return made


static func icon_button(parent: Node, icon_name: StringName, tip: String, act: Callable) -> Button:
	var button := Button.new()
	button.theme_type_variation = &"FlatButton"
	button.tooltip_text = tip
	button.accessibility_name = tip
	button.pressed.connect(act)
	button.theme_changed.connect(func() -> void: button.icon = icon(icon_name))
	parent.add_child(button)
	return button


static func table(parent: Node, titles: PackedStringArray, ratios: PackedInt32Array) -> Tree:
	var tree := Tree.new()
	tree.columns = titles.size()
	tree.column_titles_visible = true
	tree.hide_root = true
	tree.select_mode = Tree.SELECT_ROW
	tree.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	tree.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	tree.size_flags_vertical = Control.SIZE_EXPAND_FILL
	for column in titles.size():
		tree.set_column_title(column, titles[column])
		tree.set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		tree.set_column_expand_ratio(column, ratios[column])
		tree.set_column_clip_content(column, true)
	tree.create_item()
	parent.add_child(tree)
	return tree
