extends CharacterBody3D
## A player with a hitscan rifle that kicks, and reloads by itself when it is empty.

const KIND := "player"
const Kit := preload("parts/kit.gd")
const MAGAZINE := 2

var loaded := MAGAZINE
var reserve := 6
var reloading := false

@onready var ray := $Head/Ray
@onready var counter := %Ammo


func _process(delta):
	$Head.rotation.x = lerpf($Head.rotation.x, 0.0, 6.0 * delta)
	counter.text = "Reloading" if reloading else "%d / %d" % [loaded, reserve]


func fire():
	if reloading:
		return
	loaded -= 1
	if ray.is_colliding():
		ray.get_collider().take_damage(3)
	$Head.rotation.x += 0.05
	$Flash.show()
	get_tree().create_timer(0.06).timeout.connect($Flash.hide)
	if loaded == 0:
		reloading = true
		await get_tree().create_timer(1.4).timeout
		loaded = mini(MAGAZINE, reserve)
		reserve -= loaded
		reloading = false


static func build(actor):
	Kit.shape(actor, Vector3.ONE)
	var head = Kit.add(actor, Camera3D.new(), "Head")
	Kit.add(head, RayCast3D.new(), "Ray", {"target_position": Vector3(0, 0, -20)})
	Kit.add(actor, OmniLight3D.new(), "Flash", {"visible": false})
	Kit.label(Kit.add(actor, CanvasLayer.new(), "HUD"), "Ammo").unique_name_in_owner = true


static func furnish(level, _actor):
	Kit.hero(level, Vector3(0, 0, -4))


static func moves():
	var pull = func(actor, _level): actor.fire()
	return [pull, pull, pull]
