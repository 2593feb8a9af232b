extends "fixtures/barracks_test.gd"
## A generated dungeon: actors that no scene file describes respawn as they first entered.


func test_an_instance_respawns_with_what_code_gave_it_before_it_entered() -> void:
	await begin()
	var guard := _generate("Generated")
	guard.rank = 12
	guard.process_priority = 4
	guard.route.append(Vector3.UP)
	guard.post = add(level, "Post")
	guard.add_to_group("watch")
	guard.get_node("Torch").omni_range = 15.0
	guard.get_node("Clock").free()
	add(guard, "Banner", Label3D.new()).text = "Generated"
	level.add_child(guard)
	guard.position = Vector3.ONE
	await _check_respawn_is_faithful("Generated")


func test_an_actor_built_node_by_node_respawns() -> void:
	await begin()
	var guard: Node3D = load(FOLDER + "guard.gd").new()
	guard.name = "Built"
	guard.post = add(guard, "Torch", OmniLight3D.new())
	add(guard, "Clock", Timer.new()).timeout.connect(guard.hear.bind("clock"))
	add(guard, "State", WsrfStateNode.new()).actor_origin = WsrfStateNode.ORIGIN_PLACED
	level.add_child(guard)
	await _check_respawn_is_faithful("Built")


func test_an_actor_that_the_levels_ready_generates_respawns() -> void:
	level = load(BARRACKS).instantiate()
	level.ready.connect(func(): level.add_child(_generate("Generated")))
	await begin()
	await _check_respawn_is_faithful("Generated")


func test_an_actor_added_to_a_level_before_that_entered_respawns() -> void:
	level = load(BARRACKS).instantiate()
	level.add_child(_generate("Generated"))
	add(at("Generated/Torch"), "Moth")
	await begin()
	await _check_respawn_is_faithful("Generated")


func test_unnamed_instances_each_respawn_in_their_own_place() -> void:
	await begin()
	var guards := []
	for index in 3:
		guards.append(_generate("Guard"))
		guards[index].position.x = index
		level.add_child(guards[index])
	await frames()
	var ids := guards.map(id_of)
	await respawn(guards.map(func(guard): return str(guard.name)))
	for index in 3:
		var guard: Node3D = WorldStateSubsystem.find_loaded_actor(ids[index])
		check_eq([guard.position.x, guard.get_index()], [index, index + 1])


func test_a_node_registered_as_placed_respawns() -> void:
	await begin()
	var statue := add(level, "Statue", Label3D.new())
	statue.text = "King"
	var options := WsrfRegistrationOptions.new()
	options.actor_origin = WsrfStateNode.ORIGIN_PLACED
	var id: String = WorldStateSubsystem.register_actor(statue, options)
	for _lap in 2:
		await respawn(["Statue"])
		check_eq([at("Statue").text, id_of(at("Statue"))], ["King", id])


func _generate(name: String) -> Node3D:
	var guard: Node3D = load(FOLDER + "guard.tscn").instantiate()
	guard.name = name
	state_of(guard).actor_origin = WsrfStateNode.ORIGIN_PLACED
	return guard


func _check_respawn_is_faithful(path: String) -> void:
	await frames()
	var fresh := Portrait.new(level)
	var id := id_of(at(path))
	var topic := "ready %s/%s" % [level.name, path]
	var first_sight := Journal.take(topic)
	check_eq(first_sight.size(), 1)
	for lap in 2:
		at(path).route.clear()
		await respawn([path])
		await frames()
		check_eq(Portrait.new(level).differences_from(fresh), [], "lap %d" % lap)
		check_eq(Journal.take(topic), first_sight, "what _ready saw")
		check_eq(id_of(at(path)), id)
