extends "../measure.gd"
## Each time includes the next frame, in which replaced nodes are freed and baselines are taken.

const Enemy := preload("../enemy/enemy.gd")
const ROUNDS := 5
const REST := "resting, every one replaced"
const QUIET_REST := "resting, none touched"
const RELOAD := "freeing and loading the level"
const PLAIN_RELOAD := "the same, with no state nodes"


func run(actors: int) -> void:
	var count := roundi(actors / 20.0)
	table.heading("%d enemies of twenty nodes, with the enemy preset" % count)
	PhysicsServer3D.set_active(false)
	var replaced := 0
	for turn in ROUNDS:
		var level := await open(count, Workshop.ENEMY, Workshop.ENEMY)
		replaced = (await time(QUIET_REST, count, _rest)).respawned
		_hit_all(level)
		test.check_eq((await time(REST, count, _rest)).respawned, count, "replaced")
		test.check_eq(level.actors().filter(_is_calm).size(), count, "calm after the rest")
		await _time_reload(RELOAD, level)
		await _time_reload(PLAIN_RELOAD, await open(count, Workshop.PLAIN, Workshop.ENEMY))
	PhysicsServer3D.set_active(true)
	show([REST, QUIET_REST, RELOAD, PLAIN_RELOAD])
	table.figure("replaced although untouched", replaced, "actors")
	table.at_least("resting against reloading", ratio(RELOAD, REST), "times faster", 1)
	table.figure("against reloading with no state nodes", ratio(PLAIN_RELOAD, REST), "times faster")


func _rest() -> WsrfResetReport:
	var report := test.rest()
	await test.frames()
	return report


func _time_reload(label: String, level: Level) -> void:
	_hit_all(level)
	var reload := func() -> void:
		level.discard()
		await _enter_and_wait(level)
	await time(label, level.count, reload)
	test.check_eq(level.actors().filter(_is_calm).size(), level.count, "calm after " + label)
	level.discard()
	await test.frames()


func _hit_all(level: Level) -> void:
	for enemy: Enemy in level.actors():
		enemy.take_hit(10)


func _is_calm(enemy: Enemy) -> bool:
	var is_idle: bool = enemy.machine.current.name == &"Idle" and enemy.animation.is_playing()
	return is_idle and enemy.health == Enemy.FULL_HEALTH
