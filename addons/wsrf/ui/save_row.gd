extends HBoxContainer
## One save or empty slot of a [WsrfSaveMenu].

var path := ""
var title := ""

@onready var save_button: Button = %Save
@onready var load_button: Button = %Load
@onready var delete_button: Button = %Delete
@onready var heading: Label = %Heading
@onready var details: Label = %Details
@onready var picture: TextureRect = %Picture


func show_save(save_path: String, save_title: String, is_writable: bool) -> void:
	path = save_path
	title = save_title
	var save := WorldStateSubsystem.read_save_info(path)
	save_button.visible = is_writable
	load_button.visible = not save.is_empty()
	delete_button.visible = FileAccess.file_exists(path)
	for button: Button in [save_button, load_button, delete_button]:
		button.accessibility_description = title
	heading.text = title
	if save.is_empty():
		details.text = atr("This save cannot be read" if delete_button.visible else "Empty")
		return
	var scene: String = save.scene
	var place := str(save.info.get("title", scene.get_file().get_basename().capitalize()))
	if place:
		heading.text = "%s: %s" % [title, atr(place)]
	details.text = atr("%s, played %s") % [_date(save.saved_at), _duration(save.play_time)]
	if save.thumbnail:
		picture.texture = ImageTexture.create_from_image(save.thumbnail)


## Those that it shows, from the left.
func buttons() -> Array[Button]:
	var all: Array[Button] = [save_button, load_button, delete_button]
	return all.filter(func(button: Button) -> bool: return button.visible)


func has_the_focus() -> bool:
	return save_button.has_focus() or load_button.has_focus() or delete_button.has_focus()


func set_picture_width(width: float) -> void:
	(%Frame as Control).custom_minimum_size = Vector2(width, width * 9.0 / 16.0).floor()


static func _date(unix_time: float) -> String:
	var local: int = int(unix_time) + Time.get_time_zone_from_system().bias * 60
	return Time.get_datetime_string_from_unix_time(local, true).left(-3)


static func _duration(seconds: float) -> String:
	return "%d:%02d:%02d" % [seconds / 3600.0, fmod(seconds / 60.0, 60.0), fmod(seconds, 60.0)]
