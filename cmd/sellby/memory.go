package main

import (
	"github.com/spf13/pflag"

	"github.com/sellby-dev/sellby/server"
)

// addMemoryFlags adds the flags of eviction, under redis-server's names.
func addMemoryFlags(flags *pflag.FlagSet, config *server.Config) {
	addSetting(flags, config, "maxmemory", "`size` to which the data is held, such as 64mb; 0 for no limit")
}

// addSetting adds a flag whose value the server's table of settings judges.
func addSetting(flags *pflag.FlagSet, config *server.Config, name, usage string) {
	flags.Func(name, usage, func(value string) error {
		if config.Settings == nil {
			config.Settings = map[string]string{}
		}
		config.Settings[name] = value
		return nil
	})
}
