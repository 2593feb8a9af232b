@tool
extends VBoxContainer
## One page of the game's records. The game does the filtering.

signal question_changed
signal actor_chosen

const Look := preload("../look.gd")
const Tools := preload("../tools.gd")

const PAGE_SIZE := 200
const COLUMNS: Array[String] = ["Level", "Path", "Presence", "Regions", "Policy"]
const POLICY_COLUMN := 4
const MODES: Array[String] = ["Resettable", "Persistent", "OneShot", "Until destroyed"]
const PRESENCES: Array[String] = [
	"Any presence", "Loaded", "Destroyed", "Streamed out", "Removed", "Detached"
]
## The trigger that marks a node which only a save of the whole game holds.
const IMPLICIT := "@implicit"

var search := LineEdit.new()
var presence := OptionButton.new()
var mode := OptionButton.new()
var pending := CheckBox.new()
var table: Tree
var count: Label
var next_page: Button
## A Stable ID, or empty.
var chosen := ""

var _previous_page: Button
var _page := 0
var _rows: Array = []


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	var bar := HBoxContainer.new()
	add_child(bar)
	search.placeholder_text = "Level, path, region or id"
	search.clear_button_enabled = true
	search.size_flags_horizontal = SIZE_EXPAND_FILL
	search.text_changed.connect(_turn_to.bind(0).unbind(1))
	bar.add_child(search)
	_add_filter(bar, presence, PRESENCES)
	_add_filter(bar, mode, ["Any mode"] + MODES)
	pending.text = "Pending"
	pending.tooltip_text = "Only actors that a reset selected while their level was away"
	pending.toggled.connect(_turn_to.bind(0).unbind(1))
	bar.add_child(pending)

	table = Look.table(self, COLUMNS, [1, 1, 1, 1, 1])
	# The last column wraps. The others are as wide as their texts, and the table scrolls if need be.
	for column in POLICY_COLUMN:
		table.set_column_clip_content(column, false)
		table.set_column_expand(column, false)
	table.set_column_custom_minimum_width(POLICY_COLUMN, Look.scaled(200))
	table.hide_folding = true
	table.item_selected.connect(_on_selected)

	var foot := HBoxContainer.new()
	add_child(foot)
	count = Look.label(foot, "Run the project to see its actors.")
	count.size_flags_horizontal = SIZE_EXPAND_FILL
	count.clip_text = true
	_previous_page = Look.icon_button(foot, &"Back", "Previous page", _turn_by.bind(-1))
	next_page = Look.icon_button(foot, &"Forward", "Next page", _turn_by.bind(1))
	_allow_turning(false, false)
	theme_changed.connect(_apply_theme)


func question() -> Dictionary:
	return {
		"search": search.text,
		"presence": presence.selected if presence.selected > 0 else -1,
		"mode": mode.selected - 1,
		"pending": pending.button_pressed,
		"page": _page,
		"page_size": PAGE_SIZE,
	}


func show_page(state: Dictionary) -> void:
	# The game answers with its last page if the one asked for is gone.
	_page = state.page
	var first: int = _page * PAGE_SIZE
	var last: int = first + state.records.size()
	count.text = Tools.counted(state.total, "record")
	if state.matching < state.total:
		count.text = "%d of %s" % [state.matching, count.text]
	if state.matching > PAGE_SIZE:
		count.text += ", showing %d to %d" % [first + 1, last]
	_allow_turning(_page > 0, last < state.matching)
	if state.records != _rows:
		_rows = state.records
		_fill()


func show_stopped() -> void:
	count.text = "The game has stopped."
	_allow_turning(false, false)


func _apply_theme() -> void:
	search.right_icon = Look.icon(&"Search")
	_fill()


func _add_filter(bar: Control, filter: OptionButton, titles: Array) -> void:
	for title: String in titles:
		filter.add_item(title)
	filter.item_selected.connect(_turn_to.bind(0).unbind(1))
	bar.add_child(filter)


func _allow_turning(back: bool, forward: bool) -> void:
	_previous_page.disabled = not back
	next_page.disabled = not forward
	_previous_page.visible = back or forward
	next_page.visible = back or forward


func _turn_by(pages: int) -> void:
	_turn_to(maxi(_page + pages, 0))


func _turn_to(page: int) -> void:
	_page = page
	question_changed.emit()


## Reuses the rows, which keeps the scroll position.
func _fill() -> void:
	var root := table.get_root()
	while root.get_child_count() > _rows.size():
		root.get_child(-1).free()
	while root.get_child_count() < _rows.size():
		var item := root.create_child()
		for column in COLUMNS.size():
			item.set_text_overrun_behavior(column, TextServer.OVERRUN_NO_TRIMMING)
		item.set_autowrap_mode(POLICY_COLUMN, TextServer.AUTOWRAP_WORD_SMART)
	table.set_block_signals(true)
	table.deselect_all()
	for index in _rows.size():
		_fill_row(root.get_child(index), _rows[index])
	table.set_block_signals(false)


func _fill_row(item: TreeItem, record: Dictionary) -> void:
	var facts := PackedStringArray([PRESENCES[record.presence]])
	if record.destroyed and record.presence != WsrfSubsystem.PRESENCE_DESTROYED:
		facts.append("destroyed")
	if record.consumed:
		facts.append("consumed")
	if record.pending_restore:
		facts.insert(0, "Pending restore")
	var policy := MODES[record.persistence_mode]
	if IMPLICIT in record.triggers:
		policy = "Only saved: it has no state node"
	elif not record.triggers.is_empty():
		policy += ": " + _tags(record.triggers)

	item.set_metadata(0, record.stable_id)
	item.set_text(0, record.level)
	item.set_text(1, record.path)
	item.set_text(2, ", ".join(facts))
	item.set_custom_color(2, Look.color(_color_of(record)))
	item.set_text(3, _tags(record.regions))
	item.set_text(POLICY_COLUMN, policy)
	item.set_tooltip_text(POLICY_COLUMN, policy + "\n" + "\n".join(record.choices))
	if record.stable_id == chosen:
		item.select(0)


func _color_of(record: Dictionary) -> StringName:
	if record.pending_restore:
		return &"warning_color"
	if record.destroyed or record.presence == WsrfSubsystem.PRESENCE_DESTROYED:
		return &"error_color"
	if record.presence == WsrfSubsystem.PRESENCE_LOADED:
		return &"success_color"
	return &"font_color"


func _tags(tags: PackedStringArray) -> String:
	return ", ".join(Array(tags).map(Tools.short_tag))


func _on_selected() -> void:
	chosen = table.get_selected().get_metadata(0)
	actor_chosen.emit()
