extends HBoxContainer
## One save or empty slot of a [WsrfSaveMenu].

var path := ""
var title := ""
## The scene that the save was made in, if there is a save.
var scene := ""

@onready var save_button: Button = %Save
@onready var load_button: Button = %Load
@onready var delete_button: Button = %Delete
@onready var heading: Label = %Heading
@onready var details: Label = %Details
@onready var picture: TextureRect = %Picture


## [param save] is what [method WsrfSubsystem.read_save_info] gave for the path.
func show_save(save_path: String, save_title: String, save: Dictionary, is_writable: bool) -> void:
	path = save_path
	title = save_title
	save_button.visible = is_writable
	load_button.visible = not save.is_empty()
	delete_button.visible = FileAccess.file_exists(path)
	for button: Button in [save_button, load_button, delete_button]:
		button.accessibility_description = title
	heading.text = title
	if save.is_empty():
		details.text = atr("This save cannot be read" if delete_button.visible else "Empty")
		return
	scene = save.scene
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


## The button that does what [param other] does in its row, or else the first.
func button_like(other: Button) -> Button:
	var twin: Button = get_node_or_null("%" + other.name)
	return twin if twin and twin.visible else buttons()[0]


## A flat row has its buttons beside the text, and so is only two lines high.
func lay_out(picture_width: float, is_flat: bool) -> void:
	var frame := Vector2(picture_width, picture_width * 9.0 / 16.0)
	(%Frame as Control).custom_minimum_size = frame.floor()
	(%Body as BoxContainer).vertical = not is_flat
	(%Buttons as Control).custom_minimum_size.x = buttons_width() if is_flat else 0.0


## The width of all three buttons, whichever of them it shows.
func buttons_width() -> float:
	var width := 2.0 * (%Buttons as Control).get_theme_constant(&"separation")
	for button: Button in [save_button, load_button, delete_button]:
		width += button.get_minimum_size().x
	return width


static func _date(unix_time: float) -> String:
	var local: int = int(unix_time) + Time.get_time_zone_from_system().bias * 60
	return Time.get_datetime_string_from_unix_time(local, true).left(-3)


static func _duration(seconds: float) -> String:
	return "%d:%02d:%02d" % [seconds / 3600.0, fmod(seconds / 60.0, 60.0), fmod(seconds, 60.0)]
