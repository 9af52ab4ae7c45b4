package clk

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// object is a JSON object of a schema. Decoding into structs would match keys in
// any letter case, and so obey some that clkhash drops. After the first fault,
// which all objects of a schema share, the values returned mean nothing.
type object struct {
	path   string // ends with a dot, except at the top
	values map[string]any
	fault  *error
}

func (o object) fail(key, format string, args ...any) {
	if *o.fault == nil {
		*o.fault = fmt.Errorf("%s%s %s", o.path, key, fmt.Sprintf(format, args...))
	}
}

func (o object) has(key string) bool {
	_, ok := o.values[key]
	return ok
}

// require returns o, which must have the keys.
func (o object) require(keys ...string) object {
	for _, key := range keys {
		if !o.has(key) {
			o.fail(key, "is missing; add it")
		}
	}
	return o
}

// allow returns o, which may have no other keys.
func (o object) allow(keys ...string) object {
	for _, key := range slices.Sorted(maps.Keys(o.values)) {
		if !slices.Contains(keys, key) {
			o.fail(fmt.Sprintf("%.60q", key), "is not allowed here; use only %s", strings.Join(keys, ", "))
		}
	}
	return o
}

// get returns the value of a key, or the zero value if it is absent.
func get[T any](o object, key, kind string) T {
	value, ok := o.values[key].(T)
	if !ok && o.has(key) {
		o.fail(key, "has the wrong type; give %s", kind)
	}
	return value
}

func (o object) child(key string) object {
	return object{o.path + key + ".", get[map[string]any](o, key, "an object"), o.fault}
}

func (o object) text(key string) string { return get[string](o, key, "a string") }
func (o object) flag(key string) bool   { return get[bool](o, key, "true or false") }
func (o object) list(key string) []any  { return get[[]any](o, key, "a list") }

// choice returns one of the options, the first if the key is absent.
func (o object) choice(key string, options ...string) string {
	if value := o.text(key); slices.Contains(options, value) {
		return value
	} else if o.has(key) {
		o.fail(key, "is %.60q; use %s", value, strings.Join(options, " or "))
	}
	return options[0]
}

func (o object) number(key string, absent float64) float64 {
	if !o.has(key) {
		return absent
	}
	value, _ := get[json.Number](o, key, "a number").Float64() // too large a one is infinite
	return value
}

func (o object) integer(key string, absent, least, most int) int {
	value := o.number(key, float64(absent))
	if value != math.Trunc(value) || value < float64(least) || value > float64(most) {
		o.fail(key, "is %v; give a whole number from %d to %d", value, least, most)
		return least
	}
	return int(value)
}

// decimal returns an integer of any size in its plain form, or nil if the key is absent.
func (o object) decimal(key string) []byte {
	if !o.has(key) {
		return nil
	}
	plain, ok := appendInteger(nil, []byte(strings.TrimSuffix(get[json.Number](o, key, "a number").String(), ".0")))
	if !ok {
		o.fail(key, "is not a whole number; write it in digits")
	}
	return plain
}

func (o object) base64(key string) []byte {
	value, err := base64.StdEncoding.DecodeString(o.text(key))
	if err != nil {
		o.fail(key, "is not base64; use the standard alphabet, with padding")
	}
	return value
}
