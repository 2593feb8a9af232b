extends StaticBody2D
## A trader who hands the very item from his stock to the buyer, and remembers what he last sold.

const KIND := "npc"
const Kit := preload("parts/kit.gd")
const Collector := preload("parts/collector.gd")

var stock: Array[HabitItem] = []
var last_sold: HabitItem


func _ready():
	for title in ["Dagger", "Saber"]:
		var item := HabitItem.new()
		item.title = title
		stock.append(item)


func sell_to(buyer):
	last_sold = stock.pop_front()
	buyer.belongings.append(last_sold)


static func build(actor):
	Kit.body(actor)


static func furnish(level, _actor):
	Kit.body(Kit.add(level, Collector.new(), "Hero", {"position": Vector2(200, 0)}))


static func moves():
	var buy = func(actor, level): actor.sell_to(level.get_node("Hero"))
	var fight = func(_actor, level):
		for item in level.get_node("Hero").belongings:
			item.wear()
	return [buy, fight, buy]
