extends Node3D
## Loads a room while the player is near, and frees it afterwards.
##
## Nothing here saves or restores: the room's [WsrfLevel] node has it remembered while it is away.

## The room's scene.
@export_file_path("*.tscn") var room_path := ""
## The room is loaded while [member visitor] is in this box, in local space.
@export var bounds := AABB()
## Whom to watch.
@export var visitor: Node3D

## The room, or [code]null[/code] while it is away.
var room: Node3D


func _physics_process(_delta: float) -> void:
	update()


## Loads or frees the room, by where the visitor is now.
func update() -> void:
	var is_near := bounds.has_point(to_local(visitor.global_position))
	if is_near and not room:
		var scene: PackedScene = load(room_path)
		room = scene.instantiate()
		add_child(room)
	elif room and not is_near:
		room.queue_free()
		room = null
