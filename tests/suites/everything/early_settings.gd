extends RefCounted

const SETTINGS := {
	"wsrf/tracking/everything": true,
	"wsrf/tracking/ignored_autoloads": [" options ", ""],
	"autoload/Options": "*",
	
}
