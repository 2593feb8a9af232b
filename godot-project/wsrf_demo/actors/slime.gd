extends Area3D
## A puddle that slows whoever steps in it. It never changes, so it has no state node.

const DemoGame := preload("../game/game.gd")

const SLOWED := preload("res://wsrf_demo/actors/slowed.tscn")


func _on_body_entered(player: Node3D) -> void:
	if not player.has_node(^"Slowed"):
		player.add_child(SLOWED.instantiate())
		DemoGame.find().announce("The slime sticks to your feet.")
