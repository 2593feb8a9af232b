extends RefCounted
## Godot's own memory counter misses the addon's heap, so this asks the kernel. Linux only.


## 0 where it cannot be read.
static func bytes() -> int:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status != null and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int() * 1024
	return 0
