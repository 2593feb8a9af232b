@tool
extends EditorDebuggerPlugin
## Gives each debugger session a World State tab, and carries its messages.

const StateTab := preload("state_tab.gd")

const PREFIX := "wsrf"

var tabs: Dictionary[int, StateTab] = {}


func _has_capture(capture: String) -> bool:
	return capture == PREFIX


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	var tab := StateTab.new()
	tabs[session_id] = tab
	tab.asked.connect(_send.bind(session_id))
	session.stopped.connect(tab.on_game_stopped)
	session.add_session_tab(tab)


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
		_:
			return false
	return true


func _send(message: String, question: Dictionary, session_id: int) -> void:
	var session := get_session(session_id)
	if session.is_active():
		session.send_message("%s:%s" % [PREFIX, message], [question])
