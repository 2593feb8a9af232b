extends PanelContainer
## Shows the phases of the last reset and its report, from the subsystem's signals alone.

const DemoGame := preload("../game/game.gd")

const DIM := Color(1.0, 1.0, 1.0, 0.4)

var _phase_began_usec := 0

@onready var _title: Label = %Title
@onready var _phases: Control = %Phases
@onready var _counts: Control = %Counts
@onready var _outcome: Label = %Outcome


func _ready() -> void:
	WorldStateSubsystem.reset_phase_started.connect(_on_phase_started)
	WorldStateSubsystem.reset_phase_completed.connect(_on_phase_completed)
	WorldStateSubsystem.world_reset_completed.connect(_on_reset_completed)
	WorldStateSubsystem.snapshot_imported.connect(_on_snapshot_imported)
	# A new game, an undo and a checkpoint are imports too, so the game names them.
	DemoGame.find().started_over.connect(_title.set_text.bind("New game"))
	DemoGame.find().went_back.connect(_title.set_text)
	_clear(_phases)
	_clear(_counts)


func _on_phase_started(_phase: int, _request: WsrfResetRequest) -> void:
	_phase_began_usec = Time.get_ticks_usec()


func _on_phase_completed(phase: int, _request: WsrfResetRequest) -> void:
	var msec := (Time.get_ticks_usec() - _phase_began_usec) / 1000.0
	var row := _phases.get_child(phase - WsrfSubsystem.PHASE_PREPARING)
	_fill(row, "%.2f ms" % msec, true)


func _on_reset_completed(request: WsrfResetRequest, report: WsrfResetReport) -> void:
	var reason := request.reason.trim_prefix("WSRF.Reset.").capitalize()
	_title.text = "%s · %s" % [reason, request.region if request.region else "world"]
	_show_report(report)


func _on_snapshot_imported(report: WsrfResetReport) -> void:
	_title.text = "Load"
	_clear(_phases)
	_show_report(report)


func _show_report(report: WsrfResetReport) -> void:
	# Each row is named after the count that it shows.
	for row: Node in _counts.get_children():
		var count: int = report.get(row.name.to_snake_case())
		_fill(row, str(count), count > 0)
	var summary := "%d scheduled, in %.2f ms" % [report.scheduled, report.duration_ms]
	_outcome.text = "\n".join(PackedStringArray([summary]) + report.errors + report.warnings)


func _clear(rows: Control) -> void:
	for row: Node in rows.get_children():
		_fill(row, "–", false)


func _fill(row: Control, text: String, is_lit: bool) -> void:
	var value: Label = row.get_node(^"Value")
	value.text = text
	row.modulate = Color.WHITE if is_lit else DIM
