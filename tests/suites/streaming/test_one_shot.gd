extends "fixtures/world_test.gd"
## Actors that are used up once and for all.


func test_consume_removes_the_actor_for_good() -> void:
	var level := await open()
	var id := id_at(level, "Relic")
	check(not info(id).consumed)
	state_of(level.get_node("Relic")).consume()
	await frames()
	await _check_gone_for_good(level, id)


func test_freeing_the_actor_consumes_it() -> void:
	var level := await open()
	var id := id_at(level, "Relic")
	await close(level.get_node("Relic"))
	await _check_gone_for_good(level, id)


func test_freeing_the_actor_at_once_consumes_it() -> void:
	var level := await open()
	var id := id_at(level, "Relic")
	level.get_node("Relic").free()
	await _check_gone_for_good(level, id)


func test_actor_consumed_in_the_frame_its_level_leaves_stays_consumed() -> void:
	var level := await open()
	var id := id_at(level, "Relic")
	state_of(level.get_node("Relic")).consume()
	level.free()
	await _check_gone_for_good(await open(), id)


func test_actor_consumed_in_place_stays_with_its_state() -> void:
	var level := await open()
	change(level.get_node("Chest"))
	state_of(level.get_node("Chest")).consume(false)
	rest()
	level = await reopen(level)
	check_changed(level.get_node_or_null("Chest"))
	check(state_of(level.get_node("Chest")).is_consumed())
	check(not state_of(level.get_node("Relic")).is_consumed(), "another instance of its scene")


func test_is_consumed_answers_in_ready() -> void:
	var level := await open()
	state_of(level.get_node("Chest")).consume(false)
	await close(level)
	level = build("dungeon")
	var state := state_of(level.get_node("Chest"))
	var answers := []
	level.get_node("Chest").ready.connect(func(): answers.append(state.is_consumed()))
	await enter(level)
	check_eq(answers, [true])


func test_consuming_twice_is_harmless() -> void:
	var level := await open()
	var id := id_at(level, "Relic")
	var state := state_of(level.get_node("Relic"))
	state.consume(false)
	state.consume()
	await frames()
	await _check_gone_for_good(level, id)


func test_actor_freed_with_an_ancestor_is_not_consumed() -> void:
	var level := await open()
	var gem := id_at(level, "Crate/Gem")
	await close(level.get_node("Crate"))
	check(not info(gem).consumed)
	rest()
	check(level.has_node("Crate/Gem"))


func test_consumed_actor_stays_gone_when_its_holder_returns_by_a_pending_restore() -> void:
	var level := await open()
	await close(level.get_node("Crate/Gem"))
	await close(level.get_node("Crate"))
	await close(level)
	rest()
	level = await open()
	check(level.has_node("Crate") and not level.has_node("Crate/Gem"))


func test_detached_actor_is_not_consumed() -> void:
	var level := await open()
	var relic := level.get_node("Relic")
	var id := id_of(relic)
	level.remove_child(relic)
	await frames()
	check(not info(id).consumed)
	relic.free()
	check(info(id).consumed, "until it is freed")


func test_consume_in_another_mode_is_an_error() -> void:
	var level := await open()
	expect_error("")
	for path in ["Rat", "Gate"]:
		state_of(level.get_node(path)).consume()
		await frames()
		check(level.has_node(path) and not info(id_at(level, path)).consumed, path)


func _check_gone_for_good(level: Node, id: String) -> void:
	check(not level.has_node("Relic"), "gone")
	check(info(id).consumed, "consumed")
	rest()
	check(not level.has_node("Relic"), "after a reset")
	await close(level)
	check(info(id).consumed, "while away")
	rest()
	level = await open()
	check(not level.has_node("Relic"), "after a return")
