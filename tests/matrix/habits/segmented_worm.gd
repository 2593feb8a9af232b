extends Node2D
## A worm that grows its tail from one template, and drags it along a trail of old positions.

const KIND := "boss"
const Kit := preload("parts/kit.gd")

var segments: Array[Node2D] = []
var trail := PackedVector2Array()


func _ready():
	for i in 3:
		var segment = $Head.duplicate()
		segment.top_level = true
		add_child(segment)
		segments.append(segment)


func _physics_process(delta):
	rotation += delta * (4 - segments.size())
	position += transform.x * 90.0 * delta
	trail.insert(0, global_position)
	if trail.size() > 30:
		trail.resize(30)
	for i in segments.size():
		segments[i].global_position = trail[mini((i + 1) * 9, trail.size() - 1)]


func hit_tail():
	if segments:
		segments.pop_back().queue_free()
		return
	set_physics_process(false)
	for i in 40:
		visible = i % 8 < 4
		await get_tree().physics_frame
	queue_free()


static func build(actor):
	Kit.sprite(actor, "Head")


static func moves():
	var strike = func(actor, _level): actor.hit_tail()
	return [strike, strike, strike, strike]
