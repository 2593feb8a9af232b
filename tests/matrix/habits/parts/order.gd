extends Node
## An order for one dish.

signal served(price)

var dish: String
var price: int


func _init(ordered_dish, agreed_price):
	dish = ordered_dish
	price = agreed_price


func serve():
	served.emit(price)
	queue_free()
