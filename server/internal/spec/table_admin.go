package spec

const administers = Admin | NoScript | anyState

var adminCommands = []Row{
	{Name: "config", Arity: -2},
	{Name: "config|help", Arity: 2, Flags: anyState},
	{Name: "config|get", Arity: -3, Flags: administers, OldArity: OldArity{Words: 3, Before: v7_0}},
	{
		Name: "config|set", Arity: -4, Flags: administers,
		Tips: Tips{toAllNodes, allSucceed}, OldArity: OldArity{Words: 4, Before: v7_0}, Secrets: secretSettings,
	},
	{Name: "config|resetstat", Arity: 2, Flags: administers, Tips: Tips{toAllNodes, allSucceed}},
	{Name: "time", Arity: 1, Flags: anyState | Fast, Tips: Tips{varies}},
	{
		Name: "shutdown", Arity: -1, Flags: administers | NoMulti | AllowBusy,
		LaterOptions: Versions{"NOW": v7_0, "FORCE": v7_0, "ABORT": v7_0},
	},
	{Name: "save", Arity: 1, Flags: Admin | NoScript | NoAsyncLoading | NoMulti},
	{Name: "bgsave", Arity: -1, Flags: Admin | NoScript | NoAsyncLoading},
	{Name: "lastsave", Arity: 1, Flags: anyState | Fast, ACL: adminCategory | Dangerous, Tips: Tips{varies}},
	{Name: "debug", Arity: -2, Flags: administers | Lingers},
	{Name: "info", Arity: -1, Flags: anyState | Handshake | OnSentinel, ACL: Dangerous, Tips: Tips{varies, toAllShards, mergeSpecial}},
	{Name: "monitor", Arity: 1, Flags: administers},
	{Name: "role", Arity: 1, Flags: NoScript | anyState | Fast | OnSentinel, ACL: adminCategory | Dangerous},
	{Name: "replicaof", Arity: 3, Flags: Admin | NoScript | Stale | NoAsyncLoading},
	{Name: "slaveof", Arity: 3, Flags: Admin | NoScript | Stale | NoAsyncLoading},
}

var aclCommands = []Row{
	{Name: "acl", Arity: -2},
	{Name: "acl|help", Arity: 2, Flags: anyState},
	{Name: "acl|whoami", Arity: 2, Flags: NoScript | anyState},
	{Name: "acl|cat", Arity: -2, Flags: NoScript | anyState},
	{Name: "acl|genpass", Arity: -2, Flags: NoScript | anyState},
	{Name: "acl|users", Arity: 2, Flags: administers},
	{Name: "acl|list", Arity: 2, Flags: administers},
	{Name: "acl|getuser", Arity: 3, Flags: administers, Secrets: afterSubcommand},
	{Name: "acl|setuser", Arity: -3, Flags: administers, Tips: Tips{toAllNodes, allSucceed}, Secrets: afterSubcommand},
	{Name: "acl|deluser", Arity: -3, Flags: administers, Tips: Tips{toAllNodes, allSucceed}, Secrets: afterSubcommand},
	{Name: "acl|log", Arity: -2, Flags: administers},
	{Name: "acl|dryrun", Arity: -4, Since: v7_0, Flags: administers, Secrets: afterSubcommand},
	{Name: "acl|load", Arity: 2, Flags: administers},
	{Name: "acl|save", Arity: 2, Flags: administers, Tips: Tips{toAllNodes, allSucceed}},
}

var diagnosticCommands = []Row{
	{Name: "slowlog", Arity: -2},
	{Name: "slowlog|help", Arity: 2, Flags: anyState},
	{Name: "slowlog|get", Arity: -2, Flags: Admin | anyState, Tips: Tips{toAllNodes, varies}},
	{Name: "slowlog|len", Arity: 2, Flags: Admin | anyState, Tips: Tips{toAllNodes, sumReplies, varies}},
	{Name: "slowlog|reset", Arity: 2, Flags: Admin | anyState, Tips: Tips{toAllNodes, allSucceed}},
	{Name: "latency", Arity: -2},
	{Name: "latency|help", Arity: 2, Flags: anyState},
	{Name: "latency|latest", Arity: 2, Flags: administers, Tips: Tips{varies, toAllNodes, mergeSpecial}},
	{Name: "latency|history", Arity: 3, Flags: administers, Tips: Tips{varies, toAllNodes, mergeSpecial}},
	{Name: "latency|histogram", Arity: -2, Since: v7_0, Flags: administers, Tips: Tips{varies, toAllNodes, mergeSpecial}},
	{Name: "latency|reset", Arity: -2, Flags: administers, Tips: Tips{toAllNodes, sumReplies}},
	{Name: "module", Arity: -2},
	{Name: "module|help", Arity: 2, Flags: anyState},
	{Name: "module|list", Arity: 2, Flags: Admin | NoScript, Tips: Tips{unordered}},
}

var sentinelCommands = []Row{
	{Name: "sentinel", Arity: -2, Flags: OnSentinel | OnlySentinel},
	{Name: "sentinel|help", Arity: 2, Flags: anyState},
	{Name: "sentinel|get-master-addr-by-name", Arity: 3, Flags: Admin},
	{Name: "sentinel|master", Arity: 3, Flags: Admin},
	{Name: "sentinel|masters", Arity: 2, Flags: Admin},
	{Name: "sentinel|replicas", Arity: 3, Flags: Admin},
	{Name: "sentinel|slaves", Arity: 3, Flags: Admin},
	{Name: "sentinel|sentinels", Arity: 3, Flags: Admin},
	{Name: "sentinel|myid", Arity: 2, Flags: Admin},
	{Name: "sentinel|ckquorum", Arity: 3, Flags: Admin},
	{Name: "sentinel|failover", Arity: 3, Flags: Admin},
}

// Time stands still in a transaction and in a script, so the clock cannot be moved from either.
var sellbyCommands = []Row{
	{Name: "sellby", Arity: -2, Flags: Faultless},
	{Name: "sellby|help", Arity: 2, Flags: anyState},
	{Name: "sellby|advance", Arity: 3, Flags: administers | NoMulti},
	{Name: "sellby|settime", Arity: 3, Flags: administers | NoMulti},
	{Name: "sellby|freeze", Arity: 2, Flags: administers | NoMulti},
	{Name: "sellby|resume", Arity: 2, Flags: administers | NoMulti},
	{Name: "sellby|reset", Arity: 2, Flags: administers | NoMulti},
	{Name: "sellby|fault", Arity: -3, Flags: administers},
	{Name: "sellby|why", Arity: -3, ACL: adminCategory | Dangerous, Keys: Keys{at(2, RO)}},
}
