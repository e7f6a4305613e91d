package main

import (
	"github.com/spf13/pflag"

	"github.com/sellby-dev/sellby/server"
)

// addMemoryFlags adds the flags of eviction, under redis-server's names.
func addMemoryFlags(flags *pflag.FlagSet, config *server.Config) {
	addSetting(flags, config, "maxmemory", "`size` to which the data is held, such as 64mb; 0 for no limit")
	addSetting(flags, config, "maxmemory-policy", "`name` of the policy that evicts keys at that size, such as allkeys-lru (default noeviction)")
	addSetting(flags, config, "maxmemory-samples", "`number` from 1 to 64 for how closely eviction follows its policy (default 5)")
	addSetting(flags, config, "lfu-log-factor", "`number` for how slowly a key's frequency grows (default 10)")
	addSetting(flags, config, "lfu-decay-time", "`minutes` of idleness that take one from a key's frequency (default 1)")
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
