extends Node3D
## A lamp that flickers by noise, hums while it is on, and can be shot out.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var noise := FastNoiseLite.new()
var time := 0.0
var glass: StandardMaterial3D


func _ready():
	noise.seed = randi()
	glass = $Mesh.material_override.duplicate()
	$Mesh.material_override = glass
	$Hum.finished.connect($Hum.play)


func _process(delta):
	time += delta
	$Light.light_energy = 1.0 + noise.get_noise_1d(time * 200.0)


func toggle():
	$Light.visible = not $Light.visible
	glass.emission_enabled = $Light.visible
	$Hum.playing = $Light.visible


func shoot_out():
	set_process(false)
	$Light.queue_free()
	$Hum.stop()
	$Sparks.emitting = true
	glass.emission_enabled = false
	glass.albedo_color = Color.BLACK


static func build(actor):
	Kit.mesh(actor)
	Kit.sound(actor, "Hum", 1.0)
	Kit.add(actor, OmniLight3D.new(), "Light", {"visible": false})
	Kit.add(actor, CPUParticles3D.new(), "Sparks", {"emitting": false, "one_shot": true})


static func moves():
	return [func(actor, _level): actor.toggle(), func(actor, _level): actor.shoot_out()]
