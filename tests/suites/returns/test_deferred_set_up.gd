extends "fixtures/game_test.gd"
## A set-up that starts a state machine by a deferred call does not undo what a load has written.


func test_an_actor_that_a_load_spawns_stays_in_its_state() -> void:
	await check_each_way("hive", _spawn_a_drone, _check_the_drone, LOADS)


func test_an_actor_that_was_dead_on_arrival_is_revived_in_its_state() -> void:
	await start("hive")
	at("Worker").state = "carrying"
	var alive := world.export_persistent_snapshot(true)
	await kill(["Worker"])
	await leave_and_return("hive")
	await world.import_persistent_snapshot(alive).wait()
	await frames()
	check_eq([at("Worker").state, at("Worker").starts], ["carrying", 1])
	await rest_cleanly()
	check_eq([at("Worker").state, at("Worker").starts], ["seeking", 1])


func _spawn_a_drone() -> void:
	level.add_child(build("drone"))
	await frames()
	at("Drone").state = "carrying"


func _check_the_drone(way: String) -> void:
	check_eq([at("Drone").state, at("Drone").starts], ["carrying", 1], way)
