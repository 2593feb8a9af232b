extends Node3D
## A camera that sweeps, stops on the player, and raises the alarm if it sees enough.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

var suspicion := 0.0
var seen := false
var sweep: Tween


func _ready():
	sweep = create_tween().set_loops()
	sweep.tween_property($Lens, "rotation:y", 0.8, 0.9)
	sweep.tween_interval(0.2)
	sweep.tween_property($Lens, "rotation:y", -0.8, 0.9)
	$View.body_entered.connect(_set_seen.bind(true).unbind(1))
	$View.body_exited.connect(_set_seen.bind(false).unbind(1))


func _physics_process(delta):
	suspicion = move_toward(suspicion, 1.0 if seen else 0.0, delta)
	$Lens.material_override.albedo_color = Color.GREEN.lerp(Color.RED, suspicion)
	if suspicion >= 1.0:
		get_node("/root/Game").alarm_raised.emit()
		set_physics_process(false)


func _set_seen(value):
	seen = value
	if seen:
		sweep.pause()
	elif sweep.is_valid():
		sweep.play()


static func build(actor):
	Kit.mesh(actor, "Lens").material_override.resource_local_to_scene = true
	Kit.area(actor, "View", Vector3(4, 4, 4))


static func furnish(level, _actor):
	Kit.hero(level, Vector3(8, 0, 0))


static func moves():
	var step_in = func(_actor, level): level.get_node("Hero").position.x = 1
	return [step_in, func(_actor, level): level.get_node("Hero").position.x = 8, step_in]
