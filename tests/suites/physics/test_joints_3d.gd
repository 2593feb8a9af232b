extends "fixtures/space_test.gd"
## A joint that connects again keeps the anchors that it first had.

const PHYSICS := true


func test_a_link_that_respawns_beside_a_swinging_one_is_as_long_as_before() -> void:
	_build(false)
	await begin()
	await ticks(25)
	await destroy(["Outer"])
	rest_cleanly()
	await _check_lengths()


func test_a_chain_that_is_loaded_in_mid_swing_holds_together() -> void:
	_build(true)
	await begin()
	await ticks(25)
	var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
	var saved: Variant = at("Outer").position
	await destroy(["Inner", "Outer"])
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	check_eq(at("Outer").position, saved, "it is left where it was saved")
	await _check_lengths()


func test_a_chain_that_a_load_recreates_holds_together() -> void:
	_build(true)
	for name in ["Inner", "Outer"]:
		set_recreate(at(name), WsrfResetPolicy.RECREATE_IF_CHANGED)
	await begin()
	await ticks(25)
	var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
	await ticks(10)
	check_eq(WorldStateSubsystem.import_persistent_snapshot(bytes).respawned, 2)
	await _check_lengths()


func test_a_joint_inside_a_respawned_link_keeps_its_anchors() -> void:
	_build(true, true)
	await begin()
	await ticks(25)
	var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
	await destroy(["Outer"])
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	await _check_lengths()


func test_a_link_that_was_carried_off_is_held_again() -> void:
	_build(true)
	var bag := add(level, "Bag", spawn("Node"))
	await begin()
	at("Outer").reparent(bag)
	await ticks(25)
	rest_cleanly()
	await _check_lengths()


func _build(is_inner_an_actor: bool, is_pin_inside := false) -> void:
	add(level, "Hook", spawn("StaticBody"))
	var inner := box("RigidBody", 2, 0, 0.5)
	var outer := box("RigidBody", 4, 0, 0.5)
	if is_inner_an_actor:
		place(inner, "Inner")
	else:
		add(level, "Inner", inner)
	if is_pin_inside:
		_pin(outer, -2, "../../Inner", "..")
	place(outer, "Outer")
	if not is_pin_inside:
		_pin(level, 2, "../Inner", "../Outer")
	_pin(level, 0, "../Hook", "../Inner")


func _pin(parent: Node, x: float, a: NodePath, b: NodePath) -> void:
	var pin := add(parent, "Pin%d" % parent.get_child_count(), spawn("PinJoint"))
	pin.position = vec(x, 0)
	pin.node_a = a
	pin.node_b = b


func _check_lengths() -> void:
	await ticks(60)
	var inner := metres(at("Inner").position)
	check_near(inner.length(), 2.0, 0.15, "the inner link")
	check_near(inner.distance_to(metres(at("Outer").position)), 2.0, 0.15, "the outer link")
