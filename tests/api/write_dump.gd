extends WsrfTest
## Writes the public API to the file that its argument names. `cargo xtask api` runs it.

const Surface := preload("surface.gd")


func run(args: Array) -> void:
	var lines := Surface.describe()
	var file := FileAccess.open(args[0], FileAccess.WRITE)
	if check(file and file.store_line("\n".join(lines)), "writing " + args[0]):
		print("Wrote %d lines to %s" % [lines.size(), args[0]])
