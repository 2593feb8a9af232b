extends "fixtures/reach_test.gd"
## The points, links and walls of the engine's path finders are captured.

const CELLS: Array[Vector2i] = [Vector2i(1, 1), Vector2i(2, 2), Vector2i(3, 0)]


func test_the_walls_and_weights_of_a_grid_are_captured() -> void:
	await check_captured("maze", _build_walls, _grid)


func test_a_grid_that_play_has_enlarged_is_captured() -> void:
	await check_captured("maze", _enlarge_the_grid, _grid)


func test_the_points_and_links_of_graphs_are_captured() -> void:
	await check_captured("maze", _rebuild_the_graphs, _graphs)


func test_a_graph_that_play_has_made_is_captured() -> void:
	await check_captured("maze", _draw_a_graph, _drawn_graph)


func _build_walls() -> void:
	var grid: AStarGrid2D = at("Maze").grid
	grid.set_point_solid(CELLS[0])
	grid.set_point_solid(CELLS[1], false)
	grid.set_point_weight_scale(CELLS[2], 4.0)


func _enlarge_the_grid() -> void:
	var grid: AStarGrid2D = at("Maze").grid
	grid.region = Rect2i(-2, -2, 8, 8)
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER
	grid.update()
	_build_walls()


func _grid() -> Array:
	var grid: AStarGrid2D = at("Maze").grid
	var path := grid.get_id_path(Vector2i.ZERO, Vector2i(3, 3))
	return [
		grid.region, CELLS.map(grid.is_point_solid), CELLS.map(grid.get_point_weight_scale), path
	]


func _rebuild_the_graphs() -> void:
	at("Maze").roads.add_point(7, Vector2(5, 5), 2.0)
	at("Maze").tunnels.add_point(7, Vector3(5, 5, 5), 2.0)
	for graph: RefCounted in [at("Maze").roads, at("Maze").tunnels]:
		graph.remove_point(2)
		graph.connect_points(0, 7, false)
		graph.set_point_disabled(1)


func _graphs() -> Array:
	return [at("Maze").roads, at("Maze").tunnels].map(_look_at)


func _draw_a_graph() -> void:
	at("Maze").drawn_later = AStar2D.new()
	at("Maze").drawn_later.add_point(3, Vector2.ONE)


func _drawn_graph() -> Dictionary:
	return _look_at(at("Maze").drawn_later) if at("Maze").drawn_later else {}


func _look_at(graph: RefCounted) -> Dictionary:
	var points := {}
	var ids: PackedInt64Array = graph.get_point_ids()
	ids.sort()
	for id in ids:
		var links: PackedInt64Array = graph.get_point_connections(id)
		links.sort()
		var weight: float = graph.get_point_weight_scale(id)
		points[id] = [graph.get_point_position(id), weight, graph.is_point_disabled(id), links]
	return points
