extends Area3D
## A bobbing ammo box that hides when it is taken and is back twelve seconds later.

const KIND := "pickup"
const Kit := preload("parts/kit.gd")


func _ready():
	var bob := create_tween().set_loops()
	bob.tween_property($Mesh, "position:y", 0.3, 0.5)
	bob.tween_property($Mesh, "position:y", 0.0, 0.5)


func _on_body_entered(body):
	body.ammo += 20
	hide()
	set_deferred("monitoring", false)
	await get_tree().create_timer(12.0).timeout
	show()
	monitoring = true


static func build(actor):
	Kit.body(actor)
	Kit.wire(actor.body_entered, actor._on_body_entered)


static func furnish(level, _actor):
	Kit.hero(level, Vector3(5, 0, 0))


static func moves():
	return [
		func(actor, level): level.get_node("Hero").position = actor.position,
		func(_actor, level): level.get_node("Hero").position.x = 5,
	]
