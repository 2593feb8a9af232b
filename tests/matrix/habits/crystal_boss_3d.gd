extends Node3D
## A boss that cannot be hurt until the crystals that circle it are gone.

const KIND := "boss"
const Kit := preload("parts/kit.gd")

var health := 2
var crystals_left := 0


func _ready():
	for crystal in $Orbit.get_children():
		crystals_left += 1
		crystal.tree_exited.connect(_on_crystal_gone)


func _process(delta):
	$Orbit.rotate_y(delta)


func _on_crystal_gone():
	crystals_left -= 1
	if crystals_left == 0:
		$Shield.hide()


func strike():
	if $Shield.visible:
		$Orbit.get_child(0).queue_free()
		return
	health -= 1
	if health == 0:
		set_process(false)
		var tween := create_tween()
		tween.tween_property($Mesh, "scale", Vector3.ONE * 0.01, 1.2)
		tween.finished.connect(queue_free)


static func build(actor):
	Kit.mesh(actor)
	Kit.mesh(actor, "Shield", Color.CYAN)
	var orbit = Kit.add(actor, Node3D.new(), "Orbit")
	Kit.mesh(orbit, "East").position.x = 3
	Kit.mesh(orbit, "West").position.x = -3


static func moves():
	var attack = func(actor, _level): actor.strike()
	return [attack, attack, attack, attack]
