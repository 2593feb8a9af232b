extends Node3D
## Sends out a wave of rats, and the next one when all are dead. A rest brings back the first wave.

const DemoEnemy := preload("enemy.gd")

const RAT := preload("res://wsrf_demo/actors/rat.tscn")
const WAVES := 3
const RATS_PER_WAVE := 2
const RAT_SIGHT := 1.5

## How many waves have come.
var wave := 0
## How many rats of the present wave live.
var alive := 0


func _ready() -> void:
	_send_wave.call_deferred()


func _send_wave() -> void:
	wave += 1
	for index: int in RATS_PER_WAVE:
		var rat: DemoEnemy = RAT.instantiate()
		rat.position = position + Vector3(1.8 * index - 0.9, 0.0, 0.2)
		rat.sight = RAT_SIGHT
		rat.add_to_group(&"nest_rat")
		rat.died.connect(_on_rat_died)
		add_sibling(rat, true)
		alive += 1


func _on_rat_died() -> void:
	alive -= 1
	if alive == 0 and wave < WAVES:
		_send_wave()
