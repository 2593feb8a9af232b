extends "../capture/fixtures/actor_test.gd"
## Warnings of what play has started, and a return or a load does not start again. A warning that
## the suite does not expect fails it.

const EDITOR_BINARY_ONLY := true
const Starter := preload("fixtures/starter.gd")
const WARNINGS := {
	"listen": "play has connected it to WorldStateSubsystem.level_restored, and ",
	"cool_down": "play has connected it to create_timer().timeout, and ",
	"spin": "play has started an endless tween on it, and ",
}


func test_a_save_warns() -> void:
	await _start_all("Saved", "the save does not have it")
	WorldStateSubsystem.export_persistent_snapshot()
	await seconds(0.3)


func test_a_departure_warns() -> void:
	await _start_all("Left", "it is lost as the actor leaves")
	level.free()
	await seconds(0.3)


func test_nothing_is_lost_if_ready_starts_it_or_the_actor_returns_at_its_baseline() -> void:
	for method: String in WARNINGS:
		var starter := Starter.new()
		starter.habit = method
		place(starter, "Ready_" + method, "persistent")
		place(Starter.new(), "Enemy_" + method, "enemy")
	await begin()
	for method: String in WARNINGS:
		at("Enemy_" + method).call(method)
	check(not WorldStateSubsystem.export_persistent_snapshot(true).is_empty())
	level.free()
	await seconds(0.3)


func _start_all(prefix: String, loss: String) -> void:
	for method: String in WARNINGS:
		place(Starter.new(), prefix + method, "persistent")
	await begin()
	await frames()
	for method: String in WARNINGS:
		at(prefix + method).call(method)
		expect_warning('"%s%s": %s%s' % [prefix, method, WARNINGS[method], loss])
