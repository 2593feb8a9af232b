extends Area2D
## A key that moves itself onto the player who touches it, and flies to the lock when it is used.

const KIND := "pickup"
const Kit := preload("parts/kit.gd")

var time := 0.0
var taken := false


func _process(delta):
	time += delta
	$Sprite.position.y = sin(time * 4.0) * 3.0


func _on_body_entered(body):
	if taken:
		return
	taken = true
	_attach.call_deferred(body)


func _attach(body):
	get_parent().remove_child(self)
	body.add_child(self)
	position = Vector2(0, -24)
	body.set_meta("key", self)


func use_on(lock):
	top_level = true
	var tween := create_tween()
	tween.tween_property(self, "global_position", lock.global_position, 0.6)
	tween.tween_callback(lock.queue_free)
	tween.tween_callback(get_parent().remove_meta.bind("key"))
	tween.tween_callback(queue_free)


static func build(actor):
	Kit.body(actor)
	Kit.wire(actor.body_entered, actor._on_body_entered)


static func furnish(level, _actor):
	Kit.hero(level)
	Kit.sprite(level, "Lock", {"position": Vector2(140, 0)})


static func moves():
	return [
		func(actor, level): level.get_node("Hero").position = actor.position,
		func(_actor, level): level.get_node("Hero").position.x = 100,
		func(actor, level): actor.use_on(level.get_node("Lock")),
	]
