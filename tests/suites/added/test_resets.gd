extends "fixtures/hall_test.gd"
## A reset removes the nodes that play added inside an actor, and a respawn brings back those that
## the baseline had.


func test_reset_removes_added_nodes_from_an_otherwise_unchanged_actor() -> void:
	await open()
	var added := [add(knight, "Mark"), add(knight.get_node("Hand"), "Ring")]
	var report := rest()
	check_eq([report.restored, report.warnings], [1, PackedStringArray()])
	check(not knight.has_node("Mark") and not knight.has_node("Hand/Ring"), "gone at once")
	await frames()
	check(added.all(func(node): return not is_instance_valid(node)), "freed")


func test_reset_removes_a_node_from_a_2d_actor() -> void:
	var level := make_level()
	var actor := make_actor(level, "Slime", Node2D.new())
	await enter(level)
	add(actor, "Flames", Sprite2D.new())
	rest()
	check(not actor.has_node("Flames"))


func test_state_is_written_after_an_added_node_has_undone_its_effect() -> void:
	await open()
	knight.add_child(Knight.Haste.new())
	rest()
	await frames()
	check_eq(knight.speed, 4.0)


func test_node_that_is_queued_for_deletion_undoes_its_effect_before_the_reset_writes() -> void:
	await open()
	add(knight, "Haste", Knight.Haste.new()).queue_free()
	rest()
	await frames()
	check_eq(knight.speed, 4.0)


func test_node_that_took_an_inner_actors_place_is_removed() -> void:
	var level := make_level()
	var crate := make_actor(level, "Crate")
	var key := make_actor(crate, "Key", Node3D.new(), "unique_pickup")
	await enter(level)
	key.free()
	add(crate, "Fire")
	rest()
	check(not crate.has_node("Fire"))


func test_wsrf_keep_exempts_a_node_and_what_holds_it() -> void:
	await open()
	add(knight, "Banner").add_to_group(&"wsrf_keep")
	add(add(knight, "Pole"), "Flag").add_to_group(&"wsrf_keep")
	rest()
	check(knight.has_node("Banner") and knight.has_node("Pole/Flag"))


func test_excluded_subtree_is_left_alone() -> void:
	on_ready = func(): state_of(knight).excluded_properties = ["Hand:"]
	await open()
	add(knight.get_node("Hand"), "Ring")
	rest()
	check(knight.has_node("Hand/Ring"))
	await leave_and_return()
	rest()
	check(knight.has_node("Hand"), "a new copy's too")


func test_node_that_was_moved_in_stays_with_a_warning() -> void:
	await open()
	hall.get_node("Rider").reparent(knight)
	check_has(rest().warnings, '"Rider" was moved into it')
	await frames()
	check(knight.has_node("Rider"))
	await leave_and_return()
	check(not knight.has_node("Rider"), "the level's own is not doubled")


func test_node_that_the_actor_keeps_in_a_variable_is_taken_out_and_not_freed() -> void:
	await open("hall_spare")
	knight.add_child(knight.spare)
	check_eq(rest().warnings, PackedStringArray())
	await frames()
	check(is_instance_valid(knight.spare) and knight.spare.get_parent() == null)


func test_actors_and_components_inside_an_added_node_survive_it() -> void:
	var level := make_level()
	var actor := make_actor(level, "Thief")
	var hat := add(actor, "Hat")
	var gem := make_actor(level, "Gem", Node3D.new(), "unique_pickup")
	await enter(level)
	var sack := add(actor, "Sack")
	gem.reparent(sack)
	hat.reparent(sack)
	rest()
	await frames()
	check(not is_instance_valid(sack))
	check_eq([gem.get_parent(), hat.get_parent()], [level, actor])


func test_level_root_that_is_an_actor_does_not_own_what_is_added_to_the_level() -> void:
	var level := make_level()
	level.add_child(WsrfStateNode.new())
	await enter(level)
	add(level, "Player")
	check_eq(rest().restored, 1)
	check(level.has_node("Player"))


