extends Node
## The game's flow: resting, dying, travelling, saving, loading and starting over.

## Something happened that the player should read about.
signal announced(text: String)
## A new game has begun.
signal started_over
## The game has gone back in memory. [param way] is "Undo" or "Checkpoint".
signal went_back(way: String)

const DemoBloodstain := preload("../actors/bloodstain.gd")
const DemoGame := preload("game.gd")
const DemoProgress := preload("progress.gd")

const BLOODSTAIN := "res://wsrf_demo/actors/bloodstain.tscn"
const TITLE := "res://wsrf_demo/ui/title.tscn"
const FIRST_LEVEL := "res://wsrf_demo/levels/hall.tscn"
const AUTOSAVE := "autosave"
const QUICK_SAVE := "quick_save"

## The addon's save menu, which opens with Escape. It also makes the other saves.
@onready var menu: WsrfSaveMenu = $SaveMenu


func _ready() -> void:
	get_tree().auto_accept_quit = false
	WorldStateSubsystem.snapshot_imported.connect(announce.bind("Loaded.").unbind(1))


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST:
		if is_in_level():
			# Quitting finishes a save that is under way.
			menu.save(AUTOSAVE)
		quit()


func _unhandled_input(event: InputEvent) -> void:
	if not is_in_level():
		return
	if event.is_action_pressed(&"save_game"):
		save_game()
	elif event.is_action_pressed(&"load_game"):
		load_game()
	elif event.is_action_pressed(&"new_game"):
		new_game()
	elif event.is_action_pressed(&"go_to_title"):
		go_to_title()
	elif event.is_action_pressed(&"rest"):
		# A fire within reach would have taken the key first.
		announce("Stand by the fire to rest.")


## Stands in for the name of an autoload.
static func find() -> DemoGame:
	return (Engine.get_main_loop() as SceneTree).root.get_node(^"WsrfDemo")


## Whether a level is being played, and not the title screen.
func is_in_level() -> bool:
	var scene := get_tree().current_scene
	return scene != null and scene.scene_file_path != TITLE


## Shows [param text] to the player.
func announce(text: String) -> void:
	announced.emit(text)


## Tells the player that the import which has just ended was not a load.
func announce_going_back(way: String, text: String) -> void:
	went_back.emit(way)
	announce(text)


## Resets [param region] and the regions below it, whether they are loaded or not.
func rest(region: String) -> void:
	WorldStateSubsystem.reset_world_region(region, WsrfTags.REST)
	announce("You rest. What was lost returns.")
	_autosave()


## Leaves the player's coins at [param place], then resets all that answers to a death.
func die(place: Vector3) -> void:
	get_tree().call_group(&"bloodstain", &"queue_free")
	var stain: DemoBloodstain = (load(BLOODSTAIN) as PackedScene).instantiate()
	stain.position = place
	stain.coins = DemoProgress.find().coins
	get_tree().current_scene.add_child(stain)
	DemoProgress.find().coins = 0
	WorldStateSubsystem.reset_world(WsrfTags.PLAYER_DEATH)
	announce("You died. Your coins lie where you fell.")


## Goes to another level. The one left behind is remembered as it is.
func travel(level: String) -> void:
	if level != get_tree().current_scene.scene_file_path:
		get_tree().change_scene_to_file(level)
		await get_tree().scene_changed
		_autosave()


## Continues from the newest save, whether the player or the game made it.
func continue_newest() -> void:
	succeeds(WorldStateSubsystem.continue_game(WorldStateSubsystem.list_saves(menu.folder)[0]))


## Writes the quick-save. The game goes on meanwhile.
func save_game() -> void:
	if await _save(QUICK_SAVE):
		announce("Saved.")


## Brings every level, loaded or not, to the state in the quick-save.
func load_game() -> void:
	if FileAccess.file_exists(menu.path_of(QUICK_SAVE)):
		succeeds(WorldStateSubsystem.continue_game(menu.path_of(QUICK_SAVE)))
	else:
		announce("There is no quick-save yet.")


## Forgets all progress. The save files stay.
func new_game() -> void:
	if await succeeds(WorldStateSubsystem.clear_session()):
		travel(FIRST_LEVEL)
		announce("A new game begins.")
		started_over.emit()


## Saves, and then shows the title screen.
func go_to_title() -> void:
	if await _save(AUTOSAVE):
		announce("")
		get_tree().change_scene_to_file(TITLE)


## Ends the game, after the mixer has let go of its sounds: Godot reports playing ones as leaks.
func quit(exit_code: int = 0) -> void:
	set_process_unhandled_input(false)
	get_tree().unload_current_scene()
	# The mixer runs by the clock, which a timer does not follow under --fixed-fps.
	for frame: int in 5:
		OS.delay_msec(100)
		await get_tree().process_frame
	get_tree().quit(exit_code)


## Waits for [param report], and shows its errors if it has failed.
func succeeds(report: WsrfResetReport) -> bool:
	await report.wait()
	if not report.was_successful():
		announce("\n".join(report.errors))
	return report.was_successful()


func _on_saving(options: WsrfSaveOptions) -> void:
	options.info = {
		"title": "%s, %d coins" % [get_tree().current_scene.name, DemoProgress.find().coins]
	}


func _autosave() -> void:
	# The thumbnail is of the last frame, so the level must have been drawn as it is now.
	for frame: int in 4:
		await get_tree().process_frame
	if is_in_level():
		_save(AUTOSAVE)


func _save(save_name: String) -> bool:
	var report: WsrfSaveReport = await menu.save(save_name).wait()
	if report.error != OK:
		announce("Could not save: %s." % error_string(report.error))
	return report.error == OK
