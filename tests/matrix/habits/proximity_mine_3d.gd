extends Area3D
## A mine that hands its bang over to the level, so that the sound outlives it.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

var blinks := 0


func _ready():
	body_entered.connect(_arm, CONNECT_ONE_SHOT)


func _arm(victim):
	var fuse := Timer.new()
	fuse.wait_time = 0.2
	fuse.timeout.connect(_blink.bind(victim))
	add_child(fuse)
	fuse.start()


func _blink(victim):
	blinks += 1
	$Light.visible = blinks % 2 == 1
	if blinks < 6:
		return
	if overlaps_body(victim):
		victim.take_damage(5)
	var bang = $Bang
	bang.reparent(get_parent())
	bang.finished.connect(bang.queue_free)
	bang.play()
	queue_free()


static func build(actor):
	Kit.mesh(actor)
	Kit.shape(actor, Vector3(4, 2, 4))
	Kit.sound(actor, "Bang")
	Kit.add(actor, OmniLight3D.new(), "Light", {"visible": false})


static func furnish(level, _actor):
	Kit.hero(level, Vector3(8, 0, 0))


static func moves():
	return [
		func(_actor, level): level.get_node("Hero").position.x = 2,
		func(_actor, level): level.get_node("Hero").position.x = 1,
	]
