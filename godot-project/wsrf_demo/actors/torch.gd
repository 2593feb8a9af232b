extends Node3D
## Can be put out. Its light, flames and crackle are all restored with no code of its own.

const DemoUsable := preload("../game/usable.gd")

@onready var _light: OmniLight3D = $Light
@onready var _flames: GPUParticles3D = $Flames
@onready var _crackle: AudioStreamPlayer3D = $Crackle
@onready var _usable: DemoUsable = $Usable


func _on_used() -> void:
	_light.hide()
	_flames.emitting = false
	_crackle.stop()
	_usable.prompt = ""
