extends StaticBody3D
## Really is freed when it breaks. A rest makes it again, with the values that the level gave it.

const DemoBurst := preload("burst.gd")
const DemoProgress := preload("../game/progress.gd")

## What breaking it earns.
@export var coins := 1


## Breaks it.
func take_hit() -> void:
	DemoProgress.find().coins += coins
	DemoBurst.spawn(self, Color.BURLYWOOD)
	queue_free()
