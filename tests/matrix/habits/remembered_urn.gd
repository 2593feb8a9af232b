extends StaticBody2D
## An urn that notes its own breaking in the autoload, so that it stays broken on a later visit.

const KIND := "chest"
const Kit := preload("parts/kit.gd")

var cracked := false

@onready var game = get_node("/root/Game")
@onready var id := "urn_%s" % name


func _ready():
	if game.flags.has(id):
		queue_free()
		return
	game.flags["secrets_total"] = game.flags.get("secrets_total", 0) + 1


func _draw():
	draw_circle(Vector2.ZERO, 8.0, Color.SIENNA)
	if cracked:
		draw_line(Vector2(-3, -7), Vector2(2, 5), Color.BLACK)


func hit():
	if not cracked:
		cracked = true
		queue_redraw()
		return
	game.flags[id] = true
	var prize = $Prize
	remove_child(prize)
	get_parent().add_child(prize)
	prize.position = position
	prize.show()
	queue_free()


static func build(actor):
	Kit.shape(actor)
	Kit.sprite(actor, "Prize", {"visible": false})


static func moves():
	return [func(actor, _level): actor.hit(), func(actor, _level): actor.hit()]
