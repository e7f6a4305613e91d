package spec

var sortedSetCommands = []Row{
	{Name: "zcard", Arity: 2, Flags: ReadOnly | Fast, ACL: SortedSet, Keys: Keys{at(1, RO)}},
	{Name: "zscore", Arity: 3, Flags: ReadOnly | Fast | MemberLast, ACL: SortedSet, Keys: Keys{at(1, RO|Access)}},
	{Name: "zmscore", Arity: -3, Flags: ReadOnly | Fast | MembersFollow, ACL: SortedSet, Keys: Keys{at(1, RO|Access)}},
	{
		Name: "zrank", Arity: -3, Flags: ReadOnly | Fast | MemberLast, ACL: SortedSet,
		Keys: Keys{at(1, RO|Access)}, OldArity: OldArity{Words: 3, Before: v7_2},
	},
	{
		Name: "zrevrank", Arity: -3, Flags: ReadOnly | Fast | MemberLast, ACL: SortedSet,
		Keys: Keys{at(1, RO|Access)}, OldArity: OldArity{Words: 3, Before: v7_2},
	},
	{
		Name: "zscan", Arity: -3, Flags: ReadOnly, ACL: SortedSet,
		Keys: Keys{at(1, RO|Access)}, Tips: Tips{varies}, LaterOptions: Versions{"NOVALUES": v7_4},
	},
	{Name: "zrandmember", Arity: -2, Flags: ReadOnly, ACL: SortedSet, Keys: Keys{at(1, RO|Access)}, Tips: Tips{varies}},
	{Name: "zadd", Arity: -4, Flags: Write | DenyOOM | Fast | MemberLast | ScoreBeforeMember, ACL: SortedSet, Keys: Keys{at(1, RW|Update)}},
	{Name: "zincrby", Arity: 4, Flags: Write | DenyOOM | Fast | MemberLast, ACL: SortedSet, Keys: Keys{at(1, RW|Access|Update)}},
	{Name: "zrem", Arity: -3, Flags: Write | Fast | MembersFollow, ACL: SortedSet, Keys: Keys{at(1, RW|Delete)}},
	{Name: "zpopmin", Arity: -2, Flags: Write | Fast, ACL: SortedSet, Keys: Keys{at(1, RW|Access|Delete)}},
	{Name: "zpopmax", Arity: -2, Flags: Write | Fast, ACL: SortedSet, Keys: Keys{at(1, RW|Access|Delete)}},
	{Name: "zmpop", Arity: -4, Since: v7_0, Flags: Write | Brief, ACL: SortedSet, Keys: Keys{counted(1, 1, RW|Access|Delete)}},
	{Name: "bzpopmin", Arity: -3, Flags: Write | Blocking | Fast, ACL: SortedSet, Keys: Keys{span(1, -2, 1, RW|Access|Delete)}},
	{Name: "bzpopmax", Arity: -3, Flags: Write | Blocking | Fast, ACL: SortedSet, Keys: Keys{span(1, -2, 1, RW|Access|Delete)}},
	{Name: "bzmpop", Arity: -5, Since: v7_0, Flags: Write | Blocking | Brief, ACL: SortedSet, Keys: Keys{counted(2, 1, RW|Access|Delete)}},
	{Name: "zunion", Arity: -3, Flags: ReadOnly, ACL: SortedSet, Keys: Keys{counted(1, 1, RO|Access)}, LaterOptions: Versions{"COUNT": v8_8}},
	{Name: "zinter", Arity: -3, Flags: ReadOnly, ACL: SortedSet, Keys: Keys{counted(1, 1, RO|Access)}, LaterOptions: Versions{"COUNT": v8_8}},
	{Name: "zdiff", Arity: -3, Flags: ReadOnly, ACL: SortedSet, Keys: Keys{counted(1, 1, RO|Access)}},
	{
		Name: "zunionstore", Arity: -4, Flags: Write | DenyOOM, ACL: SortedSet,
		Keys: Keys{at(1, OW|Update), counted(2, 1, RO|Access)}, LaterOptions: Versions{"COUNT": v8_8},
	},
	{
		Name: "zinterstore", Arity: -4, Flags: Write | DenyOOM, ACL: SortedSet,
		Keys: Keys{at(1, OW|Update), counted(2, 1, RO|Access)}, LaterOptions: Versions{"COUNT": v8_8},
	},
	{Name: "zdiffstore", Arity: -4, Flags: Write | DenyOOM, ACL: SortedSet, Keys: Keys{at(1, OW|Update), counted(2, 1, RO|Access)}},
	{Name: "zintercard", Arity: -3, Since: v7_0, Flags: ReadOnly, ACL: SortedSet, Keys: Keys{counted(1, 1, RO|Access)}},
	{Name: "zrange", Arity: -4, Flags: ReadOnly, ACL: SortedSet, Keys: Keys{at(1, RO|Access)}},
	{Name: "zrevrange", Arity: -4, Flags: ReadOnly, ACL: SortedSet, Keys: Keys{at(1, RO|Access)}},
	{Name: "zrangebyscore", Arity: -4, Flags: ReadOnly, ACL: SortedSet, Keys: Keys{at(1, RO|Access)}},
	{Name: "zrevrangebyscore", Arity: -4, Flags: ReadOnly, ACL: SortedSet, Keys: Keys{at(1, RO|Access)}},
	{Name: "zrangebylex", Arity: -4, Flags: ReadOnly, ACL: SortedSet, Keys: Keys{at(1, RO|Access)}},
	{Name: "zrevrangebylex", Arity: -4, Flags: ReadOnly, ACL: SortedSet, Keys: Keys{at(1, RO|Access)}},
	{Name: "zrangestore", Arity: -5, Flags: Write | DenyOOM, ACL: SortedSet, Keys: Keys{at(1, OW|Update), at(2, RO|Access)}},
	{Name: "zcount", Arity: 4, Flags: ReadOnly | Fast, ACL: SortedSet, Keys: Keys{at(1, RO|Access)}},
	{Name: "zlexcount", Arity: 4, Flags: ReadOnly | Fast, ACL: SortedSet, Keys: Keys{at(1, RO|Access)}},
	{Name: "zremrangebyrank", Arity: 4, Flags: Write, ACL: SortedSet, Keys: Keys{at(1, RW|Delete)}},
	{Name: "zremrangebyscore", Arity: 4, Flags: Write, ACL: SortedSet, Keys: Keys{at(1, RW|Delete)}},
	{Name: "zremrangebylex", Arity: 4, Flags: Write, ACL: SortedSet, Keys: Keys{at(1, RW|Delete)}},
}

