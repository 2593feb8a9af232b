@tool
extends VBoxContainer
## The World State Inspector.
##
## It asks the game only while it is visible, and for one page of records at a time.

signal asked(message: String, question: Dictionary)

const ActorView := preload("actor_view.gd")
const Look := preload("../look.gd")
const RecordList := preload("record_list.gd")
const ReportList := preload("report_list.gd")
const Tools := preload("../tools.gd")

const POLL_SECONDS := 0.5
const DEFAULT_SAVE := "user://editor.save"

var records := RecordList.new()
var actor := ActorView.new()
var reports := ReportList.new()
var region := LineEdit.new()
var reason := LineEdit.new()
var reset_button := Button.new()
var save_button := Button.new()
var load_button := Button.new()
var save_path := LineEdit.new()

var _details := TabContainer.new()
var _reasons := MenuButton.new()
var _is_live := false
var _knows_levels := false
var _is_waiting := false
var _must_ask_again := false


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	var split := HSplitContainer.new()
	split.size_flags_vertical = SIZE_EXPAND_FILL
	add_child(split)
	records.size_flags_stretch_ratio = 1.7
	records.question_changed.connect(_ask)
	records.actor_chosen.connect(_on_actor_chosen)
	split.add_child(records)

	var side := VBoxContainer.new()
	side.size_flags_horizontal = SIZE_EXPAND_FILL
	split.add_child(side)
	side.add_child(_request_bar())
	side.add_child(_save_bar())
	_details.size_flags_vertical = SIZE_EXPAND_FILL
	_details.add_child(actor)
	_details.add_child(reports)
	side.add_child(_details)

	var poll := Timer.new()
	poll.wait_time = POLL_SECONDS
	poll.autostart = true
	poll.timeout.connect(_poll)
	add_child(poll)
	visibility_changed.connect(_ask)
	theme_changed.connect(_apply_theme)
	_set_live(false)


func on_game_ready() -> void:
	_set_live(true)
	_knows_levels = false
	_is_waiting = false
	reports.forget()
	_ask()


## What it last showed stays, to be read after the game has gone.
func on_game_stopped() -> void:
	_set_live(false)
	records.show_stopped()


func show_state(state: Dictionary) -> void:
	_is_waiting = false
	records.show_page(state)
	reports.add(state.reports)
	if _must_ask_again:
		_ask()


func _set_live(is_live: bool) -> void:
	_is_live = is_live
	for button: Button in [reset_button, save_button, load_button]:
		button.disabled = not is_live


func _request_bar() -> HBoxContainer:
	var bar := HBoxContainer.new()
	bar.add_child(VSeparator.new())
	reset_button.text = "Reset"
	reset_button.tooltip_text = "Run this reset in the game"
	reset_button.pressed.connect(_send_reset)
	bar.add_child(reset_button)

	region.placeholder_text = "every region"
	region.tooltip_text = "The region to reset, and to explain the chosen actor by"
	reason.placeholder_text = "Reason"
	reason.tooltip_text = "The reason to reset for, and to explain the chosen actor by"
	reason.text = "Rest"
	for field: LineEdit in [region, reason]:
		field.size_flags_horizontal = SIZE_EXPAND_FILL
		field.text_changed.connect(_ask_about_actor.unbind(1))
	bar.add_child(region)
	Look.label(bar, "for")
	bar.add_child(reason)

	_reasons.tooltip_text = "Known reasons"
	_reasons.about_to_popup.connect(_list_reasons)
	_reasons.get_popup().index_pressed.connect(_on_reason_chosen)
	bar.add_child(_reasons)
	return bar


func _save_bar() -> HBoxContainer:
	var bar := HBoxContainer.new()
	bar.add_child(VSeparator.new())
	save_button.text = "Save"
	save_button.tooltip_text = "Save the running game to this file"
	save_button.pressed.connect(_send_path.bind("save"))
	load_button.text = "Load"
	load_button.tooltip_text = "Continue from this file, even if an earlier run saved it"
	load_button.pressed.connect(_send_path.bind("load"))
	save_path.placeholder_text = DEFAULT_SAVE
	save_path.tooltip_text = "The file to save and load. A bare name is in user://"
	save_path.size_flags_horizontal = SIZE_EXPAND_FILL
	for control: Control in [save_button, load_button, save_path]:
		bar.add_child(control)
	return bar


func _apply_theme() -> void:
	save_button.icon = Look.icon(&"Save")
	load_button.icon = Look.icon(&"Load")
	_reasons.icon = Look.icon(&"GuiDropdown")
	reset_button.icon = Look.icon(&"Reload")


func _list_reasons() -> void:
	_reasons.get_popup().clear()
	for tag in Tools.offered_tags(true):
		_reasons.get_popup().add_item(Tools.short_tag(tag))


func _on_reason_chosen(index: int) -> void:
	reason.text = _reasons.get_popup().get_item_text(index)
	_ask_about_actor()


func _on_actor_chosen() -> void:
	actor.show()
	_ask_about_actor()


func _poll() -> void:
	if not _is_waiting:
		_ask()


## One question at a time, so that they do not pile up while the game is busy.
func _ask() -> void:
	_must_ask_again = _is_waiting
	if _is_waiting or not _is_live or not is_visible_in_tree():
		return
	if not _knows_levels:
		_knows_levels = true
		asked.emit("levels", Tools.level_names())
	_is_waiting = true
	var seen := {"reports_seen": reports.seen}
	asked.emit("state", records.question().merged(seen))
	_ask_about_actor()


func _ask_about_actor() -> void:
	if _is_live and actor.is_visible_in_tree() and not records.chosen.is_empty():
		asked.emit("actor", _request().merged({"stable_id": records.chosen}))


func _send_reset() -> void:
	asked.emit("reset", _request())
	reports.show()


func _send_path(message: String) -> void:
	var path := save_path.text.strip_edges()
	if path.is_relative_path():
		path = "user://" + path if path else DEFAULT_SAVE
	asked.emit(message, {"path": path})
	reports.show()


func _request() -> Dictionary:
	return {"region": region.text, "reason": reason.text}
