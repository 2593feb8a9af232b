extends Path2D
## A platform that an animation drives along a path, and that a crank stops or hurries.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

@export var speed_scale := 1.0

@onready var animator := $AnimationPlayer


func _ready():
	animator.speed_scale = speed_scale
	animator.play("travel")
	animator.seek(randf() * 1.8)


func toggle():
	if animator.is_playing():
		animator.pause()
	else:
		animator.play()


static func build(actor):
	actor.curve = Curve2D.new()
	actor.curve.add_point(Vector2.ZERO)
	actor.curve.add_point(Vector2(160, -40))
	Kit.body(Kit.add(actor, AnimatableBody2D.new(), "Deck"))
	var follow = Kit.add(actor, PathFollow2D.new(), "Follow", {"rotates": false, "loop": false})
	Kit.add(follow, RemoteTransform2D.new(), "Remote", {"remote_path": ^"../../Deck"})
	var tracks := {"Follow:progress_ratio": [0.0, 1.0, 0.0]}
	var player = Kit.animation(actor, "travel", 1.8, tracks, {}, true)
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS


static func moves():
	var crank = func(actor, _level): actor.toggle()
	return [crank, crank, func(actor, _level): actor.animator.speed_scale *= 2.0]
