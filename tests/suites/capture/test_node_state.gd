extends "fixtures/actor_test.gd"
## What every node has: flags, groups, metadata, a place in the tree and connections.

const Goblin := preload("fixtures/goblin.gd")
const FLAGS := {
	"set_process": "is_processing",
	"set_physics_process": "is_physics_processing",
	"set_process_input": "is_processing_input",
	"set_process_shortcut_input": "is_processing_shortcut_input",
	"set_process_unhandled_input": "is_processing_unhandled_input",
	"set_process_unhandled_key_input": "is_processing_unhandled_key_input",
}


func test_process_and_input_flags_return_to_the_baseline() -> void:
	var actor := place(holding("Part"))
	var part := actor.get_node("Part")
	for setter: String in FLAGS:
		part.call(setter, true)
	await begin()
	for setter: String in FLAGS:
		actor.call(setter, true)
		part.call(setter, false)
		rest_cleanly()
		check_eq(actor.call(FLAGS[setter]), false, setter)
		check_eq(part.call(FLAGS[setter]), true, setter)


func test_lost_groups_return_and_gained_ones_go() -> void:
	var part := place(holding("Part")).get_node("Part")
	part.add_to_group("alive")
	await begin()
	part.remove_from_group("alive")
	part.add_to_group("burning")
	rest_cleanly()
	check_eq(tree.get_nodes_in_group("alive"), [part])
	check_eq(tree.get_nodes_in_group("burning"), [])


func test_metadata_is_restored_deeply_and_gained_entries_go() -> void:
	var actor := place(Node.new())
	actor.set_meta("loot", {"coins": [1, 2]})
	actor.set_meta("rank", 3)
	await begin()
	for _round in 2:
		actor.get_meta("loot").coins.append(9)
		actor.remove_meta("rank")
		actor.set_meta("looted", true)
		rest_cleanly()
		check_eq(actor.get_meta("loot"), {"coins": [1, 2]})
		check_eq(actor.get_meta("rank", 0), 3)
		check(not actor.has_meta("looted"))


func test_groups_and_metadata_that_start_with_an_underscore_are_left_alone() -> void:
	var actor := place(Node.new())
	actor.add_to_group("_before")
	actor.set_meta("_count", 1)
	await begin()
	actor.remove_from_group("_before")
	actor.add_to_group("_after")
	actor.set_meta("_count", 2)
	rest_cleanly()
	check_eq([actor.is_in_group("_before"), actor.is_in_group("_after")], [false, true])
	check_eq(actor.get_meta("_count"), 2)


func test_metadata_that_is_not_plain_data_is_left_alone() -> void:
	var actor := place(Node.new())
	actor.set_meta("on_use", actor.get_name)
	await begin()
	actor.set_meta("on_use", actor.get_path)
	rest_cleanly()
	check_eq(actor.get_meta("on_use"), actor.get_path)


func test_an_actor_regains_its_parent_owner_name_and_local_transform() -> void:
	var shelf := add(level, "Shelf")
	var cart := add(level, "Cart")
	shelf.position = Vector3(10, 0, 0)
	cart.position = Vector3(0, 0, 30)
	var vase := make_actor(shelf, "Vase")
	vase.position = Vector3.UP
	await begin()
	shelf.remove_child(vase)
	vase.name = "Stolen"
	cart.add_child(vase)
	vase.position = Vector3.ZERO
	rest_cleanly()
	check_eq(at("Shelf/Vase"), vase)
	check_eq(vase.owner, level)
	check_near(vase.global_position, Vector3(10, 1, 0))


func test_a_pooled_actor_comes_back_with_its_unique_name() -> void:
	var actor := place(Node3D.new(), "Boss")
	actor.unique_name_in_owner = true
	await begin()
	level.remove_child(actor)
	check_eq(rest_cleanly().restored, 1)
	check_eq(at("%Boss"), actor)


func test_two_actors_that_swapped_names_get_their_own_back() -> void:
	var first := place(Node3D.new(), "First")
	var second := place(Node3D.new(), "Second")
	await begin()
	first.name = "Spare"
	second.name = "First"
	first.name = "Second"
	rest_cleanly()
	check_eq([first.name, second.name], ["First", "Second"])


func test_sibling_order_returns_after_any_shuffle() -> void:
	var actors := []
	for index in 6:
		actors.append(place(Node3D.new(), "Actor%d" % index))
		if index % 2 == 0:
			add(level, "Scenery%d" % index)
	await begin()
	var authored := child_names(level)
	var random := RandomNumberGenerator.new()
	for shuffle in 20:
		random.seed = shuffle
		for actor: Node in actors:
			level.move_child(actor, random.randi() % authored.size())
		rest_cleanly()
		check_eq(child_names(level), authored, "shuffle %d" % shuffle)


func test_a_component_regains_its_parent_within_the_actor() -> void:
	var actor := holding("Back")
	var hand := add(actor, "Hand")
	hand.position = Vector3(1, 1, 0)
	var sword := add(actor.get_node("Back"), "Sword")
	place(actor)
	await begin()
	sword.reparent(hand)
	check_eq(rest_cleanly().restored, 1)
	check_eq(at("Actor/Back/Sword"), sword)
	check_near(sword.position, Vector3.ZERO)


func test_components_that_swapped_parent_and_child_are_untangled() -> void:
	var actor := place(holding("Arm", holding("Hand")))
	await begin()
	var arm := at("Actor/Arm")
	var hand := at("Actor/Arm/Hand")
	hand.reparent(actor)
	arm.reparent(hand)
	rest_cleanly()
	check_eq([arm.get_parent(), hand.get_parent()], [actor, arm])


