extends WsrfTest
## Play is interrupted at any frame, and each actor ends up as if undisturbed, or at its baseline.
## The fixtures are written as games are, with no thought for WSRF.
## `WSRF_ORACLE_SEEDS=500` in the environment plays more games.

const TIMEOUT := 3600.0
const Portrait := preload("fixtures/portrait.gd")
const Play := preload("fixtures/yard/play.gd")
const YARD := "res://suites/oracle/fixtures/yard/yard.tscn"
const SAVE := "user://interrupted.save"
const USUAL_SEEDS := 5
const MAX_FRAMES := 150
## Longer than any action of the yard.
const CALM_SECONDS := 1.5

## The spawner and its wave are compared as one, under "Camp".
const RESET := ["Brute", "Enemy", "Hero", "Trap", "Coin", "Ghost", "Camp"]
const RESET_WHILE_ALIVE := ["Boss"]
const NEVER_RESET := ["Villager", "Lift", "Key", "Spirit"]
const RETURN_AT_BASELINE := ["Enemy", "Boss", "Ghost"]
## Its await is cut short, which validation must tell.
const NAMED_BY_VALIDATION := ["Spirit"]

## How each game ends when nothing interrupts it, which is the same for all tests.
static var _undisturbed := {}

var _yard: Node
var _plays := []


func test_a_reset_at_any_frame() -> void:
	await _play_games(_reset, RESET, RESET_WHILE_ALIVE)


func test_leaving_and_returning_at_any_frame() -> void:
	await _play_games(_leave_and_return, [], RETURN_AT_BASELINE)


func test_a_save_at_any_frame_and_a_load_in_a_new_game() -> void:
	await _play_games(_save_and_start_again, [], [])


func test_a_save_at_any_frame_and_a_load_in_the_middle_of_later_play() -> void:
	await _play_games(_save_play_on_and_load, [], [])


func test_the_oracle_sees_actions_that_are_half_done() -> void:
	await _start_and_play(1, 60)
	var halfway := _portraits()
	var calm := await _calm_down_and_leave()
	var differs := func(name): return not _differences(halfway[name], calm[name]).is_empty()
	check(calm.keys().filter(differs).size() >= 5)


func _reset() -> void:
	var report := WorldStateSubsystem.reset_world(WsrfTags.PLAYER_DEATH)
	check_eq(Array(report.errors + report.warnings), [])


func _leave_and_return() -> void:
	_yard.queue_free()
	await frames()
	_yard = await load_level(YARD)


func _save_and_start_again() -> void:
	await _save()
	await _leave_for_good()
	await _load()
	_yard = await load_level(YARD)


func _save_play_on_and_load() -> void:
	await _save()
	_plays.append(Play.new(_plays.size()))
	await _plays[-1].run(_yard, 40)
	await _load()


func _save() -> void:
	var options := WsrfSaveOptions.new()
	options.include_resettable = true
	var report := WorldStateSubsystem.save_game(SAVE, options)
	if report.is_pending():
		await report.completed
	check_eq([report.error, Array(report.warnings)], [OK, []])


func _load() -> void:
	var report := WorldStateSubsystem.load_from_file(SAVE)
	if report.is_pending():
		await report.completed
	check_eq(Array(report.errors + report.warnings), [])


## The actors in `restarted` must end at their baselines, and so must those in `restarted_if_alive`
## unless the play has killed them. All others must end as they do when nothing interrupts.
func _play_games(interrupt: Callable, restarted: Array, restarted_if_alive: Array) -> void:
	var baselines := await _play_undisturbed(0, 0)
	for game in maxi(USUAL_SEEDS, int(OS.get_environment("WSRF_ORACLE_SEEDS"))):
		var frame_count := 1 + game * 37 % MAX_FRAMES
		var undisturbed := await _play_undisturbed(game, frame_count)
		var play := await _start_and_play(game, frame_count)
		await interrupt.call()
		var interrupted := await _calm_down_and_leave()
		var complaints := []
		for name: String in interrupted:
			var is_alive: bool = undisturbed[name] != null
			var restarts: bool = name in restarted or (name in restarted_if_alive and is_alive)
			var expected: Portrait = baselines[name] if restarts else undisturbed[name]
			var lines := _differences(interrupted[name], expected)
			if not lines.is_empty() and name not in NAMED_BY_VALIDATION:
				complaints.append("%s: %s" % [name, lines])
		var story := "seed %d, frame %d, after %s" % [game, frame_count, play.moves]
		if not check(complaints.is_empty(), "%s\n%s\n" % [story, "\n".join(complaints)]):
			return


func _play_undisturbed(game: int, frame_count: int) -> Dictionary:
	var key := Vector2i(game, frame_count)
	if key not in _undisturbed:
		await _start_and_play(game, frame_count)
		_undisturbed[key] = await _calm_down_and_leave()
	return _undisturbed[key]


func _start_and_play(game: int, frame_count: int) -> Play:
	_yard = await load_level(YARD)
	var play := Play.new(game)
	_plays.append(play)
	await play.run(_yard, frame_count)
	return play


func _calm_down_and_leave() -> Dictionary:
	await seconds(CALM_SECONDS)
	var portraits := _portraits()
	await _leave_for_good()
	return portraits


func _leave_for_good() -> void:
	var container := WorldStateSubsystem.get_container_id(_yard)
	_yard.queue_free()
	await frames()
	WorldStateSubsystem.forget_container(container)


## Null stands for an actor that is gone.
func _portraits() -> Dictionary:
	_name_the_wave()
	var portraits := {}
	for name: String in RESET + RESET_WHILE_ALIVE + NEVER_RESET:
		portraits[name] = Portrait.new(_yard.get_node(name)) if _yard.has_node(name) else null
		if portraits[name]:
			# It depends on which of the others live.
			portraits[name].facts.erase(".:get_index")
	return portraits


## The names that the engine gives depend on which were free, so the fighters go by their places.
func _name_the_wave() -> void:
	var wave := _yard.get_node("Camp").get_children().filter(func(node): return "health" in node)
	wave.sort_custom(func(first, second): return first.position < second.position)
	for fighter: Node2D in wave:
		fighter.name = "At%d-%d" % [fighter.position.x, fighter.position.y]
		fighter.get_parent().move_child(fighter, -1)


func _differences(actual: Portrait, expected: Portrait) -> Array:
	if actual and expected:
		return actual.differences_from(expected)
	return [] if actual == expected else ["it is there" if actual else "it is gone"]
