extends CharacterBody2D
## A stand-in for the player that keeps whatever it is given.

var belongings := []


func _notification(what):
	if what == NOTIFICATION_PREDELETE:
		for thing in belongings:
			if is_instance_valid(thing) and thing is Node:
				thing.queue_free()


func drop():
	var thing = belongings.pop_back()
	if thing:
		thing.position = position + Vector2(30, 0)
		add_sibling(thing)
