extends "fixtures/example_test.gd"
## The page on capturers, set up as it says.

const SETTINGS := {"wsrf/capture/providers": ["res://examples/navigation_provider.gd"]}
const OPTIONAL_MODULES := true


func test_a_navigation_mesh_comes_back_in_a_reset_and_in_a_load() -> void:
	var region := NavigationRegion3D.new()
	var mesh := NavigationMesh.new()
	mesh.set_vertices([Vector3.ZERO, Vector3.RIGHT, Vector3.BACK, Vector3(1, 0, 1)])
	mesh.add_polygon([0, 1, 2])
	region.navigation_mesh = mesh
	var level := make_level()
	make_actor(level, "Floor", region)
	await enter(level)
	mesh.add_polygon([1, 3, 2])
	var snapshot := WorldStateSubsystem.export_persistent_snapshot(true)
	check(rest().was_successful())
	check_eq(region.navigation_mesh.get_polygon_count(), 1)
	check(WorldStateSubsystem.import_persistent_snapshot(snapshot).was_successful())
	if check_eq(region.navigation_mesh.get_polygon_count(), 2):
		check_eq(region.navigation_mesh.get_polygon(1), PackedInt32Array([1, 3, 2]))
