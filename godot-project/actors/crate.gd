extends StaticBody3D
## Really is freed when it breaks. A rest makes it again, with the values that the level gave it.

## What breaking it earns.
@export var coins := 1


## Breaks it.
func take_hit() -> void:
	Progress.coins += coins
	Burst.spawn(self, Color.BURLYWOOD)
	queue_free()
