extends RefCounted
## An item that heals twice.

var doses := 2


func use(user):
	doses -= 1
	user.health += 4
