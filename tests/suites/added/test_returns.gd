extends "fixtures/hall_test.gd"
## A return or a load brings back the nodes that play added inside an actor.

const SaveFile := preload("res://suites/compatibility/fixtures/save_file.gd")
const Stranger := preload("elsewhere/stranger.gd")


func test_scene_comes_back_with_its_state_and_connections() -> void:
	await open()
	var sword: Node = knight.equip()
	sword.sharpness = 5
	sword.position.x = 3
	sword.set_meta(&"_rune", "fire")
	sword.get_node("Tassel").free()
	add(sword.get_node("Blade"), "Frost").visible = false
	await check_each_way(_check_sword)


func _check_sword(when: String) -> void:
	var sword := knight.get_node("Hand/Sword")
	check_eq([knight.get_node("Hand").get_child_count(), knight.weapon], [1, sword], when)
	check_eq([sword.sharpness, sword.position.x, sword.get_meta(&"_rune")], [5, 3.0, "fire"], when)
	check_eq(
		[sword.has_node("Tassel"), sword.get_node("Blade/Frost").visible], [false, false], when
	)
	var swings: int = knight.swings
	sword.swung.emit()
	check_eq(knight.swings, swings + 1, when)


func test_effect_comes_back_before_the_state_is_written() -> void:
	await open()
	knight.add_child(Knight.Haste.new())
	await check_each_way(
		func(when): check_eq([count(knight, Knight.Haste), knight.speed], [1, 8.0], when)
	)
	first(knight, Knight.Haste).free()
	check_eq(knight.speed, 4.0)


func test_effect_that_ends_before_the_level_leaves_is_not_in_its_state() -> void:
	await open()
	add(knight, "Haste", Knight.Haste.new()).free()
	knight.hp = 5
	hall.free()
	await open()
	check_eq([count(knight, Knight.Haste), knight.speed, knight.hp], [0, 4.0, 5])


func test_ready_of_an_added_node_sees_its_variables_and_its_timer_resumes() -> void:
	await open()
	knight.poison(7)
	await seconds(1.5)
	await check_each_way(_check_poison)
	await seconds(0.6)
	check_eq([first(knight, Knight.Poison).ticks, knight.hp], [2, 86])


func _check_poison(when: String) -> void:
	var poison := first(knight, Knight.Poison)
	check_eq([knight.get_meta(&"_strength_at_ready"), poison.victim], [[7, 8], knight], when)
	check_eq(poison.dose.drops, 8, when)
	check_eq([poison.ticks, poison.get_children()], [1, [poison.clock]], when)


func test_several_keep_their_order_and_their_own_values() -> void:
	await open()
	for strength: int in [1, 2, 3]:
		knight.poison(strength)
	knight.move_child(add(knight, "First"), 0)
	var checks := func(when):
		var poisons := knight.get_children().filter(func(child): return child is Knight.Poison)
		check_eq(poisons.map(func(poison): return poison.strength), [1, 2, 3], when)
		check_eq(knight.get_child(0).name, &"First", when)
	await check_each_way(checks)


func test_class_name_is_enough_and_its_deferred_child_is_not_doubled() -> void:
	await open()
	var curse: Node = load(FOLDER + "curse.gd").new()
	curse.depth = 4
	knight.add_child(curse)
	await frames()
	curse.smoke.position.y = 2
	var checks := func(when):
		var found := first(knight, load(FOLDER + "curse.gd"))
		check_eq([found.depth, found.get_children()], [4, [found.smoke]], when)
		check_eq(found.smoke.position.y, 2.0, when)
	await check_each_way(checks)


func test_added_node_may_have_the_name_of_a_freed_component() -> void:
	await open()
	knight.get_node("Hand").free()
	add(knight, "Hand", Sprite3D.new())
	await check_each_way(func(when): check(knight.get_node("Hand") is Sprite3D, when))


func test_setter_that_makes_the_node_does_not_double_it() -> void:
	await open()
	knight.has_torch = true
	knight.torch.light_energy = 3
	var checks := func(when):
		check_eq([count(knight, OmniLight3D), knight.torch], [1, first(knight, OmniLight3D)], when)
		check_eq(knight.torch.light_energy, 3.0, when)
	await check_each_way(checks)


func test_node_that_the_actor_keeps_in_a_variable_is_put_in_again() -> void:
	await open("hall_spare")
	knight.add_child(knight.spare)
	var spares := []
	on_ready = func(): spares.append(knight.spare)
	await check_each_way(func(when): check_eq(knight.get_node("Shield"), spares[-1], when))


func test_level_that_was_kept_off_the_tree_keeps_the_same_node() -> void:
	await open()
	var sword: Node = knight.equip()
	tree.root.remove_child(hall)
	await frames()
	await enter(hall)
	check_eq(knight.get_node("Hand").get_children(), [sword])


func test_reset_while_away_drops_them() -> void:
	await open()
	knight.equip()
	await leave()
	rest()
	await open()
	check_eq([knight.get_node("Hand").get_child_count(), knight.weapon], [0, null])


