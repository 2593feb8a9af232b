extends Node3D
## A controller that makes the weather by editing its environment and the material of its sky.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

@onready var environment: Environment = $WorldEnvironment.environment


func _ready():
	environment.fog_enabled = false
	environment.sky.sky_material.sky_top_color = Color.SKY_BLUE
	environment.sky.sky_material.sky_energy_multiplier = 1.0


func start_storm():
	environment.fog_enabled = true
	environment.sky.sky_material.sky_top_color = Color.DIM_GRAY


func start_dusk():
	create_tween().tween_property(environment.sky.sky_material, "sky_energy_multiplier", 0.2, 0.8)


static func build(actor):
	var world := Environment.new()
	world.background_mode = Environment.BG_SKY
	world.sky = Sky.new()
	world.sky.sky_material = ProceduralSkyMaterial.new()
	Kit.add(actor, WorldEnvironment.new(), "WorldEnvironment", {"environment": world})


static func moves():
	return [func(actor, _level): actor.start_storm(), func(actor, _level): actor.start_dusk()]
