extends Node3D
## A new user's first scene: break a crate, open a door, rest.

const EDITOR_FOLDERS := ["res://addons/wsrf/editor", "res://addons/wsrf/check"]
const COMMAND_LINE_TOOL := "res://addons/wsrf/cli.gd"
const UNUSED_PRESET := "res://addons/wsrf/presets/chest.tres"
const UNUSED_MENU := "res://addons/wsrf/ui/save_menu.tscn"

var _heard: Array[WsrfResetReport] = []

@onready var _door: Node3D = $Door


func _ready() -> void:
	WorldStateSubsystem.world_reset_completed.connect(_on_world_reset_completed)
	await get_tree().process_frame
	await get_tree().process_frame
	$Crate.queue_free()
	_door.position.y = 3.0
	await get_tree().process_frame

	var report := WorldStateSubsystem.reset_world(WsrfTags.REST)
	print(report)
	_expect(report.was_successful(), "the reset failed")
	_expect(_heard == [report], "the signal did not come once, with the report")
	_expect(_door.position == Vector3.ZERO, "the door is still open")
	_expect(Engine.has_meta(&"provider_was_asked"), "the provider is missing")
	_expect(load(UNUSED_PRESET) is WsrfResetPolicy, "a preset that no scene names is missing")
	_expect(load(UNUSED_MENU) is PackedScene, "the save menu, which no scene names, is missing")
	_expect(get_tree().root.get_child_count() == 2, "the export added autoloads")
	if ResourceLoader.exists("res://unused.tscn"):
		print("unused.tscn is here")
	if OS.has_feature("template"):
		for folder: String in EDITOR_FOLDERS:
			_expect(not DirAccess.dir_exists_absolute(folder), folder + " was exported")
		_expect(not ResourceLoader.exists(COMMAND_LINE_TOOL), COMMAND_LINE_TOOL + " was exported")
	var crate: Node3D = get_node_or_null("Crate")
	if crate and crate.position == Vector3(1, 2, 3):
		print("the crate is back")
	get_tree().quit()


func _on_world_reset_completed(_request: WsrfResetRequest, report: WsrfResetReport) -> void:
	_heard.append(report)


func _expect(holds: bool, otherwise: String) -> void:
	if not holds:
		push_error(otherwise)