func test_older_save_and_new_game_remove_them() -> void:
	await open()
	var bytes := save()
	knight.add_child(Knight.Haste.new())
	load_save(bytes)
	check_eq([count(knight, Knight.Haste), knight.speed], [0, 4.0])
	knight.add_child(Knight.Haste.new())
	WorldStateSubsystem.clear_session()
	check_eq([count(knight, Knight.Haste), knight.speed], [0, 4.0])


func test_save_that_is_passed_on_without_a_visit_keeps_them() -> void:
	await open()
	knight.equip().sharpness = 5
	var bytes := save()
	await forget()
	load_save(bytes)
	bytes = save()
	WorldStateSubsystem.clear_session()
	load_save(bytes)
	await open()
	check_eq(knight.weapon.sharpness, 5)


func test_saved_runtime_actor_keeps_what_its_spawner_added() -> void:
	await open("hall")
	var squire := add(hall, "Squire", load(FOLDER + "knight.tscn").instantiate())
	state_of(squire).reset_policy = load("res://addons/wsrf/presets/shortcut.tres")
	squire.equip().sharpness = 6
	await frames()
	var checks := func(when):
		var hand := hall.get_node("Squire/Hand")
		check_eq(hand.get_children(), [hall.get_node("Squire").weapon], when)
		check_eq(hand.get_node("Sword").sharpness, 6, when)
	await check_each_way(checks)


func test_kept_nodes_and_those_about_to_free_themselves_do_not_come_back() -> void:
	await open()
	add(knight, "Banner").add_to_group(&"wsrf_keep")
	var sound := add(knight, "Sound", AudioStreamPlayer.new())
	sound.finished.connect(sound.queue_free)
	tree.create_timer(0.1).timeout.connect(add(knight, "Number").queue_free)
	await leave_and_return()
	check_eq(knight.get_child_count(), 2)
	await seconds(0.2)


func test_script_that_the_game_did_not_declare_returns_but_is_not_saved() -> void:
	await open()
	add(knight, "Stranger", Stranger.new()).count = 3
	await leave_and_return()
	check_eq(knight.get_node("Stranger").count, 3)
	expect_warning('"Stranger" is not saved')
	await restart()
	check(not knight.has_node("Stranger"))


func test_save_cannot_name_a_script_that_the_game_did_not_declare() -> void:
	await open()
	knight.add_child(Knight.Haste.new())
	var made_before: int = Engine.get_meta(&"strangers_made", 0)
	var stranger: Script = Stranger
	var report := load_save(_with_text(save(), _saved_name(Knight.Haste), stranger.resource_path))
	check_has(report.warnings, "has no class_name")
	check_eq([Engine.get_meta(&"strangers_made", 0), knight.get_child_count()], [made_before, 2])


func test_save_cannot_add_an_actor_or_what_is_not_a_node() -> void:
	await open()
	knight.equip()
	add(knight, "Mark", Marker3D.new())
	var bytes := save()
	var report := load_save(_with_text(bytes, FOLDER + "sword.tscn", FOLDER + "knight.tscn"))
	check_has(report.warnings, "no scene")
	check_eq([knight.get_node("Hand").get_child_count(), knight.has_node("Mark")], [0, true])
	for type: String in ["WsrfStateNode", "Resource", "NoSuchClass"]:
		check_has(load_save(_with_text(bytes, "Marker3D", type)).warnings, type)
		check(not knight.has_node("Mark"), type)


## A save with a right checksum, in which one short text is replaced wherever it is stored.
func _with_text(bytes: PackedByteArray, old: String, new: String) -> PackedByteArray:
	var stored := func(text: String) -> PackedByteArray:
		return PackedByteArray([text.length()]) + text.to_utf8_buffer()
	var body := SaveFile.parse(bytes)
	_replace_text(body, old, new, stored)
	return SaveFile.write(body)


func _replace_text(within: Variant, old: String, new: String, stored: Callable) -> void:
	for key: Variant in within.keys() if within is Dictionary else range(within.size()):
		var value: Variant = within[key]
		if value is Array or value is Dictionary:
			_replace_text(value, old, new, stored)
		elif value is String and value == old:
			within[key] = new
		elif value is PackedByteArray:
			var hex: String = value.hex_encode()
			hex = hex.replace(stored.call(old).hex_encode(), stored.call(new).hex_encode())
			within[key] = hex.hex_decode()


func test_node_that_cannot_be_made_again_is_a_warning() -> void:
	await open()
	var script := GDScript.new()
	script.source_code = "extends Node\nfunc _init(_power): pass"
	script.reload()
	add(knight, "Burn", script.new(1))
	knight.hp = 5
	expect_warning("Give them defaults")
	await leave_and_return()
	check_eq([knight.has_node("Burn"), knight.hp], [false, 5])


## What a save calls a script that has no `class_name`.
func _saved_name(script: Script) -> String:
	var uid := ResourceUID.path_to_uid(script.resource_path)
	return script.resource_path + ("|" + uid if uid.begins_with("uid://") else "")
