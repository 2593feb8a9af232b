@abstract
extends Node
## Plays the demo through its own input actions, checks the world, and exits with the verdict.

const DemoBloodstain := preload("res://wsrf_demo/actors/bloodstain.gd")
const DemoDoor := preload("res://wsrf_demo/actors/door.gd")
const DemoEnemy := preload("res://wsrf_demo/actors/enemy.gd")
const DemoGame := preload("res://wsrf_demo/game/game.gd")
const DemoLever := preload("res://wsrf_demo/actors/lever.gd")
const DemoLift := preload("res://wsrf_demo/actors/lift.gd")
const DemoNest := preload("res://wsrf_demo/actors/nest.gd")
const DemoPlayer := preload("res://wsrf_demo/actors/player.gd")
const DemoProgress := preload("res://wsrf_demo/game/progress.gd")
const DemoShortcutGate := preload("res://wsrf_demo/actors/shortcut_gate.gd")

const ProblemCounter := preload("res://tour/problem_counter.gd")
const TIME_LIMIT_SECONDS := 120.0
const CRATES: Array[String] = ["Crates/Crate1", "Crates/Crate2", "Crates/Crate3"]
const BY_THE_BONFIRE := Vector3(1.2, 0.0, 3.6)
const ON_THE_STAIRS := Vector3(-10.5, -0.4, -0.5)
const PLACE_OF_DEATH := Vector3(2.5, 0.0, 5.0)
const CELLAR := "CellarStreamer/Cellar/"
## Where the first tour notes the numbers that the second one must find in the save.
const NOTES_PATH := "user://tour.json"

## The report of the latest reset or import.
var report: WsrfResetReport

var _problems := ProblemCounter.new()
var _checks := 0
var _failures := 0


func _ready() -> void:
	OS.add_logger(_problems)
	WorldStateSubsystem.world_reset_completed.connect(_on_reset_completed)
	WorldStateSubsystem.snapshot_imported.connect(_on_report)
	get_tree().create_timer(TIME_LIMIT_SECONDS).timeout.connect(_on_time_up)
	await wait(0.2)
	get_tree().change_scene_to_file(DemoGame.TITLE)
	await wait(0.2)
	# The player's own saves stay as they are, and the title screen has to look again.
	DemoGame.find().menu.folder = "user://tour"
	get_tree().reload_current_scene()
	await wait(0.2)
	# The engine cannot see that a subclass makes this a coroutine.
	@warning_ignore("redundant_await")
	await _play()
	_finish()


## The tour's steps.
@abstract func _play() -> void


## Prints whether [param claim] holds, and fails the tour if it does not.
func check(holds: bool, claim: String) -> void:
	_checks += 1
	_failures += 0 if holds else 1
	print("  ok    " if holds else "  FAIL  ", claim)


## The node at [param path] in the current level, or [code]null[/code].
func find(path: String) -> Node:
	return get_tree().current_scene.get_node_or_null(path)


## How many of [param paths] lead to a node.
func count(paths: Array[String]) -> int:
	return paths.filter(func(path: String) -> bool: return find(path) != null).size()


## The members of [param group].
func members(group: StringName) -> Array[Node]:
	return get_tree().get_nodes_in_group(group)


## Whether the actor at [param path] has been consumed.
func is_consumed(path: String) -> bool:
	var state: WsrfStateNode = find(path + "/WsrfStateNode")
	return state.is_consumed()


