extends Control
## The title screen: three slots to start or continue a game in.


func _ready() -> void:
	var card: SlotCard = %Cards.get_child(Game.slots.current - 1)
	card.play_button.grab_focus()
