extends CanvasLayer
## Health, belongings, what can be used here, and the latest news.

const DemoGame := preload("../game/game.gd")
const DemoPlayer := preload("../actors/player.gd")
const DemoProgress := preload("../game/progress.gd")
const DemoUsable := preload("../game/usable.gd")

var _fade: Tween

@onready var _health: ProgressBar = %Health
@onready var _belongings: Label = %Belongings
@onready var _prompt: Label = %Prompt
@onready var _news: Label = %News


func _ready() -> void:
	_health.max_value = DemoPlayer.MAX_HEALTH
	DemoGame.find().announced.connect(_on_announced)
	# A scene enters after the frame's _process(), and is drawn in that same frame.
	get_tree().scene_changed.connect(_refresh)
	WorldStateSubsystem.level_restored.connect(_refresh.unbind(1))


func _process(_delta: float) -> void:
	_refresh()


func _refresh() -> void:
	get_tree().call_group(&"level_hud", &"set_visible", DemoGame.find().is_in_level())
	var player: DemoPlayer = get_tree().get_first_node_in_group(&"player")
	if player:
		_health.value = player.health
	_belongings.text = (
		"Coins  %d%s"
		% [DemoProgress.find().coins, "  ·  Amulet" if DemoProgress.find().has_amulet else ""]
	)
	_prompt.hide()
	for usable: DemoUsable in get_tree().get_nodes_in_group(&"usable"):
		if usable.is_in_reach():
			var key: InputEventKey = InputMap.action_get_events(usable.action)[0]
			_prompt.text = "%s   %s" % [key.as_text_physical_keycode(), usable.prompt]
			_prompt.show()


func _on_announced(text: String) -> void:
	_news.text = text
	_news.modulate.a = 1.0
	if _fade:
		_fade.kill()
	_fade = create_tween()
	_fade.tween_property(_news, ^"modulate:a", 0.0, 0.6).set_delay(3.5)
