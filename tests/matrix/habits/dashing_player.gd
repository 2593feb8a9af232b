extends CharacterBody2D
## A platformer player who counts frames for a dash, and leaves fading ghosts in the level.

const KIND := "player"
const Kit := preload("parts/kit.gd")

var dash_frames := 0
var cooldown_frames := 0
var jumps_left := 2


func _physics_process(delta):
	cooldown_frames = maxi(cooldown_frames - 1, 0)
	if dash_frames > 0:
		dash_frames -= 1
		velocity = Vector2(400, 0)
		if dash_frames % 5 == 0:
			_leave_ghost()
	else:
		velocity.x = move_toward(velocity.x, 0, 30)
		velocity += get_gravity() * delta
	move_and_slide()
	if is_on_floor():
		jumps_left = 2


func jump():
	if jumps_left > 0:
		jumps_left -= 1
		velocity.y = -380


func dash():
	if cooldown_frames == 0:
		dash_frames = 20
		cooldown_frames = 70


func _leave_ghost():
	var ghost = $Sprite.duplicate()
	ghost.position = position
	get_parent().add_child(ghost)
	var tween := get_tree().create_tween().bind_node(ghost)
	tween.tween_property(ghost, "modulate:a", 0.0, 0.4)
	tween.tween_callback(ghost.queue_free)


static func build(actor):
	Kit.body(actor)
	Kit.add(actor, Camera2D.new(), "Camera", {"position_smoothing_enabled": true})


static func furnish(level, _actor):
	Kit.ground(level)


static func moves():
	var leap = func(actor, _level): actor.jump()
	return [leap, func(actor, _level): actor.dash(), leap]
