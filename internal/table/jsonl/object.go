package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/spell"
	"github.com/parquet-go/jsonlite"
)

// maxDepth is how many objects and arrays may lie one within another.
const maxDepth = 64

var (
	errNoObject   = errors.New("the line is not a JSON object; write one object on each line")
	errInvalid    = errors.New("the line is not valid JSON; mend it, or export the file again")
	errOpenObject = errors.New("the object does not end on its line; " +
		"turn pretty-printed JSON into JSON Lines with jq -c, or check that the export was complete")
	errTrailing = errors.New("more follows the object; write one object on each line, with no comma after it")
	errTooDeep  = fmt.Errorf("the values are nested deeper than the limit of %d; "+
		"keep only those that describe the person", maxDepth)
	errTooLong = fmt.Errorf("the line is longer than the limit of %d MiB; "+
		"write one object for each person, each on its own line", format.MaxRowBytes>>20)
)

// objectReader turns one object at a time into cells. It serves one goroutine.
type objectReader struct {
	// cells holds, for each column, where its text is in values.
	cells  []span
	values []byte

	// columnOf is asked once for each key, when it first has a value that is no object.
	columnOf func(name string) (int, error)
	onNewKey func(name string)
	known    map[string]*objectKey
	tally    keyTally
	// previous is the last key read, or start before an object's first.
	previous *objectKey
	start    objectKey
	objects  int

	tokens jsonlite.Tokenizer
	name   []byte
	// patients is true while the lines are FHIR Patient resources.
	patients bool

	// While an array is read, lists has its columns and item counts its items. listBytes is for the whole line.
	inArray         bool
	lists           []listCell
	item, listBytes int
}

type span struct{ start, end int }

// objectKey is a key, named after those around it too: "mother.name".
type objectKey struct {
	name      string
	column    int
	hasColumn bool
	// object counts the last line that had the key, and next is the key that followed it there.
	object int
	next   *objectKey
	// list is its place among the reader's lists, if it has one.
	list int
}

func newObjectReader(columnOf func(string) (int, error)) *objectReader {
	return &objectReader{columnOf: columnOf, onNewKey: func(string) {}, known: map[string]*objectKey{}}
}

// lendToTokenizer saves a copy, and is safe since no token outlives its line.
func lendToTokenizer(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// token returns "" at the end of the line.
func (r *objectReader) token() string {
	token, _ := r.tokens.Next()
	return token
}

func unexpected(token string) error {
	if token == "" {
		return errOpenObject
	}
	return errInvalid
}

func (r *objectReader) open(line []byte) error {
	r.tokens, r.values, r.previous = *jsonlite.Tokenize(lendToTokenizer(line)), r.values[:0], &r.start
	if r.objects++; len(line) > format.MaxRowBytes {
		return errTooLong
	}
	if r.token() != "{" {
		return errNoObject
	}
	return nil
}

// read sets the cells.
func (r *objectReader) read(line []byte) (err error) {
	clear(r.cells)
	if r.listBytes = 0; r.patients {
		if line, err = flattenPatient(line); err != nil {
			return err
		}
	}
	if err = r.open(line); err == nil {
		err = r.readObject(nil, 1)
	}
	if err == nil && r.token() != "" {
		return errTrailing
	}
	return err
}

// startsWithValue reports whether the first key of a line plainly fills a cell.
func (r *objectReader) startsWithValue(line []byte) bool {
	if r.patients || r.open(line) != nil {
		return false
	}
	key, err := r.readKey(nil, r.token())
	value := r.token()
	if err != nil || !key.hasColumn || key.column == noColumn || value == "" {
		return false
	}
	return value[0]-'0' <= 9 || len(value) > 2 && value[0] == '"' && value[1] != '\\' && format.IsVisible(value[1])
}

// readObject starts after the opening brace.
func (r *objectReader) readObject(parent *objectKey, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	token := r.token()
	if token == "}" {
		return nil
	}
	for ; ; token = r.token() {
		key, err := r.readKey(parent, token)
		if err != nil {
			return err
		}
		err = r.readValue(key, r.token(), depth)
		if token = r.token(); err != nil || token == "}" {
			return err
		}
		if token != "," {
			return unexpected(token)
		}
	}
}

// readKey also takes the colon.
func (r *objectReader) readKey(parent *objectKey, token string) (key *objectKey, err error) {
	if r.name = r.name[:0]; parent != nil {
		r.name = append(append(r.name, parent.name...), '.')
	}
	if r.name, err = jsonlite.AppendUnquote(r.name, token); err != nil {
		return nil, unexpected(token)
	}
	if token = r.token(); token != ":" {
		return nil, unexpected(token)
	}
	// Most lines have the keys of the line before.
	if key = r.previous.next; key == nil || key.name != string(r.name) {
		if key, err = r.findKey(bytes.TrimSpace(r.name)); err != nil {
			return nil, err
		}
		r.previous.next = key
	}
	if key.object == r.objects && !r.inArray {
		return nil, fmt.Errorf("the key %.60q is there twice; remove or rename one", key.name)
	}
	key.object, r.previous = r.objects, key
	return key, nil
}

func (r *objectReader) findKey(name []byte) (*objectKey, error) {
	if key := r.known[string(name)]; key != nil {
		return key, nil
	}
	key := &objectKey{name: string(name)}
	r.known[key.name] = key
	r.onNewKey(key.name)
	return key, r.tally.count(key.name)
}

// readValue reads the value of a key, from its first token.
func (r *objectReader) readValue(key *objectKey, token string, depth int) error {
	switch token {
	case "{":
		return r.readObject(key, depth+1)
	case "[":
		return r.readArray(key, depth+1)
	}
	if err := r.findColumn(key); err != nil {
		return err
	}
	start := len(r.values)
	err := r.addScalar(token)
	if r.inArray && err == nil {
		err = r.addToList(key, r.values[start:])
		r.values = r.values[:start]
	} else if key.column != noColumn {
		r.cells[key.column] = span{start, len(r.values)}
	}
	return err
}

func (r *objectReader) findColumn(key *objectKey) (err error) {
	if !key.hasColumn {
		key.column, err = r.columnOf(key.name)
		key.hasColumn = err == nil
	}
	return err
}

func (r *objectReader) addScalar(token string) (err error) {
	switch {
	case token != "" && token[0] == '"':
		if r.values, err = jsonlite.AppendUnquote(r.values, token); err != nil {
			return errInvalid
		}
	// Python writes NaN where pandas has no value.
	case token == "null", token == "NaN":
	case !jsonlite.Valid(token):
		return unexpected(token)
	case token == "true", token == "false":
		r.values = append(r.values, token...)
	default:
		r.values = appendNumber(r.values, token)
	}
	return nil
}

// appendNumber spells as a whole number the 7.0 of pandas and the 1.0E7 of Spark.
// It keeps an exponent that may stand for lost digits.
func appendNumber(text []byte, number string) []byte {
	start := len(text)
	switch text = append(text, number...); {
	case spell.IsDigits(text[start:]):
	case strings.ContainsAny(number, "eE"):
		if x, _ := strconv.ParseFloat(number, 64); x == math.Trunc(x) && math.Abs(x) < 1e15 {
			return spell.AppendFloat(text[:start], x, 64)
		}
	case strings.Contains(number, "."):
		return spell.TrimFraction(text)
	}
	return text
}
