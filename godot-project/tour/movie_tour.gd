extends "tour.gd"
## [code]--tour-movie[/code]: plays the README's moving picture, with its captions.

var _caption := Label.new()


func _play() -> void:
	await click(find("%NewGame"))
	_add_caption()
	RenderingServer.frame_pre_draw.connect(_hide_signs)
	print("The picture starts at frame ", Engine.get_process_frames())
	_caption.text = "Break the crates, and kill a guard"
	await _move_to(Vector3(-4.7, 0.0, 4.0), 0.7)
	await press(&"attack")
	await _move_to(Vector3(-3.4, 0.0, 0.7), 0.4)
	await destroy("Enemies/Guard1")
	var crates := count(CRATES)
	_caption.text = "Save"
	await press(&"save_game")
	await _move_to(BY_THE_BONFIRE, 0.8)
	_caption.text = "Rest: they all come back"
	await press(&"rest")
	check(crates < 3 and count(CRATES) == 3 and find("Enemies/Guard1"), "the rest shows")
	await wait(1.9)
	await wait_until(has_save.bind(DemoGame.QUICK_SAVE))
	_caption.text = "Load: all is as it was saved"
	await press(&"load_game")
	check(count(CRATES) == crates and not find("Enemies/Guard1"), "the load shows")
	await wait(1.9)
	print("The picture ends at frame ", Engine.get_process_frames())


## The caption takes the place of the news, which is too small to read in the picture.
func _add_caption() -> void:
	var news: Label = DemoGame.find().get_node(^"Hud/%News")
	news.hide()
	news.add_sibling(_caption)
	_caption.theme_type_variation = &"News"
	_caption.add_theme_font_size_override(&"font_size", 42)
	_caption.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_caption.position = Vector2(200.0, 12.0)
	_caption.size.x = 790.0


## These are too small to read as well, and a load makes them anew.
func _hide_signs() -> void:
	for label: Label3D in get_tree().root.find_children("*", "Label3D", true, false):
		label.layers = 0


func _move_to(place: Vector3, seconds: float) -> void:
	await create_tween().tween_property(find("Player"), ^"position", place, seconds).finished
