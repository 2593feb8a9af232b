extends "res://suites/reset/fixtures/world_test.gd"
## Resets asked for while the physics server is reporting contacts.

const PHYSICS := true

var _reports: Array[WsrfResetReport] = []


func test_reset_from_body_entered_is_queued_and_runs_within_a_frame() -> void:
	await _check_reset_from_contact("3D", SphereShape3D.new())


func test_reset_from_body_entered_in_2d_is_queued_and_runs_within_a_frame() -> void:
	await _check_reset_from_contact("2D", CircleShape2D.new())


func test_requests_from_a_physics_callback_are_not_taken_for_a_loop() -> void:
	var trap := _add_solid("Trap", "Area", "3D", SphereShape3D.new())
	_add_solid("Hero", "CharacterBody", "3D", SphereShape3D.new())
	var flood := func(_body):
		for index in 100:
			_reports.append(rest())
	trap.body_entered.connect(flood, CONNECT_ONE_SHOT)
	await start()
	await physics_frames(5)
	check_eq(_reports.filter(func(report): return report.was_successful()).size(), 100)


func test_reset_from_ordinary_physics_processing_runs_at_once() -> void:
	place("Rat")
	await start()
	await physics_frames(2)
	var report := rest()
	check_counts(report, {"restored": 1})
	check(not report.was_queued)


func test_reset_from_the_body_exited_that_free_fires_ends_within_a_frame() -> void:
	var plate := _add_solid("Plate", "Area", "3D", SphereShape3D.new())
	var hero := _add_solid("Hero", "CharacterBody", "3D", SphereShape3D.new())
	var rat := place("Rat")
	await start()
	await kill(rat)
	await physics_frames(3)
	await frames()
	expect_error("Parent node is busy")
	plate.body_exited.connect(func(_body): _reports.append(rest()), CONNECT_ONE_SHOT)
	hero.free()
	await frames()
	check_counts(_reports[0], {"respawned": 1})
	check_restored(level.get_node_or_null("Rat"))


## The reset has to add a body and enable a shape, which the engine forbids during the callback.
func _check_reset_from_contact(space: String, shape: Resource) -> void:
	var trap := _add_solid("Trap", "Area", space, shape)
	var hero := _add_solid("Hero", "CharacterBody", space, shape)
	var crate := _add_solid("Crate", "StaticBody", space, shape, true)
	var spikes := _add_solid("Spikes", "Area", space, shape, true)
	hero.position.x = 100
	crate.position.x = 200
	spikes.position.x = 300
	await start()
	spikes.get_node("Shape").disabled = true
	await kill(crate)
	var ask := func(_body):
		_reports.append(rest())
		check_pending(_reports[0])
	trap.body_entered.connect(ask, CONNECT_ONE_SHOT)
	hero.position.x = 0
	await trap.body_entered
	await frames()
	check_counts(_reports[0], {"restored": 1, "respawned": 1})
	check(level.has_node("Crate") and not spikes.get_node("Shape").disabled)


func _add_solid(
	name: String, type: String, space: String, shape: Resource, is_actor := false
) -> Node:
	var solid: Node = ClassDB.instantiate(type + space)
	if is_actor:
		place(name, {}, level, solid)
	else:
		add_part(name, level, solid)
	add_part("Shape", solid, ClassDB.instantiate("CollisionShape" + space)).shape = shape
	return solid
