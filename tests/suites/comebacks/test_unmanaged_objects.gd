extends WsrfTest
## Objects that the game frees by hand are never put back, and never dropped.

const CellCache := preload("fixtures/cell_cache.gd")


func test_a_cache_that_a_setter_renews_holds_living_objects_after_a_load_and_a_rest() -> void:
	var level := make_level()
	var map: CellCache = make_actor(level, "Map", CellCache.new())
	await enter(level)
	map.view.start = 5
	expect_warning("is not saved")
	var checkpoint := WorldStateSubsystem.export_persistent_snapshot(true)
	map.view.start = 8
	WorldStateSubsystem.import_persistent_snapshot(checkpoint)
	_check_cells(map, [5, 6])
	rest()
	_check_cells(map, [0, 1])


func _check_cells(map: CellCache, keys: Array) -> void:
	check_eq(map.view.cells.keys(), keys)
	check(map.view.cells.values().all(is_instance_valid), "every cell lives")