## Lets [param seconds] of physics pass, however slow the machine is.
func wait(seconds: float) -> void:
	for tick: int in ceili(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame
	await get_tree().process_frame


## Taps the key of [param action].
func press(action: StringName) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = is_down
		Input.parse_input_event(event)
	Input.flush_buffered_events()
	await wait(0.3)


## Taps [param key], for what listens to no input action.
func tap(key: Key) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.physical_keycode = key
		event.pressed = is_down
		Input.parse_input_event(event)
	Input.flush_buffered_events()
	await wait(0.3)


## The control of the open save menu that has this unique name.
func in_menu(unique_name: String) -> Control:
	return DemoGame.find().menu.get_node("WsrfSaveScreen/%" + unique_name)


## The button with this name, in the save menu's row for [param save_name].
func menu_button(save_name: String, button: String) -> Button:
	for row: Node in in_menu("Rows").get_children():
		if row.get(&"path") == DemoGame.find().menu.path_of(save_name):
			return row.get_node("%" + button)
	return null


## Whether there is a file for [param save_name].
func has_save(save_name: String) -> bool:
	return FileAccess.file_exists(DemoGame.find().menu.path_of(save_name))


## The title of the panel that shows the last report.
func report_title() -> String:
	var title: Label = DemoGame.find().get_node(^"Hud/Screen/ReportPanel/%Title")
	return title.text


## Clicks [param button].
func click(button: Button) -> void:
	button.pressed.emit()
	await wait(0.3)


## Waits until [param holds] returns [code]true[/code], as for a file that another thread writes.
func wait_until(holds: Callable) -> void:
	while not holds.call():
		OS.delay_msec(5)
		await get_tree().process_frame


## Holds the key of [param action] for [param seconds].
func walk(action: StringName, seconds: float) -> void:
	Input.action_press(action)
	await wait(seconds)
	Input.action_release(action)


## Puts the hero at [param place], a [Vector3] or, in the painting, a [Vector2].
func go(place: Variant) -> void:
	find("Player").set(&"global_position", place)
	await wait(0.1)


## Puts the hero just in front of the node at [param path].
func approach(path: String) -> void:
	var target: Node3D = find(path)
	await go(target.global_position + Vector3.BACK)


## Walks up to the node at [param path] and uses it.
func use(path: String) -> void:
	await approach(path)
	await press(&"use")


## Attacks the node at [param path] until it is gone.
func destroy(path: String) -> void:
	var swings := 0
	while find(path) and swings < 6:
		await approach(path)
		await press(&"attack")
		swings += 1
	check(swings > 0 and not find(path), "%s is freed" % path.get_file())


## Kills [param number] of the nest's rats, one after another.
func kill_nest_rats(number: int) -> void:
	for kill: int in number:
		var rat: DemoEnemy = members(&"nest_rat").front()
		for hit: int in rat.health:
			rat.take_hit()
		await wait(0.1)


## Whether the nest is at [param wave], and both it and the level have [param rats] rats.
func has_wave(wave: int, rats: int) -> bool:
	var nest: DemoNest = find("Enemies/Nest")
	return nest.wave == wave and nest.alive == rats and members(&"nest_rat").size() == rats


## Walks the hero into the puddle.
func step_in_the_slime() -> void:
	await approach("Slime")
	await walk(&"move_up", 0.2)
	check(is_slowed(), "the slime slows the player")


## Whether the hero has the status effect.
func is_slowed() -> bool:
	var player: DemoPlayer = find("Player")
	var has_effect := player.has_node(^"Slowed")
	var speed := DemoPlayer.SPEED / 2.0 if has_effect else DemoPlayer.SPEED
	check(player.speed == speed, "the player's speed agrees with its status")
	return has_effect


## Whether the lift stands at its upper stop.
func is_lift_up() -> bool:
	var lift: DemoLift = find("Lift")
	return lift.is_up and not lift.is_moving and is_equal_approx(lift.position.y, DemoLift.HEIGHT)


## Rests at the hall's bonfire.
func rest() -> void:
	await go(BY_THE_BONFIRE)
	await press(&"rest")


func _on_reset_completed(_request: WsrfResetRequest, result: WsrfResetReport) -> void:
	_on_report(result)


func _on_report(result: WsrfResetReport) -> void:
	report = result
	print("  ", result)
	check(result.was_successful() and result.warnings.is_empty(), "the report is clean")


func _on_time_up() -> void:
	check(false, "the tour ends within %d seconds" % TIME_LIMIT_SECONDS)
	_finish()


func _finish() -> void:
	OS.remove_logger(_problems)
	check(_problems.count == 0, "the log has no error or warning")
	print("Tour: %d checks passed, %d failed" % [_checks - _failures, _failures])
	DemoGame.find().quit(1 if _failures else 0)
