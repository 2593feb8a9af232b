extends RefCounted
## Reads `--name=value` arguments.


## `defaults` with the given values in place, or nothing after saying what is wrong.
static func parse(args: Array, defaults: Dictionary) -> Dictionary:
	var options := defaults.duplicate()
	for arg: String in args:
		var name := arg.get_slice("=", 0).strip_edges().trim_prefix("--").to_lower()
		var value := arg.get_slice("=", 1).strip_edges().to_lower()
		if name not in defaults or "=" not in arg:
			var known := defaults.keys().map(func(key): return "--%s=<value>" % key)
			printerr('Cannot read "%s". The options are %s.' % [arg, ", ".join(known)])
			return {}
		if defaults[name] is int and not (value.is_valid_int() and int(value) > 0):
			printerr('--%s needs a whole number above 0, not "%s".' % [name, value])
			return {}
		options[name] = type_convert(value, typeof(defaults[name]))
	return options
