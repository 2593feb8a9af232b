extends "fixtures/reach_test.gd"
## A reset writes to a resource only if all who hold it are being reset.


class Hud:
	extends Control
	var shown: Resource


func test_it_is_reset_when_all_its_holders_are() -> void:
	await start("inn")
	await _check_a_rest_leaves(30)


func test_an_actor_that_is_not_reset_protects_it() -> void:
	await start("inn")
	await enter(build("guild"))
	await _check_a_rest_leaves(1)


func test_an_actor_in_a_level_that_is_away_protects_it() -> void:
	await start("guild")
	await visit("inn")
	await _check_a_rest_leaves(1)
	await visit("guild")
	check_eq(at("Master").stats.points, 1, "the return does not undo it")


func test_an_autoload_that_is_an_actor_protects_it() -> void:
	await start("inn")
	game.items.append(at("Bandit").stats)
	await _check_a_rest_leaves(1)


func test_an_autoload_that_is_no_actor_protects_it() -> void:
	await start("inn")
	bus.facts.quest = at("Bandit").stats
	await _check_a_rest_leaves(1)


func test_a_plain_node_of_the_level_protects_it() -> void:
	await start("inn")
	var manager := Thing.new()
	manager.held = at("Bandit").stats
	level.add_child(manager)
	await _check_a_rest_leaves(1)


func test_a_hud_does_not_protect_it() -> void:
	await start("inn")
	for hud: Hud in [Hud.new(), autoload("Hud", Hud.new())]:
		hud.shown = at("Bandit").stats
		if not hud.is_inside_tree():
			level.add_child(hud)
	await _check_a_rest_leaves(30)


func test_an_actor_that_owns_it_resets_it_whoever_else_holds_it() -> void:
	await start("guild")
	level = build("inn")
	state_of(at("Bandit")).owned_resources = ["stats"]
	await enter(level)
	await _check_a_rest_leaves(30)


func test_a_respawn_does_not_wipe_what_another_holds() -> void:
	await start("inn")
	await enter(build("guild"))
	await kill(["Thug"])
	await _check_a_rest_leaves(1)
	check_eq(at("Thug").stats, at("Bandit").stats)


func test_enemies_that_return_at_their_baseline_do_not_wipe_what_another_holds() -> void:
	await start("guild")
	await visit("inn")
	at("Bandit").stats.points = 1
	await leave_and_return("inn")
	check_eq(at("Bandit").stats.points, 1)


func test_a_change_that_one_level_made_is_saved_for_all_and_a_new_game_undoes_it() -> void:
	await check_each_way("guild", _advance_the_quest_at_the_inn, _check_it_advanced, LOADS)


func _check_a_rest_leaves(points: int) -> void:
	var quest: Resource = at("Bandit").stats
	check_eq([quest.points, quest.inner.points], [30, 2], "before play")
	quest.points = 1
	quest.inner.points = 1
	await rest_cleanly()
	check_eq([quest.points, quest.inner.points], [points, 2 if points == 30 else 1])


func _advance_the_quest_at_the_inn() -> void:
	await visit("inn")
	at("Bandit").stats.points = 1
	await visit("guild")


func _check_it_advanced(way: String) -> void:
	check_eq(at("Master").stats.points, 1, way)
	await visit("inn")
	check_eq(at("Thug").stats.points, 1, way + ", at the inn")
	await new_game()
	check_eq(at("Thug").stats.points, 30, way + ", and a new game")
