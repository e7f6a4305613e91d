package config

// Persistence holds the settings about files.
type Persistence struct{}

var persistenceSettings = []*Setting{
	only("appendonly", "no", yesOrNo, "keeps nothing on disk"),
	only("save", "", anyText, "keeps nothing on disk"),
	inert("appendfsync", "everysec", oneOf("everysec always no")),
	inert("stop-writes-on-bgsave-error", "yes", yesOrNo),
}
