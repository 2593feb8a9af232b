extends "fixtures/space_test.gd"
## Kinematic bodies reach the server a step late, and sweep to where they are sent.

const PHYSICS := true
const Journal := preload("../capture/fixtures/journal.gd")
const Pickup := preload("fixtures/pickup.gd")
const Walker := preload("fixtures/walker.gd")


func test_a_teleported_body_is_in_the_server_at_once() -> void:
	var stems := ["CharacterBody", "AnimatableBody", "StaticBody"]
	for stem: String in stems:
		place(box(stem, 0, stems.find(stem) * 3), stem)
	await begin()
	for stem: String in stems:
		at(stem).position += vec(20, 0)
	await ticks(3)
	rest_cleanly()
	for _tick in 3:
		for stem: String in stems:
			check_at(at(stem), 0, stems.find(stem) * 3)
		await ticks()


func test_a_teleport_trips_no_area_on_the_way() -> void:
	var tripwire := add(level, "Tripwire", box("Area", 10, 0, 10))
	var player := place(box("CharacterBody", 0, 0))
	await begin()
	player.position = vec(20, 0)
	await ticks(3)
	var tripped := watch(tripwire)
	rest_cleanly()
	await ticks(5)
	check_eq(tripped, [])
	player.position = vec(10, 0)
	await ticks(3)
	check_eq(tripped, ["Actor"], "walking in afterwards")


func test_a_respawned_pickup_is_not_collected_where_the_player_stood() -> void:
	await _check_pickup_stays(true, place(box("CharacterBody", 0, 0), "Player"))


func test_a_restored_pickup_is_not_collected_where_the_player_stood() -> void:
	await _check_pickup_stays(false, place(box("CharacterBody", 0, 0), "Player"))


func test_a_pickup_is_not_collected_by_a_body_whose_actor_was_moved() -> void:
	var player := place(spawn("Node"), "Player")
	add(player, "Body", box("CharacterBody", 0, 0))
	await _check_pickup_stays(true, player)


func test_a_pickup_is_not_collected_where_a_rigid_body_lay() -> void:
	var ball := place(box("RigidBody", 0, 0), "Player")
	ball.gravity_scale = 0.0
	await _check_pickup_stays(true, ball)


func test_a_platform_does_not_drag_its_rider() -> void:
	var lift := place(box("AnimatableBody", 0, -0.5, 3))
	await begin()
	lift.position = vec(20, -0.5)
	await ticks(3)
	var rider := box("CharacterBody", 20, 0.55)
	rider.set_script(Walker)
	rider.fall = vec(0, -1)
	add(level, "Rider", rider)
	await ticks(20)
	check(rider.is_on_floor(), "it rides")
	rest_cleanly()
	await ticks(5)
	check_near(metres(rider.position).x, 20.0, 0.05, "the rider")
	check_at(lift, 0, -0.5)


func test_a_returning_platform_does_not_fling_what_lies_there() -> void:
	var lift := place(box("AnimatableBody", 0, -0.5, 3), "Lift")
	var crate := place(box("RigidBody", 0, 0.5), "Crate")
	await begin()
	lift.position = vec(20, -0.5)
	await ticks(30)
	rest_cleanly()
	await ticks(30)
	check_at(crate, 0, 0.5, 0.1)


func test_a_platform_still_moves_with_physics_after_a_reset() -> void:
	var lift := place(box("AnimatableBody", 0, 0))
	await begin()
	lift.position = vec(20, 0)
	await ticks(3)
	rest_cleanly()
	check(lift.sync_to_physics, "it is synced")
	check_eq(server().body_get_mode(lift.get_rid()), server().BODY_MODE_KINEMATIC)
	lift.position = vec(0, 4)
	await ticks(3)
	check_at(lift, 0, 4)


func test_a_conveyor_still_carries_after_a_reset() -> void:
	var belt := place(box("AnimatableBody", 0, -0.5, 20))
	belt.constant_linear_velocity = vec(2, 0)
	await begin()
	belt.position = vec(0, -10)
	await ticks(3)
	rest_cleanly()
	var crate := add(level, "Crate", box("RigidBody", 0, 0.5))
	await seconds(1.0)
	check(metres(crate.position).x > 0.5, "the crate is at %s" % crate.position)


func test_a_disabled_body_is_put_back() -> void:
	var wall := place(box("StaticBody", 0, 0))
	wall.process_mode = Node.PROCESS_MODE_DISABLED
	await begin()
	wall.position = vec(20, 0)
	await ticks(3)
	rest_cleanly()
	check_at(wall, 0, 0)


func test_a_move_that_a_platform_has_not_made_yet_is_undone() -> void:
	var lift := place(box("AnimatableBody", 0, 0))
	await begin()
	await ticks(2)
	lift.position = vec(20, 0)
	rest_cleanly()
	await ticks(3)
	check_at(lift, 0, 0)


func test_an_unchanged_shape_fires_no_area_signal() -> void:
	var aura := place(box("Area", 0, 0, 4), "Aura")
	var player := place(box("CharacterBody", 0, 0), "Player")
	await begin()
	await ticks(3)
	check(aura.overlaps_body(player), "they overlap")
	var entered := watch(aura)
	var left := watch(aura, "body_exited")
	rest_cleanly()
	await ticks(3)
	check_eq([entered, left], [[], []])


func test_a_reset_from_body_entered_may_add_bodies_and_toggle_shapes() -> void:
	var pit := add(level, "Pit", box("Area", 10, 0))
	var player := place(box("CharacterBody", 0, 0), "Player")
	var trap := place(box("Area", 0, 10), "Trap")
	place(box("StaticBody", 0, 20), "Wall")
	await begin()
	trap.monitorable = false
	trap.get_node("Shape").disabled = true
	await destroy(["Wall"])
	var reports := []
	pit.body_entered.connect(func(_body): reports.append(rest()))
	player.position = vec(10, 0)
	await ticks(5)
	check_eq(reports.map(func(report): return report.was_successful()), [true])
	check_eq([trap.monitorable, trap.get_node("Shape").disabled], [true, false])
	check_at(at("Wall"), 0, 20)
	check_at(player, 0, 0)


func test_a_reset_from_the_body_exited_that_free_fires_respawns_the_body() -> void:
	var arena := add(level, "Arena", box("Area", 0, 0, 4))
	var boss := place(box("CharacterBody", 0, 0), "Boss")
	await begin()
	await ticks(3)
	var reports := []
	arena.body_exited.connect(func(_body): reports.append(rest()), CONNECT_ONE_SHOT)
	boss.free()
	await ticks(3)
	check_eq(reports.map(func(report): return report.was_successful()), [true])
	check(at("Boss") != null, "the boss is back")


func _check_pickup_stays(frees_itself: bool, player: Node) -> void:
	var coin := box("Area", 10, 0)
	coin.set_script(Pickup)
	coin.frees_itself = frees_itself
	place(coin, "Coin")
	await begin()
	for lap in 2:
		# Unless its global transform has just been read, moving a RigidBody2D is lost.
		check_near(metres(player.global_position), Vector2.ZERO, 0.05)
		player.global_position = vec(10, 0)
		player.force_update_transform()
		await ticks(5)
		check_eq(Journal.take("collected").size(), 1, "collected by walking in, lap %d" % lap)
		rest_cleanly()
		await ticks(5)
		check_eq(Journal.take("collected").size(), 0, "collected by the reset, lap %d" % lap)
