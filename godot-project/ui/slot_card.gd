class_name SlotCard
extends PanelContainer
## One slot of the title screen. It reads only the head of the slot's newest save.

## The slot's number, from 1.
@export var slot := 1

@onready var play_button: Button = %Play
@onready var delete_button: Button = %Delete
@onready var _heading: Label = %Heading
@onready var _thumbnail: TextureRect = %Thumbnail
@onready var _place: Label = %Place
@onready var _details: Label = %Details


func _ready() -> void:
	_heading.text = "SLOT %d" % slot
	_show_save()


func _show_save() -> void:
	var path := Game.slots.newest(slot)
	var save := WorldStateSubsystem.read_save_info(path) if path else {}
	var picture: Image = save.get("thumbnail")
	_thumbnail.texture = ImageTexture.create_from_image(picture) if picture else null
	play_button.text = "Continue" if save else "New game"
	delete_button.text = "Delete"
	delete_button.visible = not save.is_empty()
	_place.text = "Empty"
	_details.text = "\n"
	if save:
		var seconds := int(save.play_time)
		var local_time: int = save.saved_at + Time.get_time_zone_from_system().bias * 60
		_place.text = "%s  ·  %d coins" % [save.info.get("place", ""), save.info.get("coins", 0)]
		_details.text = (
			"Played %d:%02d\nSaved %s"
			% [
				floori(seconds / 60.0),
				seconds % 60,
				Time.get_datetime_string_from_unix_time(local_time, true).left(-3)
			]
		)


func _on_play_pressed() -> void:
	Game.play(slot)


func _on_delete_pressed() -> void:
	if delete_button.text == "Delete":
		delete_button.text = "Really?"
		return
	Game.slots.erase(slot)
	_show_save()
	play_button.grab_focus()
