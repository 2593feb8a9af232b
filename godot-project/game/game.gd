extends Node
## The game's flow: resting, dying, travelling, saving, loading and starting over.

## Something happened that the player should read about.
signal announced(text: String)

const BLOODSTAIN := preload("res://actors/bloodstain.tscn")

## The file that [method save_game] writes and [method load_game] reads.
var save_path := "user://demo.save"


func _ready() -> void:
	get_tree().auto_accept_quit = false


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST:
		quit()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"save_game"):
		save_game()
	elif event.is_action_pressed(&"load_game"):
		load_game()
	elif event.is_action_pressed(&"new_game"):
		new_game()
	elif event.is_action_pressed(&"quit"):
		quit()
	elif event.is_action_pressed(&"rest"):
		# A fire within reach would have taken the key first.
		announce("Stand by the fire to rest.")


## Shows [param text] to the player.
func announce(text: String) -> void:
	announced.emit(text)


## Resets [param region] and the regions below it, whether they are loaded or not.
func rest(region: String) -> void:
	WorldStateSubsystem.reset_world_region(region, WsrfTags.REST)
	announce("You rest. What was lost returns.")


## Leaves the player's coins at [param place], then resets all that answers to a death.
func die(place: Vector3) -> void:
	get_tree().call_group(&"bloodstain", &"queue_free")
	var stain: Bloodstain = BLOODSTAIN.instantiate()
	stain.position = place
	stain.coins = Progress.coins
	get_tree().current_scene.add_child(stain)
	Progress.coins = 0
	WorldStateSubsystem.reset_world(WsrfTags.PLAYER_DEATH)
	announce("You died. Your coins lie where you fell.")


## Goes to another level. The one left behind is remembered as it is.
func travel(level: String) -> void:
	if level != get_tree().current_scene.scene_file_path:
		get_tree().change_scene_to_file(level)


## Writes a quick-save. Without [code]true[/code], it would hold only what a rest leaves alone.
func save_game() -> void:
	Progress.level = get_tree().current_scene.scene_file_path
	var error := WorldStateSubsystem.save_to_file(save_path, true)
	announce("Saved." if error == OK else "Could not save: %s." % error_string(error))


## Brings every level, loaded or not, to the state in the save.
func load_game() -> void:
	if FileAccess.file_exists(save_path):
		_resume(WorldStateSubsystem.load_from_file(save_path), "Loaded.")
	else:
		announce("There is no save yet.")


## Forgets all progress. The save file stays.
func new_game() -> void:
	_resume(WorldStateSubsystem.clear_session(), "A new game begins.")


## Ends the game, after the mixer has let go of its sounds: Godot reports playing ones as leaks.
func quit(exit_code: int = 0) -> void:
	set_process_unhandled_input(false)
	get_tree().unload_current_scene()
	# The mixer runs by the clock, which a timer does not follow under --fixed-fps.
	for frame: int in 5:
		OS.delay_msec(100)
		await get_tree().process_frame
	get_tree().quit(exit_code)


func _resume(report: WsrfResetReport, greeting: String) -> void:
	if report.is_pending():
		await report.completed
	if report.was_executed:
		travel(Progress.level)
	announce(greeting if report.was_successful() else "\n".join(report.errors))
