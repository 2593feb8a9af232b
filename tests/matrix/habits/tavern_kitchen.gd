extends Node2D
## A kitchen whose orders are child nodes that get their details through `_init`.

const KIND := "npc"
const Kit := preload("parts/kit.gd")
const Order := preload("parts/order.gd")

var takings := 0


func take_order(dish, price):
	var order := Order.new(dish, price)
	order.served.connect(_on_order_served)
	$Orders.add_child(order)


func serve_next():
	if $Orders.get_child_count() > 0:
		$Orders.get_child(0).serve()


func _on_order_served(price):
	takings += price


static func build(actor):
	Kit.add(actor, Node.new(), "Orders")


static func moves():
	var order = func(actor, _level):
		actor.take_order("stew", 7)
		actor.take_order("pie", 4)
	var serve = func(actor, _level): actor.serve_next()
	return [order, serve, serve]
