extends "../capture/fixtures/actor_test.gd"
## Warnings of a connection that play has made, and a return or a load does not make again. A
## warning that the suite does not expect fails it.

const EDITOR_BINARY_ONLY := true
const Starter := preload("fixtures/starter.gd")
const WARNING := '"%s": play has connected it to WorldStateSubsystem.level_restored, and %s'


func test_a_save_warns() -> void:
	await _listen("Saved", "the save does not have it")
	WorldStateSubsystem.export_persistent_snapshot()


func test_a_departure_warns() -> void:
	await _listen("Left", "it is lost as the actor leaves")
	level.free()
	await frames()


func test_nothing_is_lost_if_ready_starts_it_or_the_actor_returns_at_its_baseline() -> void:
	var starter := Starter.new()
	starter.listens_at_once = true
	place(starter, "Ready", "persistent")
	place(Starter.new(), "Enemy", "enemy")
	await begin()
	at("Enemy").listen()
	check(not WorldStateSubsystem.export_persistent_snapshot(true).is_empty())
	level.free()
	await frames()


func _listen(name: String, loss: String) -> void:
	place(Starter.new(), name, "persistent")
	await begin()
	await frames()
	at(name).listen()
	expect_warning(WARNING % [name, loss])
