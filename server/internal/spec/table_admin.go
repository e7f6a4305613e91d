package spec

var adminCommands = []Row{
	{Name: "config", Arity: -2},
	{Name: "config|help", Arity: 2, Flags: anyState},
	{Name: "config|get", Arity: -3, Flags: Admin | NoScript | anyState, OldArity: OldArity{Words: 3, Before: v7_0}},
	{
		Name: "config|set", Arity: -4, Flags: Admin | NoScript | anyState,
		Tips: Tips{toAllNodes, allSucceed}, OldArity: OldArity{Words: 4, Before: v7_0}, Secrets: secretSettings,
	},
	{Name: "config|resetstat", Arity: 2, Flags: Admin | NoScript | anyState, Tips: Tips{toAllNodes, allSucceed}},
	{Name: "time", Arity: 1, Flags: anyState | Fast, Tips: Tips{varies}},
	{
		Name: "shutdown", Arity: -1, Flags: Admin | NoScript | anyState | NoMulti | AllowBusy,
		LaterOptions: Versions{"NOW": v7_0, "FORCE": v7_0, "ABORT": v7_0},
	},
	{Name: "save", Arity: 1, Flags: Admin | NoScript | NoAsyncLoading | NoMulti},
	{Name: "bgsave", Arity: -1, Flags: Admin | NoScript | NoAsyncLoading},
	{Name: "lastsave", Arity: 1, Flags: anyState | Fast, ACL: adminCategory | Dangerous, Tips: Tips{varies}},
	{Name: "debug", Arity: -2, Flags: Admin | NoScript | anyState},
	{Name: "info", Arity: -1, Flags: anyState | Handshake, ACL: Dangerous, Tips: Tips{varies, toAllShards, mergeSpecial}},
	{Name: "monitor", Arity: 1, Flags: Admin | NoScript | anyState},
	{Name: "role", Arity: 1, Flags: NoScript | anyState | Fast, ACL: adminCategory | Dangerous},
	{Name: "replicaof", Arity: 3, Flags: Admin | NoScript | Stale | NoAsyncLoading},
	{Name: "slaveof", Arity: 3, Flags: Admin | NoScript | Stale | NoAsyncLoading},
}

// Time stands still in a transaction and in a script, so the clock cannot be moved from either.
var sellbyCommands = []Row{
	{Name: "sellby", Arity: -2, Flags: Faultless},
	{Name: "sellby|help", Arity: 2, Flags: anyState},
	{Name: "sellby|advance", Arity: 3, Flags: Admin | NoScript | anyState | NoMulti},
	{Name: "sellby|settime", Arity: 3, Flags: Admin | NoScript | anyState | NoMulti},
	{Name: "sellby|freeze", Arity: 2, Flags: Admin | NoScript | anyState | NoMulti},
	{Name: "sellby|resume", Arity: 2, Flags: Admin | NoScript | anyState | NoMulti},
	{Name: "sellby|fault", Arity: -3, Flags: Admin | NoScript | anyState},
	{Name: "sellby|why", Arity: -3, Flags: ReadOnly | Untracked, Keys: Keys{at(2, RO)}},
}