func test_a_living_component_is_known_by_identity_not_by_name() -> void:
	var actor := place(holding("Part"))
	await begin()
	var part := at("Actor/Part")
	part.name = "Renamed"
	part.position = Vector3.ONE
	var namesake := add(actor, "Part")
	namesake.position = Vector3.UP
	check_eq(rest().restored, 1)
	check_eq([part.position, namesake.position], [Vector3.ZERO, Vector3.UP])


func test_a_node_added_after_the_baseline_is_freed_unless_it_is_to_be_kept() -> void:
	var actor := place(Node3D.new())
	await begin()
	add(actor, "Dart")
	add(actor, "Arrow").position = Vector3.ONE
	at("Actor/Arrow").add_to_group("wsrf_keep")
	rest_cleanly()
	await frames()
	check_eq([at("Actor/Dart"), at("Actor/Arrow").position], [null, Vector3.ONE])


func test_components_stop_at_an_inner_actor() -> void:
	var outer := place(holding("Part"))
	var inner := make_actor(outer, "Inner", holding("Part"), "shortcut")
	await begin()
	for node in [at("Actor/Part"), inner, inner.get_node("Part")]:
		node.position = Vector3.ONE
	rest_cleanly()
	check_eq(at("Actor/Part").position, Vector3.ZERO)
	check_eq([inner.position, inner.get_node("Part").position], [Vector3.ONE, Vector3.ONE])


func test_top_level_and_the_transform_return_together() -> void:
	level.position = Vector3(5, 0, 0)
	var follower := place(Node3D.new(), "Follower")
	var loner := place(Node3D.new(), "Loner")
	loner.top_level = true
	await begin()
	follower.top_level = true
	loner.top_level = false
	rest_cleanly()
	check_eq([follower.top_level, loner.top_level], [false, true])
	check_near(follower.global_position, Vector3(5, 0, 0))
	check_near(loner.global_position, Vector3.ZERO)


func test_a_mirrored_node_keeps_the_scale_and_rotation_that_its_script_reads() -> void:
	var flat := place(Node2D.new(), "Flat")
	var solid := place(Node3D.new(), "Solid")
	flat.scale = Vector2(-1, 1)
	flat.rotation = 4.0
	solid.scale = Vector3(-1, 1, 1)
	solid.rotation.y = 4.0
	await begin()
	flat.transform = Transform2D.IDENTITY
	solid.transform = Transform3D.IDENTITY
	rest_cleanly()
	check_near([flat.scale, flat.rotation], [Vector2(-1, 1), 4.0], 0.001, "2D")
	check_near(solid.basis, Basis(Vector3.UP, 4.0) * Basis.from_scale(Vector3(-1, 1, 1)))


func test_an_anchored_control_keeps_its_anchors() -> void:
	var panel := add(level, "Panel", Control.new())
	panel.size = Vector2(200, 100)
	var badge := make_actor(panel, "Badge", Control.new())
	badge.set_anchors_preset(Control.PRESET_FULL_RECT)
	await begin()
	badge.position = Vector2(30, 30)
	rest_cleanly()
	panel.size = Vector2(400, 300)
	check_near(badge.get_rect(), Rect2(0, 0, 400, 300))


func test_a_control_in_a_container_keeps_to_its_present_layout() -> void:
	if not OS.is_debug_build():
		# A release template logs these whenever a child leaves a container, without WSRF too.
		allow_error("'size_flags_changed'")
		allow_error("'visibility_changed'")
	var column := add(level, "Column", VBoxContainer.new())
	column.size = Vector2(200, 100)
	var row := make_actor(column, "Row", Control.new())
	await begin()
	await frames()
	column.size = Vector2(400, 100)
	await frames()
	rest_cleanly()
	await frames()
	check_near(row.size.x, 400.0)


func test_a_bone_attachment_regains_its_bone() -> void:
	if not OS.is_debug_build():
		# A release template logs these whenever an attachment leaves a bone, without WSRF too.
		allow_error("'skeleton_updated'")
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("back")
	skeleton.add_bone("hand")
	var holster := add(skeleton, "Holster", BoneAttachment3D.new())
	holster.bone_name = "back"
	place(skeleton)
	await begin()
	holster.bone_name = "hand"
	rest_cleanly()
	check_eq([holster.bone_name, holster.bone_idx], ["back", 0])


func test_a_lost_connection_is_remade_once_with_its_arguments() -> void:
	var goblin := place(holding("Part", Goblin.new())).get_node("Part")
	goblin.hurt.connect(goblin.take.bind(2))
	await begin()
	goblin.hurt.disconnect(goblin.take)
	rest_cleanly()
	rest_cleanly()
	goblin.hurt.emit(1)
	check_eq(goblin.health, 7)


func test_a_spent_one_shot_connection_is_remade_as_one_shot() -> void:
	var goblin := Goblin.new()
	var timer := add(goblin, "Timer", Timer.new())
	timer.timeout.connect(goblin.take, CONNECT_ONE_SHOT)
	place(goblin)
	await begin()
	timer.timeout.emit()
	rest_cleanly()
	check_eq(goblin.health, 10)
	timer.timeout.emit()
	timer.timeout.emit()
	check_eq(goblin.health, 9)


func test_a_connection_made_after_the_baseline_stays() -> void:
	var goblin := place(Goblin.new())
	await begin()
	var heard := []
	goblin.hurt.connect(func(amount): heard.append(amount))
	rest_cleanly()
	goblin.hurt.emit(4)
	check_eq(heard, [4])
