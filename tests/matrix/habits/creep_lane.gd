extends Path2D
## A tower defense lane that sends each wave from a table, one creep after another.

const KIND := "spawner"
const Kit := preload("parts/kit.gd")

var waves := [[60.0, 60.0, 90.0], [120.0, 120.0, 50.0]]
var lives := 10


class Creep:
	extends PathFollow2D
	signal escaped
	var speed: float

	func _init(pace):
		speed = pace
		loop = false
		add_child(Sprite2D.new())

	func _process(delta):
		progress += speed * delta
		if progress_ratio >= 1.0:
			escaped.emit()
			queue_free()


func send_wave():
	for pace in waves.pop_front():
		var creep := Creep.new(pace)
		creep.escaped.connect(func(): lives -= 1)
		add_child(creep)
		await get_tree().create_timer(0.4).timeout


func shoot_first():
	for child in get_children():
		if child is Creep:
			child.queue_free()
			return


static func build(actor):
	actor.curve = Curve2D.new()
	for point in [Vector2.ZERO, Vector2(90, 0), Vector2(90, 70)]:
		actor.curve.add_point(point)


static func moves():
	var send = func(actor, _level): actor.send_wave()
	return [send, func(actor, _level): actor.shoot_first(), send]
