package spec

var stringCommands = []Row{
	{Name: "get", Arity: 2, Flags: ReadOnly | Fast, ACL: String, Keys: Keys{at(1, RO|Access)}},
	{Name: "getex", Arity: -2, Flags: Write | Fast, ACL: String, Keys: Keys{at(1, RW|Access|Update)}},
	{Name: "getdel", Arity: 2, Flags: Write | Fast, ACL: String, Keys: Keys{at(1, RW|Access|Delete)}},
	{Name: "getset", Arity: 3, Flags: Write | DenyOOM | Fast, ACL: String, Keys: Keys{at(1, RW|Access|Update)}},
	{Name: "getrange", Arity: 4, Flags: ReadOnly | Brief, ACL: String, Keys: Keys{at(1, RO|Access)}},
	{Name: "substr", Arity: 4, Flags: ReadOnly | Brief, ACL: String, Keys: Keys{at(1, RO|Access)}},
	{Name: "mget", Arity: -2, Flags: ReadOnly | Fast, ACL: String, Keys: Keys{span(1, -1, 1, RO|Access)}, Tips: Tips{toKeysShards}},
	{Name: "strlen", Arity: 2, Flags: ReadOnly | Fast, ACL: String, Keys: Keys{at(1, RO)}},
	{Name: "digest", Arity: 2, Since: v8_4, Flags: ReadOnly | Fast, ACL: String, Keys: Keys{at(1, RO|Access)}},
	{Name: "lcs", Arity: -3, Since: v7_0, Flags: ReadOnly, ACL: String, Keys: Keys{span(1, 2, 1, RO|Access)}},
	{
		Name: "set", Arity: -3, Flags: Write | DenyOOM | Brief, ACL: String,
		Keys: Keys{at(1, RW|Access|Update|VariableFlags)}, KeyFlagsFor: setFlags,
		LaterOptions: Versions{"IFEQ": v8_4, "IFNE": v8_4, "IFDEQ": v8_4, "IFDNE": v8_4},
	},
	{Name: "setnx", Arity: 3, Flags: Write | DenyOOM | Fast, ACL: String, Keys: Keys{at(1, OW|Insert)}},
	{Name: "setex", Arity: 4, Flags: Write | DenyOOM | Brief, ACL: String, Keys: Keys{at(1, OW|Update)}},
	{Name: "psetex", Arity: 4, Flags: Write | DenyOOM | Brief, ACL: String, Keys: Keys{at(1, OW|Update)}},
	{Name: "mset", Arity: -3, Flags: Write | DenyOOM, ACL: String, Keys: Keys{span(1, -1, 2, OW|Update)}, Tips: Tips{toKeysShards, allSucceed}},
	{Name: "msetnx", Arity: -3, Flags: Write | DenyOOM, ACL: String, Keys: Keys{span(1, -1, 2, OW|Insert)}},
	{
		Name: "msetex", Arity: -4, Since: v8_4, Flags: Write | DenyOOM, ACL: String,
		Keys: Keys{counted(1, 2, OW|Update)}, Tips: Tips{toKeysShards, allSucceed},
	},
	{Name: "delex", Arity: -2, Since: v8_4, Flags: Write | Fast, ACL: String, Keys: Keys{at(1, RW|Delete|VariableFlags)}, KeyFlagsFor: delexFlags},
	{Name: "append", Arity: 3, Flags: Write | DenyOOM | Fast, ACL: String, Keys: Keys{at(1, RW|Insert)}},
	{Name: "setrange", Arity: 4, Flags: Write | DenyOOM, ACL: String, Keys: Keys{at(1, RW|Update)}},
	{Name: "incr", Arity: 2, Flags: Write | DenyOOM | Fast, ACL: String, Keys: Keys{at(1, RW|Access|Update)}},
	{Name: "decr", Arity: 2, Flags: Write | DenyOOM | Fast, ACL: String, Keys: Keys{at(1, RW|Access|Update)}},
	{Name: "incrby", Arity: 3, Flags: Write | DenyOOM | Fast, ACL: String, Keys: Keys{at(1, RW|Access|Update)}},
	{Name: "decrby", Arity: 3, Flags: Write | DenyOOM | Fast, ACL: String, Keys: Keys{at(1, RW|Access|Update)}},
	{Name: "incrbyfloat", Arity: 3, Flags: Write | DenyOOM | Fast, ACL: String, Keys: Keys{at(1, RW|Access|Update)}},
	{Name: "increx", Arity: -2, Since: v8_8, Flags: Write | DenyOOM | Fast, ACL: String, Keys: Keys{at(1, RW|Access|Update)}},
}

var bitmapCommands = []Row{
	{Name: "getbit", Arity: 3, Flags: ReadOnly | Fast, ACL: Bitmap, Keys: Keys{at(1, RO|Access)}},
	{Name: "setbit", Arity: 4, Flags: Write | DenyOOM | Brief, ACL: Bitmap, Keys: Keys{at(1, RW|Access|Update)}},
	{Name: "bitcount", Arity: -2, Flags: ReadOnly, ACL: Bitmap, Keys: Keys{at(1, RO|Access)}, LaterOptions: Versions{"BYTE": v7_0, "BIT": v7_0}},
	{Name: "bitpos", Arity: -3, Flags: ReadOnly, ACL: Bitmap, Keys: Keys{at(1, RO|Access)}, LaterOptions: Versions{"BYTE": v7_0, "BIT": v7_0}},
	{
		Name: "bitop", Arity: -4, Flags: Write | DenyOOM, ACL: Bitmap,
		Keys: Keys{at(2, OW|Update), span(3, -1, 1, RO|Access)}, LaterOptions: Versions{"DIFF": v8_2, "DIFF1": v8_2, "ANDOR": v8_2, "ONE": v8_2},
	},
	{Name: "bitfield", Arity: -2, Flags: Write | DenyOOM | Brief, ACL: Bitmap, Keys: Keys{at(1, RW|Access|Update|VariableFlags)}, KeyFlagsFor: bitfieldFlags},
	{Name: "bitfield_ro", Arity: -2, Flags: ReadOnly | Fast, ACL: Bitmap, Keys: Keys{at(1, RO|Access)}},
}

var hyperLogLogCommands = []Row{
	{Name: "pfadd", Arity: -2, Flags: Write | DenyOOM | Fast, ACL: HyperLogLog, Keys: Keys{at(1, RW|Insert)}},
	{Name: "pfcount", Arity: -2, Flags: ReadOnly | MayReplicate, ACL: HyperLogLog, Keys: Keys{span(1, -1, 1, RW|Access)}},
	{Name: "pfmerge", Arity: -2, Flags: Write | DenyOOM, ACL: HyperLogLog, Keys: Keys{at(1, RW|Access|Insert), span(2, -1, 1, RO|Access)}},
}
