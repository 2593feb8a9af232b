extends Node2D
## Three bells that must be rung in a shuffled order, without too long a pause.

signal solved

const KIND := "puzzle"
const Kit := preload("parts/kit.gd")

var order := [0, 1, 2]
var rung := []
var patience: SceneTreeTimer


func _ready():
	order.shuffle()


func ring(index):
	rung.append(index)
	get_child(index).frame = 1
	if patience:
		patience.timeout.disconnect(_forget)
		patience = null
	if rung == order:
		solved.emit()
	elif rung != order.slice(0, rung.size()):
		_forget()
	else:
		patience = get_tree().create_timer(10.0)
		patience.timeout.connect(_forget)


func _forget():
	patience = null
	rung.clear()
	for bell in find_children("Bell*"):
		bell.frame = 0


static func build(actor):
	for i in 3:
		Kit.sprite(actor, "Bell%d" % i, {"hframes": 2, "position": Vector2(i * 24, 0)})


static func furnish(level, actor):
	Kit.wire(actor.solved, Kit.sprite(level, "Stairs", {"visible": false}).show)


static func moves():
	var ring_next = func(actor, _level): actor.ring(actor.order[actor.rung.size() % 3])
	return [ring_next, ring_next, ring_next]
