extends Control
## The title screen.

const DemoGame := preload("../game/game.gd")


func _ready() -> void:
	# In the first frame, the game is added after this scene.
	_start.call_deferred()


func _exit_tree() -> void:
	DemoGame.find().menu.can_save = true


func _start() -> void:
	var menu := DemoGame.find().menu
	menu.can_save = false
	menu.closed.connect(_offer_saves)
	(%Continue as Button).pressed.connect(DemoGame.find().continue_newest)
	(%NewGame as Button).pressed.connect(DemoGame.find().new_game)
	(%Load as Button).pressed.connect(menu.open)
	(%Quit as Button).pressed.connect(DemoGame.find().quit)
	_offer_saves()


func _offer_saves() -> void:
	var has_saves := not WorldStateSubsystem.list_saves(DemoGame.find().menu.folder).is_empty()
	(%Continue as Button).visible = has_saves
	(%Load as Button).visible = has_saves
	((%Continue if has_saves else %NewGame) as Button).grab_focus()
