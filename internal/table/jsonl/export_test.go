package jsonl

const MaxBlockCells = maxBlockCells

var (
	ErrInvalid    = errInvalid
	ErrNoObject   = errNoObject
	ErrOpenObject = errOpenObject
	ErrTooDeep    = errTooDeep
	ErrTooLong    = errTooLong
	ErrTrailing   = errTrailing
)
