extends Node2D
## A level that holds on to its boss, shows its health and opens the exit after the fight.

var cleared := false

@onready var boss = $Actor
@onready var bar = $BossBar


func _ready():
	bar.max_value = boss.health
	bar.value = boss.health
	boss.hurt.connect(bar.set_value)
	boss.defeated.connect(_on_boss_defeated)


func start_fight():
	bar.show()
	boss.awaken()


func _on_boss_defeated():
	cleared = true
	bar.hide()
	await get_tree().create_timer(1.0).timeout
	$Exit.queue_free()
