package engine

// An Error is a refusal, worded as Redis words it: a code, then a message.
type Error string

func (e Error) Error() string { return string(e) }

// The errors that are not particular to one type of value.
const (
	// ErrNotFound is returned where Redis replies nil: the key, field or element does not exist.
	ErrNotFound Error = "ERR not found"
	// ErrNoSuchKey is returned by the few commands for which a missing key is a failure.
	ErrNoSuchKey Error = "ERR no such key"

	ErrWrongType     Error = "WRONGTYPE Operation against a key holding the wrong kind of value"
	ErrSyntax        Error = "ERR syntax error"
	ErrNotInteger    Error = "ERR value is not an integer or out of range"
	ErrNotFloat      Error = "ERR value is not a valid float"
	ErrOutOfRange    Error = "ERR value is out of range"
	ErrInvalidExpiry Error = "ERR invalid expire time"
	ErrNoSuchDB      Error = "ERR DB index is out of range"
	ErrSameObject    Error = "ERR source and destination objects are the same"
	ErrTooLong       Error = "ERR string exceeds maximum allowed size (proto-max-bulk-len)"
)

// orNotFound is the error of a lookup that gave nothing.
func orNotFound(err error) error {
	if err == nil {
		return ErrNotFound
	}
	return err
}
