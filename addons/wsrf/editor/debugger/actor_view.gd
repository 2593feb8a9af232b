@tool
extends RichTextLabel
## How the chosen actor differs from its baseline, what a reset would do to it, and
## what it would leave as it is.

const Look := preload("../look.gd")

const CHANGE_TITLES: Array[String] = ["Changed", "Baseline", "Now"]

var _shown := {}


func _init() -> void:
	name = "Actor"
	selection_enabled = true
	context_menu_enabled = true
	add_text("Choose an actor to see what the reset above would do to it, and why.")


## Uses no BBCode, since names and tags may hold brackets.
func show_answer(answer: Dictionary) -> void:
	if answer == _shown:
		return
	_shown = answer
	clear()
	_section("What this reset would do", answer.explanation)
	if answer.is_loaded:
		_show_changes(answer.changes)
	_section("Stable ID", answer.stable_id)


func _show_changes(rows: Array) -> void:
	if rows.is_empty():
		_section("Changed", "Nothing. It is as in its baseline.")
		return
	push_table(CHANGE_TITLES.size())
	for column in CHANGE_TITLES.size():
		set_table_column_expand(column, true)
		_push_padded_cell()
		_add_title(CHANGE_TITLES[column])
		pop()
	for row: PackedStringArray in rows:
		for text in row:
			_push_padded_cell()
			add_text(text)
			pop()
	pop()
	add_text("\n\n")


func _push_padded_cell() -> void:
	push_cell()
	set_cell_padding(Rect2(0, 0, Look.scaled(8), 0))


func _section(title: String, body: String) -> void:
	_add_title(title)
	add_text("\n%s\n\n" % body)


func _add_title(title: String) -> void:
	push_color(Look.color(&"accent_color"))
	push_bold()
	add_text(title)
	pop()
	pop()
