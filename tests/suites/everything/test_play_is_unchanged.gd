extends "fixtures/whole_test.gd"
## `wsrf/tracking/everything` changes nothing until a load.


func test_the_game_sees_no_new_child() -> void:
	await start("arena")
	var bullet := shoot(level, 1)
	await frames()
	bullet.reparent(at("Coins"))
	check_eq([bullet.get_child_count(), bullet.heard], [1, ["Trail", "Trail"]])
	check_eq(world.get_actor_ids(), PackedStringArray([id_of(at("Enemy"))]))
	await start_over()


func test_a_reset_selects_only_what_has_a_state_node() -> void:
	await start("arena")
	shoot(level, 1)
	await kill(["Door"])
	for node: Node in [level, score, at("Coins/Instance"), at("Enemy"), at("Enemy/Weapon")]:
		node.count = 5
	check_eq(rest().scheduled, 1)
	check_eq([level.count, score.count, at("Door"), bullets()], [5, 5, null, [1]])
	check_eq(values(["Coins/Instance", "Enemy", "Enemy/Weapon"], "count"), [5, 0, 0])
	await start_over()


func test_a_level_that_is_left_remembers_only_what_has_a_state_node() -> void:
	await start("arena")
	shoot(level, 1)
	await kill(["Door"])
	for node: Node in [level, at("Coins/Instance"), at("Enemy")]:
		node.count = 5
	await leave_and_return("arena")
	check_eq([level.count, at("Door") != null, bullets()], [0, true, []])
	check_eq(values(["Coins/Instance", "Enemy"], "count"), [0, 5])
	await start_over()


func test_a_node_that_is_carried_to_another_level_is_placed_again_by_its_own() -> void:
	await start("arena")
	var carried := at("Coins/Instance")
	carried.count = 4
	carried.get_parent().remove_child(carried)
	await visit("elsewhere")
	await visit("arena")
	level.add_child(carried)
	await frames()
	await save_game()
	await continue_game()
	check_eq(values(["Coins/Instance", "Instance"], "count"), [0, 4])
	await start_over()


func test_a_node_can_still_be_given_a_state_node() -> void:
	await start("arena")
	world.register_actor(at("Coins"))
	at("Coins/Instance").count = 5
	check_eq([rest().scheduled, at("Coins/Instance").count], [2, 0])
	await start_over()


func test_a_reset_still_clears_what_was_spawned() -> void:
	await prepare()
	level = build("arena")
	var marker := WsrfLevel.new()
	marker.clear_spawned_on = [WsrfTags.REST]
	level.add_child(marker)
	await enter(level)
	shoot(level, 1)
	await frames()
	await rest_cleanly()
	check_eq(bullets(), [])
	await start_over()
