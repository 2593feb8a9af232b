extends "fixtures/whole_test.gd"
## An area whose script writes only to others, in a game that is loaded whole.

const INSIDE := 0.0
const OUTSIDE := 100.0


func test_a_load_announces_no_entry_or_exit_that_the_save_has_or_undoes() -> void:
	for loading: Callable in [load_game, continue_game]:
		for saved_at: float in [INSIDE, OUTSIDE]:
			await start("bridge")
			var empty: int = score.count
			await _walk_to(saved_at)
			await save_game()
			await _walk_to(OUTSIDE - saved_at)
			await loading.call()
			await physics_frames(5)
			var way := "%s at %d" % [loading.get_method(), saved_at]
			check_eq(score.count - empty, int(saved_at == INSIDE), way)
			await _walk_to(OUTSIDE - saved_at)
			check_eq(score.count - empty, int(saved_at == OUTSIDE), way + ", then walking on")
			await start_over()


func test_an_area_that_an_action_ends_by_switching_on_is_heard_again_after_a_load() -> void:
	for loading: Callable in [load_game, continue_game]:
		# The save waits for the short one, and finishes the long one.
		for seconds: float in [0.3, 4.0]:
			await start("trap")
			await physics_frames(5)
			level.blink(seconds)
			await physics_frames(5)
			var again := [level.entries + 1, level.exits + 1]
			await save_game()
			await physics_frames(5)
			check_eq([level.entries, level.exits], again, "in the game that goes on")
			await loading.call()
			await physics_frames(5)
			var way := "%s after %s seconds" % [loading.get_method(), seconds]
			check_eq([level.entries, level.exits], again, way)
			await start_over()


func _walk_to(x: float) -> void:
	at("Visitor").position.x = x
	await physics_frames(5)
