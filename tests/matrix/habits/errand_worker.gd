extends Node2D
## A worker with a queue of bound callables for orders, who walks by a grid pathfinder.

const KIND := "npc"
const Kit := preload("parts/kit.gd")

var orders: Array[Callable] = []
var path := PackedVector2Array()
var grid := AStarGrid2D.new()
var wood := 0


func _ready():
	grid.region = Rect2i(0, 0, 8, 8)
	grid.cell_size = Vector2(16, 16)
	grid.update()


func _physics_process(delta):
	if not path.is_empty():
		position = position.move_toward(path[0], 100.0 * delta)
		if position == path[0]:
			path.remove_at(0)
	elif orders:
		orders.pop_front().call()


func fetch(tree):
	orders.append(_walk_to.bind(Vector2i(tree.position / 16)))
	orders.append(_chop.bind(tree))
	orders.append(_walk_to.bind(Vector2i.ZERO))


func _walk_to(cell):
	path = grid.get_point_path(Vector2i(position / 16), cell)


func _chop(tree):
	wood += 1
	tree.queue_free()


static func build(actor):
	Kit.sprite(actor)


static func furnish(level, _actor):
	Kit.sprite(level, "Oak", {"position": Vector2(80, 0)})
	Kit.sprite(level, "Elm", {"position": Vector2(32, 96)})


static func moves():
	return [
		func(actor, level): actor.fetch(level.get_node("Oak")),
		func(actor, _level): actor.grid.set_point_solid(Vector2i(1, 2)),
		func(actor, level): actor.fetch(level.get_node("Elm")),
	]
