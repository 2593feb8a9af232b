extends RefCounted

const SETTINGS := {"wsrf/tracking/everything": true}
