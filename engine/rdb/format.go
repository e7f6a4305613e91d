package rdb

// The bytes that start something other than a key.
const (
	opFlashRecency = 107 // of Redis Enterprise
	opKeyMetadata  = 243
	opSlotInfo     = 244
	opFunction     = 245
	opEarlyLibrary = 246
	opModuleAux    = 247
	opIdle         = 248
	opFrequency    = 249
	opAux          = 250
	opResizeDB     = 251
	opDeadline     = 252
	opDeadlineSecs = 253
	opSelectDB     = 254
	opEnd          = 255
)

// The names under which a file gives its time. The second is this package's own, and Redis passes over it.
const (
	auxSeconds = "ctime"
	auxMillis  = "ctime-ms"
)

// An encoding is the byte that starts a key, and says how its value is laid out.
type encoding uint8

const (
	encString             encoding = 0
	encList               encoding = 1
	encSet                encoding = 2
	encSortedSetText      encoding = 3
	encHash               encoding = 4
	encSortedSet          encoding = 5
	encEarlyModule        encoding = 6
	encModule             encoding = 7
	encHashZipmap         encoding = 9
	encListZiplist        encoding = 10
	encIntset             encoding = 11
	encSortedSetZiplist   encoding = 12
	encHashZiplist        encoding = 13
	encListOfZiplists     encoding = 14
	encStream             encoding = 15
	encHashListpack       encoding = 16
	encSortedSetListpack  encoding = 17
	encListOfListpacks    encoding = 18
	encStreamCounted      encoding = 19
	encSetListpack        encoding = 20
	encStreamActive       encoding = 21
	encEarlyTimedHash     encoding = 22 // of the release candidates of Redis 7.4
	encValkeyTimedHash    encoding = 22
	encEarlyTimedListpack encoding = 23
	encTimedHash          encoding = 24
	encTimedListpack      encoding = 25
	encStreamIdempotent   encoding = 26
	encStreamUnowned      encoding = 27
	encArray              encoding = 28
)

var typeOfEncoding = [256]Type{
	encString: TypeString,
	encList:   TypeList, encListZiplist: TypeList, encListOfZiplists: TypeList, encListOfListpacks: TypeList,
	encSet: TypeSet, encIntset: TypeSet, encSetListpack: TypeSet,
	encSortedSetText: TypeSortedSet, encSortedSet: TypeSortedSet, encSortedSetZiplist: TypeSortedSet, encSortedSetListpack: TypeSortedSet,
	encHash: TypeHash, encHashZipmap: TypeHash, encHashZiplist: TypeHash, encHashListpack: TypeHash,
	encEarlyTimedHash: TypeHash, encEarlyTimedListpack: TypeHash, encTimedHash: TypeHash, encTimedListpack: TypeHash,
	encStream: TypeStream, encStreamCounted: TypeStream, encStreamActive: TypeStream, encStreamIdempotent: TypeStream, encStreamUnowned: TypeStream,
	encEarlyModule: TypeModule, encModule: TypeModule,
	encArray: TypeArray,
}

// The first bytes of a length that is over 14 bits, and of a string that is not stored as it is.
const (
	length32    = 0x80
	length64    = 0x81
	stringInt8  = 0xC0
	stringInt16 = 0xC1
	stringInt32 = 0xC2
	stringLZF   = 0xC3
)

// The flags of an entry in a stream's node.
const (
	entryDeleted   = 1
	entrySameNames = 2
)
