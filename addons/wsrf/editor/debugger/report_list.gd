@tool
extends Tree
## The game's recent reports, newest first, each with its errors and its time per phase.

const Look := preload("../look.gd")
const Tools := preload("../tools.gd")

const KEPT := 50

## How many of the game's reports have come, so that it sends only later ones.
var seen := 0


func _init() -> void:
	name = "Reports"
	columns = 2
	hide_root = true
	select_mode = SELECT_ROW
	set_column_clip_content(0, true)
	set_column_expand(1, false)
	set_column_custom_minimum_width(1, Look.scaled(104))
	forget()


func forget() -> void:
	seen = 0
	clear()
	create_item()


func add(reports: Array) -> void:
	for report: Dictionary in reports:
		seen = report.number
		_add(report)


## Takes a save's `path`, `error` and `warnings`.
func add_save(save: Dictionary) -> void:
	var is_written: bool = save.error == OK
	var report := {"msec": NAN, "errors": [], "warnings": save.warnings, "phases": []}
	report.summary = ('Saved to "%s"' if is_written else 'Could not save to "%s"') % save.path
	if not is_written:
		report.errors = ["%s. The debugger's Errors tab has the cause." % error_string(save.error)]
	_add(report)


func _add(report: Dictionary) -> void:
	for older in get_root().get_children():
		older.collapsed = true
	var item := _line(get_root().create_child(0), Tools.sentence(report.summary), report.msec)
	item.set_icon(0, Look.icon(_status_of(report)))
	for error: String in report.errors:
		_line(item.create_child(), error).set_custom_color(0, Look.color(&"error_color"))
	for warning: String in report.warnings:
		_line(item.create_child(), warning).set_custom_color(0, Look.color(&"warning_color"))
	for phase: Array in report.phases:
		_line(item.create_child(), str(phase[0]).capitalize(), phase[1])
	while get_root().get_child_count() > KEPT:
		get_root().get_child(-1).free()


func _line(item: TreeItem, text: String, msec := NAN) -> TreeItem:
	item.set_text(0, text)
	item.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
	if not is_nan(msec):
		item.set_text(1, "%.2f ms" % msec)
		item.set_text_alignment(1, HORIZONTAL_ALIGNMENT_RIGHT)
	return item


func _status_of(report: Dictionary) -> StringName:
	if not report.errors.is_empty():
		return &"StatusError"
	return &"StatusSuccess" if report.warnings.is_empty() else &"StatusWarning"
