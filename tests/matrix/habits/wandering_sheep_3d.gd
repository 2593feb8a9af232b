extends CharacterBody3D
## A sheep that wanders by calling itself again after each wait, and regrows its wool.

const KIND := "npc"
const Kit := preload("parts/kit.gd")

var rng := RandomNumberGenerator.new()
var hurry := 1.0

@onready var pen_center := global_position


func _ready():
	rng.seed = randi()
	wander()


func _physics_process(_delta):
	move_and_slide()


func wander():
	var goal := pen_center + Vector3(rng.randf_range(-4, 4), 0, rng.randf_range(-4, 4))
	velocity = global_position.direction_to(goal) * hurry
	await get_tree().create_timer(rng.randf_range(0.4, 0.9)).timeout
	velocity = Vector3.ZERO
	await get_tree().create_timer(0.4).timeout
	wander()


func shear():
	if not $Wool.visible:
		hurry = 3.0
		return
	$Wool.hide()
	get_node("/root/Game").add_score(3)
	$Regrow.start()


static func build(actor):
	Kit.body(actor)
	var wool = Kit.mesh(actor, "Wool")
	Kit.wire(Kit.timer(actor, "Regrow", 15.0, "", {"one_shot": true}).timeout, wool.show)


static func moves():
	return [func(actor, _level): actor.shear(), func(actor, _level): actor.shear()]
