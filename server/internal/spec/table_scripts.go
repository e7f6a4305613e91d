package spec

var scriptingCommands = []Row{
	{
		Name: "eval", Arity: -3, Flags: NoScript | Stale | SkipMonitor | NoMandatoryKeys | Lingers, ACL: Scripting,
		Keys: Keys{counted(2, 1, RW|Access|Update)},
	},
	{
		Name: "eval_ro", Arity: -3, Since: v7_0, Flags: ReadOnly | NoScript | Stale | SkipMonitor | NoMandatoryKeys | Lingers | Untracked, ACL: Scripting,
		Keys: Keys{counted(2, 1, RO|Access)},
	},
	{
		Name: "evalsha", Arity: -3, Flags: NoScript | Stale | SkipMonitor | NoMandatoryKeys | Lingers, ACL: Scripting,
		Keys: Keys{counted(2, 1, RW|Access|Update)}, StandsFor: "eval",
	},
	{
		Name: "evalsha_ro", Arity: -3, Since: v7_0, Flags: ReadOnly | NoScript | Stale | SkipMonitor | NoMandatoryKeys | Lingers | Untracked, ACL: Scripting,
		Keys: Keys{counted(2, 1, RO|Access)}, StandsFor: "eval_ro",
	},
	{Name: "script", Arity: -2},
	{Name: "script|help", Arity: 2, Flags: anyState, ACL: Scripting},
	{Name: "script|load", Arity: 3, Flags: NoScript | Stale, ACL: Scripting, Tips: Tips{toAllNodes, allSucceed}},
	{Name: "script|exists", Arity: -3, Flags: NoScript, ACL: Scripting, Tips: Tips{toAllShards, andReplies}},
	{Name: "script|flush", Arity: -2, Flags: NoScript, ACL: Scripting, Tips: Tips{toAllNodes, allSucceed}},
	{Name: "script|kill", Arity: 2, Flags: NoScript | AllowBusy, ACL: Scripting, Tips: Tips{toAllShards, oneSucceeds}},
}

var functionCommands = []Row{
	{
		Name: "fcall", Arity: -3, Since: v7_0, Flags: NoScript | Stale | SkipMonitor | NoMandatoryKeys | Lingers, ACL: Scripting,
		Keys: Keys{counted(2, 1, RW|Access|Update)},
	},
	{
		Name: "fcall_ro", Arity: -3, Since: v7_0, Flags: ReadOnly | NoScript | Stale | SkipMonitor | NoMandatoryKeys | Lingers | Untracked, ACL: Scripting,
		Keys: Keys{counted(2, 1, RO|Access)},
	},
	{Name: "function", Arity: -2, Since: v7_0},
	{Name: "function|help", Arity: 2, Since: v7_0, Flags: anyState, ACL: Scripting},
	{Name: "function|load", Arity: -3, Since: v7_0, Flags: Write | DenyOOM | NoScript, ACL: Scripting, Tips: Tips{toAllShards, allSucceed}},
	{Name: "function|delete", Arity: 3, Since: v7_0, Flags: Write | NoScript, ACL: Scripting, Tips: Tips{toAllShards, allSucceed}},
	{Name: "function|flush", Arity: -2, Since: v7_0, Flags: Write | NoScript, ACL: Scripting, Tips: Tips{toAllShards, allSucceed}},
	{Name: "function|dump", Arity: 2, Since: v7_0, Flags: NoScript, ACL: Scripting},
	{Name: "function|restore", Arity: -3, Since: v7_0, Flags: Write | DenyOOM | NoScript, ACL: Scripting, Tips: Tips{toAllShards, allSucceed}},
	{Name: "function|list", Arity: -2, Since: v7_0, Flags: NoScript, ACL: Scripting, Tips: Tips{unordered}},
	{Name: "function|stats", Arity: 2, Since: v7_0, Flags: NoScript | AllowBusy, ACL: Scripting, Tips: Tips{varies, toAllShards, mergeSpecial}},
	{Name: "function|kill", Arity: 2, Since: v7_0, Flags: NoScript | AllowBusy, ACL: Scripting, Tips: Tips{toAllShards, oneSucceeds}},
}
