@tool
extends RichTextLabel
## What a reset would do to the chosen actor, and what it would leave as it is.

const Look := preload("../look.gd")

const AUDIT_OFF := "Turn on the project setting wsrf/debug/audit, and run again."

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
	if not answer.is_audited:
		_section("Changes that a reset leaves", AUDIT_OFF)
	elif answer.is_loaded:
		var lines: PackedStringArray = answer.audit
		_section("Changes that a reset leaves", "None." if lines.is_empty() else "\n".join(lines))
	_section("Stable ID", answer.stable_id)


func _section(title: String, body: String) -> void:
	push_color(Look.color(&"accent_color"))
	push_bold()
	add_text(title + "\n")
	pop_all()
	add_text(body + "\n\n")
