extends "enemy.gd"
## Calls two wisps when the fight begins. They are spawned by code, so a reset removes them.

const DemoEnemy := preload("enemy.gd")

const WISP := preload("res://wsrf_demo/actors/wisp.tscn")

var _has_summoned := false


func _fight(player: DemoPlayer, delta: float) -> void:
	super(player, delta)
	if _has_summoned:
		return
	_has_summoned = true
	for side: Vector3 in [Vector3.LEFT, Vector3.RIGHT]:
		var wisp: DemoEnemy = WISP.instantiate()
		wisp.position = position + side * 1.3
		add_sibling(wisp, true)
		DemoBurst.spawn(wisp, Color.MEDIUM_PURPLE)
