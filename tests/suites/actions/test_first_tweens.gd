extends "fixtures/wait_test.gd"
## A tween with an end that `_ready` begins does its work once, whenever a state is taken.

const RISER := preload("fixtures/riser.tscn")
const RISING := {"habit": "rise_slowly"}


func test_a_load_goes_on_from_the_saved_time() -> void:
	await open({"One": {"habit": "rise_for_long"}})
	await seconds(10.0)
	var save := snapshot()
	for wait in [1.0, 50.0]:
		await seconds(wait)
		load_snapshot(save)
		await seconds(5.0)
		check_near(actor().charge, 3.0, 0.02, "loaded %s s later" % wait)
	await seconds(30.0)
	_check_risen(actor())


func test_a_save_from_any_moment_ends_where_the_game_did() -> void:
	await open({"One": RISING})
	var saves := []
	for wait in [0.5, 2.5, 2.0]:
		await seconds(wait)
		saves.append(snapshot())
	for save: PackedByteArray in saves:
		for is_killed in [false, true]:
			if is_killed:
				actor().free()
			load_snapshot(save)
			await seconds(4.5)
			_check_risen(actor())
	rest()
	await seconds(4.5)
	_check_risen(actor())


func test_a_captured_baseline_does_not_rise_again_in_a_respawn() -> void:
	await open({"One": RISING})
	await seconds(4.5)
	actor().get_node("WsrfStateNode").capture_baseline()
	actor().free()
	rest()
	await seconds(4.5)
	_check_risen(actor())


func test_a_spawned_actor_rises_once_however_often_it_is_loaded() -> void:
	await open({})
	await frames()
	var spawned := RISER.instantiate()
	spawned.name = "Spawned"
	spawned.position.x = 7.0
	level.add_child(spawned)
	for wait in [1.0, 2.0, 2.0, 1.0, 1.0]:
		await seconds(wait)
		var save := snapshot()
		actor("Spawned").free()
		load_snapshot(save)
	await frames()
	_check_risen(actor("Spawned"), 7.0)


func test_a_platform_that_is_synced_to_physics_stays_where_its_set_up_took_it() -> void:
	for body: String in ["AnimatableBody2D", "AnimatableBody3D"]:
		for habit in ["rise_slowly", "jump_later"]:
			level = make_level()
			var platform := make_actor(level, "One", ClassDB.instantiate(body))
			platform.set_script(Worker)
			platform.habit = habit
			await enter(level)
			await seconds(4.5)
			check_near(actor().position.x, 100.0, 0.001, "%s, in play" % [[body, habit]])
			actor().position.x = 5.0
			await physics_frames(3)
			check_eq(rest().restored, 1)
			await physics_frames(3)
			check_near(actor().position.x, 100.0, 0.001, "%s, after a rest" % [[body, habit]])
			level.free()


func _check_risen(worker: Node, start := 0.0) -> void:
	check_near(worker.charge, 4.0, 0.001, "charge")
	check_near(worker.position.x, start + 100.0, 0.001, "place")
