extends "fixtures/reach_test.gd"
## Every stored property of every node is captured, and so is what a node keeps beside those.

const RARE := {
	"Barrel": {"linear_damp": 5.0, "can_sleep": false, "process_priority": 3, "light_mask": 2},
	"Barrel/Shape": {"one_way_collision": true},
	"Barrel/Creak": {"max_distance": 50.0},
	"Keg": {"angular_damp": 2.0, "continuous_cd": true, "rotation_order": EULER_ORDER_ZYX},
	"Keg/Mesh": {"lod_bias": 4.0, "extra_cull_margin": 1.0},
}


func test_properties_that_games_rarely_change_are_captured() -> void:
	await check_captured("plaza", _change_rare_properties, _rare_properties)


func test_a_property_that_names_a_file_or_an_address_stays_out() -> void:
	await start("plaza")
	at("Kiosk/Link").uri = "a-page"
	at("Kiosk/Link").text = "Read on"
	at("Kiosk/Request").download_file = "user://a-file"
	at("Kiosk/Request").timeout = 4.0
	await save_game()
	await rest_cleanly()
	check_eq(_kiosk(), ["a-page", "", "user://a-file", 0.0], "a reset")
	await continue_game()
	check_eq(_kiosk(), ["", "Read on", "", 4.0], "a load")


func test_an_internal_child_that_a_script_made_is_captured() -> void:
	await check_captured("plaza", _teach_the_sage, _memory)


func test_collision_exceptions_are_captured() -> void:
	await check_captured("plaza", _pass_through_barrels, _exceptions)


func test_a_blend_shape_is_captured() -> void:
	await check_captured("theatre", func(): at("Mask").set_blend_shape_value(0, 0.5), _smile)


func test_the_queue_of_an_animation_player_is_captured() -> void:
	await check_captured("theatre", _queue_a_dance, _dance)


func test_instance_shader_parameters_are_captured() -> void:
	await check_captured("theatre", _light_up, _glows)


func test_a_machine_plays_again_after_a_rest_in_a_level_that_opened_paused() -> void:
	tree.paused = true
	await start("hangar")
	await frames(4)
	tree.paused = false
	await frames(4)
	check_eq(_flight(), ["fly", -8])
	at("Drone").playback.travel("land")
	await frames(4)
	check_eq(_flight(), ["land", 4])
	await rest_cleanly()
	await frames(4)
	check_eq(_flight(), ["fly", -8])


func _change_rare_properties() -> void:
	for path: String in RARE:
		for property: String in RARE[path]:
			at(path).set(property, RARE[path][property])


func _rare_properties() -> Array:
	return RARE.keys().map(func(path): return RARE[path].keys().map(at(path).get))


func _kiosk() -> Array:
	var link: LinkButton = at("Kiosk/Link")
	return [link.uri, link.text, at("Kiosk/Request").download_file, at("Kiosk/Request").timeout]


func _teach_the_sage() -> void:
	at("Sage").memory.facts.target = 5
	at("Sage").memory.position.x = 2


func _memory() -> Array:
	var memory: Node2D = at("Sage").memory
	return [memory.facts.duplicate(), memory.position, at("Sage").get_child_count(true)]


func _pass_through_barrels() -> void:
	at("Ghost").add_collision_exception_with(at("Barrel"))
	at("Ghost3D").add_collision_exception_with(at("Keg"))


func _exceptions() -> Array:
	var bodies: Array = []
	for path in ["Ghost", "Ghost3D"]:
		bodies.append_array(at(path).get_collision_exceptions())
	return bodies.map(func(body): return str(body.name) if body else "a freed body")


func _smile() -> float:
	return at("Mask").get_blend_shape_value(0)


func _queue_a_dance() -> void:
	at("Dancer/Player").play("bow")
	at("Dancer/Player").queue("spin")
	at("Dancer/Player").queue("leap")


func _dance() -> Array:
	return [at("Dancer/Player").current_animation, Array(at("Dancer/Player").get_queue())]


func _light_up() -> void:
	for path in ["Statue", "Poster"]:
		at(path).set_instance_shader_parameter("glow", 0.5)


## A parameter that was never set may read as null.
func _glows() -> Array:
	var glow := func(path): return at(path).get_instance_shader_parameter("glow")
	return ["Statue", "Poster"].map(glow).map(func(value): return value if value else 0.0)


func _flight() -> Array:
	return [at("Drone").playback.get_current_node(), at("Drone/Body").position.y]
