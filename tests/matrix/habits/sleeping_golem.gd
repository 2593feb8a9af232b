extends CharacterBody2D
## A boss that the level wakes, and that only tells the level what happens to it.

signal hurt(health_left)
signal defeated

const KIND := "boss"
const Kit := preload("parts/kit.gd")
const LEVEL_SCRIPT := preload("parts/boss_room.gd")

var health := 20
var angle := 0.0


func _ready():
	set_physics_process(false)


func _physics_process(delta):
	angle += delta * 2.0
	velocity = Vector2.from_angle(angle) * 50.0
	move_and_slide()


func awaken():
	$AnimationPlayer.play("rise")
	$AnimationPlayer.queue("stomp")
	set_physics_process(true)


func take_damage(amount):
	health -= amount
	hurt.emit(health)
	if health <= 0:
		defeated.emit()
		queue_free()


static func build(actor):
	Kit.body(actor)
	Kit.animation(actor, "rise", 0.8, {"Sprite:scale": [Vector2.ONE, Vector2(2, 2)]})
	Kit.animation(actor, "stomp", 0.6, {"Sprite:position:y": [0.0, -6.0, 0.0]}, {}, true)


static func furnish(level, _actor):
	Kit.add(level, ProgressBar.new(), "BossBar", {"visible": false})
	Kit.body(Kit.add(level, StaticBody2D.new(), "Exit", {"position": Vector2(300, 0)}))


static func moves():
	var strike = func(actor, _level): actor.take_damage(10)
	return [func(_actor, level): level.start_fight(), strike, strike]
