extends "../physics/fixtures/space_test.gd"
## An agent whose path the navigation server holds.

const OPTIONAL_MODULES := true


func test_an_agent_stops_after_a_reset_and_walks_on_after_a_load() -> void:
	for is_flat in [false, true]:
		flat = is_flat
		level = make_level()
		_add_floor_to_walk_on()
		var walker := place(spawn("Node"))
		walker.position = vec(5, 0)
		var agent := add(walker, "Agent", spawn("NavigationAgent"))
		await begin()
		agent.target_position = vec(9, 0)
		while agent.get_current_navigation_path().is_empty():
			OS.delay_msec(5)
			await ticks()
			agent.is_navigation_finished()
		var heard := []
		agent.navigation_finished.connect(heard.append.bind(true))
		var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
		rest_cleanly()
		check_eq([agent.is_navigation_finished(), agent.is_target_reached()], [true, false])
		check_eq([agent.target_position, heard], [vec(0, 0), []])
		WorldStateSubsystem.import_persistent_snapshot(bytes)
		check_eq([agent.is_navigation_finished(), agent.target_position], [false, vec(9, 0)])
		level.free()


func _add_floor_to_walk_on() -> void:
	var region := add(level, "Floor", spawn("NavigationRegion"))
	var corners := [Vector2(-20, -20), Vector2(20, -20), Vector2(20, 20), Vector2(-20, 20)]
	var mesh: Resource = NavigationPolygon.new() if flat else NavigationMesh.new()
	mesh.vertices = corners.map(
		func(it): return it * PIXELS_PER_METRE if flat else Vector3(it.x, 0, it.y)
	)
	mesh.add_polygon(PackedInt32Array([0, 1, 2, 3]))
	region.set("navigation_polygon" if flat else "navigation_mesh", mesh)
