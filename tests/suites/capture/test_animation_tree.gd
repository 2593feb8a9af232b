extends "fixtures/actor_test.gd"
## An `AnimationTree`: its parameters, and where each of its state machines stands.

const Assets := preload("fixtures/assets.gd")


func test_parameters_return_to_the_baseline() -> void:
	var mixer := await _stage(_blend_tree())
	mixer["parameters/Pace/scale"] = 3.0
	mixer["parameters/Body/conditions/dying"] = true
	rest_cleanly()
	check_eq(mixer["parameters/Pace/scale"], 1.0)
	check_eq(mixer["parameters/Body/conditions/dying"], false)


func test_a_machine_leaves_a_dead_end_for_the_state_it_starts_in() -> void:
	var mixer := await _stage(_machine())
	await _kill(mixer["parameters/playback"])
	rest_cleanly()
	await _check_state(mixer["parameters/playback"], "idle")
	check_near(at("Actor/Lamp").lod_bias, 1.0)


func test_a_state_that_set_up_asked_for_is_kept_if_the_level_enters_late_in_a_frame() -> void:
	var mixer := _build(_machine())
	mixer.ready.connect(func(): mixer["parameters/playback"].start("walk"))
	await tree.create_timer(0.0).timeout
	await begin()
	await _kill(mixer["parameters/playback"])
	rest_cleanly()
	await _check_state(mixer["parameters/playback"], "walk")


func test_a_machine_inside_a_blend_tree_is_restored() -> void:
	var mixer := await _stage(_blend_tree())
	await _kill(mixer["parameters/Body/playback"])
	rest_cleanly()
	await _check_state(mixer["parameters/Body/playback"], "idle")


func test_a_machine_returns_to_the_state_of_a_later_baseline() -> void:
	var mixer := await _stage(_machine())
	var playback: AnimationNodeStateMachinePlayback = mixer["parameters/playback"]
	playback.travel("walk")
	await _check_state(playback, "walk")
	state_of(at("Actor")).capture_baseline()
	await _kill(playback)
	rest_cleanly()
	await _check_state(playback, "walk")


func test_a_machine_that_ready_sent_travelling_gets_there_again() -> void:
	var mixer := _build(_machine())
	at("Actor").ready.connect(func(): mixer["parameters/playback"].travel("walk"))
	await begin()
	await _check_state(mixer["parameters/playback"], "walk")
	await _kill(mixer["parameters/playback"])
	rest_cleanly()
	await _check_state(mixer["parameters/playback"], "walk")


func test_a_journey_asked_for_just_before_the_reset_is_dropped() -> void:
	var mixer := await _stage(_machine())
	await frames(3)
	mixer["parameters/playback"].travel("dead")
	rest_cleanly()
	await _check_state(mixer["parameters/playback"], "idle")


func test_a_tree_that_was_switched_off_runs_again() -> void:
	var mixer := await _stage(_machine())
	await _kill(mixer["parameters/playback"])
	mixer.active = false
	rest_cleanly()
	await _check_state(mixer["parameters/playback"], "idle")


func test_a_swapped_tree_root_returns_with_its_parameters() -> void:
	var authored := _blend_tree()
	var mixer := _build(authored)
	at("Actor").ready.connect(func(): mixer["parameters/Pace/scale"] = 2.0)
	await begin()
	mixer["parameters/Pace/scale"] = 5.0
	mixer.tree_root = _machine()
	await frames(2)
	rest_cleanly()
	await frames(2)
	check_eq([mixer.tree_root, mixer.get("parameters/Pace/scale")], [authored, 2.0])


func _machine() -> AnimationNodeStateMachine:
	var machine := AnimationNodeStateMachine.new()
	var previous := "Start"
	for state in ["idle", "walk", "dead"]:
		var node := AnimationNodeAnimation.new()
		node.animation = state
		machine.add_node(state, node)
		var step := AnimationNodeStateMachineTransition.new()
		if state != "walk":
			step.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
		if state == "dead":
			step.advance_condition = "dying"
		machine.add_transition(previous, state, step)
		previous = state
	return machine


func _blend_tree() -> AnimationNodeBlendTree:
	var blend := AnimationNodeBlendTree.new()
	blend.add_node("Body", _machine())
	blend.add_node("Pace", AnimationNodeTimeScale.new())
	blend.connect_node("Pace", 0, "Body")
	blend.connect_node("output", 0, "Pace")
	return blend


func _build(tree_root: AnimationRootNode) -> AnimationTree:
	var animations := {}
	for state in ["idle", "walk", "dead"]:
		var reach := animations.size() + 1.0
		animations[state] = Assets.animation({"Lamp:lod_bias": [reach, reach]}, 1.0, true)
	var actor := holding("Lamp", MeshInstance3D.new())
	var mixer := add(actor, "Tree", Assets.with_animations(AnimationTree.new(), animations))
	mixer.tree_root = tree_root
	place(actor)
	return mixer


func _stage(tree_root: AnimationRootNode) -> AnimationTree:
	var mixer := _build(tree_root)
	await begin()
	return mixer


func _kill(playback: AnimationNodeStateMachinePlayback) -> void:
	await frames(2)
	playback.travel("dead")
	await _check_state(playback, "dead")


func _check_state(playback: AnimationNodeStateMachinePlayback, state: String) -> void:
	await frames(5)
	check_eq(playback.get_current_node(), state)
