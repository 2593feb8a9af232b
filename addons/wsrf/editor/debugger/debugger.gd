@tool
extends EditorDebuggerPlugin
## Gives each debugger session a page of the World State tab, and carries its messages.
##
## The tab is in the bottom panel. Among the debugger's own it would be behind the scroll arrows,
## and it cannot go before those, because the editor finds them by their numbers.

const Look := preload("../look.gd")
const StateTab := preload("state_tab.gd")

const PREFIX := "wsrf"

var tabs: Dictionary[int, StateTab] = {}
## Whoever adds it to the editor also frees it.
var dock := EditorDock.new()

var _pages := TabContainer.new()


func _init() -> void:
	dock.title = "World State"
	dock.layout_key = "WsrfWorldState"
	dock.default_slot = EditorDock.DOCK_SLOT_BOTTOM
	dock.available_layouts = EditorDock.DOCK_LAYOUT_HORIZONTAL | EditorDock.DOCK_LAYOUT_FLOATING
	_pages.custom_minimum_size.y = Look.scaled(240)
	_pages.add_theme_stylebox_override(&"panel", StyleBoxEmpty.new())
	dock.add_child(_pages)


func _has_capture(capture: String) -> bool:
	return capture == PREFIX


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	var tab := StateTab.new()
	tabs[session_id] = tab
	tab.asked.connect(_send.bind(session_id))
	session.stopped.connect(tab.on_game_stopped)
	tab.name = "Session %d" % (session_id + 1)
	_pages.add_child(tab)
	_pages.tabs_visible = tabs.size() > 1


func _capture(message: String, data: Array, session_id: int) -> bool:
	var tab := tabs[session_id]
	match message.trim_prefix(PREFIX + ":"):
		"ready":
			tab.on_game_ready()
		"gone":
			tab.on_game_stopped()
		"state":
			tab.show_state(data[0])
		"actor":
			tab.actor.show_answer(data[0])
		"saved":
			tab.reports.add_save(data[0])
		_:
			return false
	return true


func _send(message: String, question: Dictionary, session_id: int) -> void:
	var session := get_session(session_id)
	if session.is_active():
		session.send_message("%s:%s" % [PREFIX, message], [question])