var geoCommands = []Row{
	{Name: "geoadd", Arity: -5, Flags: Write | DenyOOM, ACL: Geo, Keys: Keys{at(1, RW|Update)}},
	{Name: "geopos", Arity: -2, Flags: ReadOnly | MembersFollow, ACL: Geo, Keys: Keys{at(1, RO|Access)}},
	{Name: "geohash", Arity: -2, Flags: ReadOnly | MembersFollow, ACL: Geo, Keys: Keys{at(1, RO|Access)}},
	{Name: "geodist", Arity: -4, Flags: ReadOnly | MembersFollow, ACL: Geo, Keys: Keys{at(1, RO|Access)}},
	{Name: "geosearch", Arity: -7, Flags: ReadOnly, ACL: Geo, Keys: Keys{at(1, RO|Access)}},
	{Name: "geosearchstore", Arity: -8, Flags: Write | DenyOOM, ACL: Geo, Keys: Keys{at(1, OW|Update), at(2, RO|Access)}},
	{
		Name: "georadius", Arity: -6, Flags: Write | DenyOOM, ACL: Geo,
		Keys: Keys{at(1, RO|Access), after("STORE", 6, OW|Update), after("STOREDIST", 6, OW|Update)}, FindKeys: appendRadiusTargets,
	},
	{Name: "georadius_ro", Arity: -6, Flags: ReadOnly, ACL: Geo, Keys: Keys{at(1, RO|Access)}},
	{
		Name: "georadiusbymember", Arity: -5, Flags: Write | DenyOOM, ACL: Geo,
		Keys: Keys{at(1, RO|Access), after("STORE", 5, OW|Update), after("STOREDIST", 5, OW|Update)}, FindKeys: appendRadiusTargets,
	},
	{Name: "georadiusbymember_ro", Arity: -5, Flags: ReadOnly, ACL: Geo, Keys: Keys{at(1, RO|Access)}},
}