func test_added_node_counts_as_a_change_for_recreating() -> void:
	await open()
	var policy := WsrfResetPolicy.new()
	policy.recreate = WsrfResetPolicy.RECREATE_IF_CHANGED
	state_of(knight).reset_policy = policy
	check_eq(rest().respawned, 0)
	add(knight, "Mark")
	check_eq(rest().respawned, 1)
	check(not knight.has_node("Mark"))


func test_interface_only_strategy_leaves_added_nodes() -> void:
	await open()
	var policy := WsrfResetPolicy.new()
	policy.restore_strategy = WsrfResetPolicy.STRATEGY_INTERFACE_ONLY
	state_of(knight).reset_policy = policy
	add(knight, "Mark")
	rest()
	check(knight.has_node("Mark"))


func test_replaced_baseline_keeps_its_added_node_and_makes_it_again() -> void:
	await open()
	var sword: Node = knight.equip()
	sword.sharpness = 7
	state_of(knight).capture_baseline()
	sword.sharpness = 1
	add(sword, "Rust")
	rest()
	check_eq([knight.weapon, sword.sharpness, sword.has_node("Rust")], [sword, 7, false])
	sword.free()
	rest()
	check_eq([knight.weapon, knight.weapon.sharpness], [knight.get_node("Hand/Sword"), 7])
	await restart()
	knight.free()
	rest()
	check_eq([knight.weapon, knight.weapon.sharpness], [knight.get_node("Hand/Sword"), 7])


func test_respawn_brings_back_a_child_that_the_level_added() -> void:
	on_ready = func():
		var sword: Node = knight.equip()
		sword.sharpness = 3
		sword.swung.connect(hall.set_meta.bind(&"heard", true))
		add(sword, "Gem").position.x = 2
	await open()
	knight.free()
	check_eq(rest().warnings, PackedStringArray())
	var sword := knight.get_node("Hand/Sword")
	check_eq([knight.weapon, sword.sharpness, sword.get_node("Gem").position.x], [sword, 3, 2.0])
	sword.swung.emit()
	check_eq([knight.swings, hall.has_meta(&"heard")], [1, true], "its connections")


func test_respawn_brings_back_a_child_that_the_level_added_in_a_deferred_call() -> void:
	on_ready = func(): (func(): add(knight, "Mark").position.x = 5).call_deferred()
	await open()
	knight.free()
	rest()
	knight.hp = 1
	await frames()
	check_eq([knight.get_node("Mark").position.x, knight.hp], [5.0, 1])


func test_respawn_does_not_double_what_the_actors_own_set_up_adds() -> void:
	for scene: String in ["hall_now", "hall_deferred", "hall_awaited"]:
		await open(scene)
		await frames(2)
		var made_before: int = Engine.get_meta(&"bars_made")
		knight.free()
		rest()
		var bars_at_once := count(knight, Sprite3D)
		await frames(3)
		check_eq(bars_at_once, int(scene == "hall_now"), scene)
		check_eq(
			[count(knight, Sprite3D), Engine.get_meta(&"bars_made") - made_before], [1, 1], scene
		)
		var bar := first(knight, Sprite3D)
		rest()
		check_eq([first(knight, Sprite3D), count(knight, Sprite3D)], [bar, 1], scene + ", at rest")
		await leave_and_return()
		await frames(2)
		check_eq(count(knight, Sprite3D), 1, scene + ", on return")
		await forget()


func test_reset_makes_a_lost_child_of_the_baseline_again() -> void:
	await open("hall_now")
	knight.bar.free()
	check_eq(rest().warnings, PackedStringArray())
	check_eq([count(knight, Sprite3D), knight.bar], [1, first(knight, Sprite3D)])


func test_setter_that_makes_a_baselines_child_does_not_double_it() -> void:
	on_ready = func(): knight.has_torch = true
	await open()
	knight.has_torch = false
	await frames()
	rest()
	await frames()
	check_eq([count(knight, OmniLight3D), knight.torch], [1, first(knight, OmniLight3D)])
	knight.free()
	rest()
	await frames()
	check_eq([count(knight, OmniLight3D), knight.torch], [1, first(knight, OmniLight3D)])
