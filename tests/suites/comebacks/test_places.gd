extends "fixtures/comeback_test.gd"
## Where nodes come back in the tree: under which parent, in which order, and with which name.

const HEDGES := {
	"Flat": ["@Node2D@80001", "@Node2D@80002", "WsrfStateNode"],
	"Solid": ["@Node3D@80003", "@Node3D@80004", "WsrfStateNode"],
	"Instanced": ["@Node3D@70001", "@Node3D@70002", "WsrfStateNode"],
}


func test_dropped_actors_are_under_the_unnamed_parents_that_had_them() -> void:
	await check_each_way("depot", _stock_shelves, _check_shelves)


func test_a_placed_actor_is_under_the_unnamed_parent_that_it_was_moved_to() -> void:
	await check_each_way("depot", func(): at("Cart").reparent(level.shelves[3]), _check_cart)


func test_built_actors_keep_the_order_that_they_were_added_in() -> void:
	await check_each_way("square", _build_statues, _check_order_of_building)


func test_built_actors_keep_an_order_that_play_has_changed() -> void:
	await check_each_way("square", _build_and_rearrange, _check_changed_order)


func test_a_load_undoes_a_later_change_of_order() -> void:
	await visit("square")
	_build_statues()
	await frames()
	await save_game()
	_rearrange()
	await frames()
	await load_game()
	_check_order_of_building("the load")


func test_generated_names_in_a_scene_file_are_kept() -> void:
	await check_each_renewal("garden", HEDGES.keys(), _check_names)


func test_components_with_generated_names_keep_their_own_state() -> void:
	await check_each_way("garden", _respawn_and_trim_hedges, _check_trimmed_hedges)


func test_a_2d_root_has_its_owner_in_a_method_that_enter_tree_calls() -> void:
	await check_each_renewal("muster", ["Flat"], _check_what_it_found, RENEWALS.slice(1))


func test_other_roots_have_their_owner_in_a_method_that_enter_tree_calls() -> void:
	if OS.is_debug_build():
		expect_warning("will make owner 'Muster' inconsistent")
	var paths := ["Solid", "Plain", "Heir"]
	await check_each_renewal("muster", paths, _check_what_it_found, RENEWALS.slice(1))


func test_a_new_node_gets_the_stall_that_the_old_one_gives_up_on_tree_exiting() -> void:
	await check_each_renewal("stable", ["Flat", "Solid"], _check_stall)


func test_a_new_node_gets_the_stall_that_the_old_one_gives_up_on_tree_exited() -> void:
	await check_each_renewal("stable", ["FlatMule", "SolidMule"], _check_stall)


func test_a_new_node_gets_its_stall_though_others_of_its_script_use_another_signal() -> void:
	await check_each_renewal("stable", ["OddHorse"], _check_stall)


func _stock_shelves() -> void:
	for index: int in [4, 1, 2]:
		var statue := build("statue_2d" if index < 2 else "statue_3d")
		statue.health = index
		level.shelves[index].add_child(statue)


func _check_shelves(way: String) -> void:
	check_eq(level.shelves.map(_healths_under), [[], [1], [2], [], [4]], way)


func _check_cart(way: String) -> void:
	check_eq(level.shelves.map(_healths_under), [[], [], [], [10], []], way)
	await rest_cleanly()
	check(level.has_node("Cart"), way + ": a rest takes it home")


func _build_statues() -> void:
	for index in 8:
		for side in [["Flat", "statue_2d"], ["Solid", "statue_3d"]]:
			var statue := build(side[1])
			statue.health = index
			at(side[0]).add_child(statue)


## Frees statue 2, and moves statue 7 to just after the well.
func _rearrange() -> void:
	for side in ["Flat", "Solid"]:
		at(side).get_child(3).queue_free()
		at(side).move_child(at(side).get_child(-1), 1)


func _build_and_rearrange() -> void:
	_build_statues()
	await frames()
	_rearrange()


func _check_order_of_building(way: String) -> void:
	for side in ["Flat", "Solid"]:
		check_eq(_healths_under(at(side)), [50] + range(8), "%s, %s" % [side, way])


func _check_changed_order(way: String) -> void:
	for side in ["Flat", "Solid"]:
		check_eq(_healths_under(at(side)), [50, 7, 0, 1, 3, 4, 5, 6], "%s, %s" % [side, way])


func _healths_under(parent: Node) -> Array:
	return parent.get_children().filter(state_of).map(func(actor): return actor.health)


func _check_names(hedge: Node, what: String) -> void:
	check_eq(hedge.get_children().map(func(part): return part.name), HEDGES[hedge.name], what)


func _respawn_and_trim_hedges() -> void:
	for path: String in HEDGES:
		await renew(path, "respawn")
	for path: String in HEDGES:
		at(path).get_child(1).position.x = 5


func _check_trimmed_hedges(way: String) -> void:
	for path: String in HEDGES:
		var what := "%s, %s" % [path, way]
		_check_names(at(path), what)
		check_eq([0, 1].map(func(index): return at(path).get_child(index).position.x), [0, 5], what)


func _check_what_it_found(cadet: Node, what: String) -> void:
	check_eq(cadet.get_meta("_found"), [level, true], what)


func _check_stall(horse: Node, what: String) -> void:
	check_eq([level.stalls.size(), level.stalls.get(str(horse.name))], [5, horse], what)
	horse.queue_free()
	await frames()
	check_eq(level.stalls.size(), 4, what + ": its death frees the stall")
