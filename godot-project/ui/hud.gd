extends CanvasLayer
## Health, belongings, what can be used here, and the latest news.

var _fade: Tween

@onready var _health: ProgressBar = %Health
@onready var _belongings: Label = %Belongings
@onready var _prompt: Label = %Prompt
@onready var _news: Label = %News


func _ready() -> void:
	_health.max_value = Player.MAX_HEALTH
	Game.announced.connect(_on_announced)


func _process(_delta: float) -> void:
	get_tree().call_group(&"level_hud", &"set_visible", Game.is_in_level())
	var player: Player = get_tree().get_first_node_in_group(&"player")
	if player:
		_health.value = player.health
	_belongings.text = (
		"Coins  %d%s" % [Progress.coins, "  ·  Amulet" if Progress.has_amulet else ""]
	)
	_prompt.hide()
	for usable: Usable in get_tree().get_nodes_in_group(&"usable"):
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
