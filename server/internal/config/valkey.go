package config

// valkeyAliases are Valkey's names for settings of Redis.
var valkeyAliases = map[string]string{
	"commandlog-execution-slower-than":  "slowlog-log-slower-than",
	"commandlog-slow-execution-max-len": "slowlog-max-len",
	"primaryauth":                       "masterauth",
	"primaryuser":                       "masteruser",
}

// valkeySettings are those that Redis does not have.
var valkeySettings = []*Setting{
	only("availability-zone", "", anyText, "reports no zone"),
	only("cluster-databases", "1", anyCount, "has one database in a cluster"),
	only("cluster-announce-client-ipv4", "", anyText, ownAddress),
	only("cluster-announce-client-ipv6", "", anyText, ownAddress),
	only("cluster-announce-client-port", "0", anyPort, ownAddress),
	only("cluster-announce-client-tls-port", "0", anyPort, ownAddress),
	only("import-mode", "no", yesOrNo, "always expires keys"),
	only("log-format", "legacy", anyWord, "has one form of log"),
	only("log-timestamp-format", "legacy", anyWord, "has one form of log"),
	only("lua-enable-insecure-api lua-enable-deprecated-api", "no", yesOrNo, "gives scripts one set of functions"),
	only("rdma-port", "0", anyPort, "has no RDMA"),
	only("tls-auto-reload-interval", "0", anyCount, "reads certificates only at the start"),
	only("unixsocketgroup", "", anyText, "leaves a socket in its own group"),

	// These tune only Valkey's internals, or features that are off here.
	inert("active-defrag-cycle-us", "500", anyInteger),
	inert("cluster-blacklist-ttl", "60", anyInteger),
	inert("cluster-config-save-behavior", "sync", oneOf("sync best-effort")),
	inert("cluster-manual-failover-timeout", "5000", anyInteger),
	inert("cluster-slot-migration-log-max-len", "1000", anyInteger),
	inert("commandlog-large-reply-max-len", "128", anyInteger),
	inert("commandlog-large-request-max-len", "128", anyInteger),
	inert("commandlog-reply-larger-than", "1048576", anyInteger),
	inert("commandlog-request-larger-than", "1048576", anyInteger),
	inert("dual-channel-replication-enabled", "no", yesOrNo),
	inert("events-per-io-thread", "2", anyInteger),
	inert("extended-redis-compatibility", "no", yesOrNo),
	inert("hash-seed", "", anyText),
	inert("mptcp", "no", yesOrNo),
	inert("prefetch-batch-max-size", "16", anyInteger),
	inert("rdb-version-check", "strict", oneOf("strict relaxed")),
	list(inert("rdma-bind", "", anyText)),
	inert("rdma-completion-vector", "-1", anyInteger),
	inert("rdma-rx-size", "1048576", memory),
	inert("repl-mptcp", "no", yesOrNo),
	inert("slot-migration-max-failover-repl-bytes", "0", memory),
	inert("tcp-keepalive-probes", "3", anyInteger),
}
