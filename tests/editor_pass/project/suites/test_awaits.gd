@tool
extends "res://support/editor_test.gd"
## Which `await`s validation names.

const HEAD := "extends Node3D\nsignal hit\nvar speed := 1.0\nvar held: Tween\nvar clock\n"
const TREE_TIMER := "await get_tree().create_timer(2.0).timeout"
const POLICY := '[gd_resource type="WsrfResetPolicy" format=3]\n[resource]\n%s\n'

var _files := 0


func test_an_await_on_a_tree_timer_is_named_with_its_line_and_its_fix() -> void:
	var found := _findings(
		'print("""one\ntwo""")\n\tawait get_tree().create_timer(maxf(speed, 2), false).timeout'
	)
	check_eq(found.size(), 1, str(found))
	check_has(found, 'act() in "%s1.gd", line 9' % stem)
	check_has(found, "await create_tween().tween_interval(maxf(speed, 2)).finished")


func test_each_await_that_wsrf_cannot_finish_is_named() -> void:
	var bodies := {
		"var timer := get_tree().create_timer(1)\n\tawait timer.timeout": "tween_interval(1)",
		'await get_tree().create_timer(get_meta("t")).timeout': "tween_interval(seconds)",
		"clock = get_tree().create_timer(3)\n\tawait self.clock.timeout": "tween_interval(3)",
		"await (\n\t\tget_tree()\n\t\t. create_timer(4)\n\t\t. timeout\n\t)": "tween_interval(4)",
		"var tween := get_tree().create_tween()\n\tawait tween.finished": "bound to no node",
		"await get_tree().create_tween().tween_interval(1).finished": "bound to no node",
		"if visible: await hit": "not the end of the actor's own action",
		"await get_tree().process_frame": "as the enemy preset does",
		"await RenderingServer.frame_post_draw": "wsrf: ignore",
	}
	for body: String in bodies:
		var found := _findings(body)
		check_eq(found.size(), 1, body)
		check_has(found, bodies[body], body)
	check_eq(_findings(TREE_TIMER + "\n\t" + TREE_TIMER).size(), 2, "one for each await")


func test_an_await_that_wsrf_finishes_is_not_named() -> void:
	var bodies := [
		"await create_tween().tween_interval(1).finished",
		"var tween := create_tween()\n\tawait tween.finished",
		"held = get_tree().create_tween()\n\tawait held.finished",
		"var tween := get_tree().create_tween().bind_node(self)\n\tawait tween.finished",
		"var tween := get_tree().create_tween()\n\ttween.bind_node(self)\n\tawait tween.finished",
		"await $Timer.timeout",
		"await %Player.animation_finished\n\tqueue_free()",
		"await act()",
		"pass # " + TREE_TIMER,
		'print("%s")' % TREE_TIMER,
		"var awaited := 1\n\tprint(awaited)",
		TREE_TIMER + "  #  WSRF:Ignore ",
	]
	for body: String in bodies:
		check_eq(_findings(body), [], body)


func test_the_policy_decides_whether_the_wait_is_a_risk() -> void:
	var comes_back_half_done := "rest of the function not done"
	for preset: String in ["enemy", "boss_until_defeated"]:
		check_eq(_findings(TREE_TIMER, {"reset_policy": PRESETS % preset}), [], preset)
	for preset: String in ["chest", "persistent", "player", "puzzle"]:
		var found := _findings(TREE_TIMER, {"reset_policy": PRESETS % preset})
		check_has(found, comes_back_half_done, preset)
	check_has(_findings(TREE_TIMER, _policy("recreate = 1\non_return = 1")), comes_back_half_done)
	check_has(_findings(TREE_TIMER, _policy("on_return = 2")), "run on the restored actor")
	var ignored := _policy("runtime_actor_behavior = 3")
	ignored.actor_origin = WsrfStateNode.ORIGIN_RUNTIME_SPAWNED
	check_eq(_findings(TREE_TIMER, ignored), [], "neither resets nor saves touch it")
	check_has(_findings("await hit", {"reset_policy": PRESETS % "chest"}), "before the await")


func test_ready_starts_over_so_only_its_late_free_is_named() -> void:
	check_eq(_findings(TREE_TIMER, {}, "_ready"), [])
	check_has(_findings(TREE_TIMER + "\n\tqueue_free()", {}, "_ready"), "would then free it")


func _policy(lines: String) -> Dictionary:
	return {"reset_policy": write("%d.tres" % lines.hash(), POLICY % lines)}


## The messages for an actor whose script has one function with this body.
func _findings(body: String, of_state := {}, function := "act") -> Array:
	_files += 1
	var script := write("%d.gd" % _files, "%sfunc %s():\n\t%s\n" % [HEAD, function, body])
	var scene := write_actor("%d.tscn" % _files, {"script": script}, of_state)
	return Tools.validate_scene(scene).map(func(found: Dictionary) -> String: return found.message)
