extends RefCounted
## Each trial prepares a level, times one operation on it, and checks what that did.
##
## A level stays loaded from one trial to the next, which keeps loading out of a profile.

const Arena := preload("arena.gd")
const Scenes := preload("scenes.gd")
const Stopwatch := preload("stopwatch.gd")

var _test: WsrfTest
var _stopwatch: Stopwatch
var _world: WsrfSubsystem = WorldStateSubsystem
var _plain: Arena
var _restoring: Arena
var _replacing: Arena
## Only one level is in the tree at a time, so that no trial pays for another level.
var _arena: Arena
var _container := ""


func _init(test: WsrfTest, stopwatch: Stopwatch, dimensions: int, count: int) -> void:
	_test = test
	_stopwatch = stopwatch
	var if_incomplete := _policy(WsrfResetPolicy.RECREATE_IF_INCOMPLETE)
	var if_changed := _policy(WsrfResetPolicy.RECREATE_IF_CHANGED)
	_plain = Arena.new(Scenes.new(dimensions, count, null))
	_restoring = Arena.new(Scenes.new(dimensions, count, if_incomplete))
	_replacing = Arena.new(Scenes.new(dimensions, count, if_changed))


func rest() -> Stopwatch.Timing:
	await _play(_restoring)
	var timing := await _time("a rest in place", _test.rest, _arena.fresh())
	_check_report(timing.result, _arena.count, 0)
	return timing


func replace() -> Stopwatch.Timing:
	await _play(_replacing)
	var timing := await _time("a rest that replaces", _test.rest, _arena.fresh())
	_check_report(timing.result, 0, _arena.count)
	return timing


func plain_reload() -> Stopwatch.Timing:
	await _play(_plain)
	return await _time("a reload", _arena.reload, _arena.fresh())


func respawn() -> Stopwatch.Timing:
	await _play_and_kill(_restoring)
	var timing := await _time("respawning", _test.rest, _arena.fresh())
	_check_report(timing.result, 0, _arena.count)
	return timing


func plain_spawn() -> Stopwatch.Timing:
	await _play_and_kill(_plain)
	return await _time("spawning", _arena.spawn_all, _arena.fresh())


func kill() -> Stopwatch.Timing:
	return await _time_killing(_restoring)


func plain_kill() -> Stopwatch.Timing:
	return await _time_killing(_plain)


func first_load() -> Stopwatch.Timing:
	var timing := await _time_loading(_restoring)
	_test.check_eq(_world.get_actor_ids().size(), _arena.count, "actors registered")
	return timing


func plain_load() -> Stopwatch.Timing:
	return await _time_loading(_plain)


func leave() -> Stopwatch.Timing:
	await _play(_restoring)
	var timing := await _time("leaving", _arena.leave, {})
	_check_enemies("a return after leaving", await _read_after(_arena.enter), timing.before)
	return timing


func plain_leave() -> Stopwatch.Timing:
	await _play(_plain)
	return await _time("leaving", _arena.leave, {})


func come_back() -> Stopwatch.Timing:
	await _play(_restoring)
	var as_left := _arena.read()
	_arena.leave()
	await _test.frames(2)
	return await _time("a return", _arena.enter, as_left)


func snapshot() -> Stopwatch.Timing:
	await _play(_restoring)
	var timing := await _stopwatch.time(_take_snapshot, _arena.read)
	var import_it := _world.import_persistent_snapshot.bind(timing.result)
	_check_enemies("importing the snapshot", await _read_after(import_it), timing.before)
	return timing


func import() -> Stopwatch.Timing:
	await _play(_restoring)
	var as_saved := _arena.read()
	var import_it := _world.import_persistent_snapshot.bind(_take_snapshot())
	await _play(_restoring)
	var timing := await _time("an import", import_it, as_saved)
	_check_report(timing.result, _arena.count, 0)
	return timing


## Frees the level and drops its records, so that the next copy is a first load.
func close() -> void:
	if _arena != null and _arena.is_loaded():
		_arena.leave()
	await _test.frames()
	if _container != "":
		_world.forget_container(_container)
	_container = ""
	_arena = null


func _policy(recreate: int) -> WsrfResetPolicy:
	var policy := WsrfResetPolicy.new()
	policy.recreate = recreate
	policy.on_return = WsrfResetPolicy.RETURN_AS_LEFT
	return policy


func _play(arena: Arena) -> void:
	if arena != _arena or arena.enemies().is_empty():
		await close()
		_arena = arena
		# A game loads a level and returns to it by the same code, and so at the same point of a frame.
		await _stopwatch.processing_ended
		arena.enter()
		await _test.frames()
		_remember_container()
	var before := arena.read()
	await arena.play()
	var after := arena.read()
	# One that turns round can end where it began, so each is judged by its velocity.
	var is_moving := func(enemy): return not enemy.velocity.is_zero_approx()
	_test.check(arena.enemies().all(is_moving) and after != before, "all enemies are moving")
	var is_hurt := func(enemy): return enemy.health < Arena.FULL_HEALTH
	_test.check(after.values().any(is_hurt), "some enemies are hurt")


func _play_and_kill(arena: Arena) -> void:
	await _play(arena)
	arena.kill_all()
	await _test.frames(2)
	_test.check_eq(arena.enemies().size(), 0, "enemies left alive")


func _time_killing(arena: Arena) -> Stopwatch.Timing:
	await _play(arena)
	var timing := await _time("killing", arena.kill_all, {})
	var revive := arena.spawn_all if arena == _plain else _test.rest
	_check_enemies("reviving the killed", await _read_after(revive), arena.fresh())
	return timing


func _time_loading(arena: Arena) -> Stopwatch.Timing:
	await close()
	_arena = arena
	var timing := await _time("a load", arena.enter, arena.fresh())
	_remember_container()
	return timing


func _remember_container() -> void:
	if _arena != _plain:
		_container = _world.get_container_id(_arena.root)


func _take_snapshot() -> PackedByteArray:
	return _world.export_persistent_snapshot(true)


func _time(what: String, work: Callable, expected: Dictionary) -> Stopwatch.Timing:
	var timing := await _stopwatch.time(work, _arena.read)
	_check_enemies(what, timing.after, expected)
	return timing


## Runs `work` untimed, and reads the enemies before they move again.
func _read_after(work: Callable) -> Dictionary:
	await _stopwatch.processing_ended
	work.call()
	await _stopwatch.physics_began
	var found := _arena.read()
	await _test.frames()
	return found


## It stops at the first wrong enemy, since the others are usually wrong in the same way.
func _check_enemies(what: String, found: Dictionary, expected: Dictionary) -> void:
	if not _test.check_eq(found.size(), expected.size(), "enemies after " + what):
		return
	for name: String in expected:
		if found.get(name) != expected[name]:
			_test.check_eq(found.get(name), expected[name], "%s after %s" % [name, what])
			return


func _check_report(report: WsrfResetReport, restored: int, respawned: int) -> void:
	var counts := [report.restored, report.respawned, report.failed]
	_test.check_eq(counts, [restored, respawned, 0], "restored, respawned and failed")
