extends Area2D
## A wraith that flashes and dissolves through the parameters of its shader.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")
const CODE := """shader_type canvas_item;
uniform float dissolve = 0.0;
uniform bool flash = false;
void fragment() {
	COLOR = flash ? vec4(1.0) : COLOR;
	COLOR.a *= step(dissolve, UV.y);
}
"""

var health := 2


func hit():
	health -= 1
	$Sprite.material.set_shader_parameter("flash", true)
	$Flash.start()
	if health == 0:
		set_deferred("monitorable", false)
		var tween := create_tween()
		tween.tween_method(_set_dissolve, 0.0, 1.0, 1.0)
		await tween.finished
		queue_free()


func _set_dissolve(amount):
	$Sprite.material.set_shader_parameter("dissolve", amount)


func _on_flash_timeout():
	$Sprite.material.set_shader_parameter("flash", false)


static func build(actor):
	var effect := ShaderMaterial.new()
	effect.shader = Shader.new()
	effect.shader.code = CODE
	Kit.shape(actor)
	Kit.sprite(actor, "Sprite", {"material": effect})
	Kit.timer(actor, "Flash", 0.2, "_on_flash_timeout", {"one_shot": true})


static func moves():
	return [func(actor, _level): actor.hit(), func(actor, _level): actor.hit()]
