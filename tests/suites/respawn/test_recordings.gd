extends "fixtures/barracks_test.gd"
## An instance that code places comes back as its scene, with what code changed before it entered.

const Pouch := preload("fixtures/pouch.gd")


func test_each_instance_keeps_its_own_differences() -> void:
	await begin()
	_place("Plain")
	var changed := _instance("Changed")
	changed.get_node("Torch").omni_range = 5.0
	changed.get_node("Torch").light_specular = 0.25
	changed.get_node("Cloak").mesh = BoxMesh.new()
	changed.get_node("Cloak").set_surface_override_material(0, StandardMaterial3D.new())
	changed.get_node("Clock").set_meta("era", 2)
	level.add_child(changed)
	await frames()
	await respawn(["Plain", "Changed"])
	check_eq(Journal.take("ready %s/Plain" % level.name)[1].range, 3.0)
	check_eq(Journal.take("ready %s/Changed" % level.name)[1].range, 5.0, "the class's default")
	check_eq([at("Plain/Torch").light_specular, at("Changed/Torch").light_specular], [0.5, 0.25])
	check(at("Changed/Cloak").get_surface_override_material(0) != null)
	check_eq([at("Plain/Clock").has_meta("era"), at("Changed/Clock").get_meta("era")], [false, 2])


func test_what_code_took_from_an_instance_stays_away() -> void:
	await begin()
	var guard := _instance("Guard")
	guard.get_node("Cloak").free()
	guard.remove_from_group("guards")
	var clock: Timer = guard.get_node("Clock")
	clock.timeout.disconnect(clock.timeout.get_connections()[0].callable)
	guard.move_child(add(guard, "Hat"), 0)
	level.add_child(guard)
	await frames()
	await respawn(["Guard"])
	var seen: Array = Journal.take("ready %s/Guard" % level.name)
	check_eq(seen[1].children, ["Hat", "Torch", "Clock", "WsrfStateNode"])
	check(not at("Guard").is_in_group("guards"))
	check(not at("Guard/Clock").timeout.has_connections())


func test_a_local_resource_is_a_new_copy_with_what_code_gave_it() -> void:
	await begin()
	var guard := _instance("Guard")
	var old: Material = guard.get_node("Cloak").material_override
	old.roughness = 0.25
	level.add_child(guard)
	await frames()
	await respawn(["Guard"])
	var cloak: Material = at("Guard/Cloak").material_override
	check_eq([cloak.get_local_scene(), cloak.roughness], [at("Guard"), 0.25])


func test_ready_finds_a_private_resource_as_it_was_given() -> void:
	await begin()
	var golem := _instance("Golem", "golem.tscn")
	golem.pouch = Pouch.new()
	golem.pouch.coins = PackedInt32Array([4])
	level.add_child(golem)
	await frames()
	golem.pouch.coins.clear()
	await destroy(["Golem"])
	rest_cleanly()
	check_eq(at("Golem").get_meta("_seen").coins, [4])


func test_a_second_label_keeps_a_theme_override_that_the_first_lacks() -> void:
	await begin()
	place(Label.new(), "First")
	var second := Label.new()
	second.add_theme_color_override("font_color", Color.RED)
	place(second, "Second")
	await frames()
	await respawn(["First", "Second"])
	check(not at("First").has_theme_color_override("font_color"))
	check_eq(at("Second").get_theme_color("font_color"), Color.RED)


func _instance(name: String, file := "guard.tscn") -> Node:
	var actor: Node = load(FOLDER + file).instantiate()
	actor.name = name
	state_of(actor).actor_origin = WsrfStateNode.ORIGIN_PLACED
	return actor


func _place(name: String) -> void:
	level.add_child(_instance(name))
