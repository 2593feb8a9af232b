extends Node2D
## A map that keeps its fog in an Image, and clears it where the player has been.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var fog := Image.create_empty(8, 8, false, Image.FORMAT_L8)
var explored := 0


func _ready():
	fog.fill(Color.BLACK)
	$Sprite.texture = ImageTexture.create_from_image(fog)


func reveal(cell):
	fog.fill_rect(Rect2i(cell, Vector2i(3, 3)), Color.WHITE)
	$Sprite.texture.update(fog)
	explored = fog.get_data().count(255)


static func build(actor):
	Kit.add(actor, Sprite2D.new(), "Sprite")


static func moves():
	return [
		func(actor, _level): actor.reveal(Vector2i(0, 0)),
		func(actor, _level): actor.reveal(Vector2i(2, 2)),
	]
